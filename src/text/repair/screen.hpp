#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace charsift::repair {

/// Remembers which characters have stood side by side in a file's correct text, so that more text of the same sort
/// needs no judgement. ASCII counts by its class, and all ideographs that are common or were seen count as one. Once
/// much text was in one alphabet beyond Latin, its small letters count as one too, and are passed in bulk.
class PairScreen {
 public:
  /// The offset of the first character from `from` on that has a new neighbour, or the size of `text`, which is
  /// well-formed.
  [[nodiscard]] std::size_t find_unfamiliar(std::string_view text, std::size_t from = 0);

  /// Takes the well-formed `text` for correct.
  void learn(std::string_view text);
  void clear() noexcept;

 private:
  /// Stands for a character or a class of them. 0 is for those that were never seen.
  using Symbol = std::uint16_t;
  static constexpr std::size_t most_symbols = 512, page_size = 64;

  [[nodiscard]] Symbol symbol_of(char32_t c) const noexcept {
    return symbols_[pages_[c / page_size] * page_size + c % page_size];
  }
  [[nodiscard]] bool is_familiar(std::size_t left, std::size_t right) const noexcept {
    return (followers_[left][right / 64] >> right % 64 & 1) != 0;
  }
  std::size_t scan(std::string_view text, std::size_t from);
  Symbol add_symbol(char32_t c);
  [[nodiscard]] std::size_t skip_east_asian(std::string_view text, std::size_t at, Symbol& previous) const noexcept;
  void vote_for_alphabet(char32_t letter) noexcept;
  [[nodiscard]] bool is_in_bulk(std::string_view text, std::size_t at) const noexcept;

  std::vector<std::uint16_t> pages_;  // For each 64 characters: where their symbols are, in pages.
  std::vector<Symbol> symbols_;
  std::vector<std::array<std::uint64_t, most_symbols / 64>> followers_;  // By symbol: a bit for each that may follow.
  char32_t first_letter_ = 1, last_letter_ = 0;                          // Of the alphabet that leads,
  std::size_t votes_ = 0;                                                // and by how many letters.
  std::uint16_t bulk_first_ = 0, bulk_count_ = 0;  // The characters that are passed, by their first two bytes.
};

}  // namespace charsift::repair
