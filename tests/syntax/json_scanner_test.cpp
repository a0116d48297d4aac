#include "syntax/json_scanner.hpp"

#include <gtest/gtest.h>

#include <string>

namespace charsift::test {
namespace {

/// Such as `k1:a s1:b !:x`: each token's kind, depth and bytes.
std::string json_tokens(std::string_view text) {
  json::Scanner scanner;
  std::string all;
  for (std::size_t at = 0; const auto token = scanner.next(text, at, true);) {
    const char* const kinds[] = {"k", "s", "!"};
    all += (all.empty() ? "" : " ") + std::string(kinds[static_cast<int>(token->kind)]);
    if (token->kind != json::Token::Kind::malformed) all += std::to_string(token->depth);
    all.append(":").append(text.substr(token->begin, token->end - token->begin));
  }
  return scanner.is_complete() ? all : all + " ...";
}

TEST(JsonScanner, FindsKeysStringsAndMalformedText) {
  const struct {
    std::string_view text, tokens;
  } cases[] = {
      {R"({"a": ["b", {"c": "d"}, 1.5e+3, null], "e": "f\"g\\"})", R"(k1:a s1:b k2:c s2:d k1:e s1:f\"g\\)"},
      {"\"a\"\n\"b\"\r\n[\"c\"]", "s0:a s0:b s0:c"},
      {"// \"x\"\n{/* \"y\" */\"a\": [NaN, -Infinity,],}", "k1:a"},
      {"{\"a\": \"cut\n{\"b\": \"c\"}", "k1:a !:\"cut k1:b s1:c"},
      {"{\"a\": 1\n{\"b\": \"c\"}", "k1:a !: k1:b s1:c"},
      {"{\n \"a\": oops \"x\",\n \"b\": \"c\"\n}", "k1:a !:oops \"x\", k1:b s1:c"},
      {R"(INFO {"a": "b"})", "!:INFO  k1:a s1:b"},
      {R"({"a": ["b")", "k1:a s1:b ..."},
  };
  for (const auto& [text, tokens] : cases) EXPECT_EQ(json_tokens(text), tokens) << text;
}

TEST(JsonScanner, SeesUnicodeOnlyInsideAString) {
  for (std::size_t size = 0; size < 20; ++size) {
    for (const std::string_view inside : {"", "é", "\\u00e9", "\\n"}) {
      const std::string text = '"' + std::string(size, 'a').append(inside) + "\"é       ";
      std::size_t at = 0;
      EXPECT_EQ(json::Scanner().next(text, at, true).value().has_unicode, inside == "é" || inside.size() == 6) << text;
    }
  }
}

}  // namespace
}  // namespace charsift::test
