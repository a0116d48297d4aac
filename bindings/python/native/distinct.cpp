#include "distinct.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

#include "base/ascii.hpp"
#include "base/simd/scan.hpp"

namespace charsift::python {

std::string distinct_characters(std::string_view bytes, Encoding encoding) {
  const bool is_gb = encoding == Encoding::gbk || encoding == Encoding::gb18030;
  const auto size_of = [&](std::uint8_t lead, char next) -> std::size_t {
    if (encoding == Encoding::shift_jis) return lead == 0x80 || in_range(lead, 0xA1, 0xDF) ? 1 : 2;
    if (is_gb) return lead == 0x80 ? 1 : is_digit(next) ? 4 : 2;
    return encoding == Encoding::euc_jp && lead == 0x8F ? 3 : 2;
  };
  // Pairs are listed without a branch, for whether one is new cannot be predicted.
  std::vector<std::uint8_t> seen(0x8000);
  std::array<char, 2 * 0x8000 + 2> pairs;
  std::size_t listed = 0, at = 0;
  std::string others;
  while (at + 1 < bytes.size()) {
    const std::uint8_t lead = byte_at(bytes, at);
    const char next = bytes[at + 1];
    if (is_ascii(lead)) {
      at += 1 + (is_ascii(byte_at(bytes, at + 1)) ? simd::ascii_prefix(bytes.substr(at + 1)) : 0);
      continue;
    }
    std::uint8_t& known = seen[(lead & 0x7F) << 8 | static_cast<std::uint8_t>(next)];
    if (const std::size_t size = size_of(lead, next); size == 2) [[likely]] {
      std::memcpy(&pairs[listed], &bytes[at], 2);
      listed += 2 - known;
      known = 2;
      at += 2;
    } else {
      if (size > 1 || known == 0) others += bytes.substr(at, size);
      known = 2;
      at += size;
    }
  }
  return std::string(pairs.data(), listed) + others + std::string(bytes.substr(std::min(at, bytes.size())));
}

}  // namespace charsift::python
