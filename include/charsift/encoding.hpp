#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace charsift {

// clang-format off
enum class Encoding : std::uint16_t {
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
  // More of EBCDIC.
  ibm038, ibm256, ibm274, ibm275, ibm281, ibm290, ibm420, ibm423, ibm803, ibm880, ibm905, ibm918, ibm1025, ibm1097,
  ibm1112, ibm1122, ibm1123, ibm1130, ibm1132, ibm1137, ibm1153, ibm1154, ibm1155, ibm1156, ibm1157, ibm1158, ibm1160,
  ibm1164, ibm1166, ibm4517, ibm4899, ibm4971, ibm9030, ibm12712, ibm16804, ebcdic_at_de, ebcdic_at_de_a, ebcdic_ca_fr,
  ebcdic_dk_no, ebcdic_dk_no_a, ebcdic_es, ebcdic_es_a, ebcdic_es_s, ebcdic_fi_se, ebcdic_fi_se_a, ebcdic_fr,
  ebcdic_is_friss, ebcdic_it, ebcdic_pt, ebcdic_uk, ebcdic_us,
  // More pages of DOS, OS/2 and AIX.
  cp770, cp771, cp772, cp773, cp774, ibm851, ibm856, ibm866nav, ibm868, ibm891, ibm901, ibm902, ibm903, ibm904, ibm921,
  ibm922, ibm1004, ibm1006, ibm1008, ibm1046, ibm1124, ibm1125, ibm1129, ibm1133, ibm1161, ibm1162, ibm1163, ibm1167,
  ibm4909, ibm5347, ibm9066, ibm9448, cwi, mik,
  // Macintosh.
  mac_arabic, mac_central_europe, mac_croatian, mac_farsi, mac_greek, mac_icelandic, mac_romanian, mac_sami,
  mac_turkish,
  // Other sets of eight bits.
  armscii_8, csn_369103, dec_mcs, ecma_cyrillic, georgian_academy, georgian_ps, gost_19768, hp_greek8, hp_roman8,
  hp_roman9, hp_thai8, hp_turkish8, iec_p27_1, isiri_3342, iso_8859_9e, iso_10367_box, iso_11548_1, iso_ir_197,
  iso_ir_209, koi8_t, kz_1048, palmos, ptcp154, tcvn, viscii, win_sami_2,
  // ISO 646's national variants.
  iso646_ca, iso646_ca2, iso646_cn, iso646_cu, iso646_de, iso646_dk, iso646_es, iso646_es2, iso646_fr, iso646_fr1,
  iso646_gb, iso646_hu, iso646_it, iso646_jp, iso646_jp_ocr_b, iso646_kr, iso646_no, iso646_no2, iso646_pt, iso646_pt2,
  iso646_se, iso646_se2, iso646_yu,
  // Other sets of seven bits.
  asmo_449, brf, greek_ccitt, greek7, greek7_old, inis, inis_8, inis_cyrillic, iso_2033, iso_5427, iso_5427_ext,
  iso_5428, latin_greek, latin_greek_1, nats_dano, nats_sefi,
  // Codes of several bytes.
  ansi_x3_110, big5_hkscs, euc_jisx0213, euc_jp_ms, euc_tw, iso_6937, iso_6937_2, johab, shift_jisx0213, t_61, tscii,
  // With shift states.
  iso_2022_jp_1, iso_2022_jp_2, iso_2022_jp_3, iso_2022_jp_2004, iso_2022_jp_ext, utf_7_imap,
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

/// The Encoding Standard's name, or else IANA's, Windows' or iconv's.
[[nodiscard]] std::string_view name(Encoding encoding) noexcept;
[[nodiscard]] WebStatus web_status(Encoding encoding) noexcept;

/// The standard's labels that select `encoding` in a header or document.
[[nodiscard]] std::vector<std::string_view> labels(Encoding encoding);

/// IANA's preferred MIME name; empty if the encoding is not registered.
[[nodiscard]] std::string_view mime_name(Encoding encoding);

/// The encoding whose decoder reads `encoding`: windows-1252 for US-ASCII and ISO-8859-1, windows-1254 for ISO-8859-9,
/// windows-874 for ISO-8859-11 and TIS-620, Big5 for Big5-HKSCS, and otherwise itself.
[[nodiscard]] Encoding read_as(Encoding encoding) noexcept;

/// Looks up a label found in a header or document: one of the standard's 228, or nothing.
[[nodiscard]] std::optional<Encoding> encoding_for_label(std::string_view label) noexcept;

/// Looks up a name that a person typed, forgiving case and punctuation. Knows the labels, IANA's aliases, and the names
/// that iconv, Python and Windows use.
[[nodiscard]] std::optional<Encoding> encoding_for_name(std::string_view typed);

/// The encoding whose name is nearest to an unknown one, if any is near.
[[nodiscard]] std::optional<Encoding> suggest_encoding(std::string_view typed);

}  // namespace charsift
