#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace charsift {

// clang-format off
enum class Encoding : std::uint8_t {
  // The 40 of https://encoding.spec.whatwg.org/#names-and-labels, in its order.
  utf_8, ibm866, iso_8859_2, iso_8859_3, iso_8859_4, iso_8859_5, iso_8859_6, iso_8859_7, iso_8859_8, iso_8859_8_i,
  iso_8859_10, iso_8859_13, iso_8859_14, iso_8859_15, iso_8859_16, koi8_r, koi8_u, macintosh, windows_874,
  windows_1250, windows_1251, windows_1252, windows_1253, windows_1254, windows_1255, windows_1256, windows_1257,
  windows_1258, x_mac_cyrillic, gbk, gb18030, big5, euc_jp, iso_2022_jp, shift_jis, euc_kr, replacement, utf_16be,
  utf_16le, x_user_defined,
  // Written strictly, but read as the web reads them: see `read_as`.
  us_ascii, iso_8859_1, iso_8859_9, iso_8859_11, tis_620,
  // Beyond the web.
  utf_32be, utf_32le, utf_7, cesu_8, scsu, bocu_1, iso_2022_kr, iso_2022_cn, iso_2022_cn_ext, hz_gb_2312,
  ibm437, ibm720, ibm737, ibm775, ibm850, ibm852, ibm855, ibm857, ibm858, ibm860, ibm861, ibm862, ibm863, ibm864,
  ibm865, ibm869,
  ibm037, ibm273, ibm277, ibm278, ibm280, ibm284, ibm285, ibm297, ibm424, ibm500, ibm870, ibm871, ibm875, ibm1026,
  ibm1047, ibm1140, ibm1141, ibm1142, ibm1143, ibm1144, ibm1145, ibm1146, ibm1147, ibm1148, ibm1149,
};
// clang-format on

/// What browsers make of an encoding.
enum class WebStatus : std::uint8_t {
  standard,     ///< One of the Encoding Standard's 40.
  subset,       ///< Its name is a label of a wider encoding.
  replaced,     ///< Its name is a label of `replacement`: the whole document becomes U+FFFD.
  forbidden,    ///< HTML forbids browsers to support it.
  unsupported,  ///< Its name is an unknown label.
};

[[nodiscard]] std::span<const Encoding> all_encodings() noexcept;

/// The Encoding Standard's name, or else IANA's.
[[nodiscard]] std::string_view name(Encoding encoding) noexcept;
[[nodiscard]] WebStatus web_status(Encoding encoding) noexcept;

/// The standard's labels that select `encoding` in a header or document.
[[nodiscard]] std::vector<std::string_view> labels(Encoding encoding);

/// IANA's preferred MIME name; empty if the encoding is not registered.
[[nodiscard]] std::string_view mime_name(Encoding encoding);

/// The encoding whose decoder reads `encoding`: windows-1252 for US-ASCII and ISO-8859-1, windows-1254 for ISO-8859-9,
/// windows-874 for ISO-8859-11 and TIS-620, and otherwise itself.
[[nodiscard]] Encoding read_as(Encoding encoding) noexcept;

/// Looks up a label found in a header or document: one of the standard's 228, or nothing.
[[nodiscard]] std::optional<Encoding> encoding_for_label(std::string_view label) noexcept;

/// Looks up a name that a person typed, forgiving case and punctuation. Knows the labels, IANA's aliases, and the names
/// that iconv and Python use.
[[nodiscard]] std::optional<Encoding> encoding_for_name(std::string_view typed);

/// The encoding whose name is nearest to an unknown one, if any is near.
[[nodiscard]] std::optional<Encoding> suggest_encoding(std::string_view typed);

}  // namespace charsift
