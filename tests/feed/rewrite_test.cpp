#include "jobs/feed/rewrite.hpp"

#include <gtest/gtest.h>

#include <stdexcept>
#include <utility>

#include "support/property.hpp"

namespace charsift::test {
namespace {

namespace rule = feed::rule;

constexpr std::string_view declaration = R"(<?xml version="1.0" encoding="ISO-8859-1"?>)";

struct Fed {
  std::string output;
  feed::Result result;
};

Fed feed_with(std::string_view bytes, const feed::Options& options = {}, const mapping::Replacements* table = nullptr,
              std::size_t chunk = 65536) {
  mapping::Mapper mapper(Encoding::iso_8859_1, table);
  Fed fed;
  const auto next = [&] {
    const std::string_view taken = bytes.substr(0, chunk);
    bytes.remove_prefix(taken.size());
    return taken;
  };
  fed.result = feed::rewrite(next, options, mapper, [&](std::string_view more) { fed.output += more; });
  return fed;
}

struct Case {
  std::string_view name, input, output;
};

void expect_outputs(std::initializer_list<Case> cases, const mapping::Replacements* table = nullptr) {
  for (const auto& [name, input, output] : cases) {
    const std::string expected = std::string(declaration) + std::string(output);
    EXPECT_EQ(feed_with(input, {}, table).output, expected) << name;
    EXPECT_EQ(feed_with(expected, {}, table).output, expected) << name << ", a second time";
  }
}

TEST(Feed, ResolvesNormalizesMapsAndEscapes) {
  expect_outputs({
      {"the repertoire becomes references", "<a>café</a>", "<a>caf&#233;</a>"},
      {"quotes, dashes and bullets", "<a>“a” ‘b’ c‑d–e ● f…</a>", "<a>\"a\" 'b' c-d-e &#8226; f...</a>"},
      {"HTML's names", "<a>&eacute;&rsquo;&nbsp;&fjlig;&LT;&Tab;</a>", "<a>&#233;'&#160;fj&lt;\t</a>"},
      {"windows-1252 numbers", "<a>&#146;&#x80;&#X41;</a>", "<a>'EURA</a>"},
      {"a surrogate pair", "<a>&#55349;&#56320;&#xD835;&#xDC01;</a>", "<a>AB</a>"},
      {"good references keep their spelling", "<a b='&#10;&quot;'>&amp;lt;&#xE9;&#060;&gt;></a>",
       "<a b='&#10;&quot;'>&amp;lt;&#xE9;&#060;&gt;></a>"},
      {"NFC across spellings", "<a>e\u0301 e&#769; &#101;\u0301 &ecirc;\u0323 \u212B</a>",
       "<a>&#233; &#233; &#233; &#234; &#197;</a>"},
      {"a mapping makes no markup", "<a>‹b› ＆amp; ≤</a>", "<a>&lt;b&gt; &amp;amp; &lt;=</a>"},
      {"nor ends a value", "<a b=\"“x’\" c='“x’\u2028'/>", "<a b=\"&quot;x'\" c='\"x&apos;&#10;'/>"},
      {"nor makes a closer", "<a>]]\u200B> ］］></a>", "<a>]]&gt; ]]&gt;</a>"},
      {"all else stays", "<?p  a?>\r\n<!--c-->\n<a  b = 'c'\t>\r<b/></a >\n",
       "<?p  a?>\r\n<!--c-->\n<a  b = 'c'\t>\r<b/></a >\n"},
  });
}

TEST(Feed, SplitsCdataAroundReferences) {
  expect_outputs({
      {"inside", "<a><![CDATA[<b>“éè” &eacute;]]></a>", "<a><![CDATA[<b>\"]]>&#233;&#232;<![CDATA[\" &eacute;]]></a>"},
      {"at both ends", "<a><![CDATA[étée\u0301]]></a>", "<a>&#233;<![CDATA[t]]>&#233;&#233;</a>"},
      {"after brackets", "<a><![CDATA[]]é>]]]></a>", "<a><![CDATA[]]]]>&#233;<![CDATA[>]]]></a>"},
      {"empty", "<a><![CDATA[]]><![CDATA[<![CDATA[]]></a>", "<a><![CDATA[]]><![CDATA[<![CDATA[]]></a>"},
      {"a mapped closer", "<a><![CDATA[]]›]]\u200B>]]></a>", "<a><![CDATA[]]]]><![CDATA[>]]]]><![CDATA[>]]></a>"},
  });
}

TEST(Feed, KeepsTheEntitiesThatADocumentDeclares) {
  expect_outputs({
      {"even with a name of HTML's",
       "<!DOCTYPE a [<!ENTITY b '&copy;'><!ENTITY copy 'Ours'>]><a c='&b;'>&copy;&reg;</a>",
       "<!DOCTYPE a [<!ENTITY b '&copy;'><!ENTITY copy 'Ours'>]><a c='&b;'>&copy;&#174;</a>"},
      {"their values are text", "<!DOCTYPE a [\n<!ENTITY b \"<i>“é％</i>\"> <!ATTLIST a c CDATA '’'>\n] ><a>&b;</a>",
       "<!DOCTYPE a [\n<!ENTITY b \"<i>&quot;&#233;&#37;</i>\"> <!ATTLIST a c CDATA '&apos;'>\n] ><a>&b;</a>"},
      {"an external DTD may declare any", "<!DOCTYPE a SYSTEM 'a.dtd?b&c'><a>&paper;&eacute;</a>",
       "<!DOCTYPE a SYSTEM 'a.dtd?b&c'><a>&paper;&#233;</a>"},
  });
}

TEST(Feed, UpdatesTheDeclaration) {
  const Case cases[] = {
      {"relabelled", "<?xml version='1.0' encoding='cp1252' standalone='yes'?><a>\x80</a>",
       "<?xml version='1.0' encoding='ISO-8859-1' standalone='yes'?><a>EUR</a>"},
      {"completed", "\uFEFF<?xml version=\"1.0\"?>\n<a/>", "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>\n<a/>"},
      {"moved to the start", "\r\n <?xml version=\"1.0\" encoding=\"utf-8\"?><a/>",
       "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?><a/>"},
      {"not a style sheet's", "<?xml-stylesheet a?><a/>",
       "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?><?xml-stylesheet a?><a/>"},
  };
  for (const auto& [name, input, output] : cases) EXPECT_EQ(feed_with(input).output, output) << name;
}

TEST(Feed, TakesATableAsTheWholeMapping) {
  const mapping::Replacements table = {{U'中', U"<zh>"}, {U'\v', U"\r"}, {0xA0, U" "}, {U'’', U"’"}};
  expect_outputs({{"any character", "<a>中\v&#11;&#160;’é<![CDATA[a\v]]></a>",
                   "<a>&lt;zh&gt;&#13;&#13; &#8217;&#233;<![CDATA[a]]>&#13;</a>"}},
                 &table);
  EXPECT_EQ(feed_with("<a>“</a>", {}, &table).result.writing.problems.listed().at(0).rule, rule::unmapped);
}

TEST(Feed, EscapesWhatIsUnmappedWithoutLoss) {
  const Fed fed = feed_with("<a>👩‍🔬️ ж\u0301 。\u200F</a>", {.unmapped = feed::Unmapped::escape});
  EXPECT_EQ(fed.output,
            std::string(declaration) + "<a>&#128105;&#8205;&#128300;&#65039; &#1078;&#769; &#12290;&#8207;</a>");
  EXPECT_EQ(fed.result.writing.escaped.count, 8);
  EXPECT_EQ(fed.result.writing.mapped.count, 0);
}

TEST(Feed, LeavesExponentsToAnEditor) {
  EXPECT_EQ(feed_with("<a>10⁴</a>").result.writing.problems.listed().at(0).rule, rule::unmapped);
}

TEST(Feed, NoticesMojibakeInAnySpelling) {
  for (const std::string_view garbled : {"â€™", "&acirc;&#128;™"}) {
    EXPECT_EQ(feed_with("<a>\nIt" + std::string(garbled) + "s</a>").result.writing.mojibake, Position(2, 3));
  }
  EXPECT_FALSE(feed_with("<a>«\u00A0été\u00A0», „groß“, CAFÉ®</a>").result.writing.mojibake);
}

TEST(Feed, ListsEveryProblemWithItsPlaceAndWritesNothing) {
  const Fed fed = feed_with("<é ü='中'>\r\n中中\x0C\r<!--’--><?p ß?>\n&#0;&#xD800;&#x110000;\uFFFF&nope;&#x81;</é>");
  using Row = std::tuple<std::string_view, char32_t, std::uint64_t, std::uint64_t>;
  std::vector<Row> rows;
  for (const Finding& problem : fed.result.writing.problems.listed()) {
    const bool is_too_high = problem.message.find("above U+10FFFF") != std::string::npos;
    const char32_t named = problem.message.starts_with("U+")
                               ? static_cast<char32_t>(std::stoul(problem.message.substr(2), nullptr, 16))
                               : 0;
    rows.emplace_back(problem.rule, is_too_high ? 0x110000 : named, problem.line, problem.column);
  }
  const std::vector<Row> expected = {
      {rule::no_reference, U'é', 1, 2},  {rule::no_reference, U'ü', 1, 4}, {rule::unmapped, U'中', 1, 7},
      {rule::unmapped, U'中', 2, 1},     {rule::illegal, 0x0C, 2, 3},      {rule::no_reference, U'’', 3, 5},
      {rule::no_reference, U'ß', 3, 13}, {rule::illegal, 0, 4, 1},         {rule::illegal, 0xD800, 4, 5},
      {rule::illegal, 0x110000, 4, 13},  {rule::illegal, 0xFFFF, 4, 23},   {rule::unknown_entity, 0, 4, 24},
      {rule::unmapped, 0x81, 4, 30},     {rule::no_reference, U'é', 4, 38}};
  EXPECT_EQ(rows, expected);
  EXPECT_EQ(fed.output, "");
}

TEST(Feed, ListsANewCharacterAfterVeryManyRepeats) {
  std::string document = "<a>";
  for (std::size_t line = 0; line < feed::Problems::most_repeats + 5; ++line) document += "中\n";
  const feed::Problems problems = feed_with(document + "文</a>").result.writing.problems;
  EXPECT_EQ(problems.unlisted(), 5);
  EXPECT_NE(problems.listed().back().message.find("文"), std::string::npos);
}

TEST(Feed, RefusesWhatIsNotWellFormed) {
  for (const std::string_view document : {"",
                                          "<a>",
                                          "<a></b>",
                                          "</a>",
                                          "<a",
                                          "<a>R&D</a>",
                                          "<a>&#65</a>",
                                          "<a>1 < 2</a>",
                                          "<a b=c/>",
                                          "<a b/>",
                                          "<a b></a>",
                                          "<a b=></a>",
                                          "<a b c='d'/>",
                                          "<a b='c'd='e'/>",
                                          "<a b='c' b='d'/>",
                                          "<a b='<'/>",
                                          "<a/ >",
                                          "<a></a b='c'>",
                                          "<a$/>",
                                          "<a 1='b'/>",
                                          "<a/><!--",
                                          "<a><!-- -- --></a>",
                                          "<a><!-- ---></a>",
                                          "<a><![CDATA[</a>",
                                          "<a><!DOCTYPE a></a>",
                                          "<!DOCTYPE a [<a/>",
                                          "<?xml version='1.0'?><a/><b/>",
                                          "<?xml version='1.0'?><a/>b",
                                          "<?xml encoding='utf-8'?><a/>",
                                          "<?xml version='1.0' Encoding='utf-8'?><a/>",
                                          "<?xml version='1.0' encoding=utf-8?><a/>",
                                          "<?xml version='1.0' standalone='yes' encoding='utf-8'?><a/>",
                                          "<?xml version='2'?><a/>",
                                          "<a><? b?></a>",
                                          "<a><?1?></a>",
                                          "<a/><?xml version='1.0'?>"}) {
    const Fed fed = feed_with(document);
    ASSERT_FALSE(fed.result.ok()) << document;
    EXPECT_EQ(fed.result.writing.problems.listed().at(0).rule, rule::not_well_formed) << document;
    EXPECT_EQ(fed.output, "") << document;
  }
  EXPECT_TRUE(feed_with("<p>a</p> b").result.writing.fragment);
}

TEST(Feed, GivesTheSameOutputWhereverBlocksAndChunksEnd) {
  const std::string_view words[] = {
      "a",         "e\u0301",           "e&#769;",    "&#xD83C;&#xDF89;", "&amp;",   "&eacute;", "’", "中",
      "]]\u200B>", "<![CDATA[é]]›a]]>", "<!--a-b-->", "<b c='“é'>x</b>",  "<?p q?>", "\r\n",     " "};
  ASSERT_TRUE(rc::check([&] {
    // Without white space, a block has to end in the middle of text.
    const std::size_t kinds = std::size(words) - 2 * any_between(0, 1);
    std::string part, document = "<a>";
    for (int count = 0; count < 61; ++count) part += words[any_between(0, kinds - 1)];
    while (document.size() < 9000) document += part;
    document += "</a>";
    const Fed whole = feed_with(document, {.unmapped = feed::Unmapped::escape});
    const feed::Options small{.unmapped = feed::Unmapped::escape, .block_size = any_between(1000, 1500)};
    RC_ASSERT(whole.result.ok());
    RC_ASSERT(feed_with(document, small, nullptr, any_between(50, 3000)).output == whole.output);
  }));
}

TEST(Feed, RefusesAnEndlessRunOfMarks) {
  std::string document = "<a>e";
  while (document.size() < 9000) document += "\u0301";
  EXPECT_THROW(feed_with(document, {.block_size = 2000}), std::length_error);
}

}  // namespace
}  // namespace charsift::test
