#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

// As much of PHP's syntax as it takes to find calls and their literal arguments.
namespace charsift::php {

struct Token {
  enum class Type : std::uint8_t { word, string, mark };

  Type type;
  std::string_view text;  ///< A view into the source. A variable has its `$`; a string lacks its quotes.
};

using Tokens = std::span<const Token>;

/// Appends the tokens of one block, `<?` to `?>`, without its comments, and then a `;`.
void tokenize(std::string_view block, std::vector<Token>& tokens);

/// Whether `tokens[at]` is the name of a function that is being called, and not that of a method or a definition.
[[nodiscard]] bool is_call(Tokens tokens, std::size_t at);

/// The tokens of argument number `index`, from 0, of the call at `at`; empty if there is none. Only the first few
/// hundred tokens of a call are looked at.
[[nodiscard]] Tokens argument(Tokens tokens, std::size_t at, std::size_t index);

}  // namespace charsift::php
