#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "charsift/decoder.hpp"
#include "charsift/document_repair.hpp"
#include "support/property.hpp"
#include "syntax/csv.hpp"

namespace charsift::test {
namespace {

std::string repaired(std::string_view document, SyntaxOptions syntax = {}, const RepairOptions& options = {}) {
  return run_all(DocumentRepairer(options, std::move(syntax)), document).text;
}

std::string garbled(std::string_view text) { return decode(text, Encoding::windows_1252).text; }

TEST(DocumentRepair, WritesARepairAsTheDamageWasWritten) {
  const struct {
    Syntax type;
    std::string_view before, after;
  } cases[] = {
      {Syntax::json, R"({"t":"caf\u00c3\u00a9"})", R"({"t":"caf\u00e9"})"},
      {Syntax::json, R"(["caf\u00C3\u00A9 \/ \u0041\n"])", R"(["caf\u00E9 \/ \u0041\n"])"},
      {Syntax::json, R"(["Nice \u00f0\u009f\u0098\u0080"])", R"(["Nice \ud83d\ude00"])"},
      {Syntax::json, R"(["Itâ\u0080\u0099s a cafÃ©"])", R"(["It’s a café"])"},
      {Syntax::json, R"(["\ud83d caf\u00c3\u00a9 \\u00c3\\u00a9"])", R"(["\ud83d caf\u00e9 \\u00c3\\u00a9"])"},
      {Syntax::json, R"({"Gr\u00c3\u00b6\u00c3\u009fe": 1})", R"({"Gr\u00f6\u00dfe": 1})"},
      {Syntax::json, "[\"K\xF6ln, caf\\u00c3\\u00a9\"]", R"(["Köln, caf\u00e9"])"},
      {Syntax::html, "<p>caf&Atilde;&copy; &lt;b&gt; &eacute;", "<p>caf&eacute; &lt;b&gt; &eacute;"},
      {Syntax::html, "<a title='It&#226;&#8364;&#8482;s'>", "<a title='It&#8217;s'>"},
      {Syntax::html, "<p>caf&#xc3;&#xa9; caf&#xC3;&#xA9;", "<p>caf&#xe9; caf&#xE9;"},
      {Syntax::html, "<p>cafÃ&copy;, 5Â&nbsp;kg, MÃ¡laga", "<p>café, 5&nbsp;kg, Málaga"},
      {Syntax::html, "<p>It&acirc;\x80\x99s here", "<p>It&rsquo;s here"},
      {Syntax::html, "<script>'&Atilde;&copy; cafÃ©'</script>", "<script>'&Atilde;&copy; café'</script>"},
      {Syntax::xml, "<a b=\"caf&#195;&#169;\">It&#146;s<![CDATA[&#195;&#169;]]></a>",
       "<a b=\"caf&#233;\">It&#8217;s<![CDATA[&#195;&#169;]]></a>"},
      {Syntax::xml, "<a>It&acirc;&#128;&#153;s a caf&Atilde;&copy;</a>", "<a>It&#8217;s a caf&eacute;</a>"},
      {Syntax::csv, "a,\"\"\"cafÃ©\"\", MÃ¡laga\"\r\n", "a,\"\"\"café\"\", Málaga\"\r\n"},
  };
  for (const auto& [type, before, after] : cases) {
    EXPECT_EQ(repaired(before, {type}), after);
    EXPECT_EQ(repaired(after, {type}), after);
    const Schedule byte_by_byte{{1}, Stage::min_output};
    EXPECT_EQ(run_stage(DocumentRepairer({}, {type}), before, byte_by_byte), after);
  }
}

TEST(DocumentRepair, AFurtherChangeMakesNoSyntax) {
  const RepairOptions more{.references = true, .typography = true};
  EXPECT_EQ(repaired(R"({"a": "“x” &quot;y&#92;"})", {}, more), R"({"a": "\"x\" \"y\\"})");
  EXPECT_EQ(repaired("“a” 5\",\"“b”\",c&#44;d,\x93x\x94\n", {Syntax::csv}, more),
            "\"\"\"a\"\" 5\"\"\",\"\"\"b\"\"\",\"c,d\",\"\"\"x\"\"\"\n");
  EXPECT_EQ(repaired("<a b=\"“x”\">“&lt;i&gt;” &amp; &amp;eacute;", {}, more),
            "<a b=\"&quot;x&quot;\">\"&lt;i&gt;\" &amp; é");
}

TEST(DocumentRepair, RepairsValuesLongerThanItsWindow) {
  std::string sound, damaged;
  for (int i = 0; i < 30'000; ++i) {
    sound += i % 3 == 0 ? "caf\\u00e9 " : "a \\\"b\\\" \\\\ ";
    damaged += i % 3 == 0 ? "caf\\u00c3\\u00a9 " : "a \\\"b\\\" \\\\ ";
  }
  const auto as_json = [](const std::string& value, std::string_view last) {
    return R"({"a":")" + value + R"(","b":"cafÃ©","c":")" + std::string(last) + "\"}";
  };
  for (const Schedule& schedule : {Schedule{}, Schedule{{4093, 1, 70'001}, 1000}}) {
    const std::string text =
        run_stage(DocumentRepairer({}, {.fields = {"a", "c"}}), as_json(damaged, "cafÃ©"), schedule);
    EXPECT_TRUE(text == as_json(sound, "café"));
  }
  std::string cell;
  for (int i = 0; i < 12'000; ++i) cell += "a \"\"café\"\",\r\n and more ";
  const std::string table = "x,y,z\n\"" + garbled(cell) + "\",cafÃ©,cafÃ©\n";
  EXPECT_TRUE(repaired(table, {Syntax::csv, "", {"x", "z"}}) == "x,y,z\n\"" + cell + "\",cafÃ©,café\n");
}

/// A value, and what it should be.
struct Sample {
  std::string given, right;
};

Sample any_sample() {
  static constexpr std::string_view words[] = {"It’s a café", "Größe in Köln", "Привет, как дела", "こんにちは世界",
                                               "São Tomé 😀"};
  static constexpr std::string_view fillers[] = {"",        " plain",       " \"q\"", ", a;b|c",
                                                 " x\r\ny", " C:\\u00c3\\", "\t&lt;", " {[/]}"};
  const std::string_view word = any_between(0, 3) == 0 ? "text" : any_of(words), filler = any_of(fillers);
  return {(any_between(0, 1) == 0 ? garbled(word) : std::string(word)).append(filler),
          std::string(word).append(filler)};
}

/// Two documents that differ only in their damaged values.
struct Documents {
  std::string given, right;

  void add(std::string_view both) {
    given += both;
    right += both;
  }
};

void add_json(Documents& documents, std::size_t depth) {
  documents.add(any_of(std::array{"", " ", "\r\n\t"}));
  const std::size_t kind = any_between(0, depth < 3 ? 4 : 2);
  if (kind == 0) return documents.add(any_of(std::array{"null", "-1.50e+3", "true", R"("\/\u0041\u00E9t\u00e9")"}));
  if (kind <= 2) {
    const Sample sample = any_sample();
    documents.given += nlohmann::json(sample.given).dump(-1, ' ', kind == 1);
    documents.right += nlohmann::json(sample.right).dump(-1, ' ', kind == 1);
    return;
  }
  documents.add(kind == 3 ? "[" : "{");
  for (std::size_t i = 0, count = any_between(0, 5); i < count; ++i) {
    if (i > 0) documents.add(",");
    if (kind == 4) documents.add("\"key" + std::to_string(i) + "\" :");
    add_json(documents, depth + 1);
  }
  documents.add(kind == 3 ? "]" : "}");
}

RC_GTEST_PROP(DocumentRepair, ChangesOnlyTheDamagedValuesOfJson, ()) {
  Documents documents;
  add_json(documents, 0);
  const std::string text = run_stage(DocumentRepairer({}, {Syntax::json}), documents.given, any_schedule());
  RC_ASSERT(text == documents.right);
  RC_ASSERT(nlohmann::json::parse(text).flatten().size() == nlohmann::json::parse(documents.given).flatten().size());
}

RC_GTEST_PROP(DocumentRepair, ChangesOnlyTheDamagedCellsOfTheNamedColumns, ()) {
  const std::string separator(1, any_of(std::string_view(",;\t|"))), line_end = any_of(std::array{"\n", "\r\n", "\r"});
  const bool quotes_all = any_between(0, 1) == 0;
  const auto cell = [&](const std::string& text) {
    if (!quotes_all && text.find_first_of(separator + "\"\r\n") == text.npos) return text;
    std::string quoted = "\"";
    for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
    return quoted + '"';
  };
  const std::size_t columns = any_between(2, 5), only = any_between(0, columns);
  Documents documents;
  documents.add(any_of(std::array{"", "\uFEFF"}));
  for (std::size_t row = 0, rows = any_between(2, 12); row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      const std::string title = "c" + std::to_string(column);
      const Sample sample = row == 0 ? Sample{title, title} : any_sample();
      documents.given += cell(sample.given);
      documents.right += cell(only == columns || only == column ? sample.right : sample.given);
      documents.add(column + 1 < columns ? separator : line_end);
    }
  }
  SyntaxOptions syntax{Syntax::csv};
  if (only < columns) syntax.fields = {"c" + std::to_string(only)};
  RC_ASSERT(run_stage(DocumentRepairer({}, syntax), documents.given, any_schedule()) == documents.right);
}

}  // namespace
}  // namespace charsift::test
