#include "text/restore/original/view.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/tables/indexes.hpp"
#include "charsift/decoder.hpp"
#include "text/restore/spelling.hpp"

namespace charsift::restore {
namespace {

/// Added to a byte of the damaged file that is not UTF-8, which then equals no unit of the original.
constexpr char32_t stray_units = 0x200000;

struct Utf8Start {
  std::size_t size;    // Of the longest start that can be continued to a character; at least 1.
  char32_t character;  // 0 unless that is whole.
};

/// For bytes that start with one above 7F. https://encoding.spec.whatwg.org/#utf-8-decoder
Utf8Start read_utf8_start(std::string_view bytes) noexcept {
  const std::uint8_t lead = byte_at(bytes, 0);
  const std::size_t wanted = lead < 0xC2 || lead > 0xF4 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  std::uint32_t low = lead == 0xE0   ? 0xA0
                      : lead == 0xF0 ? 0x90
                                     : 0x80,
                high = lead == 0xED   ? 0x9F
                       : lead == 0xF4 ? 0x8F
                                      : 0xBF;
  std::size_t size = 1;
  for (; size < wanted && size < bytes.size() && in_range(byte_at(bytes, size), low, high); ++size)
    low = 0x80, high = 0xBF;
  return {size, size == wanted ? take_code_point(bytes) : 0};
}

/// 0 if it has none. The controls stand for themselves, as in Latin-1.
std::uint8_t windows_1252_byte(char32_t c) noexcept {
  if (c < 0x100) return static_cast<std::uint8_t>(c);
  const index::SingleByte& upper = index::single_byte(Encoding::windows_1252);
  const auto found = std::find(upper.begin(), upper.begin() + 32, c);
  return found == upper.begin() + 32 ? 0 : static_cast<std::uint8_t>(0x80 + (found - upper.begin()));
}

/// The character whose UTF-8, read as windows-1252, starts `bytes`.
Utf8Start read_garbled_start(std::string_view bytes) noexcept {
  std::array<char, 4> inner{};
  std::array<std::size_t, 5> ends{};
  std::size_t count = 0;
  while (count < inner.size() && ends[count] < bytes.size() && !is_ascii(byte_at(bytes, ends[count]))) {
    const Utf8Start outer = read_utf8_start(bytes.substr(ends[count]));
    inner[count] = static_cast<char>(windows_1252_byte(outer.character));
    if (inner[count] == 0) break;
    ends[count + 1] = ends[count] + outer.size;
    ++count;
  }
  const Utf8Start found = count > 1 ? read_utf8_start({inner.data(), count}) : Utf8Start{};
  return {ends[found.size], found.character};
}

}  // namespace

MarkForm mark_form_of(std::string_view damaged) noexcept {
  if (damaged.find("\uFFFD") != damaged.npos) return MarkForm::replacement_character;
  return damaged.find("ï¿½") != damaged.npos ? MarkForm::garbled : MarkForm::question_mark;
}

void ViewedText::add_characters(std::size_t begin, std::size_t end, View& view) const {
  Decoder decoder(encoding_, {.bom = Bom::keep});
  std::array<char, Stage::min_output> room;
  for (std::size_t at = begin; at < end; ++at) {
    char32_t c = byte_at(bytes_, at);
    if (at > begin || !is_ascii(c)) {
      std::string_view decoded(room.data(), decoder.run(bytes_.substr(at, 1), room, at + 1 == end).written);
      if (decoded.empty()) continue;
      c = take_code_point(decoded);
    }
    view.add(c, std::exchange(begin, at + 1), at + 1);
  }
}

void ViewedText::add_damaged_units(std::size_t begin, std::size_t end, View& view) const {
  for (std::size_t at = begin; at < end; at = view.bytes.back().end) {
    const std::string_view rest = bytes_.substr(at, end - at);
    Utf8Start next{1, byte_at(rest, 0)};
    if (!is_ascii(next.character)) {
      next = read_utf8_start(rest);
      const Utf8Start garbled = in_range(next.character, 0xC2, 0xF4) ? read_garbled_start(rest) : Utf8Start{};
      if (garbled.character == mark || (garbled.character != 0 && form_ == MarkForm::garbled)) next = garbled;
      if (next.character == 0) next = {1, stray_units + byte_at(rest, 0)};
    }
    view.add(next.character, at, at + next.size);
  }
}

void ViewedText::add_misread_units(std::size_t begin, std::size_t end, View& view) const {
  for (std::size_t at = begin; at < end; at = view.bytes.back().end) {
    if (is_ascii(byte_at(bytes_, at))) {
      view.add(byte_at(bytes_, at), at, at + 1);
      continue;
    }
    const Utf8Start next =
        misreading_ == Misreading::ascii ? Utf8Start{1, 0} : read_utf8_start(bytes_.substr(at, end - at));
    if (next.character != 0) {
      // What was well-formed by accident is lost too where the file was saved with question marks.
      view.add(form_ == MarkForm::question_mark ? mark : next.character, at, at + next.size);
    } else if (misreading_ == Misreading::utf8_by_run && at > begin && view.units.back() == mark) {
      view.bytes.back().end += static_cast<std::uint32_t>(next.size);
    } else {
      view.add(mark, at, at + (misreading_ == Misreading::utf8_by_byte ? 1 : next.size));
    }
  }
}

void ViewedText::add_units(std::size_t begin, std::size_t end, View& view) const {
  const std::size_t first = view.units.size();
  const bool is_narrowed =
      is_original_ && misreading_ >= Misreading::to_ascii && misreading_ <= Misreading::to_windows_1252;
  if (is_narrowed) {
    add_characters(begin, end, view);
  } else {
    is_original_ ? add_misread_units(begin, end, view) : add_damaged_units(begin, end, view);
  }
  if (!is_narrowed && form_ != MarkForm::question_mark) return;
  for (char32_t& unit : std::span(view.units).subspan(first)) {
    const bool is_kept = !is_narrowed || is_ascii(unit) || (misreading_ == Misreading::to_latin1 && unit < 0x100) ||
                         (misreading_ == Misreading::to_windows_1252 && windows_1252_byte(unit) != 0);
    if (!is_kept || (unit == '?' && form_ == MarkForm::question_mark)) unit = mark;
  }
}

std::vector<ViewedWord> words_of(std::u32string_view units) {
  std::vector<ViewedWord> words;
  for (std::size_t at = 0; at < units.size(); ++at) {
    ViewedWord word{at, at, 0, false};
    for (; at < units.size() && is_word_unit(units[at]); ++at) {
      word.hash = hash_step(word.hash, units[at]);
      word.is_damaged |= !is_ascii(units[at]);
    }
    word.end = at;
    if (word.end > word.begin) words.push_back(word);
  }
  return words;
}

std::vector<Line> lines_of(const ViewedText& text, std::size_t begin, std::size_t limit) {
  constexpr std::size_t step = 16 << 10, shortest_piece = 256, longest_piece = 2048;
  const std::string_view bytes = text.bytes();
  std::vector<Line> lines;
  View view;
  Line line{static_cast<std::uint32_t>(begin), 0, 0, 0};
  std::uint64_t word = 0, recent = 0;
  std::size_t size = 0;
  bool is_damaged = false, follows_cr = false;
  const auto end_word = [&] {
    if (std::exchange(is_damaged, false)) line.damage_key = hash_step(line.damage_key, word) | 1;
    word = 0;
  };
  const auto end_line = [&](std::uint32_t end, std::uint32_t next) {
    end_word();
    line.end = end;
    lines.push_back(std::exchange(line, {next, 0, 0, 0}));
    size = 0;
  };
  while (begin < std::min(limit, bytes.size())) {
    // No encoding has a byte below 30 inside a character.
    std::size_t end = std::min(begin + step, bytes.size());
    while (end < bytes.size() && byte_at(bytes, end - 1) >= 0x30) ++end;
    view.clear();
    text.add_units(std::exchange(begin, end), end, view);
    for (std::size_t i = 0; i < view.units.size(); ++i) {
      const char32_t unit = view.units[i];
      if (std::exchange(follows_cr, unit == '\r') && unit == '\n') {
        line.begin = view.bytes[i].end;
      } else if (is_line_end(unit)) {
        end_line(view.bytes[i].begin, view.bytes[i].end);
      } else {
        line.key = hash_step(line.key, unit + 1);
        recent = recent << 2 ^ hash_step(0, unit);  // A unit has left it after 32 more.
        if (is_word_unit(unit)) {
          word = hash_step(word, unit);
          is_damaged |= !is_ascii(unit);
        } else {
          end_word();
        }
        ++size;
        if (size >= shortest_piece && unit < 0x30 && (hash_step(0, recent) >> 60 == 0 || size >= longest_piece)) {
          end_line(view.bytes[i].end, view.bytes[i].end);
        }
      }
    }
  }
  if (size > 0) end_line(static_cast<std::uint32_t>(begin), 0);
  return lines;
}

}  // namespace charsift::restore
