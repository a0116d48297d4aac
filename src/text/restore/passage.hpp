#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "text/repair/repairs.hpp"

namespace charsift::restore {

/// How the text may spell a character beyond ASCII, besides as itself.
enum class Escapes : std::uint8_t { none, json, references };

/// A U+FFFD of which some bytes are known.
struct PlacedRemnant {
  std::uint64_t offset;
  repair::Remnant remnant;
};

/// A piece of the text, by character.
class Passage {
 public:
  /// Stands for a byte that is not UTF-8.
  static constexpr char32_t stray_byte = 0;

  void read(std::string_view bytes, Escapes escapes);
  /// `offset` counts the bytes that were read, and does not decrease.
  void add_remnant(std::size_t offset, const repair::Remnant& remnant);

  [[nodiscard]] std::u32string_view text() const noexcept { return {text_.data(), size_}; }
  /// A line end outside the passage, also where `index` has wrapped below 0.
  [[nodiscard]] char32_t at(std::size_t index) const noexcept { return index < size_ ? text_[index] : U'\n'; }
  /// Up to the size of the text.
  [[nodiscard]] std::size_t offset_of(std::size_t index) const noexcept { return offsets_[index]; }
  [[nodiscard]] const repair::Remnant* remnant_at(std::size_t index) const noexcept;

  /// `replacement` for the characters from `begin` to `end`: in UTF-8, or with escapes if those had any.
  [[nodiscard]] std::string spell(std::u32string_view replacement, std::size_t begin, std::size_t end) const;

 private:
  std::string_view bytes_;
  Escapes escapes_ = Escapes::none;
  std::vector<char32_t> text_;
  std::vector<std::uint32_t> offsets_;
  std::size_t size_ = 0;
  std::vector<PlacedRemnant> remnants_;  // By index.
};

/// Whether a passage of `bytes` would hold anything beyond ASCII.
[[nodiscard]] bool may_hold_more_than_ascii(std::string_view bytes, Escapes escapes) noexcept;

}  // namespace charsift::restore
