#include "charsift/content_type.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "charsift/encoder.hpp"
#include "support/shared.hpp"

namespace charsift::test {
namespace {

using nlohmann::json;

std::string serialized(const std::optional<MimeType>& mime) { return mime ? mime->serialize() : "failure"; }

json encoding_of(const std::optional<MimeType>& mime) {
  const auto encoding = encoding_for_label(mime ? mime->parameter("charset").value_or("") : "");
  return encoding ? json(name(*encoding)) : json();
}

// A header is bytes, so the suite's few characters above U+00FF become a byte that is just as illegal.
std::string header_bytes(const std::string& text) {
  std::string bytes;
  for (const char16_t unit : decode_to_utf16(text, Encoding::utf_8, {.bom = Bom::keep}).text) {
    bytes += unit > 0xFF ? '\x01' : static_cast<char>(unit);
  }
  return bytes;
}

TEST(ContentType, ReadsHeadersAsServersSendThem) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {" TEXT/HTML ; Charset=\"KOI8-R\" ", "text/html;charset=KOI8-R"},
      {"text/html;charset=gbk;charset=big5", "text/html;charset=gbk"},
      {"text/html;charset =gbk", "text/html"},
      {"text/html;charset=gbk, text/html", "text/html;charset=gbk"},
      {"text/html;charset=gbk, text/plain", "text/plain"},
      {"text/html;x=\"a,b\", */*", "text/html;x=\"a,b\""},
      {"charset=gbk", "failure"},
      {"", "failure"},
  };
  for (const auto& [header, expected] : cases) EXPECT_EQ(serialized(parse_content_type(header)), expected) << header;
}

TEST(ContentType, PassesWptMimesniff) {
  REQUIRE_SHARED("conformance/wpt/mimesniff");
  int count = 0;
  for (const std::string file : {"mime-types.json", "generated-mime-types.json"}) {
    for (const json& test : json::parse(read_shared("conformance/wpt/mimesniff/" + file))) {
      if (test.is_string()) continue;
      ++count;
      const auto mime = parse_mime_type(header_bytes(test["input"]));
      EXPECT_EQ(serialized(mime), test["output"].is_null() ? "failure" : header_bytes(test["output"])) << test;
      if (test.contains("encoding")) {
        EXPECT_EQ(encoding_of(mime), test["encoding"]) << test;
      }
    }
  }
  EXPECT_EQ(count, 74 + 881);
}

TEST(ContentType, PassesWptFetch) {
  REQUIRE_SHARED("conformance/wpt/fetch");
  int count = 0;
  for (const std::string file : {"content-types.json", "script-content-types.json"}) {
    for (const json& test : json::parse(read_shared("conformance/wpt/fetch/" + file))) {
      ++count;
      std::string header;
      for (const json& line : test["contentType"]) header += ", " + line.get<std::string>();
      const auto mime = parse_content_type(header.substr(2));
      EXPECT_EQ(encoding_of(mime), test["encoding"]) << test;
      if (test.contains("mimeType")) {
        EXPECT_EQ(serialized(mime), test["mimeType"].get<std::string>()) << test;
      }
    }
  }
  EXPECT_EQ(count, 20 + 18);
}

}  // namespace
}  // namespace charsift::test
