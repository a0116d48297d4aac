#include "charsift/url.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "charsift/percent.hpp"
#include "support/property.hpp"
#include "support/shared.hpp"

namespace charsift::test {
namespace {

using enum PercentSet;

template <typename AnyStage>
void expect_everywhere(const AnyStage& stage, std::string_view in, std::string_view expected) {
  for (const Schedule& schedule : every_schedule(in.size())) {
    ASSERT_EQ(run_stage(AnyStage(stage), in, schedule), expected) << in << ", " << schedule;
  }
}

TEST(PercentEncoder, PassesWebPlatformTests) {
  REQUIRE_SHARED("conformance/wpt/url");
  std::size_t count = 0;
  for (const auto& item : nlohmann::json::parse(read_shared("conformance/wpt/url/percent-encoding.json"))) {
    if (item.is_string()) continue;
    for (const auto& [label, output] : item["output"].items()) {
      expect_everywhere(PercentEncoder({special_query, *encoding_for_label(label)}), item["input"].get<std::string>(),
                        output.get<std::string>());
      ++count;
    }
  }
  EXPECT_EQ(count, 16U);
}

// The standard builds each set from the one before; the library lists what each keeps.
TEST(PercentEncoder, HasTheStandardsSets) {
  const std::string in_query = " \"#<>", in_path = in_query + "?^`{}", in_userinfo = in_path + "/:;=@[\\]|";
  const std::pair<PercentSet, std::string> sets[] = {{c0_control, ""},
                                                     {fragment, " \"<>`"},
                                                     {query, in_query},
                                                     {special_query, in_query + "'"},
                                                     {path, in_path},
                                                     {userinfo, in_userinfo},
                                                     {component, in_userinfo + "$%&+,"},
                                                     {form, in_userinfo + "$%&+,!'()~"},
                                                     {mailto, in_path + "/;=[\\]|%&()"},
                                                     {strict, in_userinfo + "$%&+,!'()~*"}};
  for (const auto& [set, members] : sets) {
    for (int byte = 0; byte < 256; ++byte) {
      const std::string text(1, static_cast<char>(byte));
      const bool member = byte < 0x20 || byte > 0x7E || members.find(text) != std::string::npos;
      EXPECT_EQ(percent_encode(text, {set}) != text, member) << static_cast<int>(set) << ' ' << byte;
    }
  }
}

TEST(Percent, HandlesFormsMailAndStrayPercentSigns) {
  expect_everywhere(PercentEncoder({form}), "a b+é", "a+b%2B%C3%A9");
  expect_everywhere(PercentEncoder({form, Encoding::iso_8859_1}), "€ ř\xFF", "%80+%26%23345%3B%26%2365533%3B");
  expect_everywhere(PercentEncoder({form, Encoding::utf_16le}), "é", "%C3%A9");
  expect_everywhere(PercentEncoder({mailto}), "(a)\nb\r\n\r", "%28a%29%0D%0Ab%0D%0A%0D%0A");
  expect_everywhere(PercentEncoder({.lines = true}), "a b\r\nc\n", "a%20b\r\nc\n");
  expect_everywhere(PercentDecoder(), "50%%20off%2c+%4%zz%2541%FF%4", "50% off,+%4%zz%41\xFF%4");
  expect_everywhere(PercentDecoder(form), "a+%2B%+", "a +% ");
  expect_everywhere(PercentDecoder(form, Encoding::shift_jis), "%83A+é%82é%82%A0%82", "ア é\uFFFDéあ\uFFFD");
  EXPECT_EQ(run_all(PercentDecoder(path, Encoding::utf_8), "a%FFb").faults, (Faults{1, {1, 4}, {1, 4}}));
  EXPECT_THROW(PercentEncoder({mailto, Encoding::gbk}), std::invalid_argument);
  EXPECT_THROW(PercentEncoder({query, Encoding::utf_7}), std::invalid_argument);
}

TEST(Percent, AnyBytesComeBack) {
  EXPECT_TRUE(rc::check([] {
    std::string bytes;
    for (std::size_t count = any_between(0, 500); count > 0; --count) {
      bytes += any_between(0, 2) == 0 ? static_cast<char>(any_between(0, 255)) : any_of(std::string_view("%%4aF+ g"));
    }
    const PercentSet set = any_of(std::array{component, form, strict});
    const std::string encoded = run_stage(PercentEncoder({set}), bytes, any_schedule());
    RC_ASSERT(encoded == run_stage(PercentEncoder({set}), bytes, {{1}}));
    RC_ASSERT(run_stage(PercentDecoder(set), encoded, any_schedule()) == bytes);
    RC_ASSERT(run_stage(PercentDecoder(set), bytes, any_schedule()) == run_stage(PercentDecoder(set), bytes, {{1}}));
  }));
}

TEST(Percent, DecodesLongTextAsItDoesByteByByte) {
  EXPECT_TRUE(rc::check([] {
    const std::string_view common[] = {"%E3%81%82", "%D0%B0", "a+b", "%41"},
                           rare[] = {"é", "%", "%82", "%FF", "%4", "%1B$B", "%1B(B", "%81%30%81"};
    std::string text;
    const std::size_t rarity = any_between(0, 200);
    for (std::size_t count = any_between(0, 600); count > 0; --count) {
      text += any_between(0, rarity) == 0 ? any_of(rare) : any_of(common);
    }
    using enum Encoding;
    PercentDecoder whole(form, any_of(std::array{utf_8, windows_1251, shift_jis, gb18030, iso_2022_jp}));
    PercentDecoder in_bytes = whole;
    RC_ASSERT(run_stage(whole, text, any_schedule()) == run_stage(in_bytes, text, {{1}, Stage::min_output}));
    RC_ASSERT(whole.faults() == in_bytes.faults());
  }));
}

TEST(UrlEncoder, EncodesEachPartWithItsSet) {
  const struct {
    std::string_view url, encoded;
    UrlOptions options;
  } cases[] = {
      {"https://a b:p@:w@h:80/é {x}/%41%?q='é'&r={?}#é `#",
       "https://a%20b:p%40%3Aw@h:80/%C3%A9%20%7Bx%7D/%41%25?q=%27%C3%A9%27&r={?}#%C3%A9%20%60#"},
      {"HTTP://[::1]/é@?é#é", "HTTP://[::1]/%C3%A9@?%E9#%C3%A9", {Encoding::windows_1252}},
      {"../é?é", "../%C3%A9?%E9", {Encoding::windows_1252}},
      {"wss://h/?é'", "wss://h/?%C3%A9%27", {Encoding::windows_1252}},
      {"mailto:a@b?subject=é '", "mailto:a@b?subject=%C3%A9%20'", {Encoding::windows_1252}},
      {"/?あ#x", "/?%1B$B$%22%1B(B#x", {Encoding::iso_2022_jp}},
      {"/it's?a=1&copy=\"", "/it&#39;s?a=1&amp;copy=%22", {.href = true}},
      {" /a b \r\n\n//é.example\t", "/a%20b\r\n\n//%C3%A9.example"},
  };
  for (const auto& [url, encoded, options] : cases) {
    expect_everywhere(UrlEncoder(options), url, encoded);
    EXPECT_TRUE(options.href || encode_url(encoded, options) == encoded) << encoded;
  }
  EXPECT_EQ(run_all(UrlEncoder({Encoding::koi8_r}), " /é\n/?%é%é").faults, (Faults{2, {8, 10}, {11, 13}}));
}

TEST(UrlEncoder, StreamsALongUrl) {
  std::string text, encoded;
  for (int i = 0; i < 10'000; ++i) {
    text += "%41é% x";
    encoded += "%41%C3%A9%25%20x";
  }
  const std::string url = "//h/" + text + "?" + text, expected = "//h/" + encoded + "?" + encoded;
  for (const Schedule& schedule : some_schedules()) {
    EXPECT_TRUE(run_stage(UrlEncoder(), url, schedule) == expected);
  }
}

// `body` is null if the URL must be refused.
void expect_data_url(const std::string& url, const nlohmann::json& type, const nlohmann::json& body) {
  for (const Schedule& schedule : every_schedule(url.size())) {
    DataUrlDecoder decoder;
    const std::string bytes = run_stage(decoder, url, schedule);
    ASSERT_EQ(bytes.ends_with("{malformed}"), body.is_null()) << url;
    if (body.is_null()) continue;
    ASSERT_EQ(std::vector<std::uint8_t>(bytes.begin(), bytes.end()), body.get<std::vector<std::uint8_t>>()) << url;
    ASSERT_EQ(decoder.type()->serialize(), type.get<std::string>()) << url;
  }
  EXPECT_EQ(parse_data_url(url).has_value(), !body.is_null()) << url;
}

TEST(DataUrlDecoder, PassesWebPlatformTests) {
  REQUIRE_SHARED("conformance/wpt/fetch");
  const auto urls = nlohmann::json::parse(read_shared("conformance/wpt/fetch/data-urls.json"));
  const auto base64 = nlohmann::json::parse(read_shared("conformance/wpt/fetch/base64.json"));
  EXPECT_EQ(urls.size() + base64.size(), 72U + 80);
  for (const auto& item : urls) expect_data_url(item[0], item[1], item[1].is_null() ? item[1] : item[2]);
  for (const auto& item : base64) expect_data_url("data:a/b;base64," + item[0].get<std::string>(), "a/b", item[1]);
}

TEST(DataUrlDecoder, ReadsWhatTheUrlParserLeaves) {
  expect_everywhere(DataUrlDecoder(), " DA\nTA:,a %4\t1 \n", "a A");
  expect_everywhere(DataUrlDecoder(), "data:,a #b", "a ");
  expect_everywhere(DataUrlDecoder(), "http:,a", "{malformed}");
  EXPECT_EQ(run_all(DataUrlDecoder(), "data:;base64,QUJD!").faults.first, (ByteRange{17, 18}));
  EXPECT_FALSE(parse_data_url("data:" + std::string(DataUrlDecoder::max_held, 'a') + ","));
}

TEST(ExtendedValue, IsReadAndWritten) {
  EXPECT_EQ(serialize_extended_value({"€ 1*'%+#\r\n.txt", "en"}), "UTF-8'en'%E2%82%AC%201%2A%27%25+#%0D%0A.txt");
  EXPECT_THROW((void)serialize_extended_value({"a", "en\r\n"}), std::invalid_argument);
  EXPECT_EQ(parse_extended_value("utf-8''%e2%82%ac+(1)")->text, "€+(1)");
  EXPECT_EQ(parse_extended_value("ISO-8859-1'de-CH'%A3")->text, "£");
  EXPECT_EQ(parse_extended_value("ISO-8859-1'de-CH'%A3")->language, "de-CH");
  for (const char* bad :
       {"a.txt", "UTF-8'a", "''a", "\"UTF-8''a\"", "UTF-8''a b", "UTF-8''%4", "UTF-8''%FF", "UTF-7''a"}) {
    EXPECT_FALSE(parse_extended_value(bad)) << bad;
  }
}

}  // namespace
}  // namespace charsift::test
