#include "text/repair/respell.hpp"

#include <algorithm>
#include <utility>

#include "base/utf8.hpp"
#include "text/escape/reference.hpp"

namespace charsift::repair {
namespace {

void add_pieces(std::vector<Piece>& pieces, std::size_t begin, std::size_t end, std::string_view replacement) {
  while (!replacement.empty()) add_piece(pieces, std::exchange(begin, end), end, take_code_point(replacement));
}

std::string_view plain_form(char32_t c) noexcept {
  if (in_range(c, U'‘', U'‛')) return "'";
  if (in_range(c, U'“', U'‟')) return "\"";
  if (in_range(c, U'‐', U'–') || c == U'−') return "-";
  if (c == U'—' || c == U'―') return "--";
  if (c == U'…') return "...";
  if (c == 0xA0 || in_range(c, 0x2000, 0x200A) || c == 0x202F) return " ";
  constexpr std::string_view ligatures[] = {"ff", "fi", "fl", "ffi", "ffl", "st", "st"};
  return in_range(c, U'ﬀ', U'ﬆ') ? ligatures[c - U'ﬀ'] : "";
}

}  // namespace

std::vector<Piece> expand_references(std::u32string_view text) {
  constexpr std::size_t longest = 40;
  std::vector<Piece> pieces;
  std::string ascii;
  for (std::size_t at = text.find('&'); at != text.npos; at = text.find('&', at + 1)) {
    ascii.clear();
    for (const char32_t c : text.substr(at, longest)) ascii += is_ascii(c) ? static_cast<char>(c) : ' ';
    const escaping::Reference reference = escaping::read_reference(ascii, Context::text);
    // Programs that think in UTF-16 write a reference for each surrogate.
    if (in_range(reference.number, 0xD800, 0xDBFF) && !reference.missing_semicolon && ascii[reference.size] == '&') {
      const escaping::Reference low =
          escaping::read_reference(std::string_view(ascii).substr(reference.size), Context::text);
      if (!in_range(low.number, 0xDC00, 0xDFFF) || low.missing_semicolon) continue;
      add_piece(pieces, at, at + reference.size + low.size, join_surrogates(reference.number, low.number));
      at += reference.size;
      continue;
    }
    // Without the semicolon it is as likely to be part of a URL. One that names no character says more as it is.
    if (!reference.resolved || reference.missing_semicolon || reference.first == replacement_character) continue;
    const std::size_t end = at + reference.size;
    add_piece(pieces, at, end, reference.first);
    if (reference.second != 0) add_piece(pieces, end, end, reference.second);
  }
  return pieces;
}

std::vector<Piece> fold_typography(std::u32string_view text) {
  std::vector<Piece> pieces;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_ascii(text[at])) add_pieces(pieces, at, at + 1, plain_form(text[at]));
  }
  return pieces;
}

std::vector<Piece> normalize_runs(std::u32string_view text, Form form, decltype(Settings::normalize) normalize) {
  std::vector<Piece> pieces;
  std::string run;
  // Nothing combines with an ASCII character that follows it.
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    end = begin + 1;
    while (end < text.size() && !is_ascii(text[end])) ++end;
    if (is_ascii(text[end - 1])) continue;
    run.clear();
    append_text(run, text.substr(begin, end - begin));
    const std::string normal = normalize(run, form);
    std::u32string after;
    for (std::string_view rest = normal; !rest.empty();) after += take_code_point(rest);
    std::u32string_view from = text.substr(begin, end - begin), to = after;
    if (from == to) continue;
    // Only what differs is a change, but each side keeps a character.
    std::size_t first = begin;
    for (; from.size() > 1 && to.size() > 1 && from.front() == to.front(); ++first) {
      from.remove_prefix(1);
      to.remove_prefix(1);
    }
    while (from.size() > 1 && to.size() > 1 && from.back() == to.back()) {
      from.remove_suffix(1);
      to.remove_suffix(1);
    }
    const std::size_t last = first + from.size();
    for (const char32_t c : to) add_piece(pieces, std::exchange(first, last), last, c);
  }
  return pieces;
}

}  // namespace charsift::repair
