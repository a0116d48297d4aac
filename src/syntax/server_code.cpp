#include "syntax/server_code.hpp"

#include "base/ascii.hpp"
#include "syntax/file_types.hpp"

namespace charsift::markup {
namespace {

constexpr std::size_t longest_label = 256;

constexpr bool is_label_byte(char c) { return is_alnum(c) || c == '_' || (c & 0x80) != 0; }

}  // namespace

ServerCode server_code_of(std::string_view file_name) { return file_type_of(file_name).server_code; }

CodeStart find_code_start(ServerCode language, std::string_view bytes, bool last) {
  if (language == ServerCode::none) return {bytes.size(), false};
  const std::string_view opener = language == ServerCode::php ? "<?" : language == ServerCode::percent ? "<%" : "<!--#";
  const std::string_view decisive = language == ServerCode::php ? "<?xml" : opener;
  for (std::size_t at = bytes.find('<'); at != std::string_view::npos; at = bytes.find('<', at + 1)) {
    const std::string_view seen = bytes.substr(at, decisive.size());
    if (!last && seen.size() < decisive.size() && decisive.starts_with(seen)) return {at, false};
    if (seen.starts_with(opener) && seen != "<?xml") return {at, true};
  }
  return {bytes.size(), false};
}

std::size_t CodeReader::take(std::string_view bytes) {
  std::size_t size = 0;
  while (size < bytes.size() && !done()) {
    const char c = bytes[size++];
    recent_ = recent_ << 8 | static_cast<std::uint8_t>(c);
    if (language_ == ServerCode::php) {
      step_php(c);
    } else if (language_ == ServerCode::percent && ++matched_ == 4 && saw("<%--")) {
      enter(State::block_comment);
    } else if (saw(language_ == ServerCode::ssi ? "-->" : state_ == State::block_comment ? "--%>" : "%>")) {
      enter(State::done);
    }
  }
  return size;
}

void CodeReader::step_php(char c) {
  switch (state_) {
    case State::code:
      return step_code(c);
    case State::string:
      if ((recent_ >> 8 & 0xFF) == '\\') return enter(State::string);
      if (c == quote_) enter(State::code);
      return;
    case State::line_comment:
      if (saw("?>")) return enter(State::done);
      // `#[` opens an attribute.
      if (c == '\n' || c == '\r' || (quote_ == '#' && recent_ == '[')) enter(State::code);
      return;
    case State::block_comment:
      if (saw("*/")) enter(State::code);
      return;
    default:
      return step_heredoc(c);
  }
}

void CodeReader::step_code(char c) {
  quote_ = c;
  if (c == '"' || c == '\'' || c == '`') return enter(State::string);
  if (c == '#' || saw("//")) return enter(State::line_comment);
  if (saw("/*")) return enter(State::block_comment);
  if (saw("?>")) return enter(State::done);
  if (saw("<<<")) {
    label_.clear();
    enter(State::heredoc_label);
  }
}

void CodeReader::step_heredoc(char c) {
  if (c == '\n' && (state_ != State::heredoc_line_start || matched_ < label_.size())) {
    matched_ = 0;
    enter(label_.empty() ? State::code : State::heredoc_line_start);
  } else if (state_ == State::heredoc_label) {
    if (is_label_byte(c) && label_.size() < longest_label) label_ += c;
  } else if (state_ == State::heredoc_line_start) {
    if (matched_ == label_.size() && !is_label_byte(c)) {
      state_ = State::code;
      step_code(c);
    } else if (matched_ < label_.size() && c == label_[matched_]) {
      ++matched_;
    } else if (matched_ > 0 || (c != ' ' && c != '\t')) {
      enter(State::heredoc);
    }
  }
}

void CodeReader::enter(State state) {
  state_ = state;
  recent_ = 0;
}

bool CodeReader::saw(std::string_view word) const noexcept {
  std::uint32_t recent = recent_;
  for (auto c = word.rbegin(); c != word.rend(); ++c, recent >>= 8) {
    if (static_cast<char>(recent) != *c) return false;
  }
  return true;
}

}  // namespace charsift::markup
