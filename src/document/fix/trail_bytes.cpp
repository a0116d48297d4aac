#include "document/fix/trail_bytes.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/simd/scan.hpp"
#include "base/simd/validate.hpp"
#include "base/whole_text.hpp"
#include "charsift/detect.hpp"
#include "text/repair/settings.hpp"

namespace charsift::fixing {
namespace {

constexpr bool may_be_syntax(char c) noexcept { return c == '\\' || c == '|' || c == '^' || c == '~'; }

std::optional<Encoding> detect_in_legacy_lines(std::string_view bytes) {
  constexpr std::size_t sample_limit = 32 << 10;
  std::string sample;
  while (!bytes.empty() && sample.size() < sample_limit) {
    const std::string_view line = bytes.substr(0, std::min(bytes.find('\n'), bytes.size() - 1) + 1);
    bytes.remove_prefix(line.size());
    if (!is_valid_utf8(line)) sample += line;
  }
  for (const Candidate& candidate : detect(sample + '\n').candidates) {
    if (repair::is_legacy_extension_of_ascii(candidate.encoding)) return candidate.encoding;
  }
  return std::nullopt;
}

}  // namespace

std::string_view without_false_syntax(std::string_view bytes, std::optional<Encoding> legacy, std::string& storage) {
  const auto is_suspect = [](char first, char second) { return (first & 0x80) != 0 && may_be_syntax(second); };
  if (is_valid_utf8(bytes)) return bytes;
  if (std::ranges::adjacent_find(bytes, is_suspect) == bytes.end()) return bytes;
  if (!legacy) legacy = detect_in_legacy_lines(bytes);
  const bool is_shift_jis = legacy == Encoding::shift_jis;
  if (!is_shift_jis && legacy != Encoding::gbk && legacy != Encoding::gb18030 && legacy != Encoding::big5) return bytes;

  storage = bytes;
  for (std::size_t at = 0; (at += simd::ascii_prefix(bytes.substr(at))) < bytes.size();) {
    std::size_t end = at;
    while (end < bytes.size() && !is_ascii(byte_at(bytes, end))) ++end;
    if (simd::valid_utf8_size(bytes.substr(at, end - at)) == end - at) at = end;
    while (at < end) {
      const std::uint8_t byte = byte_at(bytes, at);
      at += in_range(byte, 0x81, 0xFE) && !(is_shift_jis && in_range(byte, 0xA0, 0xDF)) ? 2 : 1;
    }
    if (at > end && end < bytes.size() && may_be_syntax(bytes[end])) storage[end] = 'x';
    at = end;
  }
  return storage;
}

}  // namespace charsift::fixing
