#include "document/fix/escapes.hpp"

#include <algorithm>
#include <array>

#include "base/hex.hpp"
#include "base/simd/validate.hpp"
#include "base/utf8.hpp"
#include "charsift/decoder.hpp"
#include "text/escape/reference.hpp"

namespace charsift::fixing {
namespace {

using Kind = Escaping::Kind;

constexpr char32_t no_character = 0x110000;
constexpr std::string_view json_letters = "\"\\/bfnrt", json_controls = "\"\\/\b\f\n\r\t";

/// What an escape stands for. The size is 0 if none starts there.
struct Escaped {
  std::size_t size = 0;
  char32_t character = no_character;
};

inline char32_t json_code_unit(std::string_view raw) noexcept {
  static constexpr auto digits = [] {
    std::array<std::uint8_t, 256> values{};
    for (std::size_t byte = 0; byte < values.size(); ++byte) {
      values[byte] = static_cast<std::uint8_t>(hex_value(static_cast<char>(byte)));
    }
    return values;
  }();
  if (raw.size() < 6 || raw[0] != '\\' || raw[1] != 'u') return no_character;
  const auto digit = [raw](std::size_t at) -> unsigned { return digits[byte_at(raw, at)]; };
  const unsigned a = digit(2), b = digit(3), c = digit(4), d = digit(5);
  return (a | b | c | d) < 16 ? a << 12 | b << 8 | c << 4 | d : no_character;
}

Escaped read_json_escape(std::string_view raw) noexcept {
  const char32_t unit = json_code_unit(raw);
  if (unit == no_character) {
    const std::size_t letter = raw.size() > 1 ? json_letters.find(raw[1]) : raw.npos;
    return letter == raw.npos ? Escaped{1} : Escaped{2, byte_at(json_controls, letter)};
  }
  if (!is_surrogate(unit)) return {6, unit};
  const char32_t trail = json_code_unit(raw.substr(6));
  return unit < 0xDC00 && in_range(trail, 0xDC00, 0xDFFF) ? Escaped{12, join_surrogates(unit, trail)} : Escaped{6};
}

Escaped read_markup_escape(std::string_view raw, Context context) noexcept {
  const auto reference = escaping::read_reference(raw, escaping::is_xml(context) ? Context::xhtml : context);
  if (!reference.resolved) return {};
  const bool names_nothing = reference.first == replacement_character && reference.number != replacement_character;
  return {reference.size, names_nothing || reference.second != 0 ? no_character : reference.first};
}

/// For non-empty `raw`.
Escaped read_escape(std::string_view raw, const Escaping& escaping) noexcept {
  if (escaping.kind == Kind::json) return raw[0] == '\\' ? read_json_escape(raw) : Escaped{};
  if (escaping.kind == Kind::references) return raw[0] == '&' ? read_markup_escape(raw, escaping.context) : Escaped{};
  if (raw.size() < 2 || !is_ascii(byte_at(raw, 1))) return {};
  // What a backslash means before a letter or digit depends on the program that reads the file.
  if (raw[0] == '\\' && escaping.dialect.has_backslashes) return {2, is_alnum(raw[1]) ? no_character : byte_at(raw, 1)};
  const bool is_doubled = escaping.kind == Kind::csv_quoted && raw[0] == escaping.dialect.quote && raw[1] == raw[0];
  return is_doubled ? Escaped{2, byte_at(raw, 0)} : Escaped{};
}

/// The offset of the next byte that may start an escape, or the size.
std::size_t find_escape(std::string_view raw, std::size_t at, const Escaping& escaping) noexcept {
  const char mark = escaping.kind == Kind::json         ? '\\'
                    : escaping.kind == Kind::references ? '&'
                                                        : escaping.dialect.quote;
  if (at >= raw.size() || raw[at] == mark) return at;
  if (!escaping.dialect.has_backslashes) return std::min(raw.find(mark, at), raw.size());
  while (at < raw.size() && raw[at] != mark && raw[at] != '\\') ++at;
  return at;
}

/// Builds a value's text, and the list of where it differs.
struct TextWriter {
  std::string& text;
  std::vector<Escape>* escapes;
  std::size_t start = text.size();

  void add_escaped(std::size_t at, Escaped escaped) {
    const std::size_t begin = text.size() - start;
    const bool is_opaque = escaped.character == no_character;
    append_utf8(text, is_opaque ? U'\t' : escaped.character);
    if (escapes != nullptr) escapes->push_back({at + escaped.size, begin, text.size() - start, is_opaque});
  }

  /// For the bytes from `at` to the end of `raw`, which hold no escape.
  void add_hiding_legacy(std::string_view raw, std::size_t at, bool follows_escape) {
    while (true) {
      const std::size_t valid = simd::valid_utf8_size(raw.substr(at));
      text += raw.substr(at, valid);
      at += valid;
      if (at == raw.size()) return;
      // A program that takes UTF-8 for Latin-1 has no name for some trail bytes, and leaves them: `&acirc;\x80\x99`.
      follows_escape = follows_escape && valid == 0 && is_utf8_trail(raw[at]);
      char16_t units[Stage::min_output] = {};
      if (follows_escape) (void)Decoder(Encoding::windows_1252, {.bom = Bom::keep}).run(raw.substr(at, 1), units, true);
      add_escaped(at++, {1, follows_escape ? units[0] : no_character});
    }
  }
};

/// `unescape` for the commonest case. In most scripts but Latin, JSON's writers escape every letter.
void unescape_json(std::string_view raw, std::string& text) {
  const std::size_t start = text.size();
  text.resize(start + raw.size());  // No escape is shorter than its character.
  char* out = text.data() + start;
  while (!raw.empty()) {
    if (const char32_t unit = json_code_unit(raw); unit < 0xD800) {
      out += write_utf8(unit, out);
      raw.remove_prefix(6);
    } else if (raw[0] == '\\') {
      const Escaped escaped = read_json_escape(raw);
      out += write_utf8(escaped.character == no_character ? U'\t' : escaped.character, out);
      raw.remove_prefix(escaped.size);
    } else if (raw.size() == 1 || raw[1] == '\\') {
      *out++ = raw[0];
      raw.remove_prefix(1);
    } else {
      const std::size_t size = raw.copy(out, raw.find('\\'));
      out += size;
      raw.remove_prefix(size);
    }
  }
  text.resize(static_cast<std::size_t>(out - text.data()));
}

/// How the escapes of a damaged run were written.
struct Style {
  bool escapes_unicode = false;  // All of the run's characters beyond ASCII were escaped.
  bool has_capital_digits = false;
  ReferenceStyle references = ReferenceStyle::decimal;
  /// The escapes that the repair may use again, such as `\/` and `&nbsp;`.
  std::vector<std::pair<char32_t, std::string_view>> spellings;
  std::array<bool, 128> stands_plain{};
};

Style style_of(std::string_view raw, const Escaping& escaping) {
  constexpr std::size_t most_spellings = 32;
  Style style;
  bool has_plain_unicode = false;
  for (std::size_t at = 0; at < raw.size();) {
    const Escaped escaped = read_escape(raw.substr(at), escaping);
    if (escaped.size == 0) {
      const std::uint8_t byte = byte_at(raw, at++);
      if (is_ascii(byte)) style.stands_plain[byte] = true;
      has_plain_unicode |= byte >= 0xC0;
      continue;
    }
    const std::string_view spelling = raw.substr(at, escaped.size);
    at += escaped.size;
    const bool is_known = std::ranges::count(style.spellings, spelling, [](auto& known) { return known.second; }) > 0;
    if (!is_known && style.spellings.size() < most_spellings) style.spellings.emplace_back(escaped.character, spelling);
    if (is_ascii(escaped.character)) continue;
    const bool is_named = spelling[0] == '&' && spelling[1] != '#';
    if (!is_named) style.has_capital_digits |= spelling.find_first_of("ABCDEF") != spelling.npos;
    if (std::exchange(style.escapes_unicode, true) || spelling[0] != '&') continue;
    if (is_named || to_lower(spelling[2]) == 'x')
      style.references = is_named ? ReferenceStyle::named : ReferenceStyle::hex;
  }
  style.escapes_unicode &= !has_plain_unicode;
  return style;
}

void write_json_escape(char32_t c, const Style& style, std::string& out) {
  const std::string_view digits = style.has_capital_digits ? "0123456789ABCDEF" : "0123456789abcdef";
  const auto write_unit = [&](char32_t unit) {
    out += {'\\', 'u', digits[unit >> 12], digits[unit >> 8 & 15], digits[unit >> 4 & 15], digits[unit & 15]};
  };
  if (const std::size_t letter = is_ascii(c) ? json_controls.find(static_cast<char>(c)) : digits.npos;
      letter != digits.npos) {
    out += {'\\', json_letters[letter]};
    return;
  }
  if (c > 0xFFFF) write_unit(lead_surrogate(c));
  write_unit(c > 0xFFFF ? trail_surrogate(c) : c);
}

bool write_markup_escape(char32_t c, const Style& style, const Escaping& escaping, std::string& out) {
  const bool is_xml = escaping::is_xml(escaping.context);
  // Every browser knows XHTML's names. Another DTD that has Latin-1's need not have the others.
  const bool may_name = !is_xml || escaping.is_xhtml || c <= 0xFF;
  const bool is_named = style.references == ReferenceStyle::named;
  const ReferenceStyle how = is_named && !may_name ? ReferenceStyle::decimal : style.references;
  if (escaping::write_reference(c, escaping.context, how).empty()) return false;
  const std::string reference = escaping::write_reference(c, is_ascii(c) ? escaping.context : Context::xhtml, how);
  out += how == ReferenceStyle::hex && !style.has_capital_digits ? lowercase(reference) : reference;
  return !reference.empty();
}

bool write_escape(char32_t c, const Style& style, const Escaping& escaping, std::string& out) {
  if (escaping.kind == Kind::references) return write_markup_escape(c, style, escaping, out);
  if (escaping.kind == Kind::json) {
    write_json_escape(c, style, out);
    return true;
  }
  out += {escaping.dialect.has_backslashes ? '\\' : escaping.dialect.quote, static_cast<char>(c)};
  return escaping.dialect.has_backslashes || escaping.kind == Kind::csv_quoted;
}

}  // namespace

void unescape(std::string_view raw, const Escaping& escaping, bool hides_legacy, std::string& text,
              std::vector<Escape>* escapes) {
  if (escaping.kind == Kind::json && !hides_legacy && escapes == nullptr) return unescape_json(raw, text);
  TextWriter writer{text, escapes};
  bool follows_unicode = false;
  for (std::size_t copied = 0, at = 0; copied < raw.size();) {
    at = find_escape(raw, at, escaping);
    const Escaped escaped = at < raw.size() ? read_escape(raw.substr(at), escaping) : Escaped{};
    if (escaped.size == 0 && at < raw.size()) {
      ++at;
      continue;
    }
    if (hides_legacy) {
      writer.add_hiding_legacy(raw.substr(0, at), copied, follows_unicode);
    } else if (at > copied) {
      text += raw.substr(copied, at - copied);
    }
    if (escaped.size > 0) writer.add_escaped(at, escaped);
    follows_unicode = in_range(escaped.character, 0x80, 0x10FFFF);
    copied = at += escaped.size;
  }
}

bool has_unicode_escape(std::string_view raw, const Escaping& escaping) noexcept {
  for (std::size_t at = 0; (at = find_escape(raw, at, escaping)) < raw.size();) {
    const Escaped escaped = read_escape(raw.substr(at), escaping);
    if (in_range(escaped.character, 0x80, 0x10FFFF)) return true;
    at += std::max<std::size_t>(escaped.size, 1);
  }
  return false;
}

std::size_t find_cut(std::string_view raw, const Escaping& escaping) noexcept {
  // Longer than any escape, of which the end of `raw` may hold only the start.
  constexpr std::size_t margin = 64;
  std::size_t cut = 0;
  int best_rank = 0;
  char32_t before = 0;
  for (std::size_t at = 0; at + margin < raw.size();) {
    Escaped next = read_escape(raw.substr(at), escaping);
    if (next.size == 0) {
      std::string_view rest = raw.substr(at, 4);
      const bool is_utf8 = simd::valid_utf8_size(rest) > 0;
      next.character = is_utf8 ? take_code_point(rest) : byte_at(raw, at);
      next.size = is_utf8 ? utf8_size(next.character) : 1;
    }
    // Where no word ends, the likeliest start of a garbled character is a letter that stands for a lead byte.
    const bool ends_word = before < '0' && is_ascii(next.character);
    const int rank = ends_word ? 3 : is_ascii(before) ? 2 : in_range(next.character, 0xC2, 0xF4) ? 1 : 0;
    if (at >= raw.size() / 2 && rank >= best_rank) {
      best_rank = rank;
      cut = at;
    }
    before = next.character;
    at += next.size;
  }
  return cut > 0 ? cut : raw.size();
}

std::optional<std::string> write_like(std::string_view text, std::string_view raw, const Escaping& escaping) {
  const auto is_syntax = [&](char c) { return is_ascii(static_cast<std::uint8_t>(c)) && needs_escape(c, escaping); };
  if (find_escape(raw, 0, escaping) == raw.size() && std::ranges::none_of(text, is_syntax)) return std::string(text);
  const Style style = style_of(raw, escaping);
  std::string out;
  while (!text.empty()) {
    const char32_t c = take_code_point(text);
    const auto known = std::ranges::find(style.spellings, c, [](const auto& spelling) { return spelling.first; });
    // A reference without its semicolon could run into what now follows it.
    const bool is_known = known != style.spellings.end() && (known->second[0] != '&' || known->second.ends_with(';'));
    const bool is_plain = is_ascii(c) ? style.stands_plain[c] || (!is_known && !is_syntax(static_cast<char>(c)))
                                      : !is_known && !style.escapes_unicode;
    if (is_plain) {
      append_utf8(out, c);
    } else if (is_known) {
      out += known->second;
    } else if (!write_escape(c, style, escaping, out)) {
      return std::nullopt;
    }
  }
  return out;
}

bool needs_escape(char c, const Escaping& escaping) noexcept {
  const csv::Dialect& dialect = escaping.dialect;
  const bool is_csv_escape = (c == dialect.quote && c != 0) || (c == '\\' && dialect.has_backslashes);
  switch (escaping.kind) {
    case Kind::json:
      return c < ' ' || c == '"' || c == '\\';
    case Kind::csv_quoted:
      return is_csv_escape;
    case Kind::csv_plain:
      return is_csv_escape || c == dialect.separator || dialect.ends_row(c) ||
             (dialect.has_control_separator() && c < '\t');
    case Kind::references:
      break;
  }
  if (c == '&' || c == '<' || c == '>') return true;
  if (escaping.context == Context::text || escaping.context == Context::xml) return false;
  return c == '"' || c == '\'' || (escaping.context == Context::unquoted && (is_space(c) || c == '=' || c == '`'));
}

}  // namespace charsift::fixing
