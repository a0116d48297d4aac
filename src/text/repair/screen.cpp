#include "text/repair/screen.hpp"

#include <bit>
#include <cstring>

#include "base/simd/scan.hpp"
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
  first_kind,  // Plus a `Kind`: a character that came when there were no more symbols.
  first_character = first_kind + static_cast<int>(Kind::invalid) + 1,
};

constexpr std::array<std::uint8_t, 256> byte_symbols = [] {
  std::array<std::uint8_t, 256> symbols{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    symbols[byte] = byte > 0x7F                ? more_than_ascii
                    : in_range(byte, 'a', 'z') ? ascii_small
                    : in_range(byte, 'A', 'Z') ? ascii_capital
                    : byte <= ' '              ? ascii_blank
                    : in_range(byte, '0', '9') ? ascii_digit
                                               : ascii_sign;
  }
  return symbols;
}();

constexpr std::size_t block_size = 64;

/// A bit for each byte of the block at `at` that starts a character beyond ASCII.
std::uint64_t find_leads(std::string_view text, std::size_t at) noexcept {
  std::array<std::uint64_t, block_size / 8> words{};
  if (text.size() - at >= block_size) {
    std::memcpy(words.data(), &text[at], block_size);
  } else {
    std::memcpy(words.data(), &text[at], text.size() - at);
  }
  std::uint64_t leads = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::uint64_t flags = (words[i] & words[i] << 1) >> 7 & 0x0101'0101'0101'0101;
    // The product gathers the lowest bit of each byte.
    leads |=
        (flags * (std::endian::native == std::endian::little ? 0x0102'0408'1020'4080 : 0x8040'2010'0804'0201) >> 56)
        << 8 * i;
  }
  return leads;
}

}  // namespace

std::size_t PairScreen::find_unfamiliar(std::string_view text, std::size_t from) {
  if (followers_.empty()) return from + simd::ascii_prefix(text.substr(from));
  Symbol previous = ascii_blank;
  if (from > 0 && is_utf8_trail(text[from - 1]))
    previous = symbol_of(peek_character(text, start_of_character(text, from - 1)).character);
  for (std::size_t block = from; block < text.size(); block += block_size) {
    std::uint64_t leads = find_leads(text, block);
    // Markup has long stretches of ASCII.
    if (leads == 0 && text.size() - block > block_size) block += simd::ascii_prefix(text.substr(block + block_size));
    for (; leads != 0; leads &= leads - 1) {
      const std::size_t at = block + std::countr_zero(leads);
      const auto [character, size] = peek_character(text, at);
      Symbol own = symbol_of(character);
      if (own == 0 && is_common_ideograph(character)) [[unlikely]]
        own = add_symbol(character);
      const Symbol before = at > 0 ? byte_symbols[byte_at(text, at - 1)] : Symbol{ascii_blank};
      const Symbol after = at + size < text.size() ? byte_symbols[byte_at(text, at + size)] : Symbol{ascii_blank};
      // Words start and end at random, so this does not branch on them.
      const auto is_inside = static_cast<Symbol>(-static_cast<int>(before == more_than_ascii));
      const auto left = static_cast<Symbol>((previous & is_inside) | (before & ~is_inside));
      if (!is_familiar(left, own) || !is_familiar(own, after)) return at;
      previous = own;
    }
  }
  return text.size();
}

PairScreen::Symbol PairScreen::add_symbol(char32_t c) {
  if (pages_[c / page_size] == 0) {
    pages_[c / page_size] = static_cast<std::uint16_t>(symbols_.size() / page_size);
    symbols_.resize(symbols_.size() + page_size);
  }
  Symbol& symbol = symbols_[pages_[c / page_size] * page_size + c % page_size];
  // The characters of the commonest mojibake are always told apart.
  const bool is_western = c < 0x100 || in_range(c, U'–', U'›');
  if (kind(c) == Kind::ideograph && !in_range(c, 0xFF61, 0xFF9F)) return symbol = any_ideograph;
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
  for (std::size_t at = 0; at < text.size();) {
    Symbol own = byte_symbols[byte_at(text, at)];
    if (own == more_than_ascii) {
      const auto [character, size] = peek_character(text, at);
      if ((own = symbol_of(character)) == 0) own = add_symbol(character);
      note(own, more_than_ascii);
      at += size - 1;
    }
    note(std::exchange(previous, own), own);
    ++at;
  }
  note(previous, ascii_blank);
}

void PairScreen::clear() noexcept { followers_.clear(); }

}  // namespace charsift::repair
