// Input on which a vector kernel cannot get going.

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "base/utf8.hpp"
#include "charsift/decoder.hpp"
#include "peers.hpp"

namespace charsift::bench {
namespace {

// Makes the input from a document's text.
using Shape = Input (*)(std::string_view text, Encoding encoding, Direction direction);

// Each is whole characters.
Input short_strings(std::string_view text, Encoding encoding, Direction direction) {
  std::minstd_rand random(1);
  Input input{.ends = {}, .separate = true};
  while (text.size() > 256) {
    const std::size_t wanted = 8 + random() % 54, start = input.bytes.size();
    while (input.bytes.size() - start < wanted) {
      const std::string_view before = text;
      take_code_point(text);
      input.bytes += input_for(before.substr(0, before.size() - text.size()), encoding, direction);
    }
    input.ends.push_back(input.bytes.size());
  }
  return input;
}

// Chunks of bytes end anywhere; encoding_rs takes text only in whole characters.
Input small_chunks(std::string_view text, Encoding encoding, Direction direction) {
  Input input{input_for(text, encoding, direction), {}};
  for (std::size_t end = 1024; end < input.bytes.size(); end += 1024) {
    while (direction == Direction::encode && is_utf8_trail(input.bytes[end])) --end;
    input.ends.push_back(end);
  }
  input.ends.push_back(input.bytes.size());
  return input;
}

// Overwrites every hundredth byte with one that is never valid. Empty if the encoding has none.
Input frequent_errors(std::string_view text, Encoding encoding, Direction direction) {
  Input input{input_for(text, encoding, direction)};
  for (int byte = 0xFF; byte >= 0x80; --byte) {
    if (decode(std::string(1, static_cast<char>(byte)), encoding).faults.count == 0) continue;
    for (std::size_t at = 99; at < input.bytes.size(); at += 100) input.bytes[at] = static_cast<char>(byte);
    return input;
  }
  return {};
}

Case against_encoding_rs(const Document& document, Input input, Encoding encoding, Direction direction) {
  return {fmt::format("{} {}", document.name, name(encoding)),
          std::move(input),
          {ours(encoding, direction), encoding_rs(encoding, direction)}};
}

// Each document in its usual legacy encoding, or in `only`.
auto shaped_cases(const Corpus& corpus, std::string_view kind, Shape shape, Direction direction,
                  std::optional<Encoding> only) {
  return [=, &corpus] {
    std::vector<Case> cases;
    for (const Document& document : corpus) {
      if (document.kind != kind || document.encodings.empty()) continue;
      const Encoding encoding = only.value_or(document.encodings[0]);
      Input input = shape(document.text, encoding, direction);
      if (!input.bytes.empty()) cases.push_back(against_encoding_rs(document, std::move(input), encoding, direction));
    }
    return cases;
  };
}

// Korean, Thai and Arabic are all four-byte forms in gb18030.
auto gb18030_long_forms(const Corpus& corpus, Direction direction) {
  return [=, &corpus] {
    std::vector<Case> cases;
    for (const Document& document : corpus) {
      if (document.name != "txt/ko.txt" && document.name != "txt/th.txt" && document.name != "txt/ar.txt") continue;
      cases.push_back(against_encoding_rs(document, {input_for(document.text, Encoding::gb18030, direction)},
                                          Encoding::gb18030, direction));
    }
    return cases;
  };
}

// The Japanese text, with each kanji turned into the three-byte form of the same row and cell.
Case euc_jp_long_forms(const Corpus& corpus) {
  const Document& document = *std::ranges::find(corpus, "txt/ja.txt", &Document::name);
  const std::string plain = input_for(document.text, Encoding::euc_jp, Direction::decode);
  std::string bytes;
  for (std::size_t at = 0, size = 0; at < plain.size(); at += size) {
    size = is_ascii(byte_at(plain, at)) ? 1 : 2;
    if (in_range(byte_at(plain, at), 0xB0, 0xEC)) bytes += '\x8F';
    bytes.append(plain, at, size);
  }
  return against_encoding_rs(document, {bytes}, Encoding::euc_jp, Direction::decode);
}

}  // namespace

void add_cliff_rows(const Corpus& corpus, std::vector<Row>& rows) {
  const struct {
    const char* name;
    Shape shape;
    Direction direction;
    std::optional<Encoding> only;
  } cliffs[] = {
      {"Cliff: decode 8 to 64 bytes", short_strings, Direction::decode},
      {"Cliff: encode 8 to 64 bytes", short_strings, Direction::encode},
      {"Cliff: decode 8 to 64 bytes of UTF-8", short_strings, Direction::decode, Encoding::utf_8},
      {"Cliff: decode 1 kB chunks", small_chunks, Direction::decode},
      {"Cliff: encode 1 kB chunks", small_chunks, Direction::encode},
      {"Cliff: decode 1 kB chunks of UTF-8", small_chunks, Direction::decode, Encoding::utf_8},
      {"Cliff: an error every 100 bytes", frequent_errors, Direction::decode},
      {"Cliff: an error every 100 bytes of UTF-8", frequent_errors, Direction::decode, Encoding::utf_8},
  };
  for (const auto& [title, shape, direction, only] : cliffs) {
    for (const char* kind : {"html", "txt"})
      rows.push_back({title, kind, 0.7, shaped_cases(corpus, kind, shape, direction, only)});
  }
  rows.push_back({"Cliff: decode long forms of gb18030", "txt", 0.7, gb18030_long_forms(corpus, Direction::decode)});
  rows.push_back({"Cliff: encode long forms of gb18030", "txt", 0.7, gb18030_long_forms(corpus, Direction::encode)});
  rows.push_back(
      {"Cliff: decode long forms of EUC-JP", "txt", 0.7, [&corpus] { return std::vector{euc_jp_long_forms(corpus)}; }});
}

}  // namespace charsift::bench
