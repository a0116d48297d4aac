#include "base/simd/text_json.hpp"

#include <array>

#include "base/ascii.hpp"
#include "base/compiler.hpp"
#include "base/simd/avx512.hpp"
#include "base/simd/text_vector.hpp"

namespace charsift::simd {
namespace {

// For the controls below 10 (hex): the letter of their short escape, or 0.
alignas(16) constexpr std::uint8_t letters[16] = {0, 0, 0, 0, 0, 0, 0, 0, 'b', 't', 'n', 0, 'f', 'r', 0, 0};

}  // namespace

namespace scalar {
namespace {

TextRun json_escape_run(std::string_view in, std::span<char> out, TextRun run = {}) noexcept {
  const auto put = [&](char c) { out[run.written++] = c; };
  for (; run.read < in.size() && out.size() - run.written >= 8; ++run.read) {
    const std::uint8_t byte = byte_at(in, run.read);
    if (byte < 0x20 || byte == '"' || byte == '\\') put('\\');
    if (byte >= 0x20) {
      put(in[run.read]);
    } else if (byte < 0x10 && letters[byte] != 0) {
      put(static_cast<char>(letters[byte]));
    } else {
      for (const char c : {'u', '0', '0', byte < 0x10 ? '0' : '1', "0123456789abcdef"[byte & 15]}) put(c);
    }
  }
  return run;
}

}  // namespace
}  // namespace scalar
}  // namespace charsift::simd

#if CHARSIFT_VECTORS
namespace charsift::simd {
namespace {

// For each set of escaped bytes among eight: where each output byte lies among those eight and a backslash behind them.
alignas(16) constexpr auto spread = [] {
  std::array<std::array<std::uint8_t, 16>, 256> shuffles{};
  for (std::size_t escaped = 0; escaped < shuffles.size(); ++escaped) {
    for (std::uint8_t byte = 0, size = 0; byte < 8; ++byte) {
      if ((escaped >> byte & 1) != 0) shuffles[escaped][size++] = 8;
      shuffles[escaped][size++] = byte;
    }
  }
  return shuffles;
}();

[[maybe_unused]] constexpr avx512::PairTable pairs = [] {
  avx512::PairTable table{};
  for (std::uint8_t byte = 0; byte < 0x80; ++byte) {
    table.second[byte] = byte >= 0x20 ? byte : byte < 0x10 ? letters[byte] : 0;
    table.first[byte] = byte < 0x20 || byte == '"' || byte == '\\' ? '\\' : 0;
  }
  return table;
}();

}  // namespace
}  // namespace charsift::simd

HWY_BEFORE_NAMESPACE();
namespace charsift::simd::vector {
namespace {

// A page has an escape every fifteen bytes or so, which no branch can predict. So each eight bytes get one shuffle.
TextRun json_escape_run(std::string_view in, std::span<char> out) noexcept {
  const hn::FixedTag<std::uint8_t, 16> sixteen;
  const Bytes letter_table = load_table(letters), backslashes = splat('\\');
  constexpr hn::ScalableTag<std::uint64_t> u64;
  TextRun start;
#if CHARSIFT_X86
  if (active_target() == Target::avx512) start = avx512::spell_pairs(in, out, pairs);
#endif
  auto [read, written] = start;
  for (; in.size() - read >= width && out.size() - written >= 6 * width + 8; read += width) {
    const Bytes bytes = load(&in[read]);
    // Adding 70 gives a top bit, and so no letter, to all from 10 on.
    const Bytes letter =
        hn::TableLookupBytesOr0(letter_table, hn::And(hn::SaturatedAdd(bytes, splat(0x70)), splat(0x8F)));
    const ByteMask is_control = is_byte(hn::And(bytes, splat(0xE0)), 0);
    if (bits_of(hn::And(is_control, is_byte(letter, 0))) != 0) [[unlikely]] {
      written = scalar::json_escape_run(in.substr(0, read + width), out, {read, written}).written;
      continue;
    }
    const std::uint32_t escaped = bits_of(hn::Or(is_control, hn::Or(is_byte(bytes, '"'), is_byte(bytes, '\\'))));
    const auto spelt = hn::BitCast(u64, hn::IfThenElse(is_control, letter, bytes));
    alignas(width) std::uint8_t groups[2][width];  // Interleaving works on each 16 bytes by itself.
    store(hn::BitCast(u8, hn::InterleaveLower(u64, spelt, hn::BitCast(u64, backslashes))), groups[0]);
    store(hn::BitCast(u8, hn::InterleaveUpper(u64, spelt, hn::BitCast(u64, backslashes))), groups[1]);
    CHARSIFT_UNROLL(4)
    for (std::size_t group = 0; group < width / 8; ++group) {
      const std::uint32_t some = escaped >> 8 * group & 0xFF;
      const auto source = hn::Load(sixteen, &groups[group % 2][group / 2 * 16]);
      hn::StoreU(hn::TableLookupBytes(source, hn::Load(sixteen, spread[some].data())), sixteen,
                 reinterpret_cast<std::uint8_t*>(&out[written]));
      written += 8 + std::popcount(some);
    }
  }
  return scalar::json_escape_run(in, out, {read, written});
}

}  // namespace
}  // namespace charsift::simd::vector
HWY_AFTER_NAMESPACE();
#endif

namespace charsift::simd {

TextRun json_escape_run(std::string_view in, std::span<char> out) noexcept {
  return CHARSIFT_DISPATCH(json_escape_run(in, out));
}

}  // namespace charsift::simd
