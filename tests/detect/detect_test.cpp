#include "charsift/detect.hpp"

#include <gtest/gtest.h>

#include <set>
#include <string>

#include "base/utf8.hpp"
#include "charsift/decoder.hpp"
#include "charsift/encoder.hpp"
#include "support/property.hpp"
#include "text/detect/guess.hpp"

namespace charsift {
namespace {

using namespace std::string_literals;
using enum Encoding;

constexpr std::string_view russian = "Вчера вечером мы долго гуляли по набережной и говорили о будущем.";

std::string saved(std::string_view text, Encoding encoding) {
  const Result result = encode(text, encoding);
  EXPECT_TRUE(result.ok()) << text << " in " << name(encoding);
  return result.text;
}

std::string repeated(std::string_view text, std::size_t count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

std::string_view answer(std::string_view bytes, const DetectOptions& options = {}) {
  const Detection detection = detect(bytes, options);
  return detection.binary ? "binary" : detection.ascii ? "ascii" : name(detection.candidates.at(0).encoding);
}

struct Sample {
  std::string_view language, text;
  std::vector<Encoding> encodings;
};

const Sample samples[] = {
    {"fr", "Le cœur de l'été coûte 5 €, à peu près.", {windows_1252, iso_8859_15, macintosh}},
    {"de", "Die Größe der Häuser überrascht mich.", {windows_1252, macintosh, utf_16le, utf_16be, utf_32le, utf_32be}},
    {"pl", "W środę pociąg spóźnił się o godzinę.", {windows_1250, iso_8859_2, iso_8859_16}},
    {"cs", "Děti si hrály na zahradě až do večera.", {windows_1250, iso_8859_2}},
    {"lt", "Šiandien mūsų mieste švenčiama didelė šventė.", {windows_1257, iso_8859_4, iso_8859_13}},
    {"is", "Það er gott veður í dag og sólin skín.", {windows_1252, iso_8859_10}},
    {"cy", "Mae'r dŵr yn y tŷ yn oer iawn heddiw.", {iso_8859_14}},
    {"tr", "Yarın sabah erkenden işe gideceğim.", {windows_1254, iso_8859_3}},
    {"eo", "Ĉiuj infanoj ŝatas manĝi freŝajn fruktojn.", {iso_8859_3}},
    {"vi", "Hôm nay trơ\u0300i râ\u0301t đe\u0323p và chúng tôi đi chơi.", {windows_1258}},
    {"ru", russian, {windows_1251, koi8_r, ibm866, iso_8859_5, x_mac_cyrillic, utf_16le, utf_16be, utf_8}},
    {"ru", "ВНИМАНИЕ! ПРОХОД ЗАКРЫТ", {windows_1251, koi8_r, ibm866, iso_8859_5, x_mac_cyrillic}},
    {"uk", "Її родина живе в Києві вже кілька років.", {windows_1251, koi8_u}},
    {"el", "Άρχισε να βρέχει νωρίς το πρωί.", {windows_1253, iso_8859_7}},
    {"he", "הילדים הלכו לבית הספר בבוקר.", {windows_1255}},
    {"he", ".רקובב רפסה תיבל וכלה םידליה", {iso_8859_8}},
    {"ar", "ذهب الأطفال إلى المدرسة في الصباح.", {windows_1256, iso_8859_6}},
    {"th", "วันนี้อากาศดีมากเราจึงออกไปเดินเล่น", {windows_874}},
    {"zh-Hans", "今天天气很好，我们一起去公园散步。", {gbk, utf_16le, utf_16be}},
    {"zh-Hant", "今天天氣很好，我們一起去公園散步。", {big5, gbk}},
    {"ja", "今日は天気が良いので公園へ行きました。", {shift_jis, euc_jp, iso_2022_jp, utf_16le}},
    {"ja", "ﾔﾏﾀﾞ ﾀﾛｳ,ﾄｳｷｮｳﾄ ｼﾝｼﾞｭｸｸ", {shift_jis}},
    {"ko", "오늘은 날씨가 좋아서 공원에 갔습니다.", {euc_kr, utf_16le, johab, iso_2022_kr}},
    {"zh-Hant", "請在下午三點以前把報告交給主任。", {euc_tw}},
    {"zh-Hans", "请在下午三点以前把报告交给主任。", {hz_gb_2312}},
    {"pt", "As informações sobre a eleição não estão disponíveis.", {ibm860, ibm850, ibm037}},
    {"is", "Þetta er góð bók og ég ætla að lesa hana í kvöld.", {ibm861}},
    {"cs", "Příští týden přijede návštěva z města.", {ibm852, mac_central_europe}},
    {"tr", "Öğrenciler sınavdan önce kütüphanede çalışıyor.", {ibm857, mac_turkish}},
    {"el", "Το μάθημα αρχίζει στις οκτώ το πρωί.", {ibm737, ibm869, mac_greek}},
    {"uk", "Її син грає на ґанку і співає пісні.", {ibm1125}},
    {"he", "המשרד יהיה סגור בשבוע הבא בגלל החג.", {ibm862}},
    {"ar", "تفتح المكتبة أبوابها في الساعة الثامنة.", {ibm720}},
    {"ar", "ﻓﻲ ﻛﻝ ﻳﻭﻡ ﻣﻥ ﺍﻟﺷﻬﺭ ﻧﺫﻫﺏ ﻣﻊ ﺍﻟﻣﺩﻳﺭ", {ibm864}},
    {"vi", "Hôm nay trời rất đẹp và chúng tôi đi chơi.", {viscii, tcvn}},
    {"tg", "Имрӯз ҳаво хуб аст ва мо ба боғ меравем.", {koi8_t}},
    {"kk", "Бүгін ауа райы жақсы, біз қалаға барамыз.", {kz_1048, ptcp154}},
    {"hy", "Այսօր եղանակը լավ է և մենք գնում ենք այգի։", {armscii_8}},
    {"ka", "დღეს კარგი ამინდია და ჩვენ პარკში მივდივართ.", {georgian_ps, georgian_academy}},
    {"en", "The totals [see table 2] are wrong! Check them again!", {ibm037, ibm500}},
};

TEST(Detect, ReadsEachEncodingAndTellsTheLanguage) {
  for (const auto& [language, text, encodings] : samples) {
    for (const Encoding encoding : encodings) {
      const std::string bytes = saved(text, encoding);
      const Candidate best = detect(bytes).candidates.at(0);
      EXPECT_EQ(decode(bytes, best.encoding).text, text) << name(encoding) << " taken for " << name(best.encoding);
      EXPECT_EQ(best.language, language) << text << " in " << name(encoding);
    }
  }
}

TEST(Detect, ReadsUtf16InScriptsOfFewLegacyEncodings) {
  for (const std::string_view text : {"आज मौसम बहुत अच्छा है", "დღეს კარგი ამინდია", "Այսօր լավ եղանակ է"}) {
    for (const Encoding encoding : {utf_16le, utf_16be}) EXPECT_EQ(answer(saved(text, encoding)), name(encoding));
  }
}

TEST(Detect, NamesNoLanguageForScriptsThatItDoesNotScore) {
  for (const Encoding encoding : {utf_8, utf_16le}) {
    EXPECT_EQ(detect(saved("Home. आज मौसम बहुत अच्छा है", encoding)).candidates.at(0).language, "");
  }
}

TEST(Detect, ReadsOnUntilTheLanguageIsClear) {
  EXPECT_EQ(detect("Закон про мову на практике: що змінилося для її носіїв цього року").candidates.at(0).language,
            "uk");
}

TEST(Detect, TakesNoLanguageFromOneForeignWord) {
  EXPECT_EQ(detect("<a>Português</a><p>Größere Häuser für ältere Leute").candidates.at(0).language, "de");
  EXPECT_EQ(detect("<a>Українська</a><p>Příští týden přijede návštěva").candidates.at(0).language, "cs");
}

TEST(Detect, TellsFieldsThatEndInNulFromUtf16) {
  for (const std::string& bytes : {"a\0"s, "a\0b"s, "a\0b\0c"s, "a\0bc"s, "the\0a\0"s, "a\0é"s, "café\0x\0y\0\0"s,
                                   "./x.c\0y\0"s, repeated("a\0bb\0"s, 30)}) {
    EXPECT_FALSE(answer(bytes).starts_with("UTF-16")) << testing::PrintToString(bytes);
  }
  for (const std::string_view text : {"ab", "né", "1,2\r\n", "Да", "東京\r\n", "hi 😀😀"}) {
    for (const Encoding encoding : {utf_16le, utf_16be})
      EXPECT_EQ(answer(saved(text, encoding)), name(encoding)) << text;
  }
  EXPECT_EQ(answer(saved("cut off", utf_16le).substr(0, 13)), "UTF-16LE");
}

TEST(Detect, AnswersDosPagesUnlessTheyAreTurnedOff) {
  constexpr std::string_view bytes =
      "Sch\x94ne Gr\x81\xE1"
      "e aus M\x81nchen";
  const Candidate best = detect(bytes, {.samples = true}).candidates.at(0);
  EXPECT_EQ(best.encoding, ibm850);
  EXPECT_EQ(best.sample, "Schöne Grüße aus München");
  EXPECT_EQ(answer(bytes, {.candidates = {windows_1252, ibm437}}), "IBM437");
  for (const std::string& other :
       {std::string(bytes), saved("PAYROLL RECORDS FOR MARCH", ibm037), saved("오늘은", iso_2022_kr)}) {
    for (const Candidate& candidate : detect(other, {.dos = false}).candidates) {
      EXPECT_EQ(web_status(candidate.encoding), WebStatus::standard);
    }
  }
}

TEST(Detect, ReadsFramesAndBlocks) {
  for (const std::string_view art : {"╔══════════╗\r\n║ Main menu ║\r\n╚══════════╝\r\n",
                                     "src\r\n├── main.c\r\n└── util.c\r\n", "██▓▒░ Release notes ░▒▓██\r\n",
                                     "┌────┬────┐\n│ id │ 12 │\n└────┴────┘\n", " ▄▄▄▄▄▄▄▄\n █ demo █\n ▀▀▀▀▀▀▀▀\n"}) {
    const std::string bytes = saved(art, ibm437);
    EXPECT_EQ(decode(bytes, detect(bytes).candidates.at(0).encoding).text, art);
  }
}

TEST(Detect, TellsTheTwoEbcdicPagesByTheirSigns) {
  for (const std::string_view text : {"1001|SMITH|LONDON\n1002|JONES|LEEDS\n", "total = price[i] * count[i];\n",
                                      "Thank you very much for coming!\n"}) {
    for (const Encoding encoding : {ibm037, ibm500}) EXPECT_EQ(answer(saved(text, encoding)), name(encoding)) << text;
  }
  EXPECT_EQ(detect(saved("ORDER 1001 SHIPPED ON MONDAY", ibm500)).candidates.size(), 1U);
}

TEST(Detect, TellsHzFromSourceCode) {
  for (const std::string_view code :
       {"(format t \"~{~a~^, ~}\" items)", "(format nil \"~{name~} ~{value ~}\")", "%{~ for x in list ~}",
        "if ($line =~{ab}) { ~mask~}", "x = ~{bits, carry};", "~", "~{"}) {
    EXPECT_EQ(answer(code), "ascii") << code;
  }
  const std::string late = repeated("A header line in plain English.\n", 200) + saved("我们明天见面。\n", hz_gb_2312) +
                           repeated("--\n", 900);
  EXPECT_EQ(answer(late), "HZ-GB-2312");
  Detector detector;
  for (const char& byte : late) detector.feed({&byte, 1});
  EXPECT_EQ(detector.result().candidates.at(0).encoding, hz_gb_2312);
}

TEST(Detect, SaysWhenNoKnownEncodingFits) {
  const std::pair<Encoding, std::string_view> cases[] = {
      {hp_roman8, "Le général a décidé de répéter les épreuves. Après la réunion, les élèves étaient très fatigués."},
      {mac_icelandic, "Það er gott að búa við sjóinn, því að þar er veðrið oft betra en annars staðar á landinu."},
      {ibm875, "Το μάθημα αρχίζει στις οκτώ το πρωί και τελειώνει το μεσημέρι, όπως κάθε μέρα της εβδομάδας."},
      {ibm273, "Die Schüler müssen für die Prüfung üben, während die Gäste später über die Brücke zurückkehren."},
  };
  for (const auto& [encoding, text] : cases) {
    const Detection detection = detect(saved(text, encoding));
    EXPECT_TRUE(detection.unrecognized) << name(encoding);
    EXPECT_LE(detection.candidates.at(0).confidence, 0.5) << name(encoding);
    EXPECT_FALSE(detect(saved(text, encoding == ibm875 ? windows_1253 : windows_1252)).unrecognized);
  }
}

TEST(Detect, IsNoSurerThanTheEvidenceAllows) {
  const auto confidence = [](std::string_view text) {
    return detect(saved(text, windows_1252)).candidates.at(0).confidence;
  };
  EXPECT_LT(confidence("The total is 12\u00A0kg for the whole order."), 0.9);
  EXPECT_NEAR(confidence("We met at the café on Monday."), 0.95, 0.04);
  EXPECT_GT(confidence("Die Größe der Häuser überrascht mich."), 0.99);
}

TEST(Detect, TellsACapitalAlphaFromAnApostrophe) {
  for (const Encoding encoding : {windows_1253, iso_8859_7}) {
    for (const std::string_view text :
         {"<li>Άλλες επιλογές</li>", "<p>Το πρόγραμμα \"Άνοιγμα\" δεν βρέθηκε.</p>", "Γι’ αυτό ήρθα απ’ το σπίτι."}) {
      EXPECT_EQ(answer(saved(text, encoding)), name(encoding)) << text;
    }
  }
}

TEST(Detect, DoubtsValidUtf8OnlyIfItIsNonsenseAndAnotherReadingIsNot) {
  const std::string bytes = saved("系统,模式,id\r\n1,2,3\r\n", gbk);
  ASSERT_EQ(valid_utf8_prefix(bytes), bytes);
  const Detection detection = detect(bytes);
  EXPECT_EQ(detection.candidates.at(0).encoding, gbk);
  EXPECT_LT(detection.candidates.at(0).confidence, 0.9);
  EXPECT_EQ(detection.candidates.at(1).encoding, utf_8);
  EXPECT_EQ(detection::guess({.bytes = bytes, .doubts_utf8 = false}, {}).candidates.at(0).encoding, utf_8);
  for (const std::string_view text : {"да", "½¼¾", "±°", "ação", "ʰʲʷ", "αβγδ", "äöü", "«»", "³²¹"})
    EXPECT_EQ(answer(text), "UTF-8") << text;
}

TEST(Detect, IsNotMisledByATableOfLetters) {
  std::string table = "<?php\n$map = array(";
  for (char32_t letter = U'А'; letter <= U'я'; ++letter) {
    table += '\'';
    append_utf8(table, letter);
    table += "' => 'x', ";
  }
  for (const Encoding encoding : {windows_1251, koi8_r}) {
    EXPECT_EQ(answer(saved(table + ");\n// " + std::string(russian), encoding)), name(encoding));
  }
}

TEST(Detect, ReadsTextWithRunsOfNul) {
  const std::string padding(12, '\0');
  EXPECT_EQ(answer(saved("Иванов" + padding + "Москва" + padding + "Петрова" + padding + "Казань", windows_1251)),
            "windows-1251");
  EXPECT_EQ(answer("first line\n" + padding + "second line\n"), "ascii");
  EXPECT_EQ(answer(repeated("A\0\0\0\0\0\0\0"s, 40)), "binary");
  EXPECT_EQ(answer("notes.txt" + std::string(248, '\0') + "ustar" + std::string(250, '\0') + "some text in a tar file"),
            "binary");
}

TEST(Detect, DoesNotTakeARunOfAsciiForUtf16) {
  for (const std::string_view unit : {"00", "==", "01", "--", "aa"}) {
    for (const char* end : {"\x1A", "\r\n\x1A", "\x1A\x1A"})
      EXPECT_EQ(answer(repeated(unit, 50) + end), "ascii") << unit;
  }
}

TEST(Detect, DoubtsNonsense) {
  std::string bytes;
  for (unsigned i = 0; i < 200; ++i) bytes += static_cast<char>(0x80 + i * i * 37 % 127);
  EXPECT_LE(detect(bytes).candidates.at(0).confidence, 0.5);
}

TEST(Detect, ReadsALoneSymbolInEnglish) {
  for (const std::string_view text : {"©",
                                      "© 2024",
                                      "Copyright © Acme Ltd",
                                      "£5",
                                      "price,£12.50\r\n",
                                      "It costs 20 €.",
                                      "€100",
                                      "It’s fine",
                                      "don’t",
                                      "the users’ files",
                                      "He said “no”.",
                                      "Acme® and Zed™",
                                      "25°C",
                                      "wait…",
                                      "1990–1995",
                                      "yes—no",
                                      "• first",
                                      "a\u00A0b",
                                      "<td>\u00A0</td>",
                                      "½ cup",
                                      "10 µm",
                                      "See § 4",
                                      "5 m²",
                                      "café",
                                      "naïve",
                                      "José",
                                      "Next »",
                                      "±3"}) {
    const std::string bytes = saved(text, windows_1252);
    EXPECT_EQ(answer(bytes), "windows-1252") << text;
  }
}

TEST(Detect, IsNotDrownedByMarkupOrPadding) {
  const std::string script = repeated("<script>function next(item) { return item.value + 1; }</script>\n", 2000);
  const std::string padding = repeated("<td>\u00A0</td><td>© «»</td>", 20000);
  EXPECT_EQ(answer(script + saved("<p>Привет, мир</p>", koi8_r) + script), "KOI8-R");
  EXPECT_EQ(answer(saved(padding + std::string(russian), windows_1251)), "windows-1251");
  EXPECT_EQ(answer(saved(repeated("═", 500) + "\n" + std::string(russian), ibm866)), "IBM866");
}

TEST(Detect, FindsTheOnePlaceWhereNeighboursDiffer) {
  const std::string same = repeated("Może już było ciemno. ", 3000);
  EXPECT_EQ(answer(saved(same + "Są święta.", iso_8859_2)), "ISO-8859-2");
  EXPECT_EQ(answer(saved(same + "Są święta.", windows_1250)), "windows-1250");
}

TEST(Detect, KeepsToUtf8ThatIsDamagedOrCut) {
  const std::string text(russian);
  EXPECT_EQ(answer(text + "\xFF" + text), "UTF-8");
  EXPECT_TRUE(detect(text + "\xFF" + text).candidates[0].malformed);
  EXPECT_EQ(answer(text.substr(0, 5)), "UTF-8");
  EXPECT_FALSE(detect(text.substr(0, 5)).candidates[0].malformed);
  EXPECT_EQ(answer(text.substr(1, 12)), "UTF-8");
  EXPECT_EQ(answer("Größe der Häuser, caf\xE9 und Bäume"), "UTF-8");
  EXPECT_EQ(answer("un caf\xE9"), "windows-1252");
}

TEST(Detect, SurvivesAStrayByteInMultiByteText) {
  const std::string half = saved("今日は天気が良いので公園へ行きました。", shift_jis);
  const Candidate best = detect(half + "\xFF " + half).candidates.at(0);
  EXPECT_EQ(best.encoding, shift_jis);
  EXPECT_TRUE(best.malformed);
}

TEST(Detect, SurvivesAStrayNulInIso2022Jp) {
  EXPECT_EQ(answer(saved("山田太郎\0,東京都\n"s, iso_2022_jp)), "ISO-2022-JP");
}

TEST(Detect, NamesGb18030OnlyForFourByteSequences) {
  EXPECT_EQ(answer(saved("我们一起去公园散步", gb18030)), "GBK");
  EXPECT_EQ(answer(saved("我们一起去公园散步😀", gb18030)), "gb18030");
}

TEST(Detect, TellsBinaryDataFromTextWithControls) {
  std::string noise;
  for (std::uint32_t state = 1; noise.size() < 2000;)
    noise += static_cast<char>((state = state * 1664525 + 12345) >> 24);
  for (const std::string& bytes :
       {noise, std::string(100, '\0'), "\x89PNG\r\n\x1A\n"s, "%PDF-1.7\n%\xE2\xE3\xCF\xD3\n"s,
        "\177ELF\2\1\1\0\0\0\0\0\0\0\0\0\3\0>\0\1\0\0\0"s, "\0\1\2\3\xFF\xFE"s}) {
    EXPECT_EQ(answer(bytes), "binary") << testing::PrintToString(bytes.substr(0, 20));
  }
  for (const std::string& bytes : {""s, "\x1B[1mbold\x1B(B\x1B[m\n"s, "one\1two\1three\1four\n"s, "the end\r\n\x1A"s,
                                   "a stray \0 in a line"s, "a padded record" + std::string(100, '\0')}) {
    EXPECT_EQ(answer(bytes), "ascii") << testing::PrintToString(bytes);
  }
}

TEST(Detect, FollowsHintsOnlyWhereTheBytesLeaveRoom) {
  EXPECT_EQ(answer("\xE8"), "windows-1252");
  EXPECT_EQ(answer("\xE8", {.language = "ru-RU"}), "windows-1251");
  for (const char* url : {"https://user:pw@Example.RU.:8080/a.fr?b.de", "example.ru/page", "//пример.рф"}) {
    EXPECT_EQ(answer("\xE8", {.url = url}), "windows-1251") << url;
  }
  EXPECT_EQ(answer("\xE8", {.url = "https://ru.example.com/a.ru"}), "windows-1252");
  EXPECT_EQ(answer(saved(russian, koi8_r), {.url = "http://a.jp/", .language = "el"}), "KOI8-R");
}

TEST(Detect, AnswersOnlyWhatIsAllowed) {
  const std::string bytes = saved(russian, koi8_r);
  EXPECT_EQ(answer(bytes, {.candidates = {windows_1252, koi8_u}}), "KOI8-U");
  EXPECT_EQ(answer(bytes, {.candidates = {iso_8859_1}}), "windows-1252");
  EXPECT_EQ(answer(bytes, {.candidates = {utf_8}}), "UTF-8");
  EXPECT_EQ(answer(bytes, {.candidates = {utf_16le}}), "UTF-16LE");
  EXPECT_EQ(answer(russian, {.candidates = {gb18030}}), "gb18030");
  EXPECT_EQ(detect("plain", {.candidates = {big5}}).candidates.at(0).encoding, big5);
}

TEST(Detect, ShowsEachReadingWhereTheyDiffer) {
  const Detection detection = detect(saved("<p>Może już.</p><p>Są tu</p>", iso_8859_2), {.samples = true});
  ASSERT_GE(detection.candidates.size(), 2U);
  EXPECT_EQ(detection.candidates[0].sample, "Są tu");
  EXPECT_EQ(detection.candidates[1].sample, "S± tu");
}

std::string any_document() {
  std::string bytes;
  for (std::size_t parts = test::any_between(0, 4); parts > 0; --parts) {
    const Sample& sample = samples[test::any_between(0, std::size(samples) - 1)];
    const std::string text = saved(sample.text, test::any_of(sample.encodings));
    bytes += text.substr(test::any_between(0, text.size()), test::any_between(0, 60));
    if (test::any_between(0, 2) == 0) bytes += *rc::gen::arbitrary<std::string>();
    if (test::any_between(0, 4) == 0) bytes += repeated("plain ", test::any_between(0, 400));
  }
  return bytes;
}

std::string describe(const Detection& detection) {
  std::string text = detection.binary ? "binary" : detection.ascii ? "ascii" : "";
  for (const Candidate& candidate : detection.candidates) {
    text += " " + std::string(name(candidate.encoding)) + " " + std::to_string(candidate.confidence) + candidate.sample;
  }
  return text;
}

TEST(Detect, RanksDistinctReadingsOfAnyBytes) {
  EXPECT_TRUE(rc::check([] {
    const std::string bytes = any_document();
    const Detection detection = detect(bytes, {.samples = true});
    RC_ASSERT(detection.binary == detection.candidates.empty());
    std::set<std::string> texts;
    double sum = 0, previous = 1;
    for (const Candidate& candidate : detection.candidates) {
      RC_ASSERT(candidate.confidence <= std::exchange(previous, candidate.confidence));
      sum += candidate.confidence;
      RC_ASSERT(valid_utf8_prefix(candidate.sample).size() == candidate.sample.size());
      RC_ASSERT(texts.insert(decode(bytes, candidate.encoding).text).second);
    }
    RC_ASSERT(sum <= 1.000001);
  }));
}

TEST(Detector, GivesTheSameResultWhereverChunksEnd) {
  EXPECT_TRUE(rc::check([] {
    const std::string bytes = any_document();
    Detector detector({.samples = true});
    for (std::size_t at = 0, size = 0; at < bytes.size(); at += size) {
      detector.feed(std::string_view(bytes).substr(at, size = test::any_between(1, 200)));
    }
    RC_ASSERT(describe(detector.result()) == describe(detect(bytes, {.samples = true})));
  }));
}

TEST(Detector, WaitsThroughAnyAmountOfAscii) {
  const std::string log = repeated("\x1B[32mok\x1B[m " + std::string(1000, 'x') + "\n", 2500);
  for (const std::string& start : {std::string(3'000'000, ' '), log}) {
    Detector detector;
    detector.feed(start);
    EXPECT_FALSE(detector.done());
    EXPECT_TRUE(detector.result().ascii);
    const std::string rest = saved(russian, koi8_r) + std::string(1 << 20, ' ');
    detector.feed(rest);
    EXPECT_TRUE(detector.done());
    EXPECT_EQ(detector.result().candidates.at(0).encoding, koi8_r);
    EXPECT_EQ(answer(start + rest), "KOI8-R");
  }
}

}  // namespace
}  // namespace charsift
