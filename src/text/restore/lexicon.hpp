#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/ascii.hpp"

// Reads lexicon.bin, which tools/model/lexicon writes, in place.
namespace charsift::restore {

/// Minus the natural logarithm of a chance.
using Cost = float;
inline constexpr Cost impossible = 1000;

/// A kind of word or a punctuation mark: an index into `Lexicon::tokens`.
using Token = std::uint8_t;
inline constexpr Token edge_token = 0, small_token = 1, capital_token = 2, number_token = 3, other_ascii_token = 4;

struct SpacedToken {
  Token token = edge_token;
  bool follows_space = false;
};

/// What each token costs after each other one.
class TokenCosts {
 public:
  TokenCosts() = default;
  TokenCosts(std::string_view table, std::size_t tokens) noexcept : table_(table), width_(2 * tokens) {}

  [[nodiscard]] Cost operator()(SpacedToken first, SpacedToken second) const noexcept {
    return static_cast<Cost>(byte_at(table_, index(first) * width_ + index(second))) / 8;
  }

 private:
  static std::size_t index(SpacedToken spaced) noexcept { return spaced.token * 2U + (spaced.follows_space ? 1 : 0); }

  std::string_view table_;
  std::size_t width_ = 0;
};

/// A hash table that keeps only a fingerprint of each key.
class FingerprintTable {
 public:
  FingerprintTable() = default;
  FingerprintTable(std::string_view slots, std::size_t value_size) noexcept
      : slots_(slots), slot_size_(2 + value_size), count_(slots.size() / slot_size_) {}

  /// The value's bytes, or null.
  [[nodiscard]] const char* find(std::uint64_t key) const noexcept {
    const auto wanted = std::max<std::uint32_t>(key & 0xFFFF, 1);
    auto at = static_cast<std::size_t>((key >> 32) * count_ >> 32);
    for (std::size_t left = count_; left > 0; --left, at = at + 1 == count_ ? 0 : at + 1) {
      const std::uint32_t found = byte_at(slots_, at * slot_size_) | byte_at(slots_, at * slot_size_ + 1) << 8U;
      if (found == wanted) return &slots_[at * slot_size_ + 2];
      if (found == 0) break;
    }
    return nullptr;
  }
  [[nodiscard]] bool empty() const noexcept { return count_ <= 1; }

 private:
  std::string_view slots_;
  std::size_t slot_size_ = 0, count_ = 0;
};

struct Language {
  std::string_view tag;
  float share;             ///< Of all text, roughly.
  Cost rarest;             ///< Of its rarest listed word.
  std::u16string letters;  ///< Those beyond ASCII, the commonest first.
  FingerprintTable grams;  ///< Of up to five letters. Empty unless it is in Latin letters.
  TokenCosts token_costs;
  FingerprintTable weights;  ///< Of what the neighbours say.
};

/// A word of one language, or a name.
struct Listed {
  std::size_t language;
  bool is_name;
  std::uint32_t rank;  ///< From 0 to 31; it costs `cost_of_rank`.
  std::uint32_t fill;  ///< The number of the letters that its skeleton lacks. Languages share these.
};

inline constexpr std::size_t rank_count = 32, most_languages = 256;
constexpr Cost cost_of_rank(std::uint32_t rank) noexcept { return 2.5F + static_cast<Cost>(rank) / 2; }

class Lexicon {
 public:
  /// Throws `std::invalid_argument` unless `bytes` have the lexicon's layout. They must outlive this.
  explicit Lexicon(std::string_view bytes);

  [[nodiscard]] const std::vector<Language>& languages() const noexcept { return languages_; }
  /// The character of each token. Those beyond ASCII come last, and the very last is U+FFFD, for any other.
  [[nodiscard]] std::u16string_view tokens() const noexcept { return tokens_; }
  /// For a character that is no space and no line end.
  [[nodiscard]] Token token_of(char32_t c) const noexcept;

  /// Visits the words with that skeleton, by language and then the commonest first. About one in a thousand lookups
  /// also meets a word with another skeleton.
  template <typename Visit>
  void for_each_word(std::uint64_t skeleton, Visit visit) const {
    const auto bucket = static_cast<std::size_t>((skeleton >> 32) * (bucket_starts_.size() / 3 - 1) >> 32);
    const std::size_t end = std::min(start(bucket_starts_, bucket + 1), words_.size() / word_size);
    for (std::size_t at = start(bucket_starts_, bucket); at < end; ++at) {
      const std::uint64_t word = number(words_, at * word_size, word_size), fingerprint = word >> 27;
      if (fingerprint > (skeleton & 0x1FFF)) return;
      const std::size_t list = word >> 19 & 0xFF;
      if (fingerprint < (skeleton & 0x1FFF) || list >= list_count_) continue;
      const bool is_name = list >= languages_.size();
      visit(Listed{is_name ? byte_at(name_owners_, list - languages_.size()) : list, is_name,
                   static_cast<std::uint32_t>(word >> 14 & 31), static_cast<std::uint32_t>(word & 0x3FFF)});
    }
  }

  /// Appends the word that has the ASCII letters of `pattern` and this fill for the rest. Returns whether they fit.
  bool complete(std::u32string_view pattern, std::uint32_t fill, std::u16string& word) const;

 private:
  static constexpr std::size_t word_size = 5;

  static std::uint64_t number(std::string_view bytes, std::size_t at, std::size_t size) noexcept {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < size; ++i) value |= std::uint64_t{byte_at(bytes, at + i)} << 8 * i;
    return value;
  }
  static std::size_t start(std::string_view starts, std::size_t index) noexcept {
    return static_cast<std::size_t>(number(starts, 3 * index, 3));
  }

  std::u16string tokens_;
  std::array<Token, 128> ascii_tokens_{};
  std::string_view name_owners_, fill_starts_, fills_, bucket_starts_, words_;
  std::vector<Language> languages_;
  std::size_t list_count_ = 0;
};

}  // namespace charsift::restore
