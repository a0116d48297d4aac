#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

namespace charsift::restore {

/// The words that stand intact in the file and have more than ASCII. If there are too many, the rarest are forgotten.
class FileWords {
 public:
  struct Word {
    std::u16string letters;  ///< Small.
    std::uint32_t count = 0;
    std::uint32_t small = 0, capital = 0;  ///< How it starts where no sentence does.
  };

  void learn(std::u32string_view text);

  template <typename Visit>
  void for_each_word(std::uint64_t skeleton, Visit visit) const {
    if (words_.empty()) return;
    for (auto [at, end] = words_.equal_range(skeleton); at != end; ++at) visit(at->second);
  }

  /// Its share of the words around those that were learned.
  [[nodiscard]] float share(const Word& word) const noexcept;

 private:
  void add(std::u32string_view word, bool may_start_sentence);
  void forget_rarest();

  std::unordered_multimap<std::uint64_t, Word> words_;
  std::uint64_t total_ = 0;
};

}  // namespace charsift::restore
