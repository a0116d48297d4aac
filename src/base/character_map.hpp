#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

namespace charsift {

/// A value for each code point, at the speed of an array. Memory is taken only for the neighbourhoods in use.
template <typename Value>
class CharacterMap {
 public:
  /// The reference stays valid.
  Value& operator[](char32_t character) {
    std::unique_ptr<Page>& page = pages_[character / page_size];
    if (!page) page = std::make_unique<Page>();
    return (*page)[character % page_size];
  }

  /// Calls `visit(character, value)` in order, for all that were touched and some of their neighbours.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (std::size_t page = 0; page < pages_.size(); ++page) {
      for (std::size_t i = 0; pages_[page] && i < page_size; ++i) {
        visit(static_cast<char32_t>(page * page_size + i), (*pages_[page])[i]);
      }
    }
  }

 private:
  static constexpr std::size_t page_size = 128;
  using Page = std::array<Value, page_size>;

  std::vector<std::unique_ptr<Page>> pages_{0x110000 / page_size};
};

}  // namespace charsift
