#include "syntax/csv.hpp"

#include <gtest/gtest.h>

#include "syntax/csv_dialect.hpp"

namespace charsift::test {
namespace {

TEST(Csv, ReadsQuotesAndEveryLineEnd) {
  using Cells = std::vector<std::string>;
  const auto rows = csv::read_rows("a,\"b,\"\"c\"\"\r\nd\" , \"e\"\r5\" disk,\n\"open,f\ng", {});
  ASSERT_EQ(rows.size(), 4U);
  EXPECT_EQ(rows[0].cells, (Cells{"a", "b,\"c\"\r\nd", "e"}));
  EXPECT_EQ(rows[1].cells, (Cells{"5\" disk", ""}));
  EXPECT_EQ(rows[2].cells, (Cells{"\"open", "f"}));
  EXPECT_EQ(rows[3].cells, Cells{"g"});
  for (std::size_t row = 0; row < rows.size(); ++row) EXPECT_EQ(rows[row].has_bad_quotes, row == 2);
}

TEST(Csv, GuessesTheDialect) {
  const struct {
    std::string_view text;
    char separator, quote;
    bool has_backslashes;
  } cases[] = {
      {"a,b\n1,\"2;3\"\n", ',', '"', false},
      {"x;1,5;2,5\ny;3,5;4,5\n", ';', '"', false},
      {"\"a,b\";\"c,d\"\n\"e,f\";\"g,h\"\n", ';', '"', false},
      {"A title, and a date\n\na\tb\tc\n1\t2\t3\n4\t5\t6\n", '\t', '"', false},
      {"sep=|\na,b|c\n", '|', '"', false},
      {"a,b\n1,\"say \\\"x, y\\\"\"\n", ',', '"', true},
      {"a,b\n1,\"C:\\\"\n", ',', '"', false},
      {"'a','b'\n'1,2','it''s'\n", ',', '\'', false},
      {"a,b\n1,'tis\n2,Bob's\n", ',', '"', false},
      {"a\x01"
       "b,c\x02"
       "d\n\"e\x01"
       "f\n",
       '\x01', 0, false},
  };
  for (const auto& [text, separator, quote, has_backslashes] : cases) {
    const csv::Dialect found = csv::guess_dialect(text, true).dialect;
    EXPECT_EQ(std::tuple(found.separator, found.quote, found.has_backslashes),
              std::tuple(separator, quote, has_backslashes))
        << text;
  }
}

}  // namespace
}  // namespace charsift::test
