#include <gtest/gtest.h>

#include "charsift/charsift.hpp"
#include "support/property.hpp"

namespace charsift::test {
namespace {

using namespace std::string_literals;
using enum Encoding;

constexpr std::size_t mebibyte = 1 << 20;

TEST(Sniff, FollowsTheOrderForEachType) {
  const std::string meta = "<meta charset=koi8-r>";
  const struct {
    std::string bytes;
    SniffOptions options;
    Encoding encoding;
    Source source;
  } cases[] = {
      {"\uFEFF" + meta, {.from = big5}, utf_8, Source::bom},
      {meta, {.content_type = "text/html;charset=gbk", .from = iso_8859_1}, windows_1252, Source::user},
      {meta, {.content_type = "application/octet-stream"}, koi8_r, Source::meta},
      {meta, {.file_name = "NOTES.TXT"}, windows_1252, Source::fallback},
      {"\r\n" + meta, {.link_charset = "gbk"}, koi8_r, Source::meta},
      {"<p>", {.link_charset = "gbk"}, gbk, Source::link},
      {"<p>", {.link_charset = "utf-16"}, windows_1252, Source::fallback},
      {"<p>é", {}, utf_8, Source::detected},
      {"<p>é", {.detect = false}, windows_1252, Source::fallback},
      {"é\xE2\x82", {}, utf_8, Source::detected},
      {"a", {.fallback = koi8_r}, koi8_r, Source::fallback},
      {"a", {.language = "ru_RU.UTF-8"}, windows_1251, Source::fallback},
      {"a", {.language = "zh-TW"}, big5, Source::fallback},
      {"a", {.language = "zh-Hans-HK"}, gbk, Source::fallback},
      {"<rss/>", {.link_charset = "gbk"}, utf_8, Source::fallback},
      {"\n<?xml version='1.0' encoding='koi8-r'?><rss/>", {}, koi8_r, Source::xml_declaration},
      {"<?xml version='1.0'?><html>" + meta, {}, koi8_r, Source::meta},
      {"@charset \"gbk\";", {}, gbk, Source::css_charset},
      {meta, {.content_type = "text/javascript", .link_charset = "gbk"}, gbk, Source::link},
      {"{}", {.content_type = "application/ld+json; charset=gbk"}, utf_8, Source::fallback},
      {"\xFF\xFE{\0"s, {.content_type = "application/json"}, utf_8, Source::fallback},
      {"\xFF\xFE{\0"s, {.file_name = "saved.json"}, utf_16le, Source::bom},
      {"\xFF\xFE\0\0a\0\0\0"s, {}, utf_32le, Source::bom},
      {"\xFF\xFE\0\0a\0\0\0"s, {.from = utf_16le}, utf_16le, Source::bom},
      {"\0\0\0<\0\0\0a"s, {.type = DocumentType::xml}, utf_32be, Source::xml_declaration},
      {"\x4C\x6F\xA7\x94\x93\x40\x85\x95\x83\x96\x84\x89\x95\x87\x7E\x7F\x83\x97\xF5\xF0\xF0\x7F\x6F\x6E",
       {},
       ibm500,
       Source::xml_declaration},
  };
  for (const auto& [bytes, options, encoding, source] : cases) {
    const Decision decision = sniff(bytes, options);
    EXPECT_EQ(decision.encoding, encoding) << bytes;
    EXPECT_EQ(name(decision.source), name(source)) << bytes;
  }
}

TEST(Sniff, ExplainsItself) {
  const Decision decision = sniff("<meta charset=cp932><meta charset=utf-16>", {.content_type = "text/html;charset=x"});
  ASSERT_EQ(decision.evidence.size(), 3U);
  EXPECT_EQ(decision.evidence[1].label, "cp932");
  EXPECT_EQ(decision.evidence[1].offset, 14U);
  EXPECT_EQ(decision.evidence[2].encoding, utf_8);
  ASSERT_EQ(decision.warnings.size(), 2U);
  EXPECT_NE(decision.warnings[1].find("Shift_JIS"), std::string::npos);
}

TEST(Sniff, NeverConcludesAsciiFromAPrefix) {
  const std::string log = "\x1B[1m" + std::string(2 * mebibyte, 'a');
  EXPECT_TRUE(sniff(log).ascii);
  EXPECT_EQ(sniff(log).warnings.size(), 0U);
  EXPECT_FALSE(sniff(log + "é").ascii);
  EXPECT_EQ(sniff(log + "é").encoding, utf_8);
}

TEST(Sniff, TakesALateMetaOnlyWithinTheWindow) {
  const std::string meta = "<meta charset=koi8-r>", filler(mebibyte - meta.size() - 1, ' ');
  EXPECT_EQ(sniff("<p>" + filler + filler + meta).source, Source::meta);
  EXPECT_EQ(sniff("<p>\xE9" + filler + meta).source, Source::meta);
  EXPECT_NE(sniff("<p>\xE9 " + filler + meta).source, Source::meta);
}

TEST(DocumentDecoder, PassesAsciiOnBeforeItDecides) {
  DocumentDecoder decoder;
  const std::string ascii(5000, 'a');
  std::vector<char> out(8192);
  EXPECT_EQ(decoder.run(ascii + "é", out, false).written, ascii.size());
  EXPECT_EQ(decoder.decision(), nullptr);
  EXPECT_EQ(decoder.run("", out, true).written, 2U);
  EXPECT_EQ(decoder.decision()->encoding, utf_8);
}

TEST(DocumentDecoder, AgreesWithTheWholeBufferForm) {
  EXPECT_TRUE(rc::check([] {
    const std::string atoms[] = {"<p>",
                                 "<meta charset=koi8-r>",
                                 "<meta charset=iso-2022-jp>",
                                 "<meta charset=hz-gb-2312>",
                                 "<title>",
                                 "</title>",
                                 "<!--",
                                 "-->",
                                 "é",
                                 "\xE9",
                                 "\x1B$B",
                                 "\x0E",
                                 "\xFF\xFE",
                                 "\0"s,
                                 std::string(500, 'a'),
                                 std::string(1020, ' ')};
    std::string bytes;
    const bool passes_window = any_between(0, 7) == 0;
    for (std::size_t count = any_between(0, 10); count > 0; --count) {
      bytes += passes_window && count % 4 == 2 ? std::string(mebibyte - any_between(0, 30), 'a') : any_of(atoms);
    }
    const SniffOptions options{.type = any_of(std::array{DocumentType::html, DocumentType::html, DocumentType::text}),
                               .detect = any_between(0, 3) > 0};
    Schedule schedule = any_schedule();
    if (passes_window) schedule = {{any_between(1000, 70000)}, 65536};
    const Document whole = decode_document(bytes, options);
    DocumentDecoder decoder(options);
    RC_ASSERT(static_cast<bool>(run_stage(decoder, bytes, schedule) == whole.text));
    RC_ASSERT(decoder.faults() == whole.faults);
    RC_ASSERT(decoder.decision()->encoding == whole.decision.encoding);
    RC_ASSERT(decoder.decision()->ascii == whole.decision.ascii);
    RC_ASSERT(decoder.decision()->warnings == whole.decision.warnings);
  }));
}

TEST(Sniff, FindsTheMetaThatTheTokenizerFinds) {
  EXPECT_TRUE(rc::check([] {
    const std::string atoms[] = {"<meta charset=koi8-r>",
                                 "<META http-equiv=Content-Type content='a; charset=gbk'>",
                                 "<meta http-equiv=content-type content='&#99;harset=big5'>",
                                 "<meta/charset='x'>",
                                 "<meta name=a content=\"",
                                 "<?xml encoding='x'?>",
                                 "<title>",
                                 "</title>",
                                 "<script>",
                                 "</script>",
                                 "<svg>",
                                 "<![CDATA[",
                                 "<!--",
                                 "-->",
                                 "--!>",
                                 "<a/b='",
                                 "<a b=",
                                 "<plaintext>",
                                 "'",
                                 "\"",
                                 ">",
                                 "<",
                                 "</",
                                 " ",
                                 "\n",
                                 std::string(1000, 'a')};
    std::string bytes;
    for (std::size_t count = any_between(1, 7); count > 0; --count) bytes += any_of(atoms);
    // In a page of this name, every byte is tokenized, in case it is code.
    const Decision quick = sniff(bytes, {.type = DocumentType::html}), slow = sniff(bytes, {.file_name = "a.shtml"});
    RC_ASSERT(quick.encoding == slow.encoding);
    RC_ASSERT(quick.warnings == slow.warnings);
    RC_ASSERT(std::ranges::equal(quick.evidence, slow.evidence, {}, &Evidence::offset, &Evidence::offset));
  }));
}

TEST(Sniff, ChecksALongTextAsClosely) {
  const auto is_contradicted = [](std::string_view start, std::string_view end, Encoding saved, Encoding declared) {
    std::string text;
    while (text.size() < 6000) text += start;
    const std::string header = "text/plain; charset=" + std::string(name(declared));
    return decode_document(encode(text.append(end), saved).text, {.content_type = header}).decision.contradicted;
  };
  const std::string_view hungarian = "A város közepén álló régi épület már évek óta üresen áll. ",
                         twins = "Az első időszakban a működő erőművek jelentősen bővültek, ők előre tűntek.",
                         japanese = "これはにほんごのぶんしょうです。きのうはともだちと東京へ行きました。";
  EXPECT_FALSE(is_contradicted(hungarian, twins, iso_8859_2, iso_8859_2));
  EXPECT_FALSE(is_contradicted(hungarian, "", iso_8859_2, windows_1252));
  EXPECT_TRUE(is_contradicted(hungarian, twins, iso_8859_2, windows_1252));
  EXPECT_FALSE(is_contradicted(japanese, "", euc_jp, euc_jp));
  EXPECT_TRUE(is_contradicted(japanese, "", euc_jp, euc_kr));
  EXPECT_TRUE(is_contradicted("Вчера вечером мы долго гуляли по набережной. ", "", koi8_r, windows_1251));
}

TEST(DecodeDocument, GivesTheSameWithACopyAsWithout) {
  std::string cut_by_the_window = "a";
  while (cut_by_the_window.size() < (1 << 20) + 9) cut_by_the_window += "€";
  const std::string starts[] = {"", "<p>~a ~", "~{", std::string(5000, 'a') + "~/", "\x1B[0m", "\uFEFF"};
  const std::string ends[] = {
      "", "Größe", "Gr\xF6\xDF", "Größe\xC3", "é<meta charset=koi8-r>", cut_by_the_window, cut_by_the_window + "\xFF"};
  const SniffOptions sources[] = {{.content_type = "text/html"},
                                  {.content_type = "text/plain;charset=utf-8"},
                                  {.content_type = "text/plain;charset=utf-8", .trust = Trust::bytes},
                                  {.content_type = "text/html", .detect = false},
                                  {.content_type = "application/xml", .detect = false}};
  std::string storage;
  for (const std::string& start : starts) {
    for (const std::string& end : ends) {
      for (const SniffOptions& source : sources) {
        const std::string bytes = start + end;
        SCOPED_TRACE(start.substr(0, 9) + end.substr(0, 9) + ' ' + source.content_type);
        const Document copy = decode_document(bytes, source);
        const DocumentView view = decode_document_view(bytes, storage, source);
        EXPECT_TRUE(copy.text == view.text);
        EXPECT_EQ(copy.faults, view.faults);
        const auto fields = [](const Decision& one) {
          return std::tie(one.encoding, one.source, one.confidence, one.ascii, one.language, one.warnings);
        };
        EXPECT_EQ(fields(copy.decision), fields(view.decision));
      }
    }
  }
}

TEST(DecodeDocument, SkipsTheLanguageAndTheCopyOnRequest) {
  const std::string text = "Вчера вечером мы долго гуляли по набережной.", marked = "\uFEFF" + text;
  std::string storage;
  for (const std::string& bytes : {text, encode(text, windows_1251).text}) {
    EXPECT_EQ(decode_document(bytes).decision.language, "ru");
    const DocumentView view = decode_document_view(bytes, storage, {.detect_language = false});
    EXPECT_EQ(view.text, text);
    EXPECT_EQ(view.text.data(), bytes == text ? bytes.data() : storage.data());
    EXPECT_EQ(view.decision.language, "");
  }
  EXPECT_EQ(decode_document_view(marked, storage).text.data(), marked.data() + 3);
  const std::string_view ascii = "abc";
  EXPECT_EQ(decode_document_view(ascii, storage, {.from = shift_jis}).text.data(), ascii.data());
  const DocumentView cut = decode_document_view("a\x82\xA0\x82", storage, {.from = shift_jis});
  EXPECT_EQ(cut.text, "aあ\uFFFD");
  EXPECT_EQ(cut.faults, (Faults{1, {3, 4}, {3, 4}}));
}

}  // namespace
}  // namespace charsift::test
