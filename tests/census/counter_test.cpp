#include "jobs/census/counter.hpp"

#include <gtest/gtest.h>

#include "support/property.hpp"

namespace charsift::test {
namespace {

using census::Census;
using census::Counter;

void count(Counter& counter, std::string_view text, std::size_t file, std::size_t block_size = article::block_size) {
  const TranscodeOptions options{.source = {.type = DocumentType::html, .from = Encoding::utf_8}};
  (void)counter.count([&] { return std::exchange(text, {}); }, options, file, block_size);
}

std::string summarize(std::span<const Counter> counters) {
  std::string summary;
  const auto add = [&](std::initializer_list<std::uint64_t> numbers, const census::Location& first) {
    for (const std::uint64_t number : numbers) summary += std::to_string(number) + ' ';
    summary += std::to_string(first.file) + ':' + std::to_string(first.position.line) + ':' +
               std::to_string(first.position.column) + '\n';
  };
  for (const census::Character& character : Counter::merge(counters, {}, Encoding::iso_8859_1).characters) {
    const census::Counts& counts = character.counts;
    add({character.code_point, counts.raw(), counts.numeric, counts.named, counts.files}, counts.first);
    for (const census::Passage& passage : character.passages) add({passage.count}, passage.first);
  }
  return summary;
}

TEST(Census, IsTheSameWhereverBlocksEndAndWhoeverCountsAFile) {
  const std::string_view words[] = {"a",
                                    "e&#769;",
                                    "&#xD83C;&#xDF89;",
                                    "&eacute",
                                    "&zzz;",
                                    "中",
                                    "<!--&lt;-->",
                                    "<script>&gt;</script>",
                                    "<b c='&copy=&reg;'>",
                                    "\r",
                                    "\r\n",
                                    " "};
  ASSERT_TRUE(rc::check([&] {
    std::vector<Counter> one(1), two(2);
    for (std::size_t file = 0; file < 3; ++file) {
      const std::size_t kinds = std::size(words) - 2 * any_between(0, 1);
      std::string text;
      for (int part = 0; part < 4; ++part) {
        std::string repeated;
        for (int word = 0; word < 5; ++word) repeated += words[any_between(0, kinds - 1)];
        for (const std::size_t end = text.size() + 1000; text.size() < end;) text += repeated + "<i>";
      }
      count(one[0], text, file);
      count(two[any_between(0, 1)], text, file, any_between(1000, 1500));
    }
    RC_ASSERT(summarize(two) == summarize(one));
  }));
}

TEST(Census, CountsThePassagesBeyondItsLimitTogether) {
  std::string text;
  for (std::size_t name = 0; name < Counter::max_passages + 7; ++name) text += "&z" + std::to_string(name) + ';';
  std::vector<Counter> counters(1);
  count(counters[0], text, 0);
  const Census census = Counter::merge(counters, {}, Encoding::iso_8859_1);
  const std::vector<census::Passage>& passages = census.characters.at(0).passages;
  ASSERT_EQ(passages.size(), Counter::max_passages + 1);
  EXPECT_EQ(passages[0].text, "");
  EXPECT_EQ(passages[0].count, 7);
}

}  // namespace
}  // namespace charsift::test
