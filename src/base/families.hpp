#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>

#include "charsift/encoding.hpp"

// Groups of encodings that are treated alike.
namespace charsift {

/// What a single-byte encoding beyond the web is built on. Every other encoding is `none`.
enum class CodePageKind : std::uint8_t { none, extended_ascii, ebcdic, other };

namespace code_page_kinds {
using enum CodePageKind;
inline constexpr CodePageKind by_encoding[] = {
#include "base/tables/code_page_kinds.inc"
};
}  // namespace code_page_kinds

inline constexpr std::size_t encoding_count = std::size(code_page_kinds::by_encoding);

constexpr CodePageKind code_page_kind(Encoding encoding) noexcept {
  return code_page_kinds::by_encoding[static_cast<std::size_t>(encoding)];
}

constexpr bool is_utf16(Encoding encoding) noexcept {
  return encoding == Encoding::utf_16le || encoding == Encoding::utf_16be;
}

constexpr bool is_utf32(Encoding encoding) noexcept {
  return encoding == Encoding::utf_32le || encoding == Encoding::utf_32be;
}

constexpr bool is_wide(Encoding encoding) noexcept { return is_utf16(encoding) || is_utf32(encoding); }

constexpr bool is_ebcdic(Encoding encoding) noexcept { return code_page_kind(encoding) == CodePageKind::ebcdic; }

/// Neither one of the web's encodings, nor read as one, nor UTF-32.
constexpr bool is_beyond_web(Encoding encoding) noexcept {
  return encoding > Encoding::utf_32le && encoding != Encoding::big5_hkscs;
}

/// The web's 28 single-byte encodings, x-user-defined, and the strict subsets.
constexpr bool is_web_single_byte(Encoding encoding) noexcept {
  return (encoding >= Encoding::ibm866 && encoding <= Encoding::x_mac_cyrillic) ||
         (encoding >= Encoding::x_user_defined && encoding <= Encoding::tis_620);
}

constexpr bool is_single_byte(Encoding encoding) noexcept {
  return is_web_single_byte(encoding) || code_page_kind(encoding) != CodePageKind::none;
}

/// Whether what a byte means can depend on an escape or a character long before it.
constexpr bool is_stateful(Encoding encoding) noexcept {
  return encoding == Encoding::iso_2022_jp || encoding == Encoding::utf_7 ||
         (encoding >= Encoding::scsu && encoding <= Encoding::hz_gb_2312) ||
         (encoding >= Encoding::iso_2022_jp_1 && encoding <= Encoding::utf_7_imap);
}

/// Whether a leading U+FEFF is a signature, although the encoding has no `byte_order_mark`: UTF-7, CESU-8, SCSU and
/// BOCU-1. Its bytes vary or change the state, so it is dropped only once it is decoded.
constexpr bool has_decoded_signature(Encoding encoding) noexcept {
  return encoding >= Encoding::utf_7 && encoding <= Encoding::bocu_1;
}

/// Whether printable ASCII, tabs and line ends read as themselves, if there is no escape sequence among them.
constexpr bool extends_ascii(Encoding encoding) noexcept {
  switch (encoding) {
    case Encoding::replacement:
    case Encoding::utf_7:
    case Encoding::utf_7_imap:
    case Encoding::bocu_1:
    case Encoding::hz_gb_2312:
    case Encoding::shift_jisx0213:
    case Encoding::ansi_x3_110:
    case Encoding::iso_6937_2:
    case Encoding::t_61:
      return false;
    default:
      return !is_wide(encoding) && code_page_kind(encoding) <= CodePageKind::extended_ascii;
  }
}

}  // namespace charsift
