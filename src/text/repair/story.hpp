#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "charsift/encoding.hpp"
#include "text/repair/misreadings.hpp"

namespace charsift::repair {

/// One thing that was undone. Lower values are indexes into `misreadings`, plus one.
enum class Cause : std::uint8_t {
  controls = misreading_count + 1,
  surrogates,
  cut_sequence,
  references,
  typography,
  normalization,
  first_legacy,  ///< Plus an `Encoding`: bytes that were not UTF-8.
};

constexpr Cause misread(std::size_t index) noexcept { return static_cast<Cause>(index + 1); }
constexpr Cause left_in(Encoding encoding) noexcept {
  return static_cast<Cause>(static_cast<int>(Cause::first_legacy) + static_cast<int>(encoding));
}

/// The last eight things that were undone to get a character.
struct Story {
  std::uint64_t causes = 0;

  [[nodiscard]] Story then(Cause cause) const noexcept { return {causes << 8 | static_cast<std::uint8_t>(cause)}; }
  [[nodiscard]] bool empty() const noexcept { return causes == 0; }
  /// In the order in which they happened.
  [[nodiscard]] std::string tell() const;
  friend auto operator<=>(Story, Story) = default;
};

}  // namespace charsift::repair
