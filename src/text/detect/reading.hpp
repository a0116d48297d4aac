#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/tables/indexes.hpp"
#include "text/detect/guess.hpp"
#include "text/detect/language_model.hpp"
#include "text/detect/pieces.hpp"
#include "text/detect/survey.hpp"
#include "text/detect/tables.hpp"

namespace charsift::detection {

/// Divides costs before they become chances. The model takes words as independent, which makes it too sure.
inline constexpr double temperature = 1.5;

/// A piece as one encoding reads it.
struct PieceText {
  std::array<char32_t, Piece::longest> characters;
  std::size_t size;
  std::uint64_t hash;
  int damage;  ///< The cost of bytes that have no character here.

  [[nodiscard]] std::u32string_view view() const noexcept { return {characters.data(), size}; }
};

/// The text that one or more encodings make of the window, and its score so far.
struct Reading {
  /// `index` is the encoding's place in the model. Without `present`, a single-byte one is taken to have no errors.
  Reading(std::size_t index, const index::SingleByte* single_byte, const HighBytes* present) noexcept;

  [[nodiscard]] bool has_same_bytes(const index::SingleByte& other, const HighBytes& present) const noexcept;
  /// Takes in another encoding that gives the same text.
  void join(std::size_t index) noexcept;
  /// Of several claims, the first in their list counts.
  void support(const Claim& other) noexcept;
  void take_fit(const Fit& fit) noexcept;

  /// Pieces must come in order.
  [[nodiscard]] PieceText read(const Window& window, const Piece& piece) noexcept;
  /// Adds a piece's costs to `words`, all but the part that every language has, which it returns.
  [[nodiscard]] int add_piece(model::Costs costs) noexcept;
  void restart() noexcept;

  [[nodiscard]] model::Costs by_language(const model::Costs& context) const noexcept;
  [[nodiscard]] int total() const noexcept { return cost + error_cost - bonus; }
  /// The member that is claimed, or else the likeliest one for the language.
  [[nodiscard]] Encoding name(model::Language language, const DetectOptions& options) const noexcept;

  model::Costs priors;  ///< Of the likeliest member for each language.
  model::Costs words;   ///< By language, less `base`.
  int base = 0;
  int cost = 0;        ///< With the best language.
  int error_cost = 0;  ///< For errors anywhere in the window.
  int bonus = 0;
  int gap_when_dropped = 0;
  std::uint64_t members;           ///< A bit for each place in the model.
  std::uint64_t first_text = 0;    ///< The hash of its first piece.
  std::size_t characters = 0;      ///< Those that were scored, and one for the end of each piece.
  std::size_t resume = 0;          ///< Where the last multi-byte character that was read ends.
  const index::SingleByte* table;  ///< Null for a multi-byte encoding.
  const Claim* claim = nullptr;
  Encoding encoding;  ///< Any member.
  bool active = true;
  bool measured;  ///< Whether `error_cost` and `malformed` stand for the whole window.
  bool malformed = false;
  bool has_four_bytes = false;
};

/// Single-byte encodings are joined at the start. Others agree more rarely: GBK has EUC-JP's kana, and the euro at 80.
[[nodiscard]] bool give_same_text(const Reading& left, const Reading& right, std::string_view bytes);

}  // namespace charsift::detection
