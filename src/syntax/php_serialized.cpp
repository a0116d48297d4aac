#include "syntax/php_serialized.hpp"

#include <algorithm>
#include <ranges>

#include "base/ascii.hpp"
#include "base/simd/scan.hpp"
#include "base/utf8.hpp"

namespace charsift::php {
namespace {

constexpr std::size_t deepest_array = 4096;  // PHP's own `unserialize_max_depth`.
constexpr int deepest_string = 16;
constexpr std::string_view string_closer = "\";";

bool starts_item(std::string_view text) noexcept {
  if (text.starts_with("N;")) return true;
  if (text.size() < 3 || text[1] != ':') return false;
  return text[0] == 'd' || (text[0] == 'i' && text[2] == '-') ||
         (std::string_view("sibaOCErR").find(text[0]) != std::string_view::npos && is_digit(text[2]));
}

/// The size of the `name|` that `text` starts with, if an item follows; else 0.
std::size_t session_name_size(std::string_view text) noexcept {
  const auto is_in_name = [](char c) { return is_alnum(c) || c == '_' || c == '-' || c == '.'; };
  const std::string_view start = text.substr(0, 128);
  const auto size = static_cast<std::size_t>(std::ranges::find_if_not(start, is_in_name) - start.begin());
  return size > 0 && text.substr(size).starts_with('|') && starts_item(text.substr(size + 1)) ? size + 1 : 0;
}

/// Without what ArrayObject, SplObjectStorage and their like write between values.
std::string_view skip_separators(std::string_view text) noexcept {
  text = trim_start(text, ";,:");
  if (!take_prefix(text, "x:")) take_prefix(text, "m:");
  return text;
}

/// For the text behind "s:".
bool opens_string(std::string_view after) noexcept {
  std::string_view rest = trim_start(after, "0123456789");
  return rest.size() < after.size() && take_prefix(rest, ":") && trim_start(rest, "\\").starts_with('"');
}

/// For the text behind a quote. Styles and scripts inside the string have `";` too, but no value behind it.
bool closes_string(std::string_view after) noexcept {
  if (!take_prefix(after, ";")) return false;
  if (after.size() < 2) return true;
  return is_alpha(after[0]) ? after[1] == ':' || after.starts_with("N;") : after[0] != ' ';
}

}  // namespace

bool SerializedReader::take(std::string_view expected) noexcept {
  if (!value_.substr(at_).starts_with(expected)) return false;
  at_ += expected.size();
  return true;
}

std::optional<std::uint64_t> SerializedReader::take_number() noexcept {
  const std::size_t begin = at_;
  std::uint64_t number = 0;
  while (at_ < value_.size() && is_digit(value_[at_]) && at_ - begin < 18) number = number * 10 + (value_[at_++] - '0');
  return at_ > begin ? std::optional(number) : std::nullopt;
}

bool SerializedReader::spend(std::uint64_t steps) noexcept {
  steps_left_ -= std::min(steps, steps_left_);
  return steps_left_ > 0;
}

bool SerializedReader::open_container() {
  const auto count = take_number();
  if (!count || !take(":{") || open_.size() == deepest_array) return false;
  open_.push_back({2 * *count, at_});
  return true;
}

// Moves to the next key or value. False at the end, or at a fault.
bool SerializedReader::start_item() {
  const auto stop = [this](bool is_complete) {
    state_ = is_complete ? State::complete : State::failed;
    return false;
  };
  for (; !open_.empty() && open_.back().items_left == 0; open_.pop_back()) {
    if (!take("}")) return stop(false);
  }
  const std::string_view rest = value_.substr(at_);
  if (!open_.empty()) {
    const bool is_key = open_.back().items_left-- % 2 == 0;
    return !is_key || rest.starts_with('s') || rest.starts_with('i') || stop(false);
  }
  if (layout_ == Layout::payload) {
    at_ = value_.size() - skip_separators(rest).size();
    return at_ < value_.size() || stop(true);
  }
  if (layout_ == Layout::quoted) return at_ == 0 || stop(rest.starts_with(string_closer));
  const std::size_t name_size = at_ == 0 || is_session_ ? session_name_size(rest) : 0;
  if (at_ > 0 && name_size == 0) return stop(trim_start(rest).empty());
  is_session_ = name_size > 0;
  at_ += name_size;
  return true;
}

// The end of a string that starts at `at_`.
std::optional<std::size_t> SerializedReader::measure(std::uint64_t length, Lengths lengths) noexcept {
  if (length > value_.size() - at_) return std::nullopt;
  if (lengths == Lengths::bytes) return at_ + static_cast<std::size_t>(length);
  if (!spend(length)) return std::nullopt;
  std::size_t end = at_;
  std::uint64_t counted = 0;
  while (counted < length && end < value_.size()) {
    counted += lengths == Lengths::double_bytes && !is_ascii(byte_at(value_, end)) ? 2 : 1;
    for (++end; end < value_.size() && is_utf8_trail(value_[end]) && spend(1);) ++end;
  }
  return counted == length ? std::optional(end) : std::nullopt;
}

// Whether the current item can end at `offset`, given how many items the open containers still lack.
bool SerializedReader::can_go_on_at(std::size_t offset) noexcept {
  std::string_view rest = value_.substr(offset);
  for (const auto& [left, start] : std::views::reverse(open_)) {
    if (left > 0) return starts_item(rest) && (left % 2 == 1 || rest[0] == 's' || rest[0] == 'i');
    if (!take_prefix(rest, "}") || !spend(1)) return false;
  }
  if (layout_ == Layout::quoted) return rest.starts_with(string_closer);
  rest = layout_ == Layout::payload ? skip_separators(rest) : trim_start(rest);
  return rest.empty() || (layout_ == Layout::payload ? starts_item(rest) : is_session_ && session_name_size(rest) > 0);
}

std::optional<std::size_t> SerializedReader::search_end(std::uint64_t length, std::string_view closer) {
  const auto closes = [&](std::optional<std::size_t> end) { return end && value_.substr(*end).starts_with(closer); };
  const auto fits = [&](std::optional<std::size_t> end) { return closes(end) && can_go_on_at(*end + closer.size()); };
  // A serialized value inside the string is full of places that look like the string's end.
  if (closer == string_closer && depth_ < deepest_string && starts_as_serialized(value_.substr(at_))) {
    SerializedReader inner(value_.substr(at_), Lengths::unreliable, Layout::quoted);
    inner.steps_left_ = steps_left_;
    inner.depth_ = depth_ + 1;
    const bool is_value = inner.is_well_formed();
    steps_left_ = inner.steps_left_;
    if (spend(inner.at_) && is_value && fits(at_ + inner.at_)) return at_ + inner.at_;
  }
  // No conversion changes the length of ASCII, so such a string is believed whatever follows it.
  if (const auto end = measure(length, Lengths::bytes);
      closes(end) && spend(length) && simd::ascii_prefix(value_.substr(at_, *end - at_)) == length) {
    return end;
  }
  for (const Lengths lengths : {Lengths::bytes, Lengths::characters, Lengths::double_bytes}) {
    if (const auto end = measure(length, lengths); fits(end)) return end;
  }
  for (std::size_t from = at_;;) {
    const std::size_t end = std::min(value_.find(closer, from), value_.size());
    if (!spend(end - from + 1) || end == value_.size()) return std::nullopt;
    if (fits(end)) return end;
    from = end + 1;
  }
}

std::optional<CountedString> SerializedReader::take_counted(std::string_view opener, std::string_view closer) {
  const std::size_t digits_begin = at_;
  const auto length = take_number();
  const std::size_t digits_end = at_;
  if (!length || !take(opener)) return std::nullopt;
  const std::size_t begin = at_;
  std::optional<std::size_t> end;
  if (lengths_ != Lengths::unreliable) {
    end = measure(*length, lengths_);
  } else if (closer != "\":") {
    end = search_end(*length, closer);
  } else if (const std::size_t quote = value_.find('"', at_); quote != std::string_view::npos) {
    end = quote;  // No class name holds one.
  }
  at_ = end.value_or(value_.size());
  if (!take(closer)) return std::nullopt;
  return CountedString{digits_begin, digits_end, begin, *end, closer == "}" ? Layout::payload : Layout::value};
}

std::optional<CountedString> SerializedReader::take_item() {
  std::optional<CountedString> string;
  bool is_valid = false;
  const char type = starts_item(value_.substr(at_)) ? value_[at_] : '\0';
  if (type != '\0') at_ += 2;
  switch (type) {
    case '\0':
      break;
    case 'N':
      is_valid = true;
      break;
    case 's':
    case 'E':
      string = take_counted(":\"", string_closer);
      is_valid = string.has_value();
      break;
    case 'a':
      is_valid = open_container();
      break;
    case 'O':
      string = take_counted(":\"", "\":");
      is_valid = string && open_container();
      break;
    case 'C':
      // Only the payload is handed out, so the class's name must need no change.
      if (const auto size = take_number();
          size && take(":\"") && *size <= simd::ascii_prefix(value_.substr(at_, 256))) {
        at_ += static_cast<std::size_t>(*size);
        if (take("\":")) string = take_counted(":{", "}");
      }
      is_valid = string.has_value();
      break;
    default:
      const auto is_in_number = [](char c) { return is_alnum(c) || c == '-' || c == '+' || c == '.'; };
      while (at_ < value_.size() && is_in_number(value_[at_])) ++at_;
      is_valid = take(";");
  }
  if (!is_valid) state_ = State::failed;
  return is_valid ? string : std::nullopt;
}

std::optional<CountedString> SerializedReader::next() {
  while (state_ == State::reading && start_item()) {
    const bool is_key = !open_.empty() && open_.back().items_left % 2 == 1;
    auto string = take_item();
    if (!string) continue;
    if (is_key) string->key_of = open_.back().start, string->depth = open_.size();
    return string;
  }
  return std::nullopt;
}

bool SerializedReader::is_well_formed() {
  while (state_ == State::reading) next();
  return state_ == State::complete;
}

bool starts_as_serialized(std::string_view text) noexcept {
  return text.size() >= 3 && text[1] == ':' && is_digit(text[2]) &&
         (text[0] == 'a' || text[0] == 's' || text[0] == 'O' || text[0] == 'C' || text[0] == 'E');
}

bool starts_as_session(std::string_view text) noexcept { return session_name_size(text) > 0; }

std::optional<Lengths> find_lengths(std::string_view value, Layout layout) {
  if (layout == Layout::value && !starts_as_serialized(value) && !starts_as_session(value)) return std::nullopt;
  for (const Lengths lengths : {Lengths::bytes, Lengths::characters, Lengths::double_bytes, Lengths::unreliable}) {
    if (SerializedReader(value, lengths, layout).is_well_formed()) return lengths;
  }
  return std::nullopt;
}

std::optional<ByteRange> find_non_ascii_string(std::string_view text, std::size_t from) noexcept {
  for (std::size_t at = text.find("s:", from); at != std::string_view::npos; at = text.find("s:", at + 1)) {
    if (!opens_string(text.substr(at + 2))) continue;
    std::size_t end = text.find('"', at);
    do {
      end = std::min(text.find('"', end + 1), text.size());
    } while (end < text.size() && !closes_string(text.substr(end + 1)));
    if (simd::ascii_prefix(text.substr(at, end - at)) < end - at) return ByteRange{at, end};
    at = end;
  }
  return std::nullopt;
}

void SerializedStrings::read_until(std::string_view window, std::size_t offset) noexcept {
  while (seen_ < offset) {
    const std::size_t at = seen_;
    if (inside_) {
      inside_ = window[at] != '"' || !closes_string(window.substr(at + 1));
    } else {
      inside_ = window[at] == ':' && at > 0 && window[at - 1] == 's' && opens_string(window.substr(at + 1));
    }
    seen_ = std::min(window.find(inside_ ? '"' : ':', at + 1), window.size());
  }
}

void SerializedStrings::end_window(std::string_view window, std::size_t size) noexcept {
  // The next window could not see the "s" before a colon that starts it.
  read_until(window, std::min(size + 1, window.size()));
  seen_ = 0;
}

}  // namespace charsift::php
