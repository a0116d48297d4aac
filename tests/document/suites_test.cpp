#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "charsift/charsift.hpp"
#include "support/schedule.hpp"
#include "support/shared.hpp"

namespace charsift::test {
namespace {

const SniffOptions as_html{.type = DocumentType::html, .detect = false};

Encoding labelled(const std::string& label) { return encoding_for_label(label).value(); }

// Whole and as a stream, on every target.
void expect_sniffed(const std::string& bytes, const SniffOptions& options, Encoding expected, std::string_view what) {
  const Document whole = decode_document(bytes, options);
  EXPECT_EQ(whole.decision.encoding, expected) << what;
  for (const Schedule& schedule : some_schedules()) {
    DocumentDecoder decoder(options);
    EXPECT_EQ(run_stage(decoder, bytes, schedule), whole.text) << what << ", " << schedule;
    EXPECT_EQ(decoder.decision()->encoding, expected) << what << ", " << schedule;
  }
}

TEST(SniffingSuites, Sniffing) {
  REQUIRE_SHARED("conformance/sniffing");
  const auto rows = read_shared_table("conformance/sniffing/expected.tsv");
  for (const auto& row : rows) {
    const std::string bytes = read_shared("conformance/sniffing/" + row[0]);
    const SniffOptions options{.content_type = row[1], .detect = false};
    const std::string& after_parsing = row[3];
    expect_sniffed(bytes, options, labelled(after_parsing == "none" ? "windows-1252" : after_parsing), row[0]);
    if (after_parsing == "none") {
      EXPECT_EQ(sniff(bytes, options).source, Source::fallback) << row[0];
    }
  }
  EXPECT_EQ(rows.size(), 87U);
}

TEST(SniffingSuites, Html5lib) {
  REQUIRE_SHARED("conformance/html5lib/encoding");
  int count = 0;
  for (const std::string& file : list_shared("conformance/html5lib/encoding")) {
    for (const std::string& test : split(read_shared("conformance/html5lib/encoding/" + file), "#data\n")) {
      const auto parts = split(test, "\n#encoding\n");
      if (parts.size() == 2)
        expect_sniffed(parts[0], as_html, labelled(parts[1]), file + " " + std::to_string(++count));
    }
  }
  EXPECT_EQ(count, 82);
}

TEST(SniffingSuites, HtmlEncodingSniffer) {
  REQUIRE_SHARED("conformance/html-encoding-sniffer");
  int count = 0;
  for (const std::string& file : list_shared("conformance/html-encoding-sniffer")) {
    if (!file.ends_with(".html")) continue;
    ++count;
    const std::string label = file.starts_with("charset-utf-16") ? "UTF-8" : split(split(file, ".")[0], "_").back();
    expect_sniffed(read_shared("conformance/html-encoding-sniffer/" + file), as_html, labelled(label), file);
  }
  EXPECT_EQ(count, 16);
}

TEST(SniffingSuites, CssParsingTests) {
  REQUIRE_SHARED("conformance/css-parsing-tests");
  const auto items = nlohmann::json::parse(read_shared("conformance/css-parsing-tests/stylesheet_bytes.json"));
  for (std::size_t i = 0; i < items.size(); i += 2) {
    const auto label = [&](const char* key) {
      return items[i].contains(key) && items[i][key].is_string() ? items[i][key].get<std::string>() : "";
    };
    const std::string protocol = label("protocol_encoding");
    const SniffOptions options{.content_type = "text/css;charset=\"" + protocol + '"',
                               .link_charset = label("environment_encoding"),
                               .detect = false};
    expect_sniffed(encode(label("css_bytes"), Encoding::iso_8859_1).text, options, labelled(items[i + 1][1]),
                   items[i].dump());
  }
  EXPECT_EQ(items.size(), 2 * 28U);
}

TEST(SniffingSuites, CssCharset) {
  REQUIRE_SHARED("conformance/css-charset");
  const auto rows = read_shared_table("conformance/css-charset/expected.tsv");
  for (const auto& row : rows) {
    // The linking page's hint is the link's charset if that is a label, and else the page's own encoding.
    const SniffOptions options{.content_type = row[1] == "-" ? "text/css" : "text/css; charset=" + row[1],
                               .link_charset = encoding_for_label(row[2]) ? row[2] : row[3],
                               .detect = false};
    expect_sniffed(read_shared("conformance/css-charset/" + row[0]), options, labelled(row[4]), row[0]);
  }
  EXPECT_EQ(rows.size(), 19U);
}

TEST(SniffingSuites, XmlJapanese) {
  REQUIRE_SHARED("conformance/xml-japanese");
  std::vector<std::string> bodies;
  const auto files = list_shared("conformance/xml-japanese");
  for (const std::string& file : files) {
    const std::string named = split(split(file, "weekly-")[1], ".")[0];
    const Encoding expected =
        named == "utf-16" ? Encoding::utf_16be : labelled(named == "little-endian" ? "utf-16le" : named);
    const std::string bytes = read_shared("conformance/xml-japanese/" + file);
    const SniffOptions options{.file_name = file, .detect = false};
    expect_sniffed(bytes, options, expected, file);
    const Document document = decode_document(bytes, options);
    EXPECT_EQ(document.faults.count, 0U) << file;
    if (file.ends_with(".xml")) bodies.push_back(document.text.substr(document.text.find("<週報>")));
  }
  EXPECT_EQ(files.size(), 11U);
  EXPECT_EQ(std::ranges::count(bodies, bodies.at(0)), 6);
}

}  // namespace
}  // namespace charsift::test
