#include "charsift/repair.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "charsift/decoder.hpp"
#include "charsift/encoder.hpp"
#include "support/property.hpp"
#include "support/shared.hpp"
#include "text/repair/values.hpp"

namespace charsift::test {
namespace {

using enum Encoding;

std::string misread(std::string_view text, Encoding written, Encoding read) {
  return decode(encode(text, written).text, read).text;
}
std::string western(std::string_view text) { return misread(text, utf_8, windows_1252); }

constexpr std::string_view french = "L’été dernier, nous sommes allés à la fête près de l’hôtel.",
                           czech = "Příští týden začíná nový školní rok a děti se těší.",
                           russian = "Сегодня утром в городе прошёл сильный дождь.",
                           latvian = "Vakar pilsētā līst stiprs lietus, un bērni spēlējas mājās.",
                           greek = "Σήμερα το πρωί έβρεξε πολύ στην πόλη.",
                           chinese = "今天早上城里下了一场大雨，很多人都迟到了。",
                           japanese = "今朝は町で強い雨が降って、電車が遅れました。",
                           korean = "오늘 아침 도시에 많은 비가 내렸습니다.";

TEST(Repair, UndoesEachMisreading) {
  const struct {
    std::string_view text;
    Encoding written, read;
  } cases[] = {
      {french, utf_8, windows_1252},         {japanese, utf_8, windows_1252},     {czech, utf_8, windows_1250},
      {russian, utf_8, windows_1251},        {latvian, utf_8, windows_1257},      {french, utf_8, macintosh},
      {chinese, gbk, windows_1252},          {japanese, shift_jis, windows_1252}, {korean, euc_kr, windows_1252},
      {russian, windows_1251, windows_1252}, {greek, windows_1253, windows_1252}, {russian, koi8_r, windows_1251},
      {russian, windows_1251, koi8_r},       {"无法打开文件", utf_8, gbk}};
  for (const auto& [text, written, read] : cases) {
    EXPECT_EQ(fix(misread(text, written, read)).text, text) << written << " read as " << read;
  }
}

TEST(Repair, UndoesDamageBesideCorrectText) {
  const std::pair<std::string, std::string_view> cases[] = {
      {western(western(western(french))), french},
      {"le caf├⌐ est ferm├⌐ cet ├⌐t├⌐", "le café est fermé cet été"},
      {"voilÃ  le cafÃ©", "voilà le café"},
      {"\u0093yes\u0094 \u0096 it\u0092s", "“yes” – it’s"},
      {"hello \xED\xA0\xBD\xED\xB8\x80", "hello 😀"},
      {"a\n\x93so\x94\n", "a\n“so”\n"},
      {"ï»¿id,name", "id,name"},
      {"Zoë, Zo\xEB und ZoÃ«", "Zoë, Zoë und Zoë"},
      {"\"cafÃ©\",'Ã '\r\n", "\"café\",'à'\r\n"}};
  for (const auto& [damaged, right] : cases) EXPECT_EQ(fix(damaged).text, right);
}

TEST(Repair, LeavesCorrectTextAlone) {
  for (const std::string_view text : {french, czech, russian, latvian, greek, chinese, japanese, korean})
    EXPECT_EQ(fix(text).text, text);
  for (const char* text : {"A MAÇÃ É DA IRMÃ", "«CAFÉ» NESTLÉ® OLÉ…", "È così: è più là", "¯\\_(ツ)_/¯", "2×½ ± √π",
                           "\uFEFF“a” &amp; ｂ ﬁ\r\n"}) {
    EXPECT_EQ(fix(text).text, text);
  }
}

TEST(Repair, ReportsWhatIsLost) {
  const Result result = fix("â€œwellâ€\uFFFD he said");
  EXPECT_EQ(result.text, "“well\uFFFD he said");
  EXPECT_EQ(result.faults.count, 1U);
}

TEST(Repair, CountsEachKindOfLineEnd) {
  Repairer repairer;
  run_stage(repairer, "a\rb\r\nc\ncafÃ©");
  EXPECT_EQ(repairer.report().stories.at(0).places.first_line, 4U);
}

TEST(Repair, NormalizesOnlyWithTheFullLibrary) {
  EXPECT_EQ(fix("e\u0301", {.form = Form::nfc}).text, "é");
  EXPECT_THROW(repair::ValueRepairer({.options = {.form = Form::nfc}}), std::invalid_argument);
}

TEST(Repair, RepairsSeparateValues) {
  repair::ValueRepairer column;
  EXPECT_TRUE(column.repair("café").empty());
  std::string repaired;
  column.repair("cafÃ©").apply("cafÃ©", repaired);
  EXPECT_EQ(repaired, "café");
}

TEST(Repair, CopiesTheBlobsOfADump) {
  const std::string blob = "_binary '\xC3\x83\xC2\xA9\xE9\\0\xFF'";
  Repairer repairer;
  EXPECT_EQ(run_stage(repairer, "INSERT INTO t VALUES ('cafÃ©'," + blob + ",'na\xEFve');\n"),
            "INSERT INTO t VALUES ('café'," + blob + ",'naïve');\n");
  EXPECT_EQ(repairer.report().blobs.count, 1U);
}

TEST(Repair, KeepsAQuoteThatCouldEndADoubleByteCharacter) {
  const std::string row = encode(japanese, shift_jis).text;
  EXPECT_EQ(fix(row + "\ncaf\xE9|x\n", {.legacy = shift_jis}).text, std::string(japanese) + "\ncafé|x\n");
}

TEST(Repair, IsTheSameTwiceAndAtAnySplit) {
  const std::vector<std::string> rows = {"plain",
                                         std::string(french),
                                         std::string(russian),
                                         std::string(japanese),
                                         western(french),
                                         western(western(czech)),
                                         western(korean),
                                         encode(french, windows_1252).text,
                                         misread(russian, utf_8, windows_1251),
                                         misread(chinese, gbk, windows_1252)};
  const auto syntax_of = [](std::string text) {
    std::erase_if(text, [](char byte) { return std::string_view("\",;\r\n").find(byte) == std::string_view::npos; });
    return text;
  };
  EXPECT_TRUE(rc::check([&] {
    std::string file;
    for (std::size_t count = any_between(0, 12); count > 0; --count) {
      file += any_of(rows) + any_of(std::array{"\n", "\r\n", "\",\"", "; "});
      // This moves what follows to the end of the first window.
      if (any_between(0, 60) == 0) file.resize(std::max(file.size(), (256 << 10) - any_between(0, 6000)), ' ');
    }
    const std::string once = fix(file).text;
    Schedule schedule = any_schedule();
    if (file.size() > 10000) schedule.chunks.push_back(30000);
    RC_ASSERT(run_stage(Repairer(), file, schedule) == once);
    RC_ASSERT(fix(once).text == once);
    RC_ASSERT(syntax_of(once) == syntax_of(file));
  }));
}

TEST(Repair, PassesTheCasesOfFtfy) {
  REQUIRE_SHARED("conformance/ftfy");
  std::vector<std::string> missed;
  for (const std::string file : {"in-the-wild", "language-names", "synthetic", "negative"}) {
    for (const auto& one : nlohmann::json::parse(read_shared("conformance/ftfy/" + file + ".json"))) {
      const std::string original = one["original"], fixed = fix(original).text;
      if (file == "negative") {
        EXPECT_EQ(fixed, original);
      } else if (one["expect"] == "pass" && fixed != one.value("fixed-encoding", one["fixed"].get<std::string>())) {
        missed.push_back(one["label"]);
      }
    }
  }
  // We repair all of this one but its lone `â €`, which was a blank Braille cell and could be correct text.
  EXPECT_EQ(missed, std::vector<std::string>{"A complex, lossy pile-up of mojibake in Portuguese"});
}

}  // namespace
}  // namespace charsift::test
