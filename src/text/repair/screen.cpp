#include "text/repair/screen.hpp"

#include <bit>
#include <utility>

#include "base/simd/scan.hpp"
#include "base/simd/widest.hpp"
#include "text/repair/characters.hpp"
#include "text/repair/sequence.hpp"

namespace charsift::repair {
namespace {

// The symbols that stand for classes.
enum : std::uint8_t {
  more_than_ascii = 1,  // As a follower, which is then looked at in its own turn.
  ascii_small,
  ascii_capital,
  ascii_blank,
  ascii_digit,
  ascii_sign,
  any_ideograph,
  any_small_letter,  // Of those that are passed in bulk.
  first_kind,        // Plus a `Kind`: a character that came when there were no more symbols.
  first_character = first_kind + static_cast<int>(Kind::invalid) + 1,
};

constexpr std::array<std::uint8_t, 256> byte_symbols = [] {
  std::array<std::uint8_t, 256> symbols{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    // A trail is looked up only where its character was passed.
    symbols[byte] = byte >= 0xC0               ? more_than_ascii
                    : byte > 0x7F              ? any_small_letter
                    : in_range(byte, 'a', 'z') ? ascii_small
                    : in_range(byte, 'A', 'Z') ? ascii_capital
                    : byte <= ' '              ? ascii_blank
                    : in_range(byte, '0', '9') ? ascii_digit
                                               : ascii_sign;
  }
  return symbols;
}();

constexpr std::size_t block_size = 64;

/// An alphabet is passed in bulk when it has had this many letters more than all others.
constexpr std::size_t votes_for_bulk = 1000;

constexpr std::uint16_t first_two_bytes(const char* bytes) noexcept {
  return static_cast<std::uint16_t>(static_cast<std::uint8_t>(bytes[0]) << 8 | static_cast<std::uint8_t>(bytes[1]));
}

/// A bit for each byte of the block at `at` that starts a character beyond ASCII, but for those in the given range
/// that have no ASCII letter beside them.
std::uint64_t find_leads(std::string_view text, std::size_t at, std::uint16_t first, std::uint16_t count) noexcept {
  // With one byte before it, and two behind.
  std::array<char, block_size + 3> padded;
  const char* bytes = &text[at];
  if (at == 0 || text.size() - at < block_size + 2) {
    padded.fill(0);
    padded[0] = at > 0 ? text[at - 1] : ' ';
    text.copy(&padded[1], block_size + 2, at);
    bytes = &padded[1];
  }
  // Compilers make vector code of these loops.
  std::array<std::uint8_t, block_size> flags;
  if (count == 0) {
    for (std::size_t i = 0; i < block_size; ++i) flags[i] = static_cast<std::uint8_t>(bytes[i]) >= 0xC0 ? 1 : 0;
  } else {
    const auto first_lead = static_cast<std::uint8_t>(first >> 8), first_trail = static_cast<std::uint8_t>(first);
    const auto last_lead = static_cast<std::uint8_t>((first + count - 1) >> 8),
               last_trail = static_cast<std::uint8_t>(first + count - 1);
    for (std::size_t i = 0; i < block_size; ++i) {
      const auto lead = static_cast<std::uint8_t>(bytes[i]), next = static_cast<std::uint8_t>(bytes[i + 1]);
      // The lead, as it would be if the range were of whole leads.
      const auto lower = static_cast<std::uint8_t>(lead - (next < first_trail ? 1 : 0));
      const auto higher = static_cast<std::uint8_t>(lead + (next > last_trail ? 1 : 0));
      const auto is_outside = static_cast<std::uint8_t>((lower < first_lead ? 1 : 0) | (higher > last_lead ? 1 : 0));
      const auto before = static_cast<std::uint8_t>((*(bytes + i - 1) | 0x20) - 'a');
      const auto after = static_cast<std::uint8_t>((bytes[i + 2] | 0x20) - 'a');
      const std::uint8_t is_mixed = std::min(before, after) < 26 ? 1 : 0;
      flags[i] = lead >= 0xC0 ? is_outside | is_mixed : 0;
    }
  }
  const auto words = std::bit_cast<std::array<std::uint64_t, block_size / 8>>(flags);
  std::uint64_t leads = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    // The product gathers the lowest bit of each byte.
    leads |=
        (words[i] * (std::endian::native == std::endian::little ? 0x0102'0408'1020'4080 : 0x8040'2010'0804'0201) >> 56)
        << 8 * i;
  }
  return leads;
}

}  // namespace

bool PairScreen::is_in_bulk(std::string_view text, std::size_t at) const noexcept {
  return at + 1 < text.size() && static_cast<std::uint16_t>(first_two_bytes(&text[at]) - bulk_first_) < bulk_count_;
}

std::size_t PairScreen::find_unfamiliar(std::string_view text, std::size_t from) {
  if (followers_.empty()) return from + simd::ascii_prefix(text.substr(from));
  return simd::with_widest_vectors([&] { return scan(text, from); });
}

std::size_t PairScreen::scan(std::string_view text, std::size_t from) {
  Symbol previous = ascii_blank;
  std::size_t previous_end = text.npos;
  if (from > 0 && is_utf8_trail(text[from - 1]) && !is_in_bulk(text, start_of_character(text, from - 1))) {
    previous = symbol_of(peek_character(text, start_of_character(text, from - 1)).character);
    previous_end = from;
  }
  for (std::size_t block = from, next = 0; block < text.size(); block = next) {
    std::uint64_t leads = find_leads(text, block, bulk_first_, bulk_count_);
    next = block + block_size;
    // Markup has long stretches of ASCII.
    if (leads == 0 && next < text.size() && bulk_count_ == 0) next += simd::ascii_prefix(text.substr(next));
    while (leads != 0) {
      const std::size_t at = block + std::countr_zero(leads);
      leads &= leads - 1;
      const auto [character, size] = peek_character(text, at);
      Symbol own = symbol_of(character);
      if (own == 0 && is_common_ideograph(character)) [[unlikely]]
        own = add_symbol(character);
      // Words start and end at random, so this does not branch on them.
      const Symbol before = at > 0 ? byte_symbols[byte_at(text, at - 1)] : Symbol{ascii_blank};
      const auto follows = static_cast<Symbol>(-static_cast<int>(at == previous_end));
      const auto left = static_cast<Symbol>((previous & follows) | (before & ~follows));
      previous_end = at + size;
      Symbol after = previous_end < text.size() ? byte_symbols[byte_at(text, previous_end)] : Symbol{ascii_blank};
      if (bulk_count_ != 0 && is_in_bulk(text, previous_end)) after = any_small_letter;
      if (!is_familiar(left, own) || !is_familiar(own, after)) return at;
      previous = own;
      if (own != any_ideograph || after != more_than_ascii || bulk_count_ != 0) continue;
      previous_end = skip_east_asian(text, previous_end, previous);
      leads = previous_end < next ? leads >> (previous_end - block) << (previous_end - block) : 0;
      next = std::max(next, previous_end);
    }
  }
  return text.size();
}

/// Passes familiar characters of three bytes from `at` on, as far as more than ASCII follows them. `previous` is the
/// symbol before `at`, and then that before the result.
std::size_t PairScreen::skip_east_asian(std::string_view text, std::size_t at, Symbol& previous) const noexcept {
  std::size_t left = previous;
  const std::uint16_t* const pages = pages_.data();
  const Symbol* const symbols = symbols_.data();
  for (; at + 3 < text.size() && byte_at(text, at) >> 4 == 0xE && !is_ascii(byte_at(text, at + 3)); at += 3) {
    const std::size_t page = (byte_at(text, at) & 0x0FU) << 6 | (byte_at(text, at + 1) & 0x3FU);
    const std::size_t own = symbols[pages[page] * page_size + (byte_at(text, at + 2) & 0x3FU)];
    if (!is_familiar(left, own)) break;
    left = own;
  }
  previous = static_cast<Symbol>(left);
  return at;
}

/// Finds the alphabet that has most of the letters, by Boyer and Moore's vote.
void PairScreen::vote_for_alphabet(char32_t letter) noexcept {
  if (bulk_count_ != 0) return;
  if (votes_ == 0) {
    // Of three bytes, the first two tell only the block.
    const bool is_short = utf8_size(letter) == 2;
    first_letter_ = is_short ? letter : letter & ~char32_t{0x7F};
    last_letter_ = is_short ? letter : letter | 0x7F;
    while (is_short && kind(first_letter_ - 1) == kind(letter)) --first_letter_;
    while (is_short && last_letter_ < 0x7FF && kind(last_letter_ + 1) == kind(letter)) ++last_letter_;
  }
  votes_ = in_range(letter, first_letter_, last_letter_) ? votes_ + 1 : votes_ - 1;
  if (votes_ < votes_for_bulk) return;
  std::array<char, 4> first{}, last{};
  write_utf8(first_letter_, first.data());
  write_utf8(last_letter_, last.data());
  bulk_first_ = first_two_bytes(first.data());
  bulk_count_ = static_cast<std::uint16_t>(first_two_bytes(last.data()) - bulk_first_ + 1);
}

CHARSIFT_NOINLINE PairScreen::Symbol PairScreen::add_symbol(char32_t c) {
  if (pages_[c / page_size] == 0) {
    pages_[c / page_size] = static_cast<std::uint16_t>(symbols_.size() / page_size);
    symbols_.resize(symbols_.size() + page_size);
  }
  Symbol& symbol = symbols_[pages_[c / page_size] * page_size + c % page_size];
  // The characters of the commonest mojibake are always told apart.
  const bool is_western = c < 0x100 || in_range(c, U'–', U'›');
  if (kind(c) == Kind::ideograph && !is_half_width_kana(c)) return symbol = any_ideograph;
  if (followers_.size() >= most_symbols - (is_western ? 0 : 168))
    return symbol = first_kind + static_cast<Symbol>(kind(c));
  followers_.emplace_back();
  return symbol = static_cast<Symbol>(followers_.size() - 1);
}

void PairScreen::learn(std::string_view text) {
  if (followers_.empty()) {
    pages_.assign(0x10000 / page_size, 0);
    symbols_.assign(page_size, 0);
    followers_.resize(first_character);
  }
  const auto note = [this](Symbol left, Symbol right) {
    followers_[left][right / 64] |= std::uint64_t{1} << right % 64;
  };
  Symbol previous = ascii_blank;
  bool follows_letter = false;
  for (std::size_t at = 0; at < text.size();) {
    Symbol own = byte_symbols[byte_at(text, at)];
    bool is_small_letter = false;
    if (own == more_than_ascii) {
      const auto [character, size] = peek_character(text, at);
      own = symbol_of(character);
      if (own == 0) own = add_symbol(character);
      note(own, more_than_ascii);
      if (is_alphabet_letter(character)) vote_for_alphabet(character);
      is_small_letter = is_alphabet_letter(character) || is_in_bulk(text, at);
      at += size - 1;
    }
    if (is_small_letter) note(previous, any_small_letter);
    if (std::exchange(follows_letter, is_small_letter)) note(any_small_letter, own);
    note(std::exchange(previous, own), own);
    ++at;
  }
  note(previous, ascii_blank);
}

void PairScreen::clear() noexcept {
  followers_.clear();
  votes_ = bulk_count_ = 0;
}

}  // namespace charsift::repair
