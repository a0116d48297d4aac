#include "charsift/accept_charset.hpp"

#include <gtest/gtest.h>

namespace charsift {
namespace {

TEST(AcceptCharset, IsParsedByTheGrammarOfHttp) {
  const struct {
    std::string_view header;
    std::vector<AcceptedCharset> members;
  } cases[] = {
      {"", {}},
      {"ISO-8859-5, unicode-1-1;q=0.8", {{"iso-8859-5", 1000}, {"unicode-1-1", 800}}},
      {" ,a\t; Q=0.005 ,, *;q=0", {{"a", 5}, {"*", 0}}},
      {"a;q=1.000,b;q=0.,c;q=.2", {{"a", 1000}, {"b", 0}, {"c", 200}}},
      {"a;q=1.001,b;q=2,c;q=0.1234,d;q=,e;q=-1,f;x=1,\"g\",h i,j", {{"j", 1000}}},
  };
  for (const auto& [header, members] : cases) EXPECT_EQ(parse_accept_charset(header), members) << header;
}

TEST(AcceptCharset, OrdersWhatIsOffered) {
  using enum Encoding;
  constexpr Encoding offered[] = {windows_1252, utf_8, koi8_r};
  const struct {
    std::string_view header;
    std::vector<Encoding> accepted;
  } cases[] = {
      {"", {windows_1252, utf_8, koi8_r}},
      {"KOI8-R, utf-8", {utf_8, koi8_r}},
      {"utf-8;q=0.5, csKOI8R", {koi8_r, utf_8}},
      {"*;q=0.1, koi8-r, windows-1252;q=0", {koi8_r, utf_8}},
      {"iso-8859-1, no-such", {}},
      {"*;q=0", {}},
  };
  for (const auto& [header, accepted] : cases) EXPECT_EQ(negotiate_charset(header, offered), accepted) << header;
}

}  // namespace
}  // namespace charsift
