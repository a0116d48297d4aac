#include "repair/screen.hpp"

#include <cstring>

#include "core/utf8.hpp"
#include "repair/sequence.hpp"
#include "simd/scan.hpp"
#include "tables/indexes.hpp"

namespace charsift::repair {
namespace {

/// The signs of which a character can be the first and the second half.
struct Halves {
  Signs first, second;
};

class SignTable {
 public:
  SignTable() {
    for (const Misreading& misreading : misreadings) {
      if (misreading.family == Family::utf8_as_single_byte) add_single_byte(misreading);
    }
    add_latin();
    add_double_byte();
    for (char32_t c = 0x400; c < 0x460; ++c) halves_[c].first |= sign::inner_capital;
    for (char32_t c = U'А'; c <= U'Я'; ++c) halves_[c].second |= sign::inner_capital;
    for (char32_t c = 0x80; c < 0xA0; ++c) halves_[c].second |= sign::control;
    halves_[replacement_character].second |= sign::control;
  }

  Halves operator[](char32_t character) const noexcept { return halves_[character > 0xFFFF ? 0xFFFF : character]; }

 private:
  void add_single_byte(const Misreading& misreading) {
    const ByteMap& bytes = byte_map(misreading.read_as);
    const auto bit = static_cast<Signs>(misreading.signs & ~sign::lead_and_space);
    const auto add = [&](char32_t c) {
      if (sequence_size(bytes[c]) != 0) halves_[c].first |= bit;
      if (is_trail(bytes[c]) || c == replacement_character) halves_[c].second |= bit;
    };
    for (char32_t c = 0x80; c < ByteMap::limit; ++c) add(c);
    for (const char32_t c : {U'\uF8FF', U'ﬁ', U'ﬂ', replacement_character}) add(c);
  }

  void add_latin() {
    for (const char16_t c : index::single_byte(Encoding::windows_1252)) add_both(c, sign::latin_pair);
    for (char32_t c = 0x80; c < 0xA0; ++c) {
      add_both(c, sign::latin_pair);
      halves_[c].first |= sign::shift_jis_lead;
    }
    for (const char32_t c : std::u32string_view(U"‚ƒ†‡ˆ‰‹Œ•˜™›Ÿ")) halves_[c].first |= sign::shift_jis_lead;
    for (char32_t c = 0x40; c < 0x7F; ++c) halves_[c].second |= sign::shift_jis_lead;
    for (const char32_t c : std::u32string_view(U"ÂÃÅ")) halves_[c].first |= sign::lead_and_space;
    halves_[' '].second |= sign::lead_and_space;
  }

  void add_double_byte() {
    for (std::uint32_t pointer = 0; pointer < index::gb18030.size(); ++pointer) {
      const std::uint32_t lead = pointer / 190 + 0x81, trail = pointer % 190 + 0x41;
      Halves& halves = halves_[index::gb18030[pointer]];
      if (lead < 0xC0) halves.second |= sign::gbk_long;
      if (!in_range(trail, 0x80, 0xBF)) continue;
      if (in_range(lead, 0xE0, 0xF4)) halves.first |= sign::gbk_long;
      if (in_range(lead, 0xC2, 0xDF)) halves.second |= sign::gbk_short;
    }
    halves_[U'€'].second |= sign::gbk_long;
    for (char32_t c = 0; c < 0x80; ++c) halves_[c].first |= sign::gbk_short;

    constexpr Signs either = sign::shift_jis_long | sign::shift_jis_short;
    for (std::uint32_t pointer = 0; pointer < index::jis0208.size(); ++pointer) {
      Halves& halves = halves_[index::jis0208[pointer]];
      if (pointer / 188 < 0x1F) {
        halves.second |= either;
      } else if (in_range(pointer % 188 + 0x41, 0x80, 0xBF)) {
        halves.first |= sign::shift_jis_long;
      }
    }
    constexpr char32_t katakana = 0xFF61 - 0xA1;
    for (char32_t byte = 0xA1; byte < 0xC0; ++byte) halves_[katakana + byte].second |= either;
    for (char32_t byte = 0xC2; byte < 0xE0; ++byte) halves_[katakana + byte].first |= sign::shift_jis_short;
    halves_[0x80].second |= either;
    halves_[0] = halves_[1];  // The indexes' holes.
  }

  void add_both(char32_t character, Signs signs) {
    halves_[character].first |= signs;
    halves_[character].second |= signs;
  }

  Halves halves_[0x10000]{};
};

const SignTable& sign_table() {
  static const SignTable table;
  return table;
}

Signs signs_between(Halves left, Halves right) noexcept { return (left.first | sign::control) & right.second; }

bool starts_with_ascii_word(const char* bytes) noexcept {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return (word & 0x8080'8080'8080'8080) == 0;
}

}  // namespace

Sighting find_sign(std::string_view text, std::size_t from) noexcept {
  const SignTable& table = sign_table();
  Halves left = table[' '];
  if (from > 0) {
    std::size_t start = from - 1;
    while (is_utf8_trail(text[start])) --start;
    std::string_view before = text.substr(start);
    left = table[take_code_point(before)];
  }
  for (std::size_t at = from; at < text.size();) {
    const std::size_t start = at;
    char32_t character = byte_at(text, at);
    if (is_ascii(character)) {
      ++at;
      // All of ASCII is alike as a first half, and makes no sign with itself.
      if (text.size() - at >= 8 && starts_with_ascii_word(&text[at])) at += simd::ascii_prefix(text.substr(at));
    } else if (character < 0xE0) {
      character = (character & 0x1F) << 6 | (byte_at(text, at + 1) & 0x3FU);
      at += 2;
    } else if (character < 0xF0) {
      character = (character & 0x0F) << 12 | (byte_at(text, at + 1) & 0x3FU) << 6 | (byte_at(text, at + 2) & 0x3FU);
      at += 3;
    } else {
      character = 0xFFFF;
      at += 4;
    }
    const Halves right = table[character];
    if (const Signs signs = signs_between(left, right)) return {start, signs};
    left = right;
  }
  return {text.size(), 0};
}

Signs all_signs(std::u32string_view text) noexcept {
  const SignTable& table = sign_table();
  Signs signs = 0;
  Halves left = table[' '];
  for (const char32_t character : text) {
    const Halves right = table[character];
    signs |= signs_between(left, right);
    left = right;
  }
  return signs;
}

}  // namespace charsift::repair
