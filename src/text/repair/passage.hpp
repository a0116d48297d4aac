#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/repair/repairs.hpp"
#include "text/repair/story.hpp"

namespace charsift::repair {

/// A passage is a line or a row of a dump. In a long line it starts a little before the trouble, and is at most this
/// long.
inline constexpr std::size_t longest_passage = 2048;
inline constexpr std::string_view row_separator = "),(";

/// Replaces the characters from `begin` to `end`. A piece with no extent adds to what the piece before it gives.
struct Piece {
  std::uint32_t begin, end;
  char32_t character;
  Effects effects = 0;
  /// The repair gives U+FFFD, and `character` is only what the language model is shown in its place.
  bool is_lost = false;
  Remnant remnant;
};

inline Piece& add_piece(std::vector<Piece>& pieces, std::size_t begin, std::size_t end, char32_t character) {
  return pieces.emplace_back(Piece{static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end), character});
}

/// A line, or part of a long one, on its way to being repaired. Each character knows which bytes it came from.
class Passage {
 public:
  struct Origin {
    std::uint32_t offset;  ///< In the passage's bytes. The character's own reach to the next different offset.
    Story story = 0;
    std::uint16_t remnant = 0;  ///< For U+FFFD: its number, from 1.
  };

  void clear() noexcept;
  /// After `clear`, not after `assign`.
  void add(char32_t character, std::size_t offset, Story story = 0) {
    text_ += character;
    origins_.push_back({static_cast<std::uint32_t>(offset), story});
  }
  /// For well-formed UTF-8.
  void assign(std::string_view text);
  /// `pieces` are in order, and add their effects to `step`.
  void apply(std::span<const Piece> pieces, Step step, Stories& stories);
  /// Says what is left of the U+FFFD that was added last.
  void set_last_remnant(const Remnant& remnant);

  [[nodiscard]] bool is_as_assigned() const noexcept { return is_as_assigned_; }
  [[nodiscard]] std::u32string_view text() const noexcept { return text_; }
  [[nodiscard]] const Origin& origin(std::size_t index) {
    if (origins_.empty()) find_origins();
    return origins_[index];
  }
  [[nodiscard]] Remnant remnant(std::size_t index) {
    return origin(index).remnant == 0 ? Remnant{} : remnants_[origins_[index].remnant - 1];
  }

 private:
  /// For a passage that is as it was assigned. Most are correct, and nobody asks for their origins.
  void find_origins();

  std::u32string text_, next_text_;
  std::vector<Origin> origins_, next_origins_;
  std::vector<Remnant> remnants_;
  bool is_as_assigned_ = false;
};

void append_text(std::string& utf8, std::u32string_view text);
/// For well-formed UTF-8.
void append_text(std::u32string& text, std::string_view utf8);

/// For well-formed UTF-8, and room for two more units than that has bytes.
[[nodiscard]] std::u16string_view to_utf16(std::string_view utf8, std::span<char16_t> room) noexcept;

/// Appends the characters of `text` from `begin` to `end`, with `pieces`, which lie among them, in their place.
void append_with_pieces(std::u32string& out, std::u32string_view text, std::size_t begin, std::size_t end,
                        std::span<const Piece> pieces);

}  // namespace charsift::repair
