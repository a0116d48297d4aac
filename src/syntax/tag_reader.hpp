#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/stage.hpp"
#include "syntax/scanner.hpp"

namespace charsift::markup {

struct Attribute {
  std::string name;   ///< In lower case.
  std::string value;  ///< As written: references are not decoded.
  std::uint64_t value_offset = 0;
  bool has_code = false;  ///< The value holds server code, so a browser will see another.

  [[nodiscard]] ByteRange value_range() const noexcept { return {value_offset, value_offset + value.size()}; }
};

struct Tag {
  std::string name;  ///< In lower case.
  bool closes = false;
  ByteRange range;
  std::vector<Attribute> attributes;

  /// The first of that name, which is the one that counts.
  [[nodiscard]] const Attribute* find(std::string_view attribute_name) const noexcept;
};

/// Assembles whole tags from a scanner's pieces.
class TagReader {
 public:
  /// By default, a tag longer than this is given without attributes, so that memory stays bounded.
  static constexpr std::size_t longest_tag = 16384;

  /// Attributes are collected only for tags named `wanted`, or for all if that is empty.
  explicit TagReader(std::string_view wanted = {}, std::size_t longest = longest_tag) noexcept
      : wanted_(wanted), longest_(longest) {}

  /// Returns the tag that `piece` ends, if it ends one. The tag is valid until the next one opens.
  const Tag* add(const Piece& piece);

 private:
  std::string_view wanted_;
  std::size_t longest_;
  Tag tag_;
};

}  // namespace charsift::markup
