#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "text/repair/catalog.hpp"

namespace charsift::repair {

/// Finds the part of a passage that is worth a search, where the rest reads as usual in some language.
class ExcerptMaker {
 public:
  explicit ExcerptMaker(const Catalog& catalog) noexcept : catalog_(catalog) {}

  /// The words around the characters that are not spelled as usual, and that a misreading may have left. Empty if there
  /// are none, and all of `text` if they are many. The view lasts until the next call.
  [[nodiscard]] std::u32string_view unusual_part(std::u32string_view text, model::Language language);

 private:
  bool find_twins(std::u32string_view text);
  [[nodiscard]] bool may_be_garbled(std::u32string_view text, std::size_t at) const noexcept;

  const Catalog& catalog_;
  std::vector<std::uint32_t> unusual_;  // Places in the text.
  std::u32string witnesses_;            // The different characters that are usual wherever they stand.
  std::vector<Misreading> twins_;       // Those that leave all witnesses as they are.
  std::u32string excerpt_;
};

}  // namespace charsift::repair
