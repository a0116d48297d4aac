#include "charsift/check.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>
#include <stdexcept>

#include "charsift/decoder.hpp"
#include "charsift/encoder.hpp"
#include "jobs/check/rule.hpp"

namespace charsift {
namespace {

using namespace std::string_view_literals;

CheckOptions named(std::string_view file_name, std::string_view content_type = {}) {
  return {.source = {.content_type = std::string(content_type), .file_name = std::string(file_name)}};
}

CheckOptions options_of(const checking::Example& example) { return named(example.file_name, example.content_type); }

/// The rules that fire, sorted and parted by spaces.
std::string fired(std::string_view bytes, const CheckOptions& options) {
  std::set<std::string_view> rules;
  for (const Finding& finding : check(bytes, options).findings) rules.insert(finding.rule);
  std::string list;
  for (const std::string_view rule : rules) list.append(list.empty() ? "" : " ").append(rule);
  return list;
}

TEST(Rules, FireOnTheirBadExampleAndAllAreSilentOnTheGoodOne) {
  for (const checking::Rule& rule : checking::all_rules()) {
    CheckOptions alone = options_of(rule.bad);
    alone.select = {std::string(rule.name)};
    EXPECT_EQ(fired(rule.bad.bytes(), alone), rule.name);
    EXPECT_EQ(fired(rule.good.bytes(), options_of(rule.good)), "") << rule.name;
  }
}

TEST(Rules, FixTheirBadExampleExactlyIfTheySaySo) {
  for (const checking::Rule& rule : checking::all_rules()) {
    CheckOptions alone = options_of(rule.bad);
    alone.select = {std::string(rule.name)};
    const Corrected corrected = apply_safe_fixes(rule.bad.bytes(), alone);
    EXPECT_EQ(corrected.count > 0, !rule.safe_fix.empty()) << rule.name;
    EXPECT_EQ(fired(corrected.bytes, alone), rule.safe_fix.empty() ? rule.name : "");
  }
}

TEST(Check, NamesExactlyTheRulesThatApply) {
  const struct {
    std::string_view file_name, bytes, rules;
  } cases[] = {
      // Fragments and templates need no declaration.
      {"a.html", "", ""},
      {"a.html", "<nav>Café</nav>", ""},
      {"a.html", "<!doctype html><head>{% include 'head.html' %}</head>", ""},
      {"a.html", "<!doctype html><meta charset=\"{{ charset }}\"><a href=\"{{ a | b }}\">&#{{ n }};", ""},
      {"a.php", "<html><head><?php head(); ?></head><a href=\"<?= $a . ' ' ?>\">", ""},
      {"a.shtml", "<html><!--#include virtual=\"head.html\" -->", ""},
      {"a.html", "<html><pre>{{ sample }}</pre><script>f({{}})</script>", "missing-declaration"},
      // Where nothing is read as a reference or an address.
      {"a.html", "<script>a &copy b; '&#150;'</script><!-- &bogus; --><p>R&D, a & b", ""},
      {"a.html", "<a href='?a=1&copy=2&b=é#x|y'><a href='javascript:f(1, 2 % 3)'><img src='data:,<a b>'>", ""},
      {"a.html", "<!-- <meta charset=koi8-r> --><meta charset=UTF-8><meta name=x content='charset=big5'>", ""},
      {"a.xml", "<!DOCTYPE a [<!ENTITY b 'c'>]><a href='a b'>&b;<![CDATA[&nbsp; &]]></a>", ""},
      {"a.xml", "<?xml version='1.0' encoding='US-ASCII'?><a>&#233;</a>", ""},
      {"a.css", "@charset \"UTF-8\";/* @charset 'x'; */a{content:'@charset é';color:#fff}", ""},
      {"a.js", "if (text[0] === '\xEF\xBB\xBF') a &copy;", ""},
      {"a.vue", "<p>{{ a &&not }}<x-y href='a b'/><div action='a b' background='red 0'>{% if a &&reg %}", ""},
      {"a.html", "<p>{{ a }} &copy 1<td background='a b'>", "missing-semicolon unsafe-url-character"},
      {"a.html", "<a href='/@(a + b)'><a href='%(a)s'><a href='[[ a ]]'><a href='*|A|*'><a href='%%a%%'>", ""},
      {"a.markdown", "<p align=center>\n\n`<a href='a b'>&copy`", ""},
      // Bytes.
      {"a.xml", "<?xml version='1.0' encoding='US-ASCII'?><a>caf\xE9</a>", "not-utf8 wrong-declaration"},
      {"a.xml", "<?xml version='1.0' encoding='ISO-8859-1'?><a>It\x92s</a>", "not-utf8 wrong-declaration"},
      {"a.xml", "<?xml version='1.0' encoding='ISO-8859-1'?><a>caf\xE9</a>", "not-utf8"},
      {"a.html", "<p>The caf&Atilde;&copy; is open", "mojibake"},
      {"a.html", "<p>It&acirc;&euro;&trade;s", "mojibake"},
      {"a.html", "<p>&laquo;&nbsp;&eacute;t&eacute;&nbsp;&raquo;, &bdquo;gro&szlig;&ldquo;, CAF&Eacute;&reg;", ""},
      {"a.html", "<meta charset=utf-8><p>Caf\xE9 cr\xE8me br\xFBl\xE9\x65", "malformed-bytes wrong-declaration"},
      {"a.html", "<meta charset=utf-8><p>Café crème<p>Caf\xE9 noir", "malformed-bytes mixed-encodings"},
      {"a.html", "<meta charset=windows-1252><p>Café crème", "not-utf8 wrong-declaration"},
      {"a.json", "[\"Caf\xE9 cr\xE8me\"]", "malformed-bytes wrong-declaration"},
      {"a.css", "@charset \"windows-1252\";a{content:'Café crème'}", "not-utf8 wrong-declaration"},
      {"a.html", "<meta charset=windows-1252><p>D\xE9j\xE0 l'\xE9t\xE9, \xE0 No\xEBl<p>Un café noir",
       "mixed-encodings not-utf8"},
      {"a.html",
       "<meta charset=windows-1252><p>Er sagte \x84gro\xDF\x93 und \xFC"
       "bte",
       "not-utf8"},
      {"a.html", "<meta charset=utf-8><p>It doesnâ€™t", "mojibake"},
      // Forbidden encodings, by their bytes.
      {"a.html", "\xFF\xFE\0\0<\0\0\0p\0\0\0>\0\0\0"sv, "forbidden-encoding not-utf8"},
      {"a.html", "+/v8-+ADw-p+AD4-", "forbidden-encoding"},
      {"a.html", "\x0E\xFE\xFF<p>", "forbidden-encoding"},
      {"a.html", "\xFB\xEE\x28", "forbidden-encoding"},
      {"a.html", "\x4C\x88\xA3\x94\x93\x6E", "forbidden-encoding missing-declaration"},
      {"a.html", "<meta charset=utf-8>\xED\xA0\xBC\xED\xBD\xB5", "forbidden-encoding malformed-bytes"},
      // Marks.
      {"a.inc", "\xEF\xBB\xBF<?php f();", "bom-in-include utf8-bom"},
      {"head.html", "\xEF\xBB\xBF<nav></nav>", "bom-in-include utf8-bom"},
      {"a.csproj", "\xEF\xBB\xBF<Project></Project>", "utf8-bom"},
      {"a.cshtml", "\xEF\xBB\xBF<p>é @Model.Name", "utf8-bom"},
      {"a.csv", "\xEF\xBB\xBFname,price", ""},
      // References.
      {"a.html", "&#x1F;&#127;", "control-reference"},
      {"a.html", "&#xD7A0;&#13;&#10;", ""},
      {"a.html", "<a href='r5rs.html#%_sec_6'>", ""},
      {"a.html", "<A HREF='a%4'>", "broken-url-escape"},
      {"a.html", "<a href='%4g%41'>", "broken-url-escape"},
      {"a.html", "<a href='?a&sect'>", "reference-in-url"},
      {"a.xml", "<a>a & b</a>", "malformed-xml-reference"},
      {"a.css", "\n@charset \"koi8-r\";", "ineffective-css-charset"},
  };
  for (const auto& [file_name, bytes, rules] : cases) EXPECT_EQ(fired(bytes, named(file_name)), rules) << bytes;
}

TEST(Check, PlacesFindingsInTheBytesOfAnyEncoding) {
  const std::string before = "<p>\r\n日本\r<p>\n" + std::string(5000, 'a') + "\n語の";
  for (const Encoding encoding : {Encoding::utf_8, Encoding::shift_jis, Encoding::gb18030, Encoding::utf_16be}) {
    CheckOptions options{.source = {.type = DocumentType::html, .from = encoding}};
    const std::string bytes = encode(before + "&bogus; 本", encoding).text;
    const auto findings = check(bytes, options).findings;
    ASSERT_EQ(findings.size(), 1U) << name(encoding);
    const Finding& finding = findings[0];
    EXPECT_EQ(finding.line, 5U);
    EXPECT_EQ(finding.column, 3U);
    EXPECT_EQ(finding.range.begin, encode(before, encoding).text.size());
    EXPECT_EQ(bytes.substr(finding.range.begin, finding.range.size()), encode("&bogus;", encoding).text);
    EXPECT_EQ(finding.excerpt.before + '|' + finding.excerpt.fault + '|' + finding.excerpt.after, "語の|&bogus;| 本");
  }
}

TEST(Check, CountsWhatItLeavesOut) {
  CheckOptions options = named("a.html");
  options.most_per_rule = 2;
  const auto findings = check("&a1;&a2;&a3;&a4;&a5;", options).findings;
  ASSERT_EQ(findings.size(), 2U);
  EXPECT_TRUE(findings[1].message.ends_with("(and 3 more)"));
}

TEST(Check, KnowsBinariesAndRefusesUnknownRules) {
  EXPECT_TRUE(check("\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\x10\0\0\0\x10\x08\x06"sv).binary);
  EXPECT_THROW((void)check("", {.ignore = {"no-such-rule"}}), std::invalid_argument);
}

TEST(SafeFixes, ChangeOnlyWhatIsCertain) {
  const struct {
    std::string_view file_name, before, after;
  } cases[] = {
      {"a.html", "9&#150 5\r\n&copy 1 &notify", "9&#8211; 5\r\n&copy; 1 &notify"},
      {"a.html", "<meta charset=sjis>\x93\xFA\x96\x7B&#150;", "<meta charset=shift_jis>\x93\xFA\x96\x7B&#8211;"},
      {"a.html", "<a href=' a b#c d'>", "<a href=' a%20b#c d'>"},
      {"a.html", "<a href='a-   b'><a href='/@Url.For(a, b)'>", "<a href='a-   b'><a href='/@Url.For(a, b)'>"},
      {"a.html", "<p onclick='a &&not'>", "<p onclick='a &&not'>"},
      {"a.html", "\xEF\xBB\xBF<title>é</title>", "\xEF\xBB\xBF<title>é</title>"},
      {"a.ssi", "\xEF\xBB\xBF<nav>é</nav>", "<nav>é</nav>"},
      {"a.html", "<html><head></head>", "<html><head></head>"},
      {"a.html", "\xEF\xBB\xBF<meta charset=koi8-r>é", "\xEF\xBB\xBF<meta charset=koi8-r>é"},
      {"a.xml", "<a>&#150;&nbsp;</a>", "<a>&#150;&#160;</a>"},
      {"a.json", "\xFF\xFE[\0]\0"sv, "\xFF\xFE[\0]\0"sv},
  };
  for (const auto& [file_name, before, after] : cases)
    EXPECT_EQ(apply_safe_fixes(before, named(file_name)).bytes, after);
  EXPECT_EQ(apply_safe_fixes("<meta charset=latin1>", named("a.html", "text/html;charset=latin1")).count, 0U);
}

TEST(Check, HoldsItsPromisesOnSplicedExamples) {
  std::mt19937 random(8);
  const auto rules = checking::all_rules();
  for (int round = 0; round < 3000; ++round) {
    std::string bytes;
    for (std::size_t parts = 1 + random() % 4; parts > 0; --parts) {
      const std::string part = rules[random() % rules.size()].bad.bytes();
      bytes += part.substr(random() % 3 == 0 ? random() % part.size() : 0, random() % 3 == 0 ? random() % 40 : 2000);
    }
    SCOPED_TRACE(testing::PrintToString(bytes));
    const CheckOptions options = options_of(rules[random() % rules.size()].bad);
    std::uint64_t last = 0;
    for (const Finding& finding : check(bytes, options).findings) {
      ASSERT_LE(std::exchange(last, finding.range.begin), finding.range.begin);
      ASSERT_LE(finding.range.begin, finding.range.end);
      ASSERT_LE(finding.range.end, bytes.size());
      const auto& [before, fault, after] = finding.excerpt;
      for (const std::string& text : {finding.message, finding.advice, before, fault, after}) {
        ASSERT_EQ(valid_utf8_prefix(text), text) << finding.rule;
      }
    }
    ASSERT_EQ(apply_safe_fixes(apply_safe_fixes(bytes, options).bytes, options).count, 0U);
  }
}

}  // namespace
}  // namespace charsift
