#include <gtest/gtest.h>

#include <map>
#include <nlohmann/json.hpp>

#include "base/utf8.hpp"
#include "charsift/decoder.hpp"
#include "charsift/encoder.hpp"
#include "support/schedule.hpp"
#include "support/shared.hpp"

namespace charsift::test {
namespace {

using enum Encoding;
using Index = std::map<int, char32_t>;

Index read_index(const std::string& index_name) {
  Index index;
  for (const std::string& line : split(read_shared("conformance/whatwg-encoding/index-" + index_name + ".txt"), "\n")) {
    if (line.empty() || line[0] == '#') continue;
    index[std::stoi(line)] = std::stoi(line.substr(line.find('\t')), nullptr, 16);
  }
  return index;
}

std::string utf8(char32_t code_point) {
  std::string text;
  append_utf8(text, code_point);
  return text;
}

template <typename... Values>
std::string bytes_of(Values... values) {
  return {static_cast<char>(values)...};
}

// Reports only where long texts first differ.
template <typename String>
void expect_same(const String& actual, const String& expected, const testing::Message& what) {
  const auto at = std::ranges::mismatch(actual, expected).in1 - actual.begin();
  EXPECT_EQ(actual.substr(at, 20), expected.substr(at, 20)) << what << ", at " << at;
}

void expect_decodes(Encoding encoding, const std::string& bytes, const std::string& text) {
  std::u16string units;
  for (std::string_view rest = text; !rest.empty();) {
    const char32_t code_point = take_code_point(rest);
    if (code_point > 0xFFFF) units += lead_surrogate(code_point);
    units += code_point > 0xFFFF ? trail_surrogate(code_point) : static_cast<char16_t>(code_point);
  }
  for (const Schedule& schedule : some_schedules()) {
    const testing::Message what = testing::Message() << encoding << ", " << schedule;
    expect_same(run_stage(Decoder(encoding), bytes, schedule), text, what);
    expect_same(run_stage<std::u16string>(Decoder(encoding), bytes, schedule), units, what);
  }
}

void expect_encodes(Encoding encoding, const std::string& text, const std::string& bytes) {
  for (const Schedule& schedule : some_schedules()) {
    expect_same(run_stage(Encoder(encoding), text, schedule), bytes,
                testing::Message() << encoding << ", " << schedule);
  }
}

TEST(WhatwgEncoding, EveryLabelAndSingleByteIndexAgrees) {
  REQUIRE_SHARED("conformance/whatwg-encoding");
  std::size_t encodings = 0, label_count = 0, single_byte = 0;
  for (const auto& group : nlohmann::json::parse(read_shared("conformance/whatwg-encoding/encodings.json"))) {
    for (const auto& entry : group["encodings"]) {
      const Encoding encoding = all_encodings()[encodings++];
      EXPECT_EQ(name(encoding), entry["name"].get<std::string>());
      EXPECT_EQ(labels(encoding).size(), entry["labels"].size());
      for (const auto& label : entry["labels"]) EXPECT_EQ(encoding_for_label(label.get<std::string>()), encoding);
      label_count += entry["labels"].size();
      if (group["heading"] != "Legacy single-byte encodings") continue;

      ++single_byte;
      const Index index = read_index(lowercase(name(encoding == iso_8859_8_i ? iso_8859_8 : encoding)));
      std::string all_bytes, all_text, mapped_bytes, mapped_text;
      for (int pointer = 0; pointer < 128; ++pointer) {
        const std::string byte = bytes_of(pointer, 0x80 + pointer);
        const std::string text = utf8(pointer) + utf8(index.contains(pointer) ? index.at(pointer) : 0xFFFD);
        all_bytes += byte;
        all_text += text;
        if (!index.contains(pointer)) continue;
        mapped_bytes += byte;
        mapped_text += text;
      }
      expect_decodes(encoding, all_bytes, all_text);
      expect_encodes(encoding, mapped_text, mapped_bytes);
    }
  }
  EXPECT_EQ(std::tuple(encodings, label_count, single_byte), std::tuple(40, 228, 28));
}

TEST(WhatwgEncoding, EveryMultiBytePointerAndHoleAgrees) {
  REQUIRE_SHARED("conformance/whatwg-encoding");
  Index big5_index = read_index("big5"), shift_jis_index = read_index("jis0208");
  const Index big5_marks = {{1133, 0x304}, {1135, 0x30C}, {1164, 0x304}, {1166, 0x30C}};
  big5_index.insert({{1133, 0xCA}, {1135, 0xCA}, {1164, 0xEA}, {1166, 0xEA}});
  for (int pointer = 8836; pointer <= 10715; ++pointer) shift_jis_index[pointer] = 0xE000 + pointer - 8836;
  const auto trail = [](int rest, int high_offset) { return rest + (rest < 0x3F ? 0x40 : high_offset); };
  const struct {
    Encoding encoding;
    Index index;
    int pointers;
    std::function<std::string(int)> bytes;
  } tables[] = {
      {big5, big5_index, 126 * 157, [&](int p) { return bytes_of(p / 157 + 0x81, trail(p % 157, 0x62)); }},
      {euc_kr, read_index("euc-kr"), 126 * 190, [](int p) { return bytes_of(p / 190 + 0x81, p % 190 + 0x41); }},
      {gbk, read_index("gb18030"), 126 * 190, [&](int p) { return bytes_of(p / 190 + 0x81, trail(p % 190, 0x41)); }},
      {euc_jp, read_index("jis0208"), 94 * 94, [](int p) { return bytes_of(p / 94 + 0xA1, p % 94 + 0xA1); }},
      {euc_jp, read_index("jis0212"), 94 * 94, [](int p) { return bytes_of(0x8F, p / 94 + 0xA1, p % 94 + 0xA1); }},
      {shift_jis, shift_jis_index, 60 * 188,
       [&](int p) { return bytes_of(p / 188 + (p / 188 < 0x1F ? 0x81 : 0xC1), trail(p % 188, 0x41)); }},
  };
  for (const auto& [encoding, index, pointers, bytes_for] : tables) {
    std::string bytes, text;
    for (int pointer = 0; pointer < pointers; ++pointer) {
      bytes += bytes_for(pointer);
      const auto found = index.find(pointer);
      text += utf8(found == index.end() ? 0xFFFD : found->second);
      if (found == index.end() && (bytes.back() & 0x80) == 0) text += bytes.back();
      if (encoding == big5 && big5_marks.contains(pointer)) text += utf8(big5_marks.at(pointer));
    }
    expect_decodes(encoding, bytes, text);
  }
}

TEST(WhatwgEncoding, RangesAndKatakanaAgree) {
  REQUIRE_SHARED("conformance/whatwg-encoding");
  const Index ranges = read_index("gb18030-ranges");
  std::string bytes, text;
  for (int pointer = 0; pointer <= 1237575; pointer += pointer < 39419 ? 1 : 997) {
    if (pointer > 39419 && pointer < 189000) pointer = 189000;
    const auto& [first_pointer, first] = *std::prev(ranges.upper_bound(pointer));
    bytes += bytes_of(pointer / 12600 + 0x81, pointer / 1260 % 10 + '0', pointer / 10 % 126 + 0x81, pointer % 10 + '0');
    text += utf8(pointer == 7457 ? 0xE7C7 : first + pointer - first_pointer);
  }
  expect_decodes(gb18030, bytes, text);
  EXPECT_TRUE(decode(encode(text, gb18030).text, gb18030).text == text);

  for (const auto& [pointer, fullwidth] : read_index("iso-2022-jp-katakana")) {
    EXPECT_EQ(decode(encode(utf8(0xFF61 + pointer), iso_2022_jp).text, iso_2022_jp).text, utf8(fullwidth));
  }
}

TEST(EncodingRs, EveryFileDecodesAndEncodes) {
  REQUIRE_SHARED("conformance/encoding_rs");
  const std::pair<std::string, Encoding> suites[] = {
      {"big5", big5},      {"euc_kr", euc_kr},  {"gb18030", gb18030},     {"iso_2022_jp", iso_2022_jp},
      {"jis0208", euc_jp}, {"jis0212", euc_jp}, {"shift_jis", shift_jis},
  };
  for (const auto& [suite, encoding] : suites) {
    const std::string stem = "conformance/encoding_rs/" + suite;
    expect_decodes(encoding, read_shared(stem + "_in.txt"), read_shared(stem + "_in_ref.txt"));
    if (suite != "jis0212")
      expect_encodes(encoding, read_shared(stem + "_out.txt"), read_shared(stem + "_out_ref.txt"));
  }
}

TEST(WptEncoding, EveryPageDecodes) {
  REQUIRE_SHARED("conformance/wpt/encoding");
  const std::map<std::string, Encoding> encodings = {
      {"big5", big5}, {"eucjp", euc_jp}, {"euckr", euc_kr}, {"iso2022jp", iso_2022_jp}, {"sjis", shift_jis}};
  // These spans were written by an encoder's one-way mappings; the standard reads them as other characters.
  const std::map<char32_t, std::string> one_way = {{0xA5, "\\"}, {0x203E, "~"}, {0x2212, "\uFF0D"}};
  int characters = 0, read_differently = 0, error_pages = 0;
  for (const std::string& file : list_shared("conformance/wpt/encoding")) {
    if (!file.ends_with(".html")) continue;
    const std::string stem = "conformance/wpt/encoding/" + file.substr(0, file.rfind('.'));
    const Encoding encoding = encodings.at(file.substr(0, file.find('_')));
    const std::string bytes = read_shared(stem + ".html");
    if (stem.ends_with("_errors")) {
      ++error_pages;
      expect_decodes(encoding, bytes, read_shared(stem + ".expected.txt"));
      continue;
    }
    const std::string text = decode(bytes, encoding).text;
    expect_decodes(encoding, bytes, text);
    const auto spans = split(text, "<span data-cp=\"");
    for (const std::string& span : std::span(spans).subspan(1)) {
      ++characters;
      const char32_t code_point = std::stoi(span, nullptr, 16);
      const std::size_t start = span.find('>') + 1;
      const std::string shown = span.substr(start, span.find("</span>") - start);
      if (shown == utf8(code_point)) continue;
      ++read_differently;
      EXPECT_EQ(shown, one_way.at(code_point)) << file;
    }
  }
  EXPECT_EQ(std::tuple(characters, read_differently, error_pages), std::tuple(62352, 7, 5));
}

}  // namespace
}  // namespace charsift::test
