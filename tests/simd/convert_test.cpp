#include "base/simd/convert.hpp"

#include "base/families.hpp"
#include "base/simd/validate.hpp"
#include "charsift/encoder.hpp"
#include "simd/twins.hpp"
#include "text/codec/valid_runs.hpp"

namespace charsift::simd::test {
namespace {

using codec::Step;
using enum Encoding;

constexpr Encoding encodings[] = {utf_8,        utf_16le,       utf_16be,    windows_1252, windows_1250,
                                  windows_1251, windows_1253,   windows_874, iso_8859_1,   iso_8859_14,
                                  macintosh,    x_user_defined, us_ascii,    gbk,          gb18030,
                                  big5,         euc_jp,         iso_2022_jp, shift_jis,    euc_kr};

// The oracles: handlers alone, with no kernel. Both stop at the first fault.
std::u32string read_by_handler(std::string_view bytes, Encoding encoding, std::size_t* size = nullptr) {
  return codec::with_handler(encoding, 0, [&](auto handler) {
    std::u32string text;
    std::size_t at = 0;
    while (at < bytes.size()) {
      const Step step = handler.decode(bytes.substr(at), true);
      if (step.kind == Step::Kind::error || step.kind == Step::Kind::need_more) break;
      if (step.kind == Step::Kind::emit) text += step.code_point;
      if (step.mark != 0) text += step.mark;
      at += step.size;
    }
    if (size != nullptr) *size = at;
    return text;
  });
}

std::string write_by_handler(std::u32string_view text, Encoding encoding) {
  return codec::with_handler(encoding, 0, [&](auto handler) {
    std::string bytes;
    for (const char32_t code_point : text) {
      const codec::Encoded encoded = handler.encode(code_point);
      if (!encoded.mappable) break;
      bytes.append(encoded.bytes.data(), encoded.size);
    }
    return bytes;
  });
}

// What `encoding` holds below U+10000, other than ASCII, by the length of its UTF-8. Neither list is empty.
std::array<std::u32string, 2> repertoire(Encoding encoding) {
  std::array<std::u32string, 2> lists;
  for (char32_t code_point = 0x80; code_point <= 0xFFFF; code_point += code_point < 0x2700 ? 1 : 7) {
    if (can_encode(encoding, code_point)) lists[code_point >= 0x800] += code_point;
  }
  for (std::u32string& list : lists) list += U'a';
  return lists;
}

// Stretches of all densities, long enough for several rounds. Now and then comes something that vectors refuse.
std::u32string any_text(const std::array<std::u32string, 2>& lists) {
  std::u32string text;
  const std::size_t size = any_between(0, any_of(std::array{100U, 500U, 5000U}));
  while (text.size() < size) {
    const std::size_t wide = any_of(std::array{0U, 2U, 20U, 90U, 100U}), three = any_of(std::array{0U, 5U, 100U});
    for (std::size_t count = any_between(1, size); count > 0; --count) {
      text += any_between(1, 100) <= wide ? any_of(lists[any_between(1, 100) <= three])
                                          : static_cast<char32_t>(any_between(0x20, 0x7F));
    }
    if (any_between(0, 5) == 0) text += any_of(std::array{U'\0', U'\u0085', U'\uFF71', U'\U00020021'});
  }
  return text;
}

std::string maybe_damaged(std::string bytes) {
  if (bytes.empty() || any_between(0, 1) == 0) return bytes;
  const std::string_view awkward = "\x1B\x0E\x30\x7F\x80\x81\x8E\x8F\xA0\xAA\xC0\xC2\xC3\xD8\xDC\xE0\xED\xF0\xFF";
  bytes.replace(any_between(0, bytes.size() - 1), any_between(0, 1), any_between(0, 1), any_of(awkward));
  return bytes;
}

std::size_t any_room(std::size_t size) { return any_between(0, 1) == 0 ? any_between(0, 2 * size) : 4 * size + 4; }

template <typename Convert>
auto on_cursor(Encoding encoding, Convert convert) {
  return [=, wary = any_between(0, 3) == 0](std::string_view in, std::span<char> out) {
    Cursor cursor{in.data(), in.data() + in.size(), out.data(), out.data() + out.size(), wary};
    codec::with_handler(encoding, 0, [&](auto handler) { convert(handler, cursor); });
    return std::pair(in.size() - cursor.left(), out.size() - cursor.room());
  };
}

class Kernels : public testing::TestWithParam<Encoding> {};

TEST_P(Kernels, DecodeAsTheTwinAndTheHandlerDo) {
  const Encoding encoding = read_as(GetParam());
  const auto lists = repertoire(encoding);
  for_each_seed(100, [&] {
    const std::string bytes = maybe_damaged(write_by_handler(any_text(lists), encoding));
    const auto [form, result] = any_of(std::array{std::pair(Form::utf8, utf_8), std::pair(Form::utf16le, utf_16le)});
    const auto kernel = on_cursor(encoding, [encoding, to = form](auto& handler, Cursor& cursor) {
      codec::decode_valid_run(handler, encoding, to, cursor);
    });
    const auto [read, text] = compare_with_twin(bytes, any_room(bytes.size()), kernel);
    std::size_t valid = 0;
    EXPECT_EQ(text, write_by_handler(read_by_handler(bytes.substr(0, read), encoding, &valid), result));
    EXPECT_EQ(valid, read);
  });
}

TEST_P(Kernels, EncodeAsTheTwinAndTheHandlerDo) {
  const Encoding encoding = GetParam();
  const auto lists = repertoire(encoding);
  for_each_seed(100, [&] {
    const std::string text = maybe_damaged(write_by_handler(any_text(lists), utf_8));
    const auto kernel = on_cursor(
        encoding, [encoding](auto& handler, Cursor& cursor) { codec::encode_valid_run(handler, encoding, cursor); });
    const auto [read, bytes] = compare_with_twin(text, any_room(text.size()), kernel);
    std::size_t valid = 0;
    EXPECT_EQ(bytes, write_by_handler(read_by_handler(text.substr(0, read), utf_8, &valid), encoding));
    EXPECT_EQ(valid, read);
  });
}

INSTANTIATE_TEST_SUITE_P(, Kernels, testing::ValuesIn(encodings), [](const auto& test) {
  std::string text(charsift::name(test.param));
  std::ranges::replace(text, '-', '_');
  return text;
});

// Results stay right when a kernel takes nothing, so no other test would notice.
TEST(Kernel, TakesAllOfOrdinaryText) {
  const std::pair<Encoding, std::string_view> samples[] = {
      {utf_8, "é日🚲"},    {utf_16be, "é日🚲"}, {windows_1252, "é—"}, {koi8_r, "я"}, {shift_jis, "日ｱ"},
      {iso_2022_jp, "日"}, {euc_jp, "日ｱ"},     {gbk, "日"},          {big5, "日"},  {euc_kr, "가"}};
  for (const auto& [sample_encoding, sample] : samples) {
    const Encoding encoding = sample_encoding;
    std::string text;
    for (int i = 0; i < 100; ++i) text.append("<p>").append(sample).append(i, ' ');
    const std::string bytes = encode(text, encoding).text;
    const auto decoder = [encoding](auto& handler, Cursor& cursor) {
      codec::decode_valid_run(handler, encoding, Form::utf8, cursor);
    };
    const auto encoder = [encoding](auto& handler, Cursor& cursor) {
      codec::encode_valid_run(handler, encoding, cursor);
    };
    EXPECT_EQ(compare_with_twin(bytes, 65536, on_cursor(encoding, decoder)).second, text);
    EXPECT_EQ(compare_with_twin(text, 65536, on_cursor(encoding, encoder)).second, bytes);
  }
}

TEST(Kernel, ReadsEveryByteOfEverySingleByteEncoding) {
  for (const Encoding encoding : all_encodings()) {
    if (!is_web_single_byte(encoding) || read_as(encoding) != encoding) continue;
    for (int byte = 0x80; byte <= 0xFF; ++byte) {
      std::string bytes(64, 'a');
      bytes[byte % 32] = static_cast<char>(byte);
      for (const auto& [form, result] : {std::pair(Form::utf8, utf_8), std::pair(Form::utf16le, utf_16le)}) {
        const auto kernel = on_cursor(encoding, [encoding, to = form](auto& handler, Cursor& cursor) {
          codec::decode_valid_run(handler, encoding, to, cursor);
        });
        ASSERT_EQ(compare_with_twin(bytes, 256, kernel).second,
                  write_by_handler(read_by_handler(bytes, encoding), result))
            << charsift::name(encoding) << ", byte " << byte;
      }
    }
  }
}

// Every four of the bytes at which UTF-8's rules change, across each kind of edge between vectors.
std::pair<std::size_t, std::size_t> copy_valid(std::string_view in, std::span<char> out) {
  const std::size_t size = copy_valid_utf8(in, out.data());
  return {size, size};
}

TEST(Kernel, FindsEveryFaultInUtf8) {
  const std::string_view firsts = "\x80\xBF\xC0\xC1\xC2\xC3\xDF\xE0\xE1\xED\xEF\xF0\xF1\xF4\xF5\xF8\xFF";
  const std::string_view seconds = "\x7F\x80\x8F\x90\x9F\xA0\xBF\xC2\xE0\xF0", others = "a\x80\xBF\xC2";
  const auto validate = [](std::string_view in, std::span<char>) { return std::pair(valid_utf8_size(in), 0U); };
  const auto widen = on_cursor(
      utf_8, [](auto&, Cursor& cursor) { cursor.wary = false, convert_unicode(Form::utf8, Form::utf16le, cursor); });
  const auto narrow = on_cursor(utf_8, [](auto&, Cursor& cursor) {
    cursor.wary = false, encode_single_byte(codec::encoding_table(iso_8859_1), true, cursor);
  });
  random_source.seed(1);
  for (const char first : firsts) {
    for (const char second : seconds) {
      for (std::size_t rest = 0; rest < others.size() * others.size(); ++rest) {
        std::string text(320, 'a');
        text.replace(32 * any_between(1, 10) - any_between(1, 5), 4,
                     {first, second, others[rest / 4], others[rest % 4]});
        text.resize(320);
        std::size_t valid = 0;
        read_by_handler(text, utf_8, &valid);
        ASSERT_EQ(compare_with_twin(text, 0, validate).first, valid);
        ASSERT_EQ(compare_with_twin(text, text.size(), copy_valid).second, text.substr(0, valid));
        ASSERT_EQ(compare_with_twin(text, 1024, widen).first, valid);
        ASSERT_LE(compare_with_twin(text, 1024, narrow).first, valid);
      }
    }
  }
}

TEST(Kernel, ValidatesLongUtf8) {
  const auto lists = repertoire(utf_8);
  for_each_seed(40, [&] {
    std::u32string characters;
    while (characters.size() < 20000) characters += any_text(lists);
    const std::string text = maybe_damaged(write_by_handler(characters, utf_8));
    std::size_t valid = 0;
    read_by_handler(text, utf_8, &valid);
    EXPECT_EQ(
        compare_with_twin(text, 0, [](std::string_view in, auto) { return std::pair(valid_utf8_size(in), 0U); }).first,
        valid);
    EXPECT_EQ(compare_with_twin(text, text.size(), copy_valid).second, text.substr(0, valid));
  });
}

}  // namespace
}  // namespace charsift::simd::test
