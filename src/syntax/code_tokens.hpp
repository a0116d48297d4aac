#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

// As much of the syntax of server code as it takes to find calls and their literal arguments.
namespace charsift::code {

enum class Syntax : std::uint8_t {
  php,
  perl,
  c_like,  ///< Java, C# and JScript.
  basic,   ///< VBScript and Visual Basic. The end of a line is given as `;`.
};

struct Token {
  enum class Type : std::uint8_t { word, string, pattern, mark };

  Token(Type of_type, std::string_view with_text, bool reads_variables = false) noexcept
      : text(with_text), type(of_type), interpolates(reads_variables) {}

  std::string_view text;  ///< A view into the source. A variable has its `$`; a string lacks its quotes.
  Type type;
  bool interpolates;  ///< It is a string in which variables and escapes are read.

  [[nodiscard]] bool is_string() const noexcept { return type == Type::string; }
  [[nodiscard]] bool is_word() const noexcept { return type == Type::word; }
  /// Whether it is one of these marks.
  [[nodiscard]] bool is(std::string_view marks) const noexcept {
    return type == Type::mark && marks.find(text[0]) != std::string_view::npos;
  }
};

using Tokens = std::span<const Token>;

/// Appends the tokens of one block, without its comments, and then a `;`. A block of PHP starts with its `<?`.
void tokenize(std::string_view block, Syntax syntax, std::vector<Token>& tokens);

/// Whether `tokens[at]` is the name of a function that is being called, and not that of a method or a definition.
[[nodiscard]] bool is_call(Tokens tokens, std::size_t at);

/// The tokens of argument number `index`, from 0, of the call at `at`, which may lack parentheses; empty if there is
/// none. Only the first few hundred tokens of a call are looked at.
[[nodiscard]] Tokens argument(Tokens tokens, std::size_t at, std::size_t index);

/// The tokens from the start up to the end of the expression that starts there.
[[nodiscard]] Tokens expression(Tokens tokens);

/// The text of an argument that is one string without variables.
[[nodiscard]] inline std::string_view literal(Tokens argument) {
  if (argument.size() != 1 || !argument[0].is_string()) return {};
  return argument[0].interpolates && argument[0].text.find('$') != std::string_view::npos ? "" : argument[0].text;
}

}  // namespace charsift::code
