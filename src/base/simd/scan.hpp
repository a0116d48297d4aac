#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/simd/text_set.hpp"

// Kernels that search.
namespace charsift::simd {

/// The number of bytes before the first one above 7F.
[[nodiscard]] std::size_t ascii_prefix(std::string_view bytes) noexcept;

/// The number of bytes before the first that is none of 20-7F, tab, LF, FF and CR.
[[nodiscard]] std::size_t plain_ascii_prefix(std::string_view bytes) noexcept;

/// The same, but `~` ends them too.
[[nodiscard]] std::size_t plain_ascii_before_tilde(std::string_view bytes) noexcept;

/// The same, and copies them. `copy` has room for all of `bytes`, and the rest of that may be overwritten.
[[nodiscard]] std::size_t copy_plain_ascii(std::string_view bytes, char* copy) noexcept;

/// The place of the first byte below 20 that is not one of 09-0D, or the size.
[[nodiscard]] std::size_t find_control(std::string_view bytes) noexcept;

/// The place of the first `<` that has the small `letter` or its capital behind it, or the size.
[[nodiscard]] std::size_t find_tag_start(std::string_view bytes, char letter) noexcept;

/// The place of the first ASCII byte that has a lead and a trail of UTF-8 behind it, or the size.
[[nodiscard]] std::size_t find_ascii_before_utf8(std::string_view bytes) noexcept;

/// The place of the first byte above 7F whose low seven bits are in `wanted`, or the size.
[[nodiscard]] std::size_t find_high_byte(std::string_view bytes, const AsciiSet& wanted) noexcept;

/// Room for the places of some bytes above 7F.
struct HighPlaces {
  static constexpr std::size_t enough = 48;

  std::array<std::uint32_t, enough + 64> places;
  std::size_t count = 0;
};

/// Lists the first bytes above 7F in order: all that there are, or at least `enough`. Takes less than 4 GiB.
void list_high_bytes(std::string_view bytes, HighPlaces& found) noexcept;

/// Writes where each run starts and where it ends, and returns twice the number of runs. A run is bytes above 7F, with
/// single spaces between them. `edges` has room for 8 more than there are bytes, which are less than 4 GiB.
[[nodiscard]] std::size_t list_run_edges(std::string_view bytes, std::uint32_t* edges) noexcept;

[[nodiscard]] std::size_t count_byte(std::string_view bytes, char wanted) noexcept;

}  // namespace charsift::simd
