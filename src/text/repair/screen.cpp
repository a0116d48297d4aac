#include "text/repair/screen.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "base/simd/scan.hpp"
#include "base/tables/indexes.hpp"
#include "base/utf8.hpp"
#include "text/repair/sequence.hpp"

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

  /// The misreadings in which it starts a sequence of more than two bytes.
  [[nodiscard]] Signs long_leads(char32_t character) const noexcept {
    return character < ByteMap::limit ? long_leads_[character] : 0;
  }

 private:
  void add_single_byte(const Misreading& misreading) {
    const ByteMap& bytes = byte_map(misreading.read_as);
    const auto bit = static_cast<Signs>(misreading.signs & ~sign::lead_and_space);
    const auto add = [&](char32_t c) {
      if (sequence_size(bytes[c]) != 0) halves_[c].first |= bit;
      if (sequence_size(bytes[c]) > 2 && c < ByteMap::limit) long_leads_[c] |= static_cast<std::uint8_t>(bit);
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
    for (const char32_t c : std::u32string_view(U"‚ƒ†‡ˆ‰‹Œ•˜™›")) halves_[c].first |= sign::shift_jis_lead;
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
  std::uint8_t long_leads_[ByteMap::limit]{};
};

const SignTable& sign_table() {
  static const SignTable table;
  return table;
}

Signs signs_between(Halves left, Halves right) noexcept { return (left.first | sign::control) & right.second; }

constexpr std::size_t block_size = 64;

/// Whether the character that starts with `lead` and `trail` can complete a sign, or start one with what follows it.
/// This only spares most letters of most scripts a look into the table. It has no branches, so that it is vectorized.
constexpr bool may_matter(std::uint8_t before, std::uint8_t lead, std::uint8_t trail) noexcept {
  const auto within = [](std::uint8_t byte, std::uint8_t low, std::uint8_t high) -> std::uint8_t {
    return static_cast<std::uint8_t>(byte - low) <= high - low;
  };
  const std::uint8_t latin = within(lead, 0xC2, 0xCB), symbol = within(lead, 0xE2, 0xE2) | within(lead, 0xEF, 0xEF);
  const std::uint8_t cyrillic =
      (within(lead, 0xD0, 0xD0) & within(trail, 0x80, 0xAF)) | (within(lead, 0xD1, 0xD2) & within(trail, 0x90, 0x9F));
  const std::uint8_t pi_or_omega =
      (within(lead, 0xCF, 0xCF) & within(trail, 0x80, 0x80)) | (within(lead, 0xCE, 0xCE) & within(trail, 0xA9, 0xA9));
  const std::uint8_t latin_first = ((within(lead, 0xC2, 0xC3) | within(lead, 0xCB, 0xCB)) & within(trail, 0x80, 0x9F)) |
                                   (latin & within(trail, 0x92, 0x92));
  const std::uint8_t is_inside = within(before, 0x80, 0xFF), starts = within(before, 0, 0x7F);
  return (symbol | (is_inside & (latin | cyrillic | pi_or_omega)) |
          (starts & (latin_first | within(lead, 0xE4, 0xE9)))) != 0;
}

/// A bit for each byte of the block at `at` that `may_matter`.
std::uint64_t find_candidates(std::string_view text, std::size_t at) noexcept {
  std::array<char, block_size + 2> padded;
  const char* bytes = padded.data();
  if (at > 0 && text.size() - at > block_size) {
    bytes = &text[at - 1];
  } else {
    padded.fill(0);
    padded[0] = at > 0 ? text[at - 1] : ' ';
    text.copy(&padded[1], block_size + 1, at);
  }
  std::array<std::uint8_t, block_size> flags;
  for (std::size_t i = 0; i < block_size; ++i) flags[i] = may_matter(bytes[i], bytes[i + 1], bytes[i + 2]) ? 1 : 0;
  std::uint64_t candidates = 0;
  for (std::size_t i = 0; i < block_size; i += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, &flags[i], sizeof word);
    // The product gathers the lowest bit of each byte.
    candidates |=
        (word * (std::endian::native == std::endian::little ? 0x0102'0408'1020'4080 : 0x8040'2010'0804'0201) >> 56)
        << i;
  }
  return candidates;
}

Peeked peek_any(std::string_view text, std::size_t at) noexcept {
  if (at == text.size()) return {'\n', 0};
  return is_ascii(byte_at(text, at)) ? Peeked{byte_at(text, at), 1} : peek_character(text, at);
}

/// The first sign from `from` on of which the character at `at` is a half. A pair counts only if it goes on as its
/// misreading would have it; correct text has many that do not, as in "ação" and "ні".
Sighting sign_at(const SignTable& table, std::string_view text, std::size_t at, std::size_t from) noexcept {
  constexpr Signs double_byte = sign::gbk_long | sign::shift_jis_long | sign::shift_jis_short;
  constexpr Signs before_ascii = sign::lead_and_space | sign::shift_jis_lead;
  const char32_t before = at > 0 ? peek_any(text, character_before(text, at)).character : ' ';
  const auto [character, size] = peek_character(text, at);
  const char32_t after = peek_any(text, at + size).character;
  const Halves own = table[character], next = table[after];

  auto signs = static_cast<Signs>(signs_between(table[before], own) & ~double_byte);
  if (signs != 0 && at >= from) {
    // Typographic punctuation is so common that it counts even without its last byte.
    if (before != U'â') signs &= static_cast<Signs>(~(table.long_leads(before) | sign::latin_pair) | next.second);
    const bool stays_gbk = is_ascii(after) || ((next.second & sign::gbk_short) | (next.first & sign::gbk_long)) != 0;
    if (!stays_gbk) signs &= static_cast<Signs>(~sign::gbk_short);
    if (signs != 0) return {at, signs};
  }
  // UTF-8 that was read as a double-byte encoding fills its word, so it shows at the start.
  const Signs onward = is_ascii(after) ? before_ascii : is_ascii(before) ? double_byte : 0;
  return {at + size, static_cast<Signs>(own.first & next.second & onward)};
}

}  // namespace

std::size_t character_before(std::string_view text, std::size_t at) noexcept {
  while (at > 0) {
    --at;
    if (!is_utf8_trail(text[at])) break;
  }
  return at;
}

Sighting find_sign(std::string_view text, std::size_t from) noexcept {
  const SignTable& table = sign_table();
  for (std::size_t block = character_before(text, from); block < text.size(); block += block_size) {
    // Markup has long stretches of ASCII.
    if (is_ascii(byte_at(text, block))) block += simd::ascii_prefix(text.substr(block));
    for (std::uint64_t candidates = find_candidates(text, block); candidates != 0; candidates &= candidates - 1) {
      const Sighting sighting = sign_at(table, text, block + std::countr_zero(candidates), from);
      if (sighting.signs != 0) return sighting;
    }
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
