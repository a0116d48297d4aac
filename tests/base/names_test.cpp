#include <gtest/gtest.h>

#include "base/typed_names.hpp"
#include "charsift/encoding.hpp"
#include "support/schedule.hpp"

namespace charsift::test {
namespace {

using enum Encoding;
using Case = std::pair<std::string_view, std::optional<Encoding>>;

TEST(Labels, ForgiveOnlyCaseAndOuterSpace) {
  const Case cases[] = {{" \tLatin1\n", windows_1252},
                        {"UTF-16", utf_16le},
                        {"iso-2022-kr", replacement},
                        {"utf_8", {}},
                        {"latin-1", {}},
                        {"\vutf-8", {}},
                        {"utf-32", {}},
                        {"zzz", {}},
                        {"", {}}};
  for (const auto& [label, encoding] : cases) EXPECT_EQ(encoding_for_label(label), encoding) << label;
}

TEST(TypedNames, AreForgiven) {
  const Case cases[] = {
      {"UTF8", utf_8},
      {"latin-1", iso_8859_1},
      {"l1", iso_8859_1},
      {"ascii", us_ascii},
      {"cp932", shift_jis},
      {"utf_16_le", utf_16le},
      {"Win-1251", windows_1251},
      {"latin5", iso_8859_9},
      {"TIS620", tis_620},
      {"iso8859-11", iso_8859_11},
      {"CP949", euc_kr},
      {"cp936", gbk},
      {"cp874", windows_874},
      {"Latin-9", iso_8859_15},
      {"csISO2022KR", iso_2022_kr},
      {"cp037", ibm037},
      {"cp1140", ibm1140},
      {"437", ibm437},
      {"ANSI_X3.4-1968", us_ascii},
      {"gb2312", gbk},
      {"x-mac-ce", mac_central_europe},
      {"MAC-CENTRALEUROPE", mac_central_europe},
      {"mac_latin2", mac_central_europe},
      {"cp10029", mac_central_europe},
      {"RK1048", kz_1048},
      {"ISO646-DE", iso646_de},
      {"big5hkscs", big5_hkscs},
      {"koi8", koi8_r},
      {"utf-9", std::nullopt},
      {"", std::nullopt},
      {"кои8", std::nullopt},
  };
  for (const auto& [typed, encoding] : cases) EXPECT_EQ(encoding_for_name(typed), encoding) << typed;
}

TEST(XmlLabels, NameWhatADeclarationInAsciiCanBeIn) {
  const Case cases[] = {{"CP932", shift_jis},     {"latin-1", windows_1252},    {"MacRoman", macintosh},
                        {"IBM850", ibm850},       {"ISO-2022-KR", iso_2022_kr}, {"ISO646-DE", iso646_de},
                        {"Big5-HKSCS", big5},     {"IBM037", std::nullopt},     {"UTF-32", std::nullopt},
                        {"greek7", std::nullopt}, {"klingon", std::nullopt}};
  for (const auto& [label, encoding] : cases) EXPECT_EQ(encoding_for_xml_label(label), encoding) << label;
}

TEST(TypedNames, CoverEveryNameAndLabel) {
  for (const Encoding encoding : all_encodings()) {
    EXPECT_EQ(encoding_for_name(name(encoding)), encoding);
    for (const std::string_view label : labels(encoding)) {
      const Encoding typed = encoding_for_name(label).value();
      EXPECT_EQ(web_status(typed) == WebStatus::replaced ? replacement : read_as(typed), encoding) << label;
    }
  }
}

TEST(TypedNames, GetASuggestionOnlyWhenOneIsNear) {
  const Case cases[] = {{"uft-8", utf_8}, {"widnows-1251", windows_1251}, {"shift-jsi", shift_jis}, {"klingon", {}}};
  for (const auto& [typed, encoding] : cases) EXPECT_EQ(suggest_encoding(typed), encoding) << typed;
}

TEST(Encodings, KnowTheirStanding) {
  EXPECT_EQ(mime_name(gb18030), "GB18030");
  EXPECT_EQ(mime_name(iso_8859_2), "ISO-8859-2");
  EXPECT_EQ(mime_name(x_mac_cyrillic), "");
  EXPECT_EQ(web_status(x_user_defined), WebStatus::standard);
  EXPECT_EQ(web_status(us_ascii), WebStatus::subset);
  EXPECT_EQ(web_status(utf_7), WebStatus::forbidden);
  EXPECT_EQ(web_status(ibm500), WebStatus::forbidden);
  EXPECT_EQ(web_status(hz_gb_2312), WebStatus::replaced);
  EXPECT_EQ(web_status(ibm850), WebStatus::unsupported);
}

}  // namespace
}  // namespace charsift::test
