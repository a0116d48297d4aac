#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/stage.hpp"

// What the repair found in a piece of input. Offsets count its bytes.
namespace charsift::repair {

/// Replaces the bytes from `begin` to `end`.
struct Patch {
  std::size_t begin, end;
  std::size_t text_begin, text_end;  ///< In `Repairs::text`.
  /// Such as "UTF-8 read as windows-1252, twice". It lives as long as the repairer, which keeps one copy of each.
  std::string_view story;
};

/// What is left of a character's UTF-8 after some of its trail bytes were lost.
struct Remnant {
  std::array<std::uint8_t, 4> bytes{};  ///< 0 in place of a lost byte, and behind the last.
  std::uint64_t lost_values = 0;        ///< Bit n is set if a lost byte can have been 0x80 + n.

  /// The characters that it can have been, in order. Empty if nothing is left, or if they are more than 4,096.
  [[nodiscard]] std::u32string candidates() const;
};

/// A character that cannot be recovered.
struct LostCharacter {
  ByteRange range;                ///< U+FFFD itself, or the mojibake that a patch turns into U+FFFD.
  std::size_t repaired_offset{};  ///< Of its U+FFFD in the repaired text.
  Remnant remnant;
};

/// Text that looks garbled and was left as it is, or bytes that were decoded although their encoding is unsure.
struct Doubt {
  ByteRange range;
  bool was_decoded = false;
  std::string_view story;      ///< The likeliest explanation; empty if none fits.
  std::string_view runner_up;  ///< The next one that gives other text; empty if there is none.
  std::string reading;         ///< What `story` makes of `range`.
};

/// Each list is in order, and patches do not overlap.
struct Repairs {
  std::vector<Patch> patches;
  std::string text;
  std::vector<LostCharacter> lost;
  std::vector<Doubt> doubts;

  [[nodiscard]] bool empty() const noexcept { return patches.empty() && lost.empty() && doubts.empty(); }
  [[nodiscard]] std::string_view replacement(const Patch& patch) const noexcept {
    return std::string_view(text).substr(patch.text_begin, patch.text_end - patch.text_begin);
  }
  /// Appends the repaired form of `input` to `out`.
  void apply(std::string_view input, std::string& out) const;
  void clear() noexcept;
};

}  // namespace charsift::repair
