#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>

#include "charsift/encoding.hpp"

// The layout of model.bin, which tools/model writes. It holds only bytes, so it needs no loading on any machine.
namespace charsift::model {

#include "text/detect/model_shape.inc"

inline constexpr std::size_t language_count = std::size(language_tags);
inline constexpr std::size_t english = 0;
/// A loose model of Western names from any language. Its tag is empty.
inline constexpr std::size_t names = 1;

/// The common languages come first. The detector scores only those, and one row of their weights is one cache line.
inline constexpr std::size_t common_language_count = 64;
/// The other languages, padded to whole vectors.
inline constexpr std::size_t further_lanes = 144;
static_assert(language_count <= common_language_count + further_lanes);

/// The legacy encodings, which come first in `encodings`: the web's, then the others. UTF-8 follows them.
inline constexpr std::size_t legacy_count = std::size(encodings) - 1;

/// The place of windows-1252.
inline constexpr std::size_t commonest = 0;
/// The legacy encodings, padded to whole vectors.
inline constexpr std::size_t screen_lanes = 64;

template <std::size_t size>
struct LittleEndian {
  std::uint8_t bytes[size];

  [[nodiscard]] constexpr std::uint32_t value() const noexcept {
    auto ordered = std::to_array(bytes);
    if constexpr (std::endian::native == std::endian::big) std::ranges::reverse(ordered);
    return std::bit_cast<std::conditional_t<size == 4, std::uint32_t, std::uint16_t>>(ordered);
  }
};

// clang-format off
enum class Kind : std::uint8_t {
  small, capital, caseless, combining, ideograph,
  blank, digit, punctuation,
  opening, closing, apostrophe, joiner, hyphen, currency, suffix, sign, numeral, box, wide, invalid,
};
// clang-format on

// clang-format off
enum class Script : std::uint8_t {
  latin, cyrillic, greek, hebrew, arabic, thai, armenian, georgian,
  east_asian,        ///< Ideographs, kana and Hangul.
  further,           ///< This and the values after it: one for each script that only further languages use.
  untrained = 0xFF,  ///< No language uses it.
};
// clang-format on

struct Character {
  LittleEndian<2> to_small;  // Added to the code point, modulo 2^16. It also takes an Arabic letter out of its shape.
  // For each `Weights::number`: its cost with no context, less `character_bias`. That includes what the next letter
  // pays if the model lacks the pair. For the common languages, the row after it is the same without that.
  LittleEndian<2> rows[2];
  Kind kind;
  Script script;
};

struct Composition {
  LittleEndian<2> first, second, composed;
};

inline constexpr std::size_t word_start_row = 0, word_end_row = 1, zero_row = 2;
inline constexpr int character_bias = 96, rough_bias = 128;
/// In n-grams: the edge of a word, and the end of a text that may go on.
inline constexpr std::uint32_t edge = ' ', cut = 1;

/// The n-grams of the common languages (number 0), or of the further ones. `simd::GramTable` has the format.
template <std::size_t which, std::size_t lane_count>
struct Weights {
  static constexpr std::size_t number = which, lanes = lane_count, slot_count = slot_counts[which];
  /// A weight for each language.
  using Row = std::array<std::int8_t, lanes>;

  Row rows[row_counts[which]];
  LittleEndian<4> slots[slot_count];      // An open hash table of n-grams.
  std::uint8_t lists[list_sizes[which]];  // Each is a count, and that many pairs of a lane and a signed weight.
};

struct Model {
  // Less `rough_bias`: by the classes of the bytes before and after a byte above 7F, that byte, and the encoding.
  std::int8_t rough_costs[std::size_t{3} * 4 * 128 * screen_lanes];
  std::uint8_t rough_priors[screen_lanes];
  Weights<0, common_language_count> common;
  Weights<1, further_lanes> further;
  std::uint8_t priors[std::size(encodings)][common_language_count];  // The cost of each encoding with each language.
  LittleEndian<2> block_numbers[1024];
  Character blocks[block_count][64];
  Composition compositions[composition_count];  // Sorted.
};

extern "C" const Model charsift_model;

/// For the Basic Multilingual Plane.
inline const Character& character(char32_t code_point) noexcept {
  return charsift_model.blocks[charsift_model.block_numbers[code_point >> 6].value()][code_point & 63];
}

}  // namespace charsift::model
