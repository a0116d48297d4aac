#include <gtest/gtest.h>

#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "charsift/charsift.h"
#include "charsift/encoding.hpp"

namespace {

using namespace std::string_view_literals;

using Settings = std::initializer_list<std::pair<const char*, const char*>>;
using Options = std::unique_ptr<charsift_options, decltype(&charsift_options_free)>;
using Result = std::unique_ptr<charsift_result, decltype(&charsift_result_free)>;
using Converter = std::unique_ptr<charsift_converter, decltype(&charsift_converter_free)>;

Options options_of(Settings settings) {
  Options options(charsift_options_new(), charsift_options_free);
  for (const auto& [name, value] : settings) charsift_options_set(options.get(), name, value);
  return options;
}

template <typename Function>
Result call(Function function, std::string_view in, Settings settings = {}) {
  return {function(in.data(), in.size(), options_of(settings).get()), charsift_result_free};
}

std::string data_of(const Result& result) {
  return {charsift_result_data(result.get()), charsift_result_size(result.get())};
}

template <typename Function>
std::string output(Function function, std::string_view in, Settings settings = {}) {
  const Result result = call(function, in, settings);
  EXPECT_EQ(charsift_result_status(result.get()), CHARSIFT_OK) << charsift_result_message(result.get());
  EXPECT_EQ(charsift_result_data(result.get())[charsift_result_size(result.get())], '\0');
  return data_of(result);
}

void expect_failure(const charsift_result* result, charsift_status status, std::string_view words) {
  const std::string message = charsift_result_message(result);
  EXPECT_EQ(charsift_result_status(result), status) << message;
  EXPECT_NE(message.find(words), std::string::npos) << message;
}

int append(void* text, const char* data, size_t size) {
  static_cast<std::string*>(text)->append(data, size);
  return 0;
}

Converter converter_of(Settings settings, charsift_sink sink, void* context = nullptr) {
  return {charsift_converter_new(options_of(settings).get(), sink, context), charsift_converter_free};
}

constexpr std::string_view russian_in_koi8 =
    "\xF3\xD7\xC5\xD6\xC9\xCA \xC8\xCC\xC5\xC2 \xC9 \xD0\xC9\xD2\xCF\xC7\xC9 \xCB\xC1\xD6\xC4\xD9\xCA \xC4\xC5\xCE\xD8";

TEST(CApi, NamesEncodings) {
  EXPECT_STREQ(charsift_encoding_for_name("latin-1"), "ISO-8859-1");
  EXPECT_STREQ(charsift_encoding_for_label("latin1"), "windows-1252");
  EXPECT_EQ(charsift_encoding_for_label("latin-1"), nullptr);
  EXPECT_EQ(charsift_encoding_for_name("nonsense"), nullptr);
  for (const charsift::Encoding encoding : charsift::all_encodings()) {
    const std::string known(name(encoding));
    EXPECT_STREQ(charsift_encoding_for_name(known.c_str()), known.c_str());
  }
}

TEST(CApi, DecodesAndTellsTheDecision) {
  for (const auto function : {charsift_decode, charsift_sniff}) {
    const Result result = call(function, russian_in_koi8);
    EXPECT_EQ(data_of(result), function == charsift_sniff ? "" : "Свежий хлеб и пироги каждый день");
    EXPECT_STREQ(charsift_result_encoding(result.get()), "KOI8-R");
    EXPECT_STREQ(charsift_result_source(result.get()), "detected");
    EXPECT_STREQ(charsift_result_language(result.get()), "ru");
    EXPECT_GT(charsift_result_confidence(result.get()), 0.9);
    EXPECT_EQ(charsift_result_binary(result.get()), 0);
    EXPECT_EQ(charsift_result_binary(call(function, "\x89PNG\r\n\x1a\n\0\0\0\rIHDR"sv).get()), 1);
  }
}

TEST(CApi, ListsTheEncodings) {
  const auto all = charsift::all_encodings();
  for (std::size_t index = 0; index < all.size(); ++index) EXPECT_EQ(charsift_encoding_at(index), name(all[index]));
  EXPECT_EQ(charsift_encoding_at(all.size()), nullptr);
}

TEST(CApi, TellsEvidenceAlternativesAndWarningCodes) {
  const Result result =
      call(charsift_sniff, "<meta charset=latin2><p>" + std::string(russian_in_koi8), {{"samples", "true"}});
  EXPECT_STREQ(charsift_result_type(result.get()), "html");
  EXPECT_EQ(charsift_result_ascii(result.get()), 0);
  const charsift_evidence* meta = charsift_result_evidence(result.get(), 0);
  ASSERT_NE(meta, nullptr);
  EXPECT_STREQ(meta->source, "meta");
  EXPECT_STREQ(meta->label, "latin2");
  EXPECT_STREQ(meta->encoding, "ISO-8859-2");
  EXPECT_EQ(meta->offset, 14);
  EXPECT_EQ(charsift_result_evidence(result.get(), 1), nullptr);
  const charsift_alternative* other = charsift_result_alternative(result.get(), 0);
  ASSERT_NE(other, nullptr);
  EXPECT_STREQ(other->encoding, "KOI8-R");
  EXPECT_STREQ(other->language, "ru");
  EXPECT_NE(std::string_view(other->sample).find("хлеб"), std::string_view::npos);
  EXPECT_STREQ(charsift_result_warning_code(result.get(), 0), "contradicted");
  EXPECT_TRUE(
      std::string_view(charsift_result_warning(result.get(), 0)).ends_with("trust=\"bytes\" would follow them"));
  EXPECT_EQ(charsift_result_warning_code(result.get(), 1), nullptr);
}

TEST(CApi, Checks) {
  constexpr std::string_view page = "<meta charset=latin1>\r<a href='a b.html'>";
  const Result result =
      call(charsift_check, page, {{"select", "unsafe-url-character, not-utf8"}, {"ignore", "not-utf8"}});
  const charsift_finding* finding = charsift_result_finding(result.get(), 0);
  ASSERT_NE(finding, nullptr);
  EXPECT_STREQ(finding->rule, "unsafe-url-character");
  EXPECT_STREQ(finding->severity, "warning");
  EXPECT_EQ(page.substr(finding->begin, finding->end - finding->begin), " ");
  EXPECT_EQ(std::pair(finding->line, finding->column), (std::pair<std::uint64_t, std::uint64_t>(2, 11)));
  EXPECT_STREQ(finding->replacement, "%20");
  EXPECT_EQ(charsift_result_finding(result.get(), 1), nullptr);
  expect_failure(call(charsift_check, page, {{"select", "nonsense"}}).get(), CHARSIFT_INVALID_ARGUMENT, "nonsense");
}

TEST(CApi, ListsTheChangesOfFixing) {
  constexpr std::string_view garbled = "menu\nun cafÃ© noir";
  const Result result = call(charsift_fix, garbled, {{"changes", "true"}});
  const charsift_change* change = charsift_result_change(result.get(), 0);
  ASSERT_NE(change, nullptr);
  EXPECT_EQ(std::string(garbled).replace(change->begin, change->end - change->begin, change->after, change->after_size),
            "menu\nun café noir");
  EXPECT_EQ(change->line, 2U);
  EXPECT_STREQ(change->story, "UTF-8 read as windows-1252");
  EXPECT_EQ(charsift_result_change(result.get(), 1), nullptr);
  EXPECT_EQ(charsift_result_change(call(charsift_fix, garbled).get(), 0), nullptr);
}

TEST(CApi, FixingTakesASyntaxAndFields) {
  const std::string_view json = R"({"a":"caf\u00c3\u00a9","b":"cafÃ©"})", both = R"({"a":"caf\u00e9","b":"café"})";
  EXPECT_EQ(output(charsift_fix, json), R"({"a":"caf\u00c3\u00a9","b":"café"})");
  EXPECT_EQ(output(charsift_fix, json, {{"type", "auto"}}), both);
  EXPECT_EQ(output(charsift_fix, json, {{"file_name", "a.json"}}), both);
  EXPECT_EQ(output(charsift_fix, json, {{"field", "a"}, {"field", "b"}}), both);
  EXPECT_EQ(output(charsift_fix, "cafÃ©,cafÃ©", {{"type", "csv"}, {"field", "2"}}), "cafÃ©,café");
}

TEST(CApi, RestoresLostCharacters) {
  const Result guessed = call(charsift_fix, "Espa?a", {{"guess", "true"}, {"changes", "true"}});
  EXPECT_EQ(data_of(guessed), "España");
  EXPECT_GT(charsift_result_change(guessed.get(), 0)->confidence, 0.9);

  const Options options = options_of({{"legacy", "koi8-r"}});
  EXPECT_EQ(charsift_options_set_bytes(options.get(), "original", std::string("\xED\xC9\xD2").data(), 3), CHARSIFT_OK);
  constexpr std::string_view damaged = "<b>���</b>";
  EXPECT_EQ(data_of({charsift_fix(damaged.data(), damaged.size(), options.get()), charsift_result_free}), "<b>Мир</b>");
  EXPECT_EQ(charsift_options_set_bytes(options.get(), "legacy", "", 0), CHARSIFT_INVALID_ARGUMENT);
}

TEST(CApi, DecodingNormalizesIfAsked) { EXPECT_EQ(output(charsift_decode, "e\u0301", {{"form", "nfc"}}), "é"); }

TEST(CApi, FixingWarnsOfSerializedLengths) {
  const Result result = call(charsift_fix, R"(s:7:"cafÃ©";)");
  ASSERT_NE(charsift_result_warning(result.get(), 0), nullptr);
  EXPECT_NE(std::string_view(charsift_result_warning(result.get(), 0)).find("PHP-serialized"), std::string_view::npos);
}

TEST(CApi, WarnsInItsOwnTerms) {
  const Result result = call(charsift_decode, "déjà vu à Noël", {{"content_type", "text/html; charset=latin1"}});
  ASSERT_NE(charsift_result_warning(result.get(), 0), nullptr);
  EXPECT_TRUE(
      std::string_view(charsift_result_warning(result.get(), 0)).ends_with("trust=\"bytes\" would follow them"));
  EXPECT_EQ(charsift_result_warning(result.get(), 1), nullptr);
}

TEST(CApi, TakesEachOption) {
  EXPECT_EQ(output(charsift_decode, "\x82\0"sv, {{"encoding", "cp850"}, {"to", "koi8-r"}}), "é\0"sv);
  EXPECT_EQ(output(charsift_decode, "\xE4\xE0", {{"candidates", "cp1251"}, {"candidates", "koi8-r"}}), "ДЮ");
  EXPECT_EQ(output(charsift_convert, "é€", {{"to", "latin1"}, {"unmappable", "HTML"}}), "\xE9&#8364;");
  EXPECT_EQ(output(charsift_convert, "é", {{"to", "utf-8-sig"}}), "\uFEFFé");
  EXPECT_EQ(output(charsift_convert, "é", {{"to", "utf-16le"}, {"bom", "add"}}), "\xFF\xFE\xE9\0"sv);
  EXPECT_EQ(output(charsift_convert, "é", {{"form", "nfd"}}), "e\u0301");
  EXPECT_EQ(output(charsift_convert, "<meta charset=koi8-r>\xED", {{"declare", "true"}}), "<meta charset=UTF-8>М");
  EXPECT_EQ(output(charsift_fix, "cafÃ© &amp; “tea”"), "café &amp; “tea”");
  EXPECT_EQ(output(charsift_fix, "&amp; “tea”", {{"references", "true"}, {"typography", "true"}}), "& \"tea\"");
  EXPECT_EQ(output(charsift_fix, "é \xED\xC9\xD2", {{"legacy", "koi8-r"}}), "é Мир");
  EXPECT_EQ(output(charsift_escape, "<é\"", {{"context", "xml_attribute"}, {"ascii", "true"}, {"style", "hex"}}),
            "&lt;&#xE9;&quot;");
  EXPECT_EQ(output(charsift_unescape, "&copy=&eacute;", {{"context", "attribute"}}), "&copy=é");
  EXPECT_EQ(output(charsift_normalize, "e\u0301ﬁ"), "éﬁ");
  EXPECT_EQ(output(charsift_normalize, "ﬁ", {{"form", "NFKC"}}), "fi");
  EXPECT_EQ(output(charsift_percent_encode, "é /", {{"set", "form"}, {"encoding", "latin1"}}), "%E9+%2F");
  EXPECT_EQ(output(charsift_percent_decode, "%E9+"), "\xE9+");
  EXPECT_EQ(output(charsift_percent_decode, "%E9+", {{"set", "form"}, {"encoding", "latin1"}}), "é ");
}

TEST(CApi, CountsAndLocatesWhatIsLost) {
  const Result replaced = call(charsift_decode, "ab\xFF-\xFF", {{"encoding", "utf-8"}});
  EXPECT_EQ(data_of(replaced), "ab\uFFFD-\uFFFD");
  EXPECT_EQ(charsift_result_fault_count(replaced.get()), 2);
  EXPECT_EQ(charsift_result_fault_offset(replaced.get()), 2);
  const Result mixed =
      call(charsift_convert, "a€\xFF",
           {{"encoding", "utf-8"}, {"to", "ascii"}, {"errors", "replace"}, {"unmappable", "question"}});
  EXPECT_EQ(data_of(mixed), "a??");
  EXPECT_EQ(charsift_result_fault_offset(mixed.get()), 1);
}

TEST(CApi, FailsOnBadInputWithThePlace) {
  const Result cut = call(charsift_decode, "ab\xFF", {{"encoding", "utf-8"}, {"errors", "fail"}});
  expect_failure(cut.get(), CHARSIFT_MALFORMED, "byte 2: FF is not valid in UTF-8");
  EXPECT_EQ(data_of(cut), "ab");
  EXPECT_EQ(charsift_result_fault_count(cut.get()), 1);
  expect_failure(call(charsift_convert, "a€", {{"to", "latin1"}}).get(), CHARSIFT_UNMAPPABLE,
                 "byte 1: ISO-8859-1 lacks U+20AC");
  expect_failure(call(charsift_convert, "<!DOCTYPE html><!--€-->", {{"to", "ascii"}, {"unmappable", "html"}}).get(),
                 CHARSIFT_UNMAPPABLE, "in a comment");
  expect_failure(call(charsift_escape, "a\1", {{"context", "xml"}}).get(), CHARSIFT_UNMAPPABLE,
                 "byte 1: no reference can stand for U+0001");
  expect_failure(call(charsift_escape, "a\xFF", {{"ascii", "true"}}).get(), CHARSIFT_MALFORMED, "byte 1");
  expect_failure(call(charsift_unescape, "a&nbsp;", {{"context", "xml"}}).get(), CHARSIFT_MALFORMED, "nbsp");
}

TEST(CApi, AWrongOptionCannotGoUnnoticed) {
  const struct {
    const char *name, *value, *words;
  } cases[] = {{"encodng", "utf-8", "unknown option \"encodng\""},
               {"encoding", "widnows-1251", "did you mean windows-1251?"},
               {"errors", "strict", "one of fail, replace"},
               {"to", "replacement", "nothing can be written"},
               {"ascii", "yes", "one of true, false"},
               {nullptr, "a", "NULL"},
               {"to", nullptr, "NULL"}};
  for (const auto& [name, value, words] : cases) {
    EXPECT_EQ(charsift_options_set(options_of({}).get(), name, value), CHARSIFT_INVALID_ARGUMENT);
    expect_failure(call(charsift_decode, "a", {{name, value}, {"type", "text"}}).get(), CHARSIFT_INVALID_ARGUMENT,
                   words);
    const Converter converter = converter_of({{name, value}}, append);
    EXPECT_EQ(charsift_converter_write(converter.get(), "a", 1, 1), CHARSIFT_INVALID_ARGUMENT);
    expect_failure(charsift_converter_result(converter.get()), CHARSIFT_INVALID_ARGUMENT, words);
  }
  expect_failure(call(charsift_percent_encode, "a", {{"encoding", "cp850"}}).get(), CHARSIFT_INVALID_ARGUMENT, "850");
  expect_failure(call(charsift_convert, "a", {{"to", "gbk"}, {"bom", "add"}}).get(), CHARSIFT_INVALID_ARGUMENT,
                 "no byte order mark");
}

TEST(CApi, TakesNull) {
  const Result empty(charsift_decode(nullptr, 0, nullptr), charsift_result_free);
  EXPECT_EQ(charsift_result_status(empty.get()), CHARSIFT_OK);
  EXPECT_STREQ(charsift_result_data(empty.get()), "");
  expect_failure(Result(charsift_fix(nullptr, 1, nullptr), charsift_result_free).get(), CHARSIFT_INVALID_ARGUMENT,
                 "NULL");
  expect_failure(charsift_converter_result(converter_of({}, nullptr).get()), CHARSIFT_INVALID_ARGUMENT, "sink");
  expect_failure(charsift_converter_result(nullptr), CHARSIFT_NO_MEMORY, "out of memory");
  EXPECT_STREQ(charsift_result_data(nullptr), "");
  EXPECT_EQ(charsift_result_warning(nullptr, 0), nullptr);
  EXPECT_EQ(charsift_encoding_for_name(nullptr), nullptr);
  EXPECT_EQ(charsift_encoding_for_label(nullptr), nullptr);
  EXPECT_EQ(charsift_options_set(nullptr, "to", "gbk"), CHARSIFT_NO_MEMORY);
  EXPECT_EQ(charsift_converter_write(nullptr, "", 0, 1), CHARSIFT_NO_MEMORY);
  charsift_options_free(nullptr);
  charsift_result_free(nullptr);
  charsift_converter_free(nullptr);
}

TEST(CConverter, GivesTheSameWhereverChunksEnd) {
  for (std::size_t split = 0; split <= russian_in_koi8.size(); ++split) {
    std::string text;
    const Converter converter = converter_of({{"to", "utf-16"}}, append, &text);
    const std::string_view rest = russian_in_koi8.substr(split);
    EXPECT_EQ(charsift_converter_write(converter.get(), russian_in_koi8.data(), split, 0), CHARSIFT_OK);
    EXPECT_EQ(charsift_converter_write(converter.get(), rest.data(), rest.size(), 1), CHARSIFT_OK);
    EXPECT_EQ(text, output(charsift_convert, russian_in_koi8, {{"to", "utf-16"}}));
    EXPECT_STREQ(charsift_result_encoding(charsift_converter_result(converter.get())), "KOI8-R");
    EXPECT_EQ(charsift_converter_write(converter.get(), "a", 1, 1), CHARSIFT_INVALID_ARGUMENT);
  }
}

TEST(CConverter, KeepsItsFirstFailure) {
  std::string text;
  const std::pair<charsift_sink, charsift_status> cases[] = {
      {append, CHARSIFT_UNMAPPABLE},
      {[](void*, const char*, size_t) { return 1; }, CHARSIFT_STOPPED},
      {[](void*, const char*, size_t) -> int { throw std::runtime_error("disk full"); }, CHARSIFT_FAILED},
      {[](void*, const char*, size_t) -> int { throw std::bad_alloc(); }, CHARSIFT_NO_MEMORY},
      {[](void*, const char*, size_t) -> int { throw 1; }, CHARSIFT_FAILED}};
  for (const auto& [sink, status] : cases) {
    const Converter converter = converter_of({{"to", "ascii"}}, sink, &text);
    EXPECT_EQ(charsift_converter_write(converter.get(), "abc€", 6, 1), status);
    EXPECT_EQ(charsift_converter_write(converter.get(), "d", 1, 1), status);
    EXPECT_STRNE(charsift_result_message(charsift_converter_result(converter.get())), "");
  }
  EXPECT_EQ(text, "abc");
}

}  // namespace
