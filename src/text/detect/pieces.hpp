#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "text/detect/language_model.hpp"

// Finds the words worth scoring, before the encoding is known.
namespace charsift::detection {

/// A word that holds a byte above 7F, or a part of a long one. All encodings are scored on the same pieces.
struct Piece {
  static constexpr std::size_t longest = 20;

  std::size_t start, end;
  char32_t before, after;  ///< ASCII, or `model::unknown_neighbour`.

  [[nodiscard]] bool is_whole() const noexcept {
    return before != model::unknown_neighbour && after != model::unknown_neighbour;
  }
  [[nodiscard]] bool is_lone_byte() const noexcept { return end == start + 1; }
};

/// A table of letters, as for transliteration, has dozens of bytes that stand alone, and they read well enough in any
/// encoding. Where there are words too, only this many count.
inline constexpr std::size_t most_lone_bytes = 3;
/// Bounds the time spent on passing over such pieces, and over repeated ones.
inline constexpr std::size_t most_visited_pieces = 4000;

/// The piece around the byte above 7F at `high`, starting no earlier than `from`.
[[nodiscard]] Piece piece_at(std::string_view bytes, std::size_t high, std::size_t from) noexcept;

/// The same for a single-byte encoding, where `high` need not be the word's first byte above 7F.
[[nodiscard]] Piece piece_around(std::string_view bytes, std::size_t high) noexcept;

/// Equal for pieces that would be scored alike.
[[nodiscard]] std::uint64_t fingerprint(std::string_view bytes, const Piece& piece) noexcept;

/// Skips repeated pieces. A hash collision only means that one is scored twice.
class SeenPieces {
 public:
  /// Returns whether it is new.
  bool insert(std::uint64_t fingerprint) noexcept {
    const auto check = static_cast<std::uint16_t>(fingerprint >> 32 | 1);
    return std::exchange(checks_[fingerprint >> 55], check) != check;
  }

 private:
  std::array<std::uint16_t, 512> checks_{};
};

/// The plain words around pieces. Every encoding reads them alike, but they tell the language, and that tells whether
/// a lone E8 is è or č. Markup ends the search.
class Surroundings {
 public:
  /// How far the words can put a language behind the best.
  struct Weight {
    int most_for_word;
    int knee;  ///< All words together count in full up to here. A trace beyond it still orders the languages.
  };

  explicit Surroundings(std::string_view bytes, Weight weight = {model::nats(4), model::nats(9)}) noexcept
      : bytes_(bytes), weight_(weight) {}

  /// Pieces must come in order.
  void add_around(const Piece& piece) noexcept;
  /// The same in steps: after `go_to`, `add_word` adds one more, or returns false.
  void go_to(const Piece& piece) noexcept;
  bool add_word() noexcept;

  [[nodiscard]] bool has_enough() const noexcept { return letters_ >= enough_letters; }
  /// Relative to the best language, and bounded: a page's plain words may be in another language than the rest.
  [[nodiscard]] model::Costs costs() const noexcept;
  [[nodiscard]] std::size_t letters() const noexcept { return letters_; }

 private:
  static constexpr std::size_t enough_letters = 36;

  std::string_view bytes_;
  Weight weight_;
  model::Costs costs_ = model::Costs::zero();
  Piece piece_{};
  std::size_t at_ = 0, end_ = 0;  // What is left of the prose around `piece_`.
  std::size_t letters_ = 0;
};

}  // namespace charsift::detection
