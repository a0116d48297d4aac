#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/ascii.hpp"
#include "charsift/escape.hpp"

// One character reference, read or written.
namespace charsift::escaping {

constexpr bool is_xml(Context context) noexcept { return context >= Context::xml; }

/// https://www.w3.org/TR/xml/#NT-Char
constexpr bool is_xml_character(char32_t c) noexcept {
  return c == '\t' || c == '\n' || c == '\r' || in_range(c, 0x20, 0xD7FF) || in_range(c, 0xE000, 0xFFFD) ||
         in_range(c, 0x10000, 0x10FFFF);
}

enum class Spelling : std::uint8_t { none, named, decimal, hex };

/// HTML's parse errors, and what XML forbids besides. A missing semicolon can come with any, so it is not among them.
enum class ReferenceError : std::uint8_t {
  none,
  bare_ampersand,  ///< XML only.
  upper_case_x,    ///< XML only.
  unknown_name,
  no_digits,
  null,
  out_of_range,
  surrogate,
  noncharacter,
  control,  ///< In HTML this includes 128 to 159, which are read as windows-1252.
};

struct Reference {
  /// Bytes from the `&` to the end of the reference, or of what was meant as one. At least 1.
  std::size_t size = 1;
  /// Whether it stands for `first` and `second`. If not, HTML keeps the bytes as text, and XML has a fatal error (or,
  /// for `unknown_name`, an entity that the document may have declared).
  bool resolved = false;
  char32_t first = 0, second = 0;  ///< `second` is 0 for all but 93 names.
  char32_t number = 0;             ///< A numeric reference's value as written; 0x110000 for any that is higher.
  Spelling spelling = Spelling::none;
  ReferenceError error = ReferenceError::none;
  bool missing_semicolon = false;
  bool unfinished = false;  ///< More text could change all this.
};

/// Longer names are taken for text, so that a stream holds back little.
inline constexpr std::size_t max_name_size = 1024;

/// Reads the reference at the start of `text`, which is `&`. `at_end` says that nothing follows `text`.
[[nodiscard]] Reference read_reference(std::string_view text, Context context, bool at_end = true) noexcept;

/// A sentence about a reference that XML does not accept, which starts `text`.
[[nodiscard]] std::string describe_xml_error(const Reference& reference, std::string_view text);

inline constexpr std::size_t max_numeric_size = 10;

/// Writes `&#233;` or `&#xE9;` for a scalar value, and returns the size.
std::size_t write_numeric(char32_t character, bool hex, char* out);

/// The reference that `context` reads as `character`; empty if there is none.
[[nodiscard]] std::string write_reference(char32_t character, Context context, ReferenceStyle style);

}  // namespace charsift::escaping
