#include "charsift/repair.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "base/utf8.hpp"
#include "charsift/decoder.hpp"
#include "charsift/encoder.hpp"
#include "simd/twins.hpp"
#include "support/property.hpp"
#include "support/shared.hpp"
#include "text/repair/entry_points.hpp"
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
  } cases[] = {{french, utf_8, windows_1252},         {japanese, utf_8, windows_1252},
               {czech, utf_8, windows_1250},          {russian, utf_8, windows_1251},
               {latvian, utf_8, windows_1257},        {french, utf_8, macintosh},
               {chinese, gbk, windows_1252},          {japanese, shift_jis, windows_1252},
               {korean, euc_kr, windows_1252},        {russian, windows_1251, windows_1252},
               {greek, windows_1253, windows_1252},   {russian, koi8_r, windows_1251},
               {russian, windows_1251, koi8_r},       {"无法打开文件", utf_8, gbk},
               {"Tässä on kolme päivää", utf_8, gbk}, {"הבוקר ירד גשם חזק בעיר", ibm862, iso_8859_8}};
  for (const auto& [text, written, read] : cases) {
    EXPECT_EQ(fix(misread(text, written, read)).text, text) << written << " read as " << read;
  }
}

constexpr std::string_view turkish = "Yarın sabah erken kalkmalıyız, çünkü işe gideceğiz.";

TEST(Repair, UndoesEveryPairOfALanguagesEncodings) {
  const std::pair<std::string_view, std::vector<Encoding>> languages[] = {
      {russian, {windows_1251, koi8_r, ibm866, iso_8859_5, ibm855}},
      {czech, {windows_1250, ibm852, mac_central_europe}},
      {greek, {windows_1253, ibm737}},
      {turkish, {windows_1254, ibm857}}};
  for (auto [text, encodings] : languages) {
    std::vector<Encoding> readers = encodings;
    readers.insert(readers.end(), {windows_1252, ibm437, ibm850, macintosh});
    encodings.push_back(utf_8);
    for (const Encoding written : encodings) {
      for (const Encoding read : readers) {
        const std::string garbled = misread(text, written, read);
        if (garbled.find("\uFFFD") == garbled.npos) {
          EXPECT_EQ(fix(garbled).text, text) << written << " read as " << read;
        }
      }
    }
  }
}

TEST(Repair, UndoesALastCharacterThatStandsForTwo) {
  const std::string_view text = "Der Kuchen von gestern war mir viel zu süß";
  EXPECT_EQ(fix(misread(text, windows_1252, gbk)).text, text);
}

TEST(Repair, UndoesSideEffects) {
  const std::string_view cases[][3] = {
      {"sarÃ la festa del paese", "sarà la festa del paese", "spaces collapsed"},
      {"BrasÃlia e o avÃ´", "Brasília e o avô", "soft hyphens dropped"},
      {"MarÃa DÃaz y JosÃ© GarcÃa", "María Díaz y José García", "soft hyphens dropped"},
      {"he said â€œnoâ€.", "he said “no”.", "controls dropped"},
      {"the cafã© is closed, itâ€™s late", "the café is closed, it’s late", "case changed"},
      {"le cafA\u0303© est fermA\u0303©", "le café est fermé", "NFD"},
      {"we didnâ€TMt go", "we didn’t go", "NFKC"}};
  for (const auto& [damaged, right, effect] : cases) {
    Repairer repairer;
    EXPECT_EQ(run_stage(repairer, damaged), right);
    EXPECT_TRUE(std::ranges::any_of(repairer.report().stories, [wanted = effect](const auto& story) {
      return story.text.find(wanted) != story.text.npos;
    })) << effect;
  }
}

TEST(Repair, UndoesChainsOfDifferentMisreadings) {
  Repairer repairer;
  EXPECT_EQ(run_stage(repairer, western(misread(russian, windows_1251, windows_1252))), russian);
  EXPECT_EQ(repairer.report().stories.at(0).text, "windows-1251 read as windows-1252, then UTF-8 read as windows-1252");
  EXPECT_EQ(fix(misread(western(french), utf_8, macintosh)).text, french);
}

TEST(Repair, UndoesUtf16) {
  const std::string text = "Hello, \"world\". The log was closed.\nSecond line here.\n";
  EXPECT_EQ(fix(misread(text, utf_8, utf_16le)).text, text);
  EXPECT_EQ(fix(misread(text, utf_16le, utf_16be)).text, text);
  const std::string tail = std::string(russian) + "\r\n上海你好\r\n";
  EXPECT_EQ(fix("start\n" + encode(tail, utf_16le).text + "the end\n").text, "start\n" + tail + "the end\n");
  EXPECT_EQ(fix(misread("\uFEFFun café\r\n", utf_16le, windows_1252)).text, "un café\r\n");
}

TEST(Repair, AddsNoDelimiterByUndoingUtf16) {
  const std::string cell = misread("The backup failed, and the log was closed.", utf_8, utf_16le);
  for (const std::string& table : {"1," + cell + "\n", "note\n" + cell + "\n", "('" + cell + "');\n"}) {
    EXPECT_EQ(fix(table).text, table);
  }
}

TEST(Repair, LeavesDamageThatItDoesNotKnowAndSaysSo) {
  const Encoding left_out[] = {windows_1250, iso_8859_2, iso_8859_16};
  const std::string garbled = misread(czech, windows_1250, windows_1252);
  EXPECT_EQ(run_stage(repair::Access::make({.left_out = left_out}), garbled), garbled);

  Repairer repairer;
  EXPECT_EQ(run_stage(repairer, "id\n42 \u0081 7"), "id\n42 \u0081 7");
  EXPECT_EQ(repairer.report().suspicions.at(0).places.first_line, 2U);
}

TEST(Repair, LetsAFileSettleItsWeakLines) {
  const std::string_view lines[] = {"Così è.", "La città più bella.", "Perché non può?", "Però è già lì.", "È lì.",
                                    "Sì."};
  std::string file;
  for (const std::string_view line : lines) file.append(line) += "\r\n";
  const std::string weak = misread(lines[5], windows_1252, windows_1250);
  EXPECT_EQ(fix(weak).text, weak);
  EXPECT_EQ(fix(misread(file, windows_1252, windows_1250)).text, file);
}

TEST(Repair, JudgesShortLinesTogetherInAnyOrder) {
  const std::pair<Encoding, std::vector<std::string>> dialogues[] = {
      {windows_1254, {"Haklısın.", "Kapıyı aç.", "Değil mi?", "Başka?", "Yarın.", "Şaka mı?", "Ağlama.", "Çalışıyor."}},
      {windows_1250, {"Možeš ući.", "Moći ćemo.", "Odlično.", "Među nama.", "Sinoć.", "Čuješ li?", "Rođak."}},
      {windows_1251, {"Да.", "Нет.", "Я не знаю.", "Кто?", "И ты.", "Это он.", "Где мы?"}}};
  for (auto [written, lines] : dialogues) {
    for (std::size_t turn = 0; turn < lines.size(); ++turn) {
      std::ranges::rotate(lines, lines.begin() + 1);
      std::string file;
      for (const std::string& line : lines) file.append(line) += '\n';
      EXPECT_EQ(fix(misread(file, written, windows_1252)).text, file);
      EXPECT_EQ(fix(file).text, file);
    }
  }
}

TEST(Repair, UndoesControlsBesideTheLettersThatTwoEncodingsShare) {
  const std::string_view text = "Ključ je ostao u školi, a učenici čekaju kod kuće.";
  EXPECT_EQ(fix(misread(text, windows_1250, iso_8859_2)).text, text);
}

TEST(Repair, TakesNoMisreadUtf8ForTheLegacyMojibakeAroundIt) {
  for (const auto& [written, line] : {std::pair{gbk, chinese}, {euc_kr, korean}}) {
    for (const int count : {3, 300}) {
      std::string text;
      for (int number = 0; number < count; ++number) text.append(std::to_string(number)).append(line) += '\n';
      const std::string last = "Un thé pour la réunion\n";
      EXPECT_TRUE(fix(misread(text, written, windows_1252) + western(last)).text == text + last) << count;
    }
  }
}

TEST(Repair, ReadsWesternLinesAtTheEndOfALongFileInAnotherAlphabet) {
  const std::string last = "La dernière réunion a été annulée\nSchöne Grüße aus München\n";
  for (const auto& [legacy, line] : {std::pair{windows_1251, russian}, {windows_1253, greek}}) {
    std::string text;
    for (int count = 0; count < 1000; ++count) text.append(line) += '\n';
    EXPECT_EQ(fix(encode(text, legacy).text + encode(last, windows_1252).text).text.substr(text.size()), last);
  }
}

TEST(Repair, FindsOneGarbledLineDeepInACleanFile) {
  std::string clean;
  while (clean.size() < 300'000) clean.append(french).append("\n").append(russian) += '\n';
  EXPECT_EQ(fix(clean + "un cafÃ©\n" + misread(russian, koi8_r, windows_1251)).text.substr(clean.size()),
            "un café\n" + std::string(russian));
}

/// Lines that each have a letter which the others lack, so that there is always something new.
std::string with_ever_new_names(std::string_view sentence, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) {
    append_utf8(text.append(sentence) += " Ka", static_cast<char32_t>(0x1EA1 + 2 * (i % 40)));
    append_utf8(text += ' ', static_cast<char32_t>(0x2190 + i % 300));
    text += '\n';
  }
  return text;
}

TEST(Repair, StillFindsDamageWhenFewLinesAreSearched) {
  for (const std::string_view sentence : {french, russian, greek, chinese}) {
    const std::string clean = with_ever_new_names(sentence, 600);
    const auto among_clean = [&clean](const std::string& line) { return (clean + line).append("\n").append(clean); };
    for (const auto& [garbled, right] : {std::pair{std::string(sentence) + " cafÃ©", std::string(sentence) + " café"},
                                         {misread(czech, utf_8, iso_8859_2), std::string(czech)},
                                         {misread(russian, windows_1251, koi8_r), std::string(russian)},
                                         {misread(chinese, gbk, windows_1252), std::string(chinese)}}) {
      EXPECT_TRUE(fix(among_clean(garbled)).text == among_clean(right)) << garbled << " among " << sentence;
    }
  }
}

TEST(Repair, UndoesLossyLinesAlikeThroughoutAFile) {
  // Ý has a byte that windows-1252 lacks, and à the byte of a no-break space.
  const std::string_view garbled = "VoilÃ  le cafÃ© de Ã\uFFFDr, trÃ¨s connu Ã  lâ€™Ã©poque.\n";
  repair::ValueRepairer column;
  for (int line = 0; line < 40; ++line) {
    const repair::Repairs& repairs = column.repair(garbled);
    std::string repaired;
    repairs.apply(garbled, repaired);
    ASSERT_EQ(repaired, "Voilà le café de \uFFFDr, très connu à l’époque.\n");
    ASSERT_EQ(repairs.lost.size(), 1U);
    EXPECT_EQ(repairs.lost[0].repaired_offset, repaired.find("\uFFFD"));
    EXPECT_EQ(repairs.lost[0].remnant.candidates(), U"ÁÍÏÐÝ");
  }
}

TEST(Repair, PrefersExactUtf8ToALegacyReadingWithCommonerCharacters) {
  for (const std::string_view word : {"氬氣", "のぞみ", "饕餮"}) EXPECT_EQ(fix(western(word)).text, word);
}

TEST(Repair, TellsTheReaderOfUtf8FromItsTwin) {
  const std::string_view text = "Le problème est que la bibliothèque est fermée cet été à Genève.";
  EXPECT_EQ(fix(misread(text, utf_8, iso_8859_15)).text, text);
}

TEST(Repair, TakesNoLetterOfDosForPunctuation) {
  for (const std::string_view text : {"Il a tout facilit\u0082.", "Monsieur Mich\u0093d est venu."}) {
    EXPECT_EQ(fix(text).text.find("\xE2\x80"), text.npos) << text;
  }
}

TEST(Repair, UndoesOnlyTheMisreadingThatIsNamed) {
  EXPECT_EQ(fix("Sě.").text, "Sě.");
  EXPECT_EQ(fix("Sě.", {.written = windows_1252, .read_as = windows_1250}).text, "Sì.");
  EXPECT_EQ(fix("Yarýn", {.written = windows_1254}).text, "Yarın");
  EXPECT_EQ(fix("cafÃ© crÃ¨me", {.written = windows_1251, .read_as = koi8_r}).text, "cafÃ© crÃ¨me");
  // The search does not know this one.
  EXPECT_EQ(fix(misread(russian, cp772, windows_1252), {.written = cp772}).text, russian);
  EXPECT_THROW(Repairer({.written = ibm037}), std::invalid_argument);
}

TEST(Repair, UndoesDamageBesideCorrectText) {
  const std::pair<std::string, std::string_view> cases[] = {
      {western(western(western(french))), french},
      {"le caf├⌐ est ferm├⌐ cet ├⌐t├⌐", "le café est fermé cet été"},
      {"voilÃ  le cafÃ©", "voilà le café"},
      {"\u0093yes\u0094 \u0096 it\u0092s", "“yes” – it’s"},
      {"It was me\u0097and I knew", "It was me—and I knew"},
      {"Blåbærsyltetøy. Não há pão. Straße 5: 25 \u0080. L\u0092été",
       "Blåbærsyltetøy. Não há pão. Straße 5: 25 €. L’été"},
      {"\u008Cuvres complètes. Øresund. Müller. A população", "Œuvres complètes. Øresund. Müller. A população"},
      {"\u008Cil de bœuf. Ångström. Øresund. Müller. São Paulo. Þórður",
       "Œil de bœuf. Ångström. Øresund. Müller. São Paulo. Þórður"},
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
  for (const char* text :
       {"A MAÇÃ É DA IRMÃ", "«CAFÉ» NESTLÉ® OLÉ…", "È così: è più là", "¯\\_(ツ)_/¯", "2×½ ± √π", "ПН, ВТ, СР, ЧТ, ПТ",
        "Флешки 8 ГБ, 16 ГБ, 32 ГБ, 1 ТБ", "nutomegaƒoƒome", "list(\"áàä\"), list(\"éèë\")", "аА бБ вВ гГ дД еЕ ёЁ жЖ",
        "©º°¨¨°º©", "2√π·r", "ä, è, é, ê, î", "\uFEFF“a” &amp; ｂ ﬁ\r\n"}) {
    EXPECT_EQ(fix(text).text, text);
  }
}

TEST(Repair, LeavesNotationAndRowsOfLettersAlone) {
  for (const char* text : {"const row = \"ěščřžýáíé\";", "ĺľňôŕšťúýžáäčďéí", "ÑÍÁÚÉÓ", "Bolt 2×¾\nPipe 3×½\nTee 1×¼\n",
                           "hole,Ø±0.2\npin,Ø±0.01\n", "Ω±, Σ°, Ξ±", "7,ﾐｵ\n8,ﾐｸ\n9,ﾐｷ\n"}) {
    EXPECT_EQ(fix(text).text, text);
  }
}

TEST(Repair, LeavesCapitalsBeforeSignsBesideRealMojibake) {
  const std::string garbled = western("Crème fraîche\nJosé’s piñata\nKäsespätzle\n");
  for (const std::string line : {"“A MAÇÃ”", "PÄIVÄÄ… EHKÄ…", "NESCAFÉ®", "12 Å³"})
    EXPECT_EQ(fix(garbled + line).text, fix(garbled).text + line);
}

TEST(Repair, LeavesLanguagesThatTheModelLacksAlone) {
  for (const char* text :
       {"An mga parágamit mayò digdi\nAn páhinang ini binalyo\nDai mahanap an parágamit\n", "Рангни ўрнатиб бўлмади.",
        "Кичик кўринишда хато рўй берди.", "Sīntaksis blānda\nNiwaistā funkciōni\nTīgelika\n"}) {
    EXPECT_EQ(fix(text).text, text);
  }
}

TEST(Repair, LeavesACorrectRowAmongAFewGarbledOnes) {
  const std::string rows = "1 Pierogi z mięsem\n2 Żurek śląski\n3 Gołąbki w sosie\n4 Sałatka z kapustą\n";
  EXPECT_EQ(fix(misread(rows, windows_1250, windows_1252) + "5 Tiramisù\n").text, rows + "5 Tiramisù\n");
}

TEST(Repair, UndoesOneGarbledWordInACorrectParagraph) {
  for (const std::string word : {"Võru", "kW·h", "5 Ω", "Daşoguz"}) {
    const std::string start = "Über die Gründe hören wir später mehr. Zunächst geht es um ",
                      end = " und um größere Städte.";
    const auto around = [&](const std::string& middle) { return (start + middle).append(end); };
    EXPECT_EQ(fix(around(western(word))).text, around(word));
  }
  EXPECT_EQ(fix(western("Dzień dobry.\nIdą tutaj.\nSĄ?\nSą już.\nJą też.\nSą.\n")).text,
            "Dzień dobry.\nIdą tutaj.\nSĄ?\nSą już.\nJą też.\nSą.\n");
}

TEST(Repair, LeavesCodeAndTablesOfCharactersAlone) {
  const std::vector<std::string_view> files[] = {
      {"JMP\truntime·start(SB)", "MOVD\t$runtime·init(SB), R4", "CALL\truntime·check(SB)", "BL\truntime·args(SB)"},
      {"// r0 = l0×l0 + 19×2×(l1×l4 + l2×l3)", "// r1 = 2×l0×l1 + 19×2×l2×l4", "// r2 = 2×l0×l2 + l1×l1"},
      {"b = quote('☺')", "// rune:'☺'", "=== RUN   Test☺☹", "print(\"☺\", 1)"},
      {"{\"data\": DataFrame({\"ä\": [\"a\"]})},", "DataFrame({\"ä_a\": [True]}),", "DataFrame({\"x\": [\"ä\"]})},"},
      {"units = ['ms', 'μs']", "# μs is an alias", "for unit in ['us', 'μs']:"},
      {"<Multi_key> <A> <greater>\t: \"Â\"\tAcircumflex", "Â\tA>\t0xc2\t194", "[Q Â LATIN CAPITAL LETTER A", "Ã"},
      {"兤 冝 冾 凬 刕 劜 劦 勀 勛 匀 匇 匤 卲 厓 厲 叝<br>", "奓 奛 奝 奣 妤 妺 孖 寀 甯 寘 寬 尞 岦 岺 峵 崧<br>",
       "ゐ ゑ ぢ づ\ti e ji zu"},
      {"(\"ka\" \"伽佳假價加可呵哥嘉嫁家\")", "(\"gyun\" \"勻均畇筠菌鈞龜\")", "(\"tan\" \"坍摊贪瘫滩\")"},
      {"0x85 '\u0085'", "0x92 '\u0092'", "0x93 '\u0093'", "0x94 '\u0094'", "0xE8 'è'", "0xF8 'ø'"},
      {"\"help\": \"Il registro degli abusi.\\n\\nÈ richiesto un solo parametro.\""},
      {"{\u200D❤\u200D👨}{👨\u200D❤\u200D💋\u200D👨}{👨\u200D👨\u200D👦}{👨\u200D👨\u200D👧\u200D👦}"},
      {"[一 丁 七 丈 且 世 丘 丙 丟 並 中 串 丸 丹 主 乃 久 么 之 乎 乏 乖 乘 乙]"}};
  for (const auto& lines : files) {
    std::string file;
    for (const std::string_view line : lines) file.append(line) += '\n';
    EXPECT_EQ(fix(file).text, file);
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

TEST(Repair, TellsWhatALostCharacterCanHaveBeen) {
  repair::ValueRepairer column;
  const std::string value = "M\uFFFDller said â€œwellâ€?";
  const repair::Repairs& repairs = column.repair(value);
  std::string repaired;
  repairs.apply(value, repaired);
  ASSERT_EQ(repairs.lost.size(), 2U);
  for (const repair::LostCharacter& lost : repairs.lost) EXPECT_EQ(repaired.substr(lost.repaired_offset, 3), "\uFFFD");
  EXPECT_EQ(repairs.lost[0].remnant.candidates(), U"");
  EXPECT_EQ(repairs.lost[1].remnant.candidates(), U"\u2001\u200D\u200F‐”");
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

TEST(Repair, DecodesLegacyWordsThatAreUtf8ByAccident) {
  const std::string words = "中文\n小时\n时间\n学校\n位置\n目录\n没有\n我们\n系统\n硬件\n", others = "да\ncafé\n東京\n";
  EXPECT_EQ(fix(encode(words, gbk).text + others).text, words + others);
}

TEST(Repair, KeepsAUtf8FieldInALongTableOfDoubleByteText) {
  const std::vector<std::pair<Encoding, std::string>> tables = {
      {gbk, "请查收附件中的会议纪要，并在明天上午之前回复"},
      {shift_jis, "会議の議事録を添付しましたのでご確認ください"}};
  for (const auto& [legacy, note] : tables) {
    std::string given, right;
    for (std::size_t row = 0; row < 1000; ++row) {
      const std::string start = std::to_string(row) + std::array{" 北京 ", " 大阪 ", " 上海 "}[row % 3];
      given += (row < 900 ? "" : start) + encode(note, legacy).text + '\n';
      right += (row < 900 ? "" : start) + note + '\n';
    }
    EXPECT_TRUE(fix(given).text == right) << name(legacy);
  }
}

TEST(Repair, KeepsLinesOfUtf8AtTheEndOfALegacyFile) {
  const std::string appended =
      "Если не уверены в нём, прервите подключение.\nUngültige Daten\ndépôt git\nutilisez «\u00A0-2\u00A0» à la "
      "place\n";
  const std::vector<std::pair<Encoding, std::string>> logs = {
      {Encoding::windows_1251, "Сервер принял запрос и отправил ответ в очередь\n"},
      {gbk, "请查收附件中的会议纪要，并在明天上午之前回复\n"},
      {Encoding::euc_kr, "회의록을 첨부하오니 확인 바랍니다\n"}};
  for (const auto& [legacy, line] : logs) {
    std::string text;
    for (int count = 0; count < 1000; ++count) text += line;
    EXPECT_EQ(fix(encode(text, legacy).text + appended).text.substr(text.size()), appended) << name(legacy);
  }
}

std::string repeated(std::string_view line, std::size_t count) {
  std::string text;
  for (; count > 0; --count) text.append(line) += '\n';
  return text;
}

TEST(Repair, FindsEachOtherLineAmongManyInALegacyEncoding) {
  const std::vector<std::pair<Encoding, std::string_view>> files = {
      {windows_1252, french}, {windows_1250, czech}, {windows_1251, russian}, {ibm866, russian}, {windows_1253, greek},
      {gbk, chinese},         {shift_jis, japanese}, {euc_jp, japanese},      {euc_kr, korean}};
  const std::vector<std::string> others = {"plain", std::string(latvian), std::string(korean), "dépôt git",
                                           "(1,'Grüße'),(2,'東京')"};
  EXPECT_TRUE(rc::check([&] {
    const auto& [legacy, line] = any_of(files);
    const std::string end = any_of(std::array{"\n", "\r\n"});
    std::string given, right;
    for (int part = 0; part < 3; ++part) {
      const std::string usual = repeated(std::string(line) + end.substr(0, end.size() - 1), any_between(100, 300));
      const std::string& other = any_of(others);
      given.append(encode(usual, legacy).text).append(other).append(end);
      right.append(usual).append(other).append(end);
    }
    std::string replayed;
    std::size_t copied = 0;
    Repairer repairer({}, [&](const Change& change) {
      replayed.append(given, copied, change.range.begin - copied).append(change.after);
      copied = change.range.end;
    });
    RC_ASSERT(run_stage(std::move(repairer), given, {}) == right);
    RC_ASSERT(replayed + given.substr(copied) == right);
  }));
}

TEST(Repair, KeepsARowOfUtf8BesideALegacyOneInALongDump) {
  // In GBK, the UTF-8 of ü is 眉, which these rows make familiar among Latin letters.
  const std::string insert = "INSERT INTO t VALUES (1,'";
  std::string rows;
  for (const std::string_view value :
       std::initializer_list<std::string_view>{chinese, "他用iPhone拍了照片", "他的眉毛很浓！", "用M和n表示（变量）"})
    rows.append(insert).append(value) += "');\n";
  const std::string start = repeated(rows, 100) + insert + std::string(chinese);
  for (const std::string rest : {"'),(2,'München');\n", "\rMünchen');\n"}) {
    EXPECT_EQ(fix(encode(start, gbk).text + rest).text.substr(start.size()), rest);
  }
}

TEST(Repair, TellsLegacyTwinsApartByALetterThatComesLate) {
  constexpr std::string_view finnish = "Tämä on tavallinen päivä, ja yöllä sataa lunta.",
                             german = "Über Nacht fällt in München viel Schnee.",
                             hungarian = "Tegnap egész nap esett az eső, és hűvös szél fújt.";
  const struct {
    Encoding legacy;
    std::string_view usual, rare;
  } files[] = {{iso_8859_15, finnish, "Presidentti Hruštšov puhui pitkään."},
               {windows_1252, finnish, "Presidentti Hruštšov puhui pitkään."},
               {iso_8859_15, german, "Das kostet 50 € im Monat."},
               {windows_1252, german, "So geht´s: ½ Liter Milch, ¼ Liter Sahne."},
               {iso_8859_2, hungarian, "Tegnap Košice felé mentünk."}};
  for (const auto& [legacy, usual, rare] : files) {
    const std::string start = repeated(usual, 500), rest = repeated(rare, 1);
    EXPECT_EQ(fix(encode(start + rest, legacy).text).text.substr(start.size()), rest) << name(legacy);
  }
}

TEST(Repair, TakesNoGreekNumeralForUtf8InALegacyFile) {
  const std::string start = repeated(greek, 100), rest = "Μετά τον Β΄ Παγκόσμιο Πόλεμο ήρθε η Δ΄ Δημοκρατία.\n";
  EXPECT_EQ(fix(encode(start + rest, windows_1253).text).text.substr(start.size()), rest);
}

TEST(Repair, IsTheSameOnEachVectorTarget) {
  std::string file = repeated(french, 40) + repeated(russian, 40) + repeated(chinese, 40) + western(greek) + '\n';
  file += misread(czech, windows_1250, windows_1252) + '\n' + repeated(western("🎉 " + std::string(japanese)), 5);
  const std::string legacy = encode(repeated(czech, 200), windows_1250).text;
  const std::string expected = fix(file).text + fix(legacy).text;
  for (const simd::Target target : simd::available_targets()) {
    const simd::test::Using scope(target);
    EXPECT_TRUE(fix(file).text + fix(legacy).text == expected) << simd::name(target);
  }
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
                                         misread(turkish, windows_1254, windows_1252),
                                         misread(czech, utf_8, iso_8859_2),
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
        // One of them is the mojibake of "Dråber", which ftfy leaves for the dash beside it.
        EXPECT_EQ(fixed, original.ends_with("DrÃ¥ber") ? "Bremer/Mccoy – Dråber" : original);
      } else if (one["expect"] == "pass" && fixed != one.value("fixed-encoding", one["fixed"].get<std::string>())) {
        missed.push_back(one["label"]);
      }
    }
  }
  EXPECT_EQ(missed, std::vector<std::string>{});
}

}  // namespace
}  // namespace charsift::test
