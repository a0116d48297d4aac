#include "charsift/transcode.hpp"

#include <gtest/gtest.h>

#include "support/property.hpp"

namespace charsift::test {
namespace {

using namespace std::string_literals;
using enum Encoding;
using Type = DocumentType;

// The output, with "{offset:line}" for a failure.
std::string in_chunks(std::string_view bytes, const TranscodeOptions& options, std::size_t chunk) {
  std::string output;
  Transcoder transcoder(options, [&](std::string_view more) { output += more; });
  for (; !bytes.empty(); bytes.remove_prefix(std::min(chunk, bytes.size())))
    transcoder.write(bytes.substr(0, chunk), false);
  if (transcoder.write({}, true)) return output;
  const Place& place = transcoder.report().failure->place;
  return output + '{' + std::to_string(place.offset) + ':' + std::to_string(place.line) + '}';
}

// A stream is held until 1,024 bytes have come, so each case also runs behind that many.
void expect_converts(std::string_view input, const TranscodeOptions& options, std::string_view expected) {
  EXPECT_EQ(in_chunks(input, options, input.size()), expected) << input;
  if (options.declare || expected.ends_with('}') || !options.source.from) return;
  const std::string padding(1024, ' ');
  for (const std::size_t chunk : {1, 2, 3}) {
    EXPECT_EQ(in_chunks(padding + std::string(input), options, chunk), padding + std::string(expected)) << chunk;
  }
}

TranscodeOptions from_utf8(Type type, Encoding to, Unmappable unmappable = Unmappable::fail) {
  return {.source = {.type = type, .from = utf_8}, .to = to, .unmappable = unmappable};
}

struct Case {
  Type type;
  std::string_view input, expected;
};

void expect_in_ascii(Unmappable unmappable, std::initializer_list<Case> cases) {
  for (const auto& [type, input, expected] : cases)
    expect_converts(input, from_utf8(type, us_ascii, unmappable), expected);
}

TEST(Transcoder, WritesAReferenceOnlyWhereOneIsRead) {
  expect_in_ascii(
      Unmappable::html,
      {
          {Type::html, "<p title='é'>🚲<title>é</title>", "<p title='&#233;'>&#128690;<title>&#233;</title>"},
          {Type::html, R"(<script>"é🚲\é\\é"</script>é)",
           R"(<script>"\u00e9\ud83d\udeb2\u00e9\\\u00e9"</script>&#233;)"},
          {Type::html, "<style>a{content:'éa'}</style>", R"(<style>a{content:'\E9 a'}</style>)"},
          {Type::html, "<script type=text/template>é", "<script type=text/template>{27:1}"},
          {Type::html, "\n<!-- é -->", "\n<!-- {6:2}"},
          {Type::html, "<xmp>é", "<xmp>{5:1}"},
          {Type::html, "<p é>", "<p {3:1}"},
          {Type::html, "\u0092", "{0:1}"},
          {Type::css, "é", "\\E9 "},
          {Type::text, "a<bé", "a<b&#233;"},
      });
  expect_in_ascii(Unmappable::xml, {
                                       {Type::xml, "<a><![CDATA[1é2]]></a>", "<a><![CDATA[1]]>&#233;<![CDATA[2]]></a>"},
                                       {Type::xml, "<script>\u0092</script>", "<script>&#146;</script>"},
                                       {Type::xml, "<é/>", "<{1:1}"},
                                       {Type::xml, "<?a é?>", "<?a {4:1}"},
                                       {Type::xml, "\uFFFF", "{0:1}"},
                                   });
}

TEST(Transcoder, TreatsARunOfKnownCharactersAsEachAlone) {
  expect_in_ascii(Unmappable::html, {{Type::html, "я яя<!-- яя", "&#1103; &#1103;&#1103;<!-- {12:1}"},
                                     {Type::script, "'я\\яяя'", R"('\u044f\u044f\u044f\u044f')"}});
  // The target lacks U+2190, but a last one with a mark goes the long way, and keeps the mark.
  expect_converts("← ←←\u0301 ←", from_utf8(Type::text, windows_1258, Unmappable::question), "? ??\xEC ?");
}

TEST(Transcoder, SpellsFromMemoryAsItDoesAtFirstSight) {
  EXPECT_TRUE(rc::check([] {
    const std::string_view atoms[] = {"ж",     "ь",      "«",        "é",         "и\u0306", "e\u0301",   "\u200B",
                                      "⁆",     "＜",     "＼",       "＊",        "＆",      " ",         "a",
                                      "<",     ">",      "&",        "\\",        "/",       "]",         "\"",
                                      "<a b=", "<a b='", "<script>", "</script>", "<style>", "<![CDATA[", "жжж ьь"};
    std::string text;
    for (std::size_t count = any_between(0, 25); count > 0; --count) text += any_of(atoms);
    const TranscodeOptions options =
        from_utf8(any_of(std::array{Type::html, Type::xml, Type::text, Type::css, Type::script}),
                  any_of(std::array{us_ascii, windows_1252, iso_2022_jp, ibm037}),
                  any_of(std::array{Unmappable::html, Unmappable::translit, Unmappable::json, Unmappable::question}));
    // Enough repeats for it to start remembering, in characters that every target lacks.
    std::string start;
    for (int i = 0; i < 80; ++i) start += "אב ";
    start += "жь\u200B⁆＜＼＊＆«é жь\u200B⁆＜＼＊＆«é \n";
    const Transcoded before = transcode(start, options), alone = transcode(text, options),
                     both = transcode(start + text, options);
    RC_ASSERT(both.bytes == before.bytes + alone.bytes);
    for (const auto tally : {&TranscodeReport::escaped, &TranscodeReport::approximated, &TranscodeReport::lost}) {
      RC_ASSERT((both.report.*tally).count == (before.report.*tally).count + (alone.report.*tally).count);
    }
  }));
}

TEST(Transcoder, OffersPlainSubstitutes) {
  expect_in_ascii(Unmappable::json, {{Type::text, "\"é\"", R"("\u00e9")"}});
  expect_in_ascii(Unmappable::css, {{Type::text, "🚲", "\\1F6B2 "}});
  expect_in_ascii(Unmappable::question, {{Type::text, "aéb", "a?b"}});
  expect_in_ascii(Unmappable::skip, {{Type::text, "aéb", "ab"}});
  expect_converts("あ🚲あ¥", from_utf8(Type::text, iso_2022_jp, Unmappable::skip), "\x1B$B$\"$\"\x1B(J\\\x1B(B");
  expect_converts("あ🚲", from_utf8(Type::text, iso_2022_jp), "\x1B$B$\"\x1B(B{3:1}");
}

TEST(Transcoder, ApproximatesWithoutCreatingSyntax) {
  expect_in_ascii(Unmappable::translit,
                  {
                      {Type::text, "“e\u0301” ‹ 漢", "\"e\" < ?"},
                      {Type::html, "<p title=\"“a”\">‹b›", "<p title=\"&#34;a&#34;\">&#60;b&#62;"},
                      {Type::html, "<p a=b\u00A0c>", "<p a=b&#32;c>"},
                      {Type::html, "<é &ämp; <\u200Bb>", "<&#101; &&#97;mp; <&#8203;b>"},
                      {Type::html, "<script>'it’s </scrípt>'", R"(<script>'it\u0027s </scr\u0069pt>')"},
                      {Type::html, "<!-- é -–> -->", "<!-- e -_> -->"},
                      {Type::html, "<scrípt>", "<scr{4:1}"},
                      {Type::xml, "<![CDATA[]]›]]>", "<![CDATA[]]]]>&#62;<![CDATA[]]>"},
                      {Type::json, "\"“\"", R"("\u0022")"},
                  });
}

TEST(Transcoder, TriesEquivalentSpellingsFirst) {
  expect_converts("cafe\u0301 e\u0301", from_utf8(Type::text, iso_8859_1), "caf\xE9 \xE9");
  expect_converts("Việt Việt à", from_utf8(Type::text, windows_1258), "Vi\xEA\xF2t Vi\xEA\xF2t \xE0");
  expect_converts("\u1100\u1161", from_utf8(Type::text, euc_kr), "\xB0\xA1");
  expect_converts("か\u3099", from_utf8(Type::text, iso_2022_jp), "\x1B$B$,\x1B(B");
  std::string marks;
  for (int i = 0; i < 40; ++i) marks += "\u0301";
  expect_converts("e" + marks, from_utf8(Type::text, iso_8859_1, Unmappable::question), "e" + std::string(40, '?'));
  expect_converts("<b>\u0338", from_utf8(Type::html, gbk, Unmappable::html), "<b>&#824;");
}

TEST(Transcoder, RewritesRealDeclarationsOnly) {
  const Case cases[] = {
      {Type::html, "<meta charset='utf-8'><!-- <meta charset=a> --><p>charset=b",
       "<meta charset='KOI8-R'><!-- <meta charset=a> --><p>charset=b"},
      {Type::html, "<META CONTENT='text/html; CHARSET=utf-8' HTTP-EQUIV=Content-Type><meta name=a content='charset=b'>",
       "<META CONTENT='text/html; CHARSET=KOI8-R' HTTP-EQUIV=Content-Type><meta name=a content='charset=b'>"},
      {Type::html, "<!doctype html><html><head><title>",
       "<!doctype html><html><head><meta charset=\"KOI8-R\" /><title>"},
      {Type::html, "<!doctype html><p>", "<!doctype html><meta charset=\"KOI8-R\" /><p>"},
      {Type::html, "<p>fragment", "<p>fragment"},
      {Type::html, "<?xml version='1.0' encoding='utf-8'?><meta charset=koi8-r>",
       "<?xml version='1.0' encoding='KOI8-R'?><meta charset=koi8-r>"},
      {Type::xml, "<?xml version='1.0' standalone='no'?><a/>",
       "<?xml version='1.0' encoding=\"KOI8-R\" standalone='no'?><a/>"},
      {Type::xml, "\uFEFF<a/>", R"(<?xml version="1.0" encoding="KOI8-R"?><a/>)"},
      {Type::css, "@charset \"utf-8\";a{}", "@charset \"KOI8-R\";a{}"},
      {Type::css, "a{}", "@charset \"KOI8-R\";\na{}"},
      {Type::text, "<meta charset=utf-8>", "<meta charset=utf-8>"},
  };
  for (const auto& [type, input, expected] : cases) {
    TranscodeOptions options = from_utf8(type, koi8_r);
    options.declare = true;
    options.bom = WriteBom::keep;
    expect_converts(input, options, expected);
    expect_converts(expected, options, expected);
  }
}

TEST(Transcoder, WritesAByteOrderMarkAsAsked) {
  expect_converts("\uFEFFa", {}, "a");
  expect_converts("\uFEFFa", {.to = utf_16be, .bom = WriteBom::keep}, "\xFE\xFF\0a"s);
  expect_converts("a", {.bom = WriteBom::keep}, "a");
  expect_converts("", {.bom = WriteBom::add}, "\uFEFF");
  expect_converts("\uFEFFa", {.to = koi8_r, .bom = WriteBom::keep}, "{0:1}");
  EXPECT_EQ(transcode("+/v8-a", {.source = {.from = utf_7}}).bytes, "a");
  EXPECT_EQ(transcode("\uFEFF\xED\xA0\xBD\xED\xBA\xB2", {.source = {.from = cesu_8}}).bytes, "🚲");
}

TEST(Transcoder, PlacesFaultsInTheSourceThroughEveryStep) {
  std::string page = "<meta charset=shift_jis>\n";
  for (int line = 0; line < 30000; ++line) page += "\x82\xA0\x82\xA2 text\n";
  const std::string twice = page + "\x82\xA0\x93\xAD\n\x82<" + page;
  TranscodeOptions options{
      .to = euc_kr, .malformed = Malformed::replace, .unmappable = Unmappable::question, .declare = true};
  for (const auto form : {std::optional<Form>(), std::optional(Form::nfc)}) {
    options.normalize = form;
    const TranscodeReport report = transcode(twice, options).report;
    EXPECT_EQ(report.lost.count, 2U);
    EXPECT_EQ(std::tuple(report.lost.first.offset, report.lost.first.line, report.lost.first.bytes,
                         report.lost.first.character),
              std::tuple(page.size() + 2, 30002, "\x93\xAD", U'働'));
    EXPECT_EQ(std::tuple(report.malformed.first.offset, report.malformed.first.line, report.malformed.first.bytes),
              std::tuple(page.size() + 5, 30003, "\x82"));
  }
  expect_converts("\xFF\xFE\n\0\0\xDC"s, {}, "\n{4:2}");
  EXPECT_EQ(transcode("a\xFF"
                      "b",
                      {.source = {.from = utf_8}, .malformed = Malformed::skip})
                .bytes,
            "ab");
}

TEST(Transcoder, DependsOnNoSplit) {
  EXPECT_TRUE(rc::check([] {
    std::string long_marks;
    for (int i = 0; i < 40; ++i) long_marks += "\u0301";
    const std::string atoms[] = {"<p a='", "'>", "<script>", "</script>", "<meta charset=utf-8>",
                                 "<head>", "e",  "\u0301",   "\u0323",    "é",
                                 "Ж",      "“",  "あ",       "🚲",        "\\",
                                 "&",      "\n", "\xFF",     long_marks};
    std::string bytes(any_of(std::array{1024, 1024, 70000}), ' ');
    for (std::size_t count = any_between(0, 40); count > 0; --count) bytes += any_of(atoms);
    TranscodeOptions options =
        from_utf8(Type::html, any_of(std::array{iso_8859_1, windows_1258, iso_2022_jp, utf_16le, ibm037}),
                  static_cast<Unmappable>(any_between(0, 7)));
    options.malformed = static_cast<Malformed>(any_between(0, 2));
    options.declare = any_between(0, 1) == 1;
    if (any_between(0, 2) == 0) options.normalize = Form::nfd;
    RC_ASSERT(in_chunks(bytes, options, any_between(1, 12)) == in_chunks(bytes, options, bytes.size()));
  }));
}

}  // namespace
}  // namespace charsift::test
