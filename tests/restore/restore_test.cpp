#include <gtest/gtest.h>

#include <array>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "charsift/decoder.hpp"
#include "charsift/encoder.hpp"
#include "charsift/repair.hpp"
#include "support/schedule.hpp"
#include "text/repair/entry_points.hpp"
#include "text/restore/lexicon.hpp"

namespace charsift {
namespace {

std::string guessed(std::string_view text) { return fix(text, {.guess = true}).text; }

std::string repeated(std::string_view text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

TEST(Guess, RestoresLettersAndPunctuation) {
  const struct {
    std::string_view name, damaged, text;
  } cases[] = {
      {"a name", "M�ller", "Müller"},
      {"a question mark", "Espa?a", "España"},
      {"a garbled mark", "Der Schlï¿½ssel ist hier", "Der Schlüssel ist hier"},
      {"a mark for each byte", "Fran��ois a mang�� une cr��pe", "François a mangé une crêpe"},
      {"a question mark for each byte", "Die Gr????e der T??r ist sch??n", "Die Größe der Tür ist schön"},
      {"two letters behind one mark", "Mieszkamy na p�nocy kraju", "Mieszkamy na północy kraju"},
      {"only what Latin-1 lacks", "To je p?íli? velký ?lov?k", "To je příliš velký člověk"},
      {"an apostrophe", "It�s what we don�t know", "It’s what we don’t know"},
      {"quotes", "It was �quoted� in the paper", "It was “quoted” in the paper"},
      {"a price", "5 �", "5 €"},
      {"words of one letter", "Il est all� � Paris", "Il est allé à Paris"},
      {"capitals", "�STERREICH UND M�NCHEN", "ÖSTERREICH UND MÜNCHEN"},
      {"the dotted capital", "Bug�n �stanbul �ok g�zel", "Bugün İstanbul çok güzel"},
      {"a word that is not listed", "Die Sonnenblumen�lm�hle steht hier", "Die Sonnenblumenölmühle steht hier"},
      {"behind an escape", "'Wir reden\\n�ber die Sch�ler'", "'Wir reden\\nüber die Schüler'"},
      {"a real question beside lost letters", "K?nnen Sie das f?r mich tun?", "Können Sie das für mich tun?"},
  };
  for (const auto& [name, damaged, text] : cases) {
    EXPECT_EQ(guessed(damaged), text) << name;
    EXPECT_EQ(guessed(text), text) << name;
  }
}

TEST(Guess, LeavesRealQuestionMarksEvenAmongLostLetters) {
  const std::string damaged = "Die Gr??e der T?r ist f?r M?ller m?glich.\nSch?ne Gr??e aus K?ln.\n";
  for (const std::string line :
       {"Wie geht es?", "Bist du da? Ja.", "Was???", "https://example.de/f?r", "seite.php?r", "/suche?q=1",
        "x = f?r:n;", "int y = a ? b : c;", "<?php echo $f?->r; ?>", "if (s?.r) { m(); }", "WHERE id = ? AND n = ?",
        "re.match(r'https?://', u)", "??????", "??? ????? ??", "1,?,3"}) {
    EXPECT_EQ(guessed(line), line);
    EXPECT_TRUE(guessed(damaged + line).ends_with("Köln.\n" + line)) << guessed(damaged + line);
  }
}

TEST(Guess, InventsNothing) {
  for (const std::string_view text : {"������", "������ � ����� ��", "�", "1;�;2", "���e�X�g����"}) {
    EXPECT_EQ(guessed(text), text);
  }
}

TEST(Guess, PrefersTheWordThatIsIntactInTheFile) {
  const std::string between = repeated("Nothing is lost in this line.\n", 10'000);
  EXPECT_TRUE(guessed("Frau M�ller\n" + between + "Herr Möller\n").starts_with("Frau Möller\n"));
  EXPECT_TRUE(guessed("Herr Möller\n" + between + "Frau M?ller\n").ends_with("Frau Möller\n"));
  EXPECT_EQ(guessed("Zyxåwø;1\nZyx�w�;2\n"), "Zyxåwø;1\nZyxåwø;2\n");
  EXPECT_EQ(guessed("Это Кузнецовский мост. Кузн��цовский мост длинный."),
            "Это Кузнецовский мост. Кузнецовский мост длинный.");
}

TEST(Guess, TellsEachGuessAtItsPlaceInTheInput) {
  const std::string input = "cafÃ© und\nHerr M�ller ������";
  std::vector<std::string> seen;
  Repairer repairer({.guess = true}, [&](const Change& change) {
    seen.push_back(input.substr(change.range.begin, change.range.size()) + ">" + std::string(change.after));
    EXPECT_EQ(change.confidence.has_value(), change.line == 2);
    if (!change.confidence) return;
    EXPECT_GE(*change.confidence, 0.6);
    ASSERT_FALSE(change.alternatives.empty());
    EXPECT_LE(*change.confidence + change.alternatives[0].confidence, 1);
  });
  EXPECT_EQ(run_all(repairer, input).faults.count, 6);
  EXPECT_EQ(seen.back(), "M�ller>Müller");
  EXPECT_EQ(repairer.report().stories.size(), 2);
  EXPECT_EQ(repairer.report().lost.first_offset, input.find("���"));
}

TEST(Guess, RefusesADamagedLexiconOrSurvivesIt) {
  const std::string_view whole = repair::settings_for({}).options.lexicon;
  for (const std::size_t size : {std::size_t{1}, std::size_t{20}, whole.size() / 2, whole.size() - 1}) {
    EXPECT_THROW(Repairer({.guess = true, .lexicon = whole.substr(0, size)}), std::invalid_argument) << size;
  }
  std::string copy(whole);
  EXPECT_EQ(fix("M�ller", {.guess = true, .lexicon = copy}).text, "Müller");
  std::mt19937 random(1);
  for (std::size_t at = 1'000'000; at < 7'000'000; at += 7) copy[at] = static_cast<char>(random());
  const std::string text = fix("Herr M�ller aus K�ln ist sch�n", {.guess = true, .lexicon = copy}).text;
  EXPECT_EQ(valid_utf8_prefix(text), text);
}

TEST(Guess, ChangesOnlyMarksInAnyText) {
  const std::string_view pieces[] = {"�", "?", "��", "a", "E",  "ss", " ",  "\n", "5",
                                     "’", "ü", "İ",  ".", "\"", "ж",  "語", "\\n"};
  const auto plain_part = [](std::string text) {
    std::erase_if(text, [](char c) { return c == '?' || (c & 0x80) != 0; });
    return text;
  };
  std::mt19937 random(1);
  for (int round = 0; round < 60; ++round) {
    std::string text;
    for (int i = 0; i < 80; ++i) text += pieces[random() % (round % 3 == 0 ? 6 : std::size(pieces))];
    const std::string result = guessed(text);
    EXPECT_EQ(valid_utf8_prefix(result), result);
    EXPECT_EQ(plain_part(result), plain_part(fix(text).text)) << text;
  }
}

/// As an editor saves it that has opened it as UTF-8.
std::string damaged(std::string_view text, Encoding encoding) {
  return decode(encode(text, encoding).text, Encoding::utf_8).text;
}

TEST(Original, KeepsTheEditsInEachEncoding) {
  const struct {
    Encoding encoding;
    std::string one, two, three, four;
  } cases[] = {
      {Encoding::windows_1252, "Grüße aus Köln", "„Schön“, sagte er", "für 5 € mehr", "Bär"},
      {Encoding::iso_8859_2, "Pół książki", "Příliš žluťoučký kůň", "árvíztűrő tükör", "żółć"},
      {Encoding::windows_1251, "Съешь ещё этих булок", "да выпей же чаю", "Широкая электрификация", "южных губерний"},
      {Encoding::shift_jis, "日本語の表示テスト", "ソフトウェア 能力", "東京都 千代田区", "ありがとう"},
      {Encoding::gbk, "联通的中文测试", "这是 第二行文字", "谢谢 你们", "北京欢迎你"},
      {Encoding::euc_kr, "한국어 문장입니다", "치킨 한 마리", "서울특별시 종로구", "감사합니다"},
  };
  for (const auto& [encoding, one, two, three, four] : cases) {
    const std::array<std::string, 4> lines{one, two, three, four};
    const auto edited = [&lines](auto spell) {
      return spell(lines[3]) + "\r\nnew: naïve\r\n<b>" + spell(lines[0]) + "</b>\r\n" + spell(lines[1]) + " and " +
             spell(lines[2]);
    };
    std::string text;
    for (const std::string& line : {one, two, three, std::string("plain"), four}) text.append(line) += '\n';
    const std::string original = encode(text, encoding).text;
    const Encoding own = encoding;
    const std::string input = edited([own](const std::string& line) { return damaged(line, own); });
    EXPECT_EQ(fix(input, {.legacy = encoding, .original = original}).text, edited(std::identity{})) << encoding;
  }
}

TEST(Original, FindsHowTheCharactersWereLost) {
  const std::string_view original = "Größe: „Dvořák“?\nnoch größer\n";
  for (const std::string_view input :
       {"Gr??e: ?Dvo??k??\nviel gr??er\n", "Gr����e: ���Dvo����k���?\nviel gr����er\n",
        "Größe: „Dvo?ák“?\nviel größer\n", "Grï¿½ï¿½e: ï¿½Dvoï¿½ï¿½kï¿½?\nviel grï¿½ï¿½er\n"}) {
    EXPECT_EQ(fix(input, {.original = original}).text, "Größe: „Dvořák“?\nviel größer\n") << input;
  }
}

TEST(Original, ReportsWhatItCannotKnow) {
  const struct {
    std::string_view name, original, input, text;
    std::uint64_t unaligned;
  } cases[] = {
      {"alike, in order", "a\nда\nне\nb\n", "new\na\n��\n��\nb\n", "new\na\nда\nне\nb\n", 0},
      {"one of two alike is gone", "a\nда\nне\nb\n", "a\n��\nb\n", "a\n��\nb\n", 1},
      {"part of a word is gone", "a привет b\n", "a ���� b\n", "a ���� b\n", 1},
      {"a word is gone", "раз четыре пять\n", "��� ����\n", "раз пять\n", 0},
      {"a word is split", "x привет y\n", "x ���-��� y\n", "x при-вет y\n", 0},
      {"another text", "a\nмама мыла раму\nb\n", "a\n�� ������� ���\nb\n", "a\n�� ������� ���\nb\n", 3},
  };
  for (const auto& [name, original, input, text, unaligned] : cases) {
    const std::string bytes = encode(original, Encoding::windows_1251).text;
    Repairer repairer({.legacy = Encoding::windows_1251, .original = bytes});
    EXPECT_EQ(run_all(repairer, input).text, text) << name;
    EXPECT_EQ(repairer.report().unaligned.count, unaligned) << name;
  }
}

TEST(Restore, GivesTheSameTextWhereverChunksEnd) {
  const std::string original = "Bär und Löwe\n", filler = repeated("Nothing is lost in this line.\n", 2'500);
  const std::string input = "B�r und L�we\n" + filler + "Herr M�ller im cafÃ©\n" + filler + "Möller";
  const std::string text = original + filler + "Herr Möller im café\n" + filler + "Möller";
  for (const test::Schedule& schedule :
       {test::Schedule{}, test::Schedule{{1, 4093, 7}, 16}, test::Schedule{{65'537}, 999}}) {
    EXPECT_TRUE(test::run_stage(Repairer({.guess = true, .original = original}), input, schedule) == text) << schedule;
  }
}

}  // namespace
}  // namespace charsift
