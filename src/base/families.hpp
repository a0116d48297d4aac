#pragma once

#include <cstddef>

#include "charsift/encoding.hpp"

// Groups of encodings that are treated alike.
namespace charsift {

inline constexpr std::size_t encoding_count = static_cast<std::size_t>(Encoding::ibm1149) + 1;

constexpr bool is_utf16(Encoding encoding) noexcept {
  return encoding == Encoding::utf_16le || encoding == Encoding::utf_16be;
}

constexpr bool is_utf32(Encoding encoding) noexcept {
  return encoding == Encoding::utf_32le || encoding == Encoding::utf_32be;
}

constexpr bool is_wide(Encoding encoding) noexcept { return is_utf16(encoding) || is_utf32(encoding); }

constexpr bool is_ebcdic(Encoding encoding) noexcept { return encoding >= Encoding::ibm037; }

/// The web's 28 single-byte encodings, x-user-defined, and the strict subsets.
constexpr bool is_single_byte(Encoding encoding) noexcept {
  return (encoding >= Encoding::ibm866 && encoding <= Encoding::x_mac_cyrillic) ||
         (encoding >= Encoding::x_user_defined && encoding <= Encoding::tis_620);
}

/// Whether printable ASCII with no escape sequence reads as itself.
constexpr bool extends_ascii(Encoding encoding) noexcept {
  return !is_wide(encoding) && !is_ebcdic(encoding) && encoding != Encoding::replacement &&
         encoding != Encoding::utf_7 && encoding != Encoding::bocu_1 && encoding != Encoding::hz_gb_2312;
}

}  // namespace charsift
