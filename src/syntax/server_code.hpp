#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Code that the server replaces before a browser sees the page.
namespace charsift::markup {

enum class ServerCode : std::uint8_t {
  none,
  php,      ///< `<?php … ?>`, `<?= … ?>` and `<? … ?>`, but not `<?xml`.
  percent,  ///< `<% … %>`, as in ASP, JSP and ERB.
  ssi,      ///< `<!--#… -->`, the server-side includes.
};

/// By the extension of `file_name`.
[[nodiscard]] ServerCode server_code_of(std::string_view file_name);

struct CodeStart {
  std::size_t offset;  ///< The size of the input, if there is no code in it.
  bool certain;        ///< False if there is none, or if only more input can tell.
};

[[nodiscard]] CodeStart find_code_start(ServerCode language, std::string_view bytes, bool last);

/// Follows one block of code, from its opening `<`, to its end. As in PHP itself, `?>` ends a line comment but not a
/// string, here-document or block comment. Only `--%>` ends `<%--`.
class CodeReader {
 public:
  explicit CodeReader(ServerCode language) noexcept : language_(language) {}

  /// How many of the next bytes belong to the block.
  std::size_t take(std::string_view bytes);
  [[nodiscard]] bool done() const noexcept { return state_ == State::done; }
  /// Where the next byte of PHP stands. A here-document is a string.
  [[nodiscard]] bool in_comment() const noexcept {
    return state_ == State::line_comment || state_ == State::block_comment;
  }
  [[nodiscard]] bool in_string() const noexcept { return state_ != State::code && !in_comment() && !done(); }

 private:
  // clang-format off
  enum class State : std::uint8_t {
    code, string, line_comment, block_comment, heredoc_label, heredoc_line_start, heredoc, done,
  };
  // clang-format on

  void step_php(char c);
  void step_code(char c);
  void step_heredoc(char c);
  void enter(State state);
  [[nodiscard]] bool saw(std::string_view word) const noexcept;

  ServerCode language_;
  State state_ = State::code;
  std::uint32_t recent_ = 0;  // The last bytes read in this state, the latest lowest.
  char quote_ = 0;
  std::string label_;        // Of a here-document.
  std::size_t matched_ = 0;  // How much of `label_` this line starts with; in `<% … %>`, the bytes read.
};

}  // namespace charsift::markup
