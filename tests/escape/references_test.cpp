#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "base/utf8.hpp"
#include "charsift/escape.hpp"
#include "support/property.hpp"
#include "support/shared.hpp"
#include "text/escape/names.hpp"
#include "text/escape/reference.hpp"

namespace charsift::test {
namespace {

using enum Context;
using enum ReferenceStyle;
using escaping::ReferenceError;
using namespace std::string_view_literals;

constexpr Context contexts[] = {text, attribute, unquoted, xml, xml_attribute, xhtml};

void expect_unescaped(std::string_view markup, Context context, std::string_view expected) {
  for (const Schedule& schedule : every_schedule(markup.size())) {
    ASSERT_EQ(run_stage(Unescaper(context), markup, schedule), expected) << markup << ", " << schedule;
  }
}

// In the words of the HTML Standard.
std::vector<std::string> parse_errors(std::string_view markup, Context context) {
  constexpr const char* codes[] = {"",
                                   "",
                                   "",
                                   "unknown-named-character-reference",
                                   "absence-of-digits-in-numeric-character-reference",
                                   "null-character-reference",
                                   "character-reference-outside-unicode-range",
                                   "surrogate-character-reference",
                                   "noncharacter-character-reference",
                                   "control-character-reference"};
  std::vector<std::string> found;
  for (std::size_t at = markup.find('&'); at != std::string_view::npos; at = markup.find('&', at + 1)) {
    const escaping::Reference reference = escaping::read_reference(markup.substr(at), context);
    if (reference.missing_semicolon) found.emplace_back("missing-semicolon-after-character-reference");
    if (reference.error != ReferenceError::none) found.emplace_back(codes[static_cast<int>(reference.error)]);
  }
  return found;
}

TEST(Unescaper, PassesHtml5libTokenizerTests) {
  REQUIRE_SHARED("conformance/html5lib/tokenizer");
  std::size_t count = 0;
  for (const std::string& file : list_shared("conformance/html5lib/tokenizer")) {
    const auto suite = nlohmann::json::parse(read_shared("conformance/html5lib/tokenizer/" + file));
    for (const auto& item : suite["tests"]) {
      std::string input = item["input"];
      const auto& token = item["output"][0];
      const bool in_tag = token[0] == "StartTag";
      const bool quoted = in_tag && input[5] != '&';
      if (in_tag) input = input.substr(quoted ? 6 : 5, input.size() - (quoted ? 8 : 6));
      const Context context = quoted ? attribute : in_tag ? unquoted : text;
      expect_unescaped(input, context, (in_tag ? token[2]["a"] : token[1]).get<std::string>());

      std::vector<std::string> errors;
      for (const auto& error : item.value("errors", nlohmann::json::array())) {
        if (error["code"].get<std::string>().find("reference") != std::string::npos) errors.push_back(error["code"]);
      }
      EXPECT_EQ(parse_errors(input, context), errors) << input;
      ++count;
    }
  }
  EXPECT_EQ(count, 4210U + 336 + 80);
}

TEST(Unescaper, KnowsEveryName) {
  REQUIRE_SHARED("conformance/html-entities");
  const auto names = nlohmann::json::parse(read_shared("conformance/html-entities/entities.json"));
  EXPECT_EQ(names.size(), escaping::html_names().size());
  std::string all, all_text;
  for (const auto& [name, entry] : names.items()) {
    expect_unescaped(name, text, entry["characters"].get<std::string>());
    if (!name.ends_with(';')) continue;
    all += name;
    all_text += entry["characters"].get<std::string>();
  }
  for (const Schedule& schedule : some_schedules()) EXPECT_TRUE(run_stage(Unescaper(xhtml), all, schedule) == all_text);
}

TEST(Unescaper, FollowsEachContext) {
  expect_unescaped("&notit; &notin; &amp;lt; &#x; &&#65", text, "¬it; ∉ &lt; &#x; &A");
  expect_unescaped("?a&copy=1&copy;&copy &para1", attribute, "?a&copy=1©© &para1");
  expect_unescaped("&#147;&#x81;&#xD83D;&#xDEB2;", text, "“\u0081\uFFFD\uFFFD");
  expect_unescaped("&lt;&apos;&#147;&#x1F6B2;", xml, "<'\u0093🚲");
  expect_unescaped("&eacute;&#147;&eacute &LT;", xhtml, "é\u0093{malformed}eacute <");
  EXPECT_EQ(unescape("a&#0;&#xFFFD;").faults, (Faults{1, {1, 5}, {1, 5}}));
}

TEST(Unescaper, NamesWhatXmlForbids) {
  const struct {
    std::string_view reference, words;
  } cases[] = {
      {"&nbsp;", "&nbsp; is not defined in XML"},
      {"&my.né;", "&my.né; is not defined"},
      {"&", "write &amp;"},
      {"&#X41;", "lower-case x"},
      {"&#65", "semicolon"},
      {"&#", "no digits"},
      {"&#12;", "U+000C"},
      {"&#xFFFE;", "U+FFFE"},
      {"&#xD800;", "U+D800"},
      {"&#99999999999999999999999;", "above U+10FFFF"},
  };
  for (const auto& [reference, words] : cases) {
    const std::string markup = "ab" + std::string(reference) + " z";
    for (const Schedule& schedule : every_schedule(markup.size())) {
      Unescaper stage(xml);
      EXPECT_EQ(run_stage(stage, markup, schedule), "ab{malformed} z") << reference;
      EXPECT_EQ(stage.faults().first, (ByteRange{2, 2 + reference.size()})) << reference;
      EXPECT_NE(stage.last_error().find(words), std::string::npos) << stage.last_error();
    }
  }
}

TEST(Unescaper, TakesNumbersOfAnyLength) {
  for (const Schedule& schedule : some_schedules()) {
    Unescaper stage;
    EXPECT_EQ(run_stage(stage, "a&#" + std::string(1'000'000, '9') + ";b", schedule), "a\uFFFDb");
    EXPECT_EQ(stage.faults().first, (ByteRange{1, 1'000'004}));
    EXPECT_EQ(run_stage(Unescaper(xml), "&#x" + std::string(1'000'000, '0') + "e9;", schedule), "é");
  }
}

TEST(Escaper, WritesEachContextAndStyle) {
  const struct {
    EscapeOptions options;
    std::string_view plain, markup;
  } cases[] = {
      {{text}, "<a & 'é\">\u00A0«\r\n", "&lt;a &amp; 'é\"&gt;&nbsp;«&#13;\n"},
      {{attribute}, "'\" <\t", "&#39;&quot; &lt;\t"},
      {{unquoted, hex}, "a b=`\n", "a&#x20;b&#x3D;&#x60;&#xA;"},
      {{unquoted}, "", "\"\""},
      {{xml, decimal, true}, "Café 🚲 ]]>", "Caf&#233; &#128690; ]]&gt;"},
      {{xml_attribute, named, true}, "'\"\t\né", "&apos;&quot;&#9;&#10;&#233;"},
      {{text, named, true}, "é—ř⟨中\u00A0", "&eacute;&mdash;&rcaron;&lang;&#20013;&nbsp;"},
      {{xhtml, named, true}, "éř", "&eacute;&#345;"},
      {{text}, "a\0\u0093\xC2<\xFF"sv, "a{unmappable}\u0093\xC2&lt;\xFF"},
      {{text, hex, true}, "\u0093\u0081\xE2\x82", "{unmappable}&#x81;{malformed}"},
      {{xml}, "\x0C\uFFFD\uFFFE\u0093", "{unmappable}\uFFFD{unmappable}\u0093"},
  };
  for (const auto& [options, plain, markup] : cases) {
    for (const Schedule& schedule : every_schedule(plain.size())) {
      EXPECT_EQ(run_stage(Escaper(options), plain, schedule), markup) << schedule;
    }
  }
  EXPECT_EQ(escape("é\uFFFF", {xml}).faults.first, (ByteRange{2, 5}));
}

// Byte by byte, the kernels take next to nothing, so this holds them to the rules.
TEST(References, AreTheSameWhereverChunksEnd) {
  EXPECT_TRUE(rc::check([] {
    const std::string_view pieces[] = {
        "&",      "#",        "x",
        ";",      "amp",      "&amp;",
        "&lt;",   "&eacute;", "&hellip;",
        "not",    "in",       "&#",
        "&#x",    "1",        "47",
        "39",     "D8",       "00",
        "e9",     "=",        "<",
        "\"",     "'",        "\r",
        " ",      "\u00A0",   "é",
        "\uFFFF", "，",       "🚲",
        "\xC2",   "\0"sv,     "some words that hold nothing special at all, and go on for more than a block"};
    std::string input;
    for (std::size_t count = any_between(0, 400); count > 0; --count) input += any_of(pieces);
    const EscapeOptions options{any_of(contexts), any_of(std::array{decimal, hex, named}), any_between(0, 3) == 0};
    const auto compare = [&](auto stage) {
      auto bytewise = stage;
      RC_ASSERT(run_stage(stage, input, any_schedule()) == run_stage(bytewise, input, {{1}, Stage::min_output}));
      RC_ASSERT(stage.faults() == bytewise.faults());
    };
    compare(Escaper(options));
    compare(Unescaper(options.context));
  }));
}

TEST(References, EveryCharacterThatIsWrittenComesBack) {
  std::string all;
  for (char32_t c = 0x20; c < 0x20000; c += c < 0x3000 ? 1 : 61) {
    if (escaping::is_xml_character(c) && !in_range(c, 0x80, 0x9F)) append_utf8(all, c);
  }
  for (const Context context : contexts) {
    for (const ReferenceStyle style : {decimal, hex, named}) {
      EXPECT_TRUE(unescape(escape(all, {context, style, true}).text, context).text == all);
    }
  }
}

TEST(References, AreViewsOfTextThatHasNone) {
  const std::string plain = std::string(100, 'a') + " «б»";
  std::string storage = "old";
  EXPECT_EQ(escape_view(plain, storage).text.data(), plain.data());
  EXPECT_EQ(unescape_view(plain, storage).text.data(), plain.data());
  EXPECT_EQ(escape_view(plain + "\u00A0", storage).text, plain + "&nbsp;");
  EXPECT_EQ(escape_view("é", storage, {.ascii = true}).text, "&#233;");
  EXPECT_EQ(escape_view("", storage, {.context = Context::unquoted}).text, "\"\"");
  EXPECT_EQ(escape_view("a\uFFFF", storage, {.context = Context::xml}).status, Status::unmappable);
  EXPECT_EQ(unescape_view("a&lt;", storage).text, "a<");
  EXPECT_EQ(unescape_view("a&b;", storage, Context::xml).status, Status::malformed);
}

}  // namespace
}  // namespace charsift::test
