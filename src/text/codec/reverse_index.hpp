#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace charsift::codec {

/// Pointers by code point, for one plane. Meant for static storage, built on first use: no allocation, no start-up
/// cost.
class ReverseIndex {
 public:
  /// Takes the lowest pointer of each code point, among those that `usable` accepts.
  template <typename Index, typename Predicate>
  ReverseIndex(const Index& index, Predicate usable, char32_t plane = 0) noexcept {
    for (auto pointer = static_cast<std::uint32_t>(index.size()); pointer-- > 0;) {
      const char32_t code_point = index[pointer];
      if (code_point != 0 && code_point >> 16 == plane && usable(pointer)) {
        pointer_plus_one_[code_point & 0xFFFF] = static_cast<std::uint16_t>(pointer + 1);
      }
    }
  }

  template <typename Index>
  explicit ReverseIndex(const Index& index) noexcept : ReverseIndex(index, [](std::uint32_t) { return true; }) {}

  /// `offset` counts from the start of the plane.
  [[nodiscard]] std::optional<std::uint32_t> find(char32_t offset) const noexcept {
    if (offset > 0xFFFF || pointer_plus_one_[offset] == 0) return std::nullopt;
    return pointer_plus_one_[offset] - 1U;
  }

 private:
  std::array<std::uint16_t, 0x10000> pointer_plus_one_{};
};

}  // namespace charsift::codec
