#include <gtest/gtest.h>

#include <memory>

#include "base/simd/text_json.hpp"
#include "base/simd/text_normal.hpp"
#include "base/simd/text_percent.hpp"
#include "base/simd/text_references.hpp"
#include "simd/twins.hpp"

namespace charsift::simd::test {
namespace {

// Mostly `common` pieces; how rare the others are differs from case to case.
std::string any_text(const std::vector<std::string_view>& common, const std::vector<std::string_view>& rare) {
  std::string text;
  const std::size_t rarity = any_between(1, 600), kinds = any_between(1, common.size());
  for (std::size_t count = any_between(0, 500); count > 0; --count) {
    text += any_between(0, rarity) == 0 ? any_of(rare) : common[any_between(0, kinds - 1)];
  }
  return text;
}

template <typename Kernel>
void compare_with_twin(const std::string& text, Kernel kernel) {
  test::compare_with_twin(text, any_between(0, any_between(0, 1) == 0 ? text.size() : 7 * text.size()), kernel);
}

AsciiSet letters_and_space() {
  AsciiSet set;
  for (const char c : std::string_view("abcdefghijklmnopqrstuvwxyz ")) set.add(c);
  return set;
}

TEST(TextKernels, Escape) {
  EscapeTable table{.pair = {'\xC2', '\xA0'}};
  table.replacements['"'] = {"&quot;", 1};
  table.replacements['<'] = {"&lt;", 1};
  for_each_seed(300, [&] {
    const bool few_special = any_between(0, 1) == 0;
    table.plain = letters_and_space();
    for (std::uint8_t byte = 0; few_special && byte < 0x80; ++byte) {
      if (byte != '"' && byte != '<' && byte != 0x01) table.plain.add(byte);
    }
    table.copies_high = any_between(0, 3) > 0;
    table.replacements[0xC2] = table.copies_high ? Replacement("&nbsp;", 2) : Replacement();
    const std::string text = any_text({"some words", "«", "Р"}, {"\x01", "\u00A0", "<", "\xC2"}) + '.';
    std::vector<char> room(text.size() + 8);
    EscapeTable copying = table;
    copying.replacements = {};
    for (const Target target : available_targets()) {
      const Using scope(target);
      EXPECT_EQ(copied_prefix(text, table), escape_run(text, room, copying).read) << name(target);
    }
    compare_with_twin(any_text({"\"", "<", "a", "some words", "\u00A0", "«", "Р"}, {"\x01", "\xC2", "\x7F"}),
                      [&](auto in, auto out) { return escape_run(in, out, table); });
  });
}

TEST(TextKernels, Unescape) {
  NameTable table;
  table.add("lt;", "<");
  table.add("nGt;", "≫⃒");
  table.add("epsilon;", "ε");
  for_each_seed(300, [&] {
    compare_with_twin(
        any_text({"&nGt;", "&lt;", "&epsilon;", "&#233;", "&#x1F6B2;", ";", "some words é"}, {"&", "&#0;", "&l"}),
        [&](auto in, auto out) { return unescape_run(in, out, table); });
  });
}

TEST(TextKernels, Percent) {
  for_each_seed(300, [] {
    const std::string text =
        any_text({"é", "%e9", "%", "4", "F", "+", " ", "words"}, {"%/0", "%:0", "%@0", "%0G", "%`a", "%ag"});
    const PercentTable table(letters_and_space(), any_between(0, 1) == 0 ? '+' : ' ');
    compare_with_twin(text, [&](auto in, auto out) { return percent_encode_run(in, out, table); });
    compare_with_twin(text, [&](auto in, auto out) { return percent_decode_run(in, out, table.space); });
  });
}

TEST(TextKernels, JsonEscape) {
  std::string every_byte;
  for (int byte = 0; byte < 256; ++byte)
    every_byte += "some words around it " + std::string(1, static_cast<char>(byte));
  test::compare_with_twin(every_byte, 2 * every_byte.size(), json_escape_run);
  EXPECT_EQ(test::compare_with_twin("\"é\\\n\x1B\v", 64, json_escape_run).second, R"(\"é\\\n\u001b\u000b)");
  for_each_seed(300, [&] {
    compare_with_twin(any_text({"\"", "\n", "\\", "\t\r\b\f", "some words", "Ê"}, {"\x01", "\x19", "\v", "\x7F"}),
                      json_escape_run);
  });
}

TEST(TextKernels, QuickCheck) {
  const auto table = std::make_unique<QuickCheckTable>();
  table->ranks[0x0301] = table->ranks[0x0E33] = QuickCheckTable::fails;
  table->ranks[0x0305] = 230;
  table->ranks[0x0E38] = 103;
  table->ranks[0x0E48] = 107;
  for (const int lead : {0xCC, 0xE0}) table->leads.add(lead & 0x7F);
  for_each_seed(300, [&] {
    compare_with_twin(any_text({"ก", "ก\u0E38\u0E48", "a\u0305", " \u0E38", "я", "日本", "some words"},
                               {"\u0301", "\u0E33", "\u0E48\u0E38", "\u0305\u0E48", "🚲"}),
                      [&](auto in, auto) { return TextRun{quick_check_prefix(in, *table), 0}; });
  });
}

}  // namespace
}  // namespace charsift::simd::test
