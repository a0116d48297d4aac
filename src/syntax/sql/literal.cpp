#include "syntax/sql/literal.hpp"

#include <algorithm>
#include <optional>

#include "base/ascii.hpp"
#include "base/hex.hpp"
#include "base/quote.hpp"
#include "base/utf8.hpp"

namespace charsift::sql {
namespace {

/// The letters that follow a backslash, and the controls that they stand for.
struct ControlEscapes {
  std::string_view letters, controls;
};

constexpr ControlEscapes control_escapes(Quoting quoting) noexcept {
  using namespace std::string_view_literals;
  if (quoting == Quoting::mysql) return {"nr0tbZ", "\n\r\0\t\b\x1A"sv};
  if (quoting == Quoting::postgresql) return {"nrtbf", "\n\r\t\b\f"};
  if (quoting == Quoting::copy) return {"nrtbfv", "\n\r\t\b\f\v"};
  return {};
}

constexpr std::uint64_t bit_of(char c) noexcept {
  return static_cast<std::uint8_t>(c) < 64 ? std::uint64_t{1} << c : 0;
}

/// Removes a number of `fewest` to `most` digits from the start of `text`.
std::optional<char32_t> take_digits(std::string_view& text, unsigned base, std::size_t fewest, std::size_t most) {
  char32_t number = 0;
  std::size_t size = 0;
  for (; size < std::min(most, text.size()) && hex_value(text[size]) < base; ++size) {
    number = number * base + hex_value(text[size]);
  }
  if (size < fewest) return std::nullopt;
  text.remove_prefix(size);
  return number;
}

}  // namespace

bool Literal::read_code_point(std::string_view& rest, std::string& out) {
  std::string_view after = rest;
  std::size_t digits = take_prefix(after, "u") ? 4 : take_prefix(after, "U") ? 8 : 0;
  if (digits == 0 && token_.quoting == Quoting::unistr) digits = take_prefix(after, "+") ? 6 : 4;
  auto code_point = digits > 0 ? take_digits(after, 16, digits, digits) : std::nullopt;
  if (code_point && in_range(*code_point, 0xD800, 0xDBFF) && take_prefix(after, "\\u")) {
    const auto trail = take_digits(after, 16, 4, 4);
    if (trail && in_range(*trail, 0xDC00, 0xDFFF)) code_point = join_surrogates(*code_point, *trail);
  }
  if (!code_point || !is_scalar_value(*code_point)) return false;
  append_utf8(out, *code_point);
  has_code_points_ |= !is_ascii(*code_point);
  rest = after;
  return true;
}

// `rest` starts behind the backslash, and is not empty.
void Literal::read_escape(std::string_view& rest, std::string& out) {
  const Quoting quoting = token_.quoting;
  char c = rest[0];
  if (c != '\\' && c != '"' && c != '\'') {
    if ((quoting == Quoting::postgresql || quoting == Quoting::unistr) && read_code_point(rest, out)) return;
    if (quoting == Quoting::postgresql || quoting == Quoting::copy) {
      std::string_view after = rest;
      if (const auto byte = take_prefix(after, "x") ? take_digits(after, 16, 1, 2) : take_digits(after, 8, 1, 3)) {
        out += static_cast<char>(*byte);
        escaped_ |= bit_of(out.back());
        rest = after;
        return;
      }
    }
    const auto [letters, controls] = control_escapes(quoting);
    if (const std::size_t index = letters.find(c); index != std::string_view::npos) {
      c = controls[index];
    } else if (quoting == Quoting::mysql && (c == '%' || c == '_')) {
      out += '\\';  // These two keep it, for LIKE.
    } else {
      has_needless_escape_ |= is_ascii(byte_at(rest, 0));
    }
  }
  escaped_ |= bit_of(c);
  out += c;
  rest.remove_prefix(1);
}

std::string_view Literal::read(std::string_view content, std::string& buffer) {
  buffer.clear();
  if (token_.quoting == Quoting::hex) {
    has_small_digits_ = content.find_first_of("abcdef") != std::string_view::npos;
    // An odd first digit stands alone.
    while (const auto byte = take_digits(content, 16, 1, 2 - content.size() % 2)) buffer += static_cast<char>(*byte);
    return buffer;
  }
  if (!token_.has_escapes) return content;
  buffer.reserve(content.size());
  const char escape = token_.quoting == Quoting::doubled ? token_.quote : '\\';
  const char quote = token_.quoting == Quoting::copy ? escape : token_.quote;
  while (!content.empty()) {
    const std::size_t size = find_either(content, escape, quote, token_.leads);
    buffer.append(content.data(), size);
    content.remove_prefix(size);
    if (content.size() < 2) break;
    const char special = content[0];
    content.remove_prefix(special == '\\' ? 1 : 2);
    if (special == '\\') {
      read_escape(content, buffer);
    } else {
      buffer += special;
    }
  }
  return buffer.append(content);
}

void Literal::write(std::string_view value, std::string& out) const {
  const Quoting quoting = token_.quoting;
  if (quoting == Quoting::none) {
    out += value;
    return;
  }
  if (quoting == Quoting::hex) {
    out += has_small_digits_ ? lowercase(hex_bytes(value, "")) : hex_bytes(value, "");
    return;
  }
  const bool has_backslashes = quoting != Quoting::doubled;
  std::uint64_t special = escaped_ & (0xFFFFFFFF | bit_of('"') | bit_of('\''));
  if (quoting == Quoting::mysql) special |= bit_of('\0');
  if (quoting == Quoting::copy) special |= bit_of('\t') | bit_of('\n') | bit_of('\r');
  if (quoting == Quoting::unistr) special = 0xFFFFFFFF;
  const char quote = quoting == Quoting::copy ? '\\' : token_.quote;
  const auto [letters, controls] = control_escapes(quoting);
  std::size_t copied = 0;
  for (std::size_t at = 0; at < value.size(); ++at) {
    const char c = value[at];
    const bool is_escaped = has_backslashes && (c == '\\' || (special & bit_of(c)) != 0);
    if (!is_escaped && c != quote) continue;
    out.append(value.data() + copied, at - copied);
    copied = at + 1;
    out += is_escaped ? '\\' : quote;
    if (const std::size_t index = controls.find(c); index != std::string_view::npos) {
      out += letters[index];
    } else if (c < ' ' && quoting != Quoting::mysql) {
      out += (quoting == Quoting::unistr ? "u00" : "x") + lowercase(hex_bytes(value.substr(at, 1)));
    } else {
      out += c;
    }
  }
  out.append(value.substr(copied));
}

}  // namespace charsift::sql
