#pragma once

#include <random>
#include <string>
#include <string_view>
#include <utility>

#include "base/utf8.hpp"
#include "charsift/encoder.hpp"

namespace charsift::test {

using Random = std::mt19937_64;

/// Runs of markup and of one script, mostly of characters that the encoding holds, so that fast paths are entered.
inline std::string any_text(Encoding encoding, Random& random) {
  constexpr std::pair<char32_t, char32_t> blocks[] = {
      {0x20, 0x7F},     {0x00, 0x100},    {0x80, 0x180},     {0x370, 0x460},     {0x5D0, 0x650},
      {0xE01, 0xE5B},   {0x2010, 0x2600}, {0x3000, 0x3100},  {0x4E00, 0x9FC0},   {0xAC00, 0xD7A4},
      {0xE000, 0xE870}, {0xF780, 0xF800}, {0xFF00, 0x10000}, {0x20000, 0x2A000}, {0x10FF00, 0x110000}};
  std::string text;
  const bool only_mappable = random() % 4 != 0;
  for (auto runs = random() % 24; runs > 0; --runs) {
    const auto [low, high] = blocks[random() % 3 == 0 ? 0 : random() % std::size(blocks)];
    for (auto length = random() % (random() % 2 == 0 ? 6 : 200); length > 0; --length) {
      const auto code_point = static_cast<char32_t>(low + random() % (high - low));
      if (!only_mappable || can_encode(encoding, code_point)) append_utf8(text, code_point);
    }
  }
  return text;
}

/// Half the time changes nothing; otherwise overwrites, inserts and removes bytes.
inline std::string maybe_damaged(std::string bytes, Random& random) {
  const std::string_view awkward = "\x1B$(BJI\x8E\x8F\x80\xFF\x81\x30\x39\xD8\xDC\xED\xF4\xC0\xA0\x7F";
  for (auto edits = random() % 2 == 0 ? 0 : 1 + random() % 30; edits > 0; --edits) {
    const char byte = random() % 2 == 0 ? awkward[random() % awkward.size()] : static_cast<char>(random());
    bytes.replace(random() % (bytes.size() + 1), random() % 2, random() % 2, byte);
  }
  return bytes;
}

}  // namespace charsift::test
