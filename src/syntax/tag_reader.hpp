#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "base/ascii.hpp"
#include "charsift/stage.hpp"
#include "syntax/scanner.hpp"

namespace charsift::markup {

/// In any case. `names` are in lower case; as their sizes are constants, each test takes a few instructions.
template <std::size_t... Sizes>
bool is_any_of(std::string_view name, const char (&... names)[Sizes]) {
  const auto same = [](char known, char c) { return known == to_lower(c); };
  return ((name.size() == Sizes - 1 && std::equal(names, names + Sizes - 1, name.data(), same)) || ...);
}

/// Names and values are as written: references are not decoded.
struct Attribute {
  std::string_view name, value;
  std::uint64_t value_offset = 0;
  bool has_code = false;  ///< The value holds server code, so a browser will see another.

  [[nodiscard]] ByteRange value_range() const noexcept { return {value_offset, value_offset + value.size()}; }
};

struct Tag {
  std::string_view name;
  bool closes = false;
  ByteRange range;
  std::vector<Attribute> attributes;

  /// The first of that name in any case, which is the one that counts.
  [[nodiscard]] const Attribute* find(std::string_view attribute_name) const noexcept;
};

/// Assembles whole tags from a scanner's pieces.
class TagReader {
 public:
  /// In a stream, a tag longer than this is given without attributes, so that memory stays bounded.
  static constexpr std::size_t longest_tag = 16384;

  /// For a stream. Attributes are collected only for tags named `wanted`.
  static TagReader for_stream(std::string_view wanted) noexcept { return {wanted, nullptr}; }
  /// For a text that is at hand whole. Tags are views into it.
  static TagReader for_text(std::string_view text) noexcept { return {{}, text.data()}; }

  /// Returns the tag that `piece` ends, if it ends one. The tag is valid until the next one opens.
  const Tag* add(const Piece& piece);
  /// Only `for_text`, in place of `scanner.next(in)`: takes an ordinary tag in one step, if one starts `in` and ends
  /// within `reach` bytes. Returns null, and takes nothing, otherwise.
  const Tag* take_whole(Scanner& scanner, std::string_view& in, std::size_t reach);
  /// The tag that is open or has just ended, as far as it has been read.
  [[nodiscard]] const Tag& latest() const noexcept { return tag_; }

 private:
  TagReader(std::string_view wanted, const char* text) noexcept : wanted_(wanted), text_(text) {}
  /// Where the bytes of `piece` stay for as long as the tag does; null if they are not needed.
  const char* keep(const Piece& piece);

  std::string_view wanted_;
  const char* text_;
  std::unique_ptr<char[]> copy_;  // Of a stream's open tag.
  bool is_open_ = false;
  Tag tag_;
};

}  // namespace charsift::markup
