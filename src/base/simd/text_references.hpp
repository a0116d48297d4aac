#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/simd/text_set.hpp"

// Kernels that copy text while writing or reading the common character references. Each stops in front of anything
// else, at what the next chunk could change, and when fewer than eight bytes of `out` are left.
namespace charsift::simd {

/// Up to six bytes to write for `replaced` bytes of input, moved as one word.
struct Replacement {
  std::array<char, 6> bytes{};
  std::uint8_t size = 0;  ///< 0 stops the kernel.
  std::uint8_t replaced = 0;

  constexpr Replacement() = default;
  constexpr Replacement(std::string_view text, std::size_t input_size)
      : size(static_cast<std::uint8_t>(text.size())), replaced(static_cast<std::uint8_t>(input_size)) {
    text.copy(bytes.data(), bytes.size());
  }
};

struct EscapeTable {
  AsciiSet plain;              ///< Copied as they are.
  bool copies_high = false;    ///< Whether bytes above 7F are too, apart from `pair`.
  std::array<char, 2> pair{};  ///< Bytes above 7F that are replaced only in this order.
  std::array<Replacement, 256> replacements{};
};

[[nodiscard]] TextRun escape_run(std::string_view in, std::span<char> out, const EscapeTable& table) noexcept;
/// The number of bytes before the first that `table` does not copy. It writes nothing.
[[nodiscard]] std::size_t copied_prefix(std::string_view in, const EscapeTable& table) noexcept;

/// Short names, found by a hash of the eight bytes behind `&`. A name whose slot is taken is left out.
struct NameTable {
  struct Slot {
    std::uint64_t key = 0;  ///< The name and `;`, first byte lowest.
    Replacement text;
  };
  std::array<Slot, 1024> slots{};

  static constexpr std::size_t slot_of(std::uint64_t key) noexcept { return key * 0x9E3779B97F4A7C15 >> 54; }

  /// `name` ends in `;`.
  constexpr void add(std::string_view name, std::string_view text) noexcept {
    if (name.size() > sizeof(std::uint64_t)) return;
    std::uint64_t key = 0;
    for (std::size_t i = 0; i < name.size(); ++i) key |= std::uint64_t{static_cast<std::uint8_t>(name[i])} << 8 * i;
    if (Slot& slot = slots[slot_of(key)]; slot.key == 0) slot = {key, {text, name.size() + 1}};
  }
};

/// Reads the table's names, and short numeric references that mean the same in HTML and XML.
[[nodiscard]] TextRun unescape_run(std::string_view in, std::span<char> out, const NameTable& table) noexcept;

}  // namespace charsift::simd
