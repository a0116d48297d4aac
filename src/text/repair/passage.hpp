#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "text/repair/story.hpp"

namespace charsift::repair {

/// Replaces the characters from `begin` to `end`.
struct Piece {
  std::uint32_t begin, end;
  char32_t character;  ///< A piece with no extent adds to what the piece before it gives.
};

inline void add_piece(std::vector<Piece>& pieces, std::size_t begin, std::size_t end, char32_t character) {
  pieces.push_back({static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end), character});
}

/// A line, or part of a long one, on its way to being repaired. Each character knows which bytes it came from.
class Passage {
 public:
  struct Origin {
    std::size_t offset;  ///< Its bytes reach to the next different offset.
    Story story;
  };

  void clear() noexcept;
  void add(char32_t character, Origin origin) {
    text_ += character;
    origins_.push_back(origin);
  }
  /// For well-formed UTF-8 that starts at `offset`.
  void add(std::string_view text, std::size_t offset);
  /// `pieces` are in order.
  void apply(const std::vector<Piece>& pieces, Cause cause);

  [[nodiscard]] std::u32string_view text() const noexcept { return text_; }
  [[nodiscard]] const Origin& origin(std::size_t index) const noexcept { return origins_[index]; }

 private:
  std::u32string text_, next_text_;
  std::vector<Origin> origins_, next_origins_;
};

void append_text(std::string& utf8, std::u32string_view text);

}  // namespace charsift::repair
