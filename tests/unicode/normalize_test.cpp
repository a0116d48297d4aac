#include "charsift/normalize.hpp"

#include <gtest/gtest.h>

#include <cstdio>
#include <filesystem>
#include <fstream>

#include "base/utf8.hpp"
#include "support/property.hpp"
#include "text/unicode/form_check.hpp"
#include "text/unicode/segments.hpp"

namespace charsift::test {
namespace {

constexpr Form forms[] = {Form::nfc, Form::nfd, Form::nfkc, Form::nfkd};

std::string repeat(std::string_view text, std::size_t count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

// The five columns of each case of Unicode's NormalizationTest.
using Row = std::array<std::string, 5>;
std::vector<Row> read_suite() {
  const std::string path = "/usr/share/unicode/NormalizationTest.txt.bz2";
  std::vector<Row> rows;
  if (!std::filesystem::exists(path)) return rows;
  const char* unpacked = std::getenv("CHARSIFT_NORMALIZATION_SUITE");  // For wine, which has no bzip2.
  FILE* suite = unpacked != nullptr ? std::fopen(unpacked, "r") : popen(("bzip2 -dc " + path).c_str(), "r");
  for (char line[1024]; suite != nullptr && std::fgets(line, sizeof line, suite) != nullptr;) {
    if (line[0] == '#' || line[0] == '@') continue;
    char* next = line;
    for (std::string& column : rows.emplace_back()) {
      while (*next != ';') append_utf8(column, static_cast<char32_t>(std::strtoul(next, &next, 16)));
      ++next;
    }
  }
  if (suite != nullptr) unpacked != nullptr ? std::fclose(suite) : pclose(suite);
  return rows;
}

// Those of the suite's version of Unicode. ICU may know later ones.
std::vector<char32_t> assigned_characters() {
  std::vector<char32_t> characters;
  std::ifstream ages("/usr/share/unicode/DerivedAge.txt");
  for (std::string line; std::getline(ages, line);) {
    if (line.empty() || line[0] == '#') continue;
    char* rest = nullptr;
    const auto first = std::strtoul(line.c_str(), &rest, 16);
    const auto last = *rest == '.' ? std::strtoul(rest + 2, nullptr, 16) : first;
    for (auto c = first; c <= last; ++c) characters.push_back(static_cast<char32_t>(c));
  }
  return characters;
}

const std::string& expected(const Row& row, std::size_t column, Form form) {
  const bool canonical = form == Form::nfc || form == Form::nfd;
  return row[1 + static_cast<std::size_t>(form) + (canonical && column >= 3 ? 2 : 0)];
}

class NormalizationSuite : public testing::TestWithParam<Form> {};
INSTANTIATE_TEST_SUITE_P(Forms, NormalizationSuite, testing::ValuesIn(forms));

TEST_P(NormalizationSuite, PassesWholeAndAtEverySplit) {
  const Form form = GetParam();
  const std::vector<Row> rows = read_suite();
  if (rows.empty()) GTEST_SKIP() << "needs the package unicode-data";
  ASSERT_GE(rows.size(), 19'074U);
  std::string all, all_normal;
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string_view text = row[column], normal = expected(row, column, form);
      if (column > 0 && text == row[column - 1] && normal == expected(row, column - 1, form)) continue;
      ASSERT_EQ(normalize(text, form), normal);
      ASSERT_EQ(is_normalized(text, form), text == normal) << text;
      for (std::size_t split = 0; split < text.size(); ++split) {
        Normalizer stage(form);
        char out[256];
        std::size_t size = stage.run(text.substr(0, split), out, false).written;
        size += stage.run(text.substr(split), std::span(out).subspan(size), true).written;
        ASSERT_EQ(std::string_view(out, size), normal) << split;
      }
      all.append(text) += '\n';
      all_normal.append(normal) += '\n';
    }
  }
  for (const Schedule& schedule : some_schedules())
    EXPECT_TRUE(run_stage(Normalizer(form), all, schedule) == all_normal);
  EXPECT_TRUE(is_normalized(all_normal, form));

  // Every character that has no case of its own stays as it is.
  std::vector<bool> listed(0x110000);
  for (const Row& row : rows) {
    std::string_view text = row[0];
    const char32_t first = take_code_point(text);
    if (text.empty()) listed[first] = true;
  }
  std::string others;
  for (const char32_t c : assigned_characters()) {
    if (listed[c] || is_surrogate(c)) continue;
    append_utf8(others, c);
    others += '\n';
  }
  ASSERT_GT(others.size(), 1'000'000U);
  EXPECT_TRUE(normalize(others, form) == others);
}

TEST(Normalizer, AgreesWithShortCallsOnLongText) {
  EXPECT_TRUE(rc::check([] {
    const Form form = any_of(forms);
    const std::string_view plain[] = {"a", "plain words and more of them, ", "слово", "ที่", "日本", "ุ่"};
    const std::string_view odd[] = {"\u0301", "\u0323", "é",    "\u1100",     "\u1161", "\u11A8",
                                    "가",     "ﬁ",      "🚲",   "\U0001D165", "\u0E48", "\u0E38",
                                    "\u0F73", "\xFF",   "\x80", "\xE0\xB8",   "\xCC"};
    std::string text, normal;
    const std::size_t rarity = any_between(1, 60);
    for (std::size_t count = any_between(0, 300); count > 0; --count) {
      const std::string_view piece = any_between(0, rarity) == 0 ? any_of(odd) : any_of(plain);
      text += piece;
    }
    // Text this short never reaches the quick check.
    for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
      end = unicode::next_boundary(text, at + 1, form);
      normal += normalize(text.substr(at, end - at), form);
    }
    const Schedule schedule = any_schedule();
    RC_ASSERT(run_stage(Normalizer(form), text, schedule) == normal);
    unicode::FormCheck check(form);
    RC_ASSERT(run_stage(check, text, schedule) == (text == normal ? "" : "{malformed}"));
    RC_ASSERT(text == normal || check.faults().first.begin == normalized_prefix(text, form).size());
    const TargetScope scope(schedule.target);
    RC_ASSERT(normalize(text, form) == normal);
    RC_ASSERT(is_normalized(text, form) == (text == normal));
  }));
}

TEST(Normalize, OrdersALongRunOfMarks) {
  const std::size_t count = 250'000;
  EXPECT_TRUE(normalize("xa" + repeat("\u0301\u0323", count) + "y", Form::nfc) ==
              "x\u1EA1" + repeat("\u0323", count - 1) + repeat("\u0301", count) + "y");
}

TEST(Normalizer, RefusesOnlyPastItsLimitAndLosesNothing) {
  const std::string marks = repeat("\u0301\u0323", Normalizer::max_sequence / 4 - 1);
  const std::string too_long[] = {"я" + marks + "\u0301\u0301", "я" + marks + marks};
  for (const Schedule& schedule : some_schedules()) {
    const std::string longest = "xя" + marks + "\u0301y";
    EXPECT_TRUE(run_stage(Normalizer(Form::nfc), longest, schedule) == normalize(longest, Form::nfc));
    for (const std::string& run : too_long) {
      Normalizer stage(Form::nfc);
      EXPECT_TRUE(run_stage(stage, "x" + run + "e\u0301", schedule) == "x{unmappable}" + run + "é") << schedule;
      EXPECT_EQ(stage.faults().first.begin, 1U);
    }
  }
}

TEST(Normalize, JoinsAndFindsTheFirstChange) {
  std::string text = "Viê";
  append_normalized(text, "\u0323t", Form::nfc);
  EXPECT_EQ(text, "Việt");
  EXPECT_EQ(normalized_prefix("é x\u0301 e\u0301", Form::nfc), "é x\u0301 ");
  EXPECT_TRUE(unicode::starts_segment(U'é'));
  EXPECT_FALSE(unicode::starts_segment(U'\u1161'));
}

}  // namespace
}  // namespace charsift::test
