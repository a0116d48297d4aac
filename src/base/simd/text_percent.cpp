#include "base/simd/text_percent.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/compiler.hpp"
#include "base/hex.hpp"
#include "base/simd/text_vector.hpp"

namespace charsift::simd::scalar {
namespace {

TextRun percent_encode_run(std::string_view in, std::span<char> out, const PercentTable& table,
                           TextRun run = {}) noexcept {
  for (; run.read < in.size() && out.size() - run.written >= 4; ++run.read) {
    const auto& spelling = table.spellings[byte_at(in, run.read)];
    std::memcpy(&out[run.written], spelling.data(), spelling.size());
    run.written += spelling.back();
  }
  return run;
}

TextRun percent_decode_run(std::string_view in, std::span<char> out, char plus, TextRun run = {}) noexcept {
  for (; run.read < in.size() && run.written < out.size(); ++run.read) {
    char byte = in[run.read] == '+' ? plus : in[run.read];
    if (byte == '%') {
      if (in.size() - run.read < 3) break;
      const unsigned high = hex_value(in[run.read + 1]), low = hex_value(in[run.read + 2]);
      if ((high | low) < 16) {
        byte = static_cast<char>(high << 4 | low);
        run.read += 2;
      }
    }
    out[run.written++] = byte;
  }
  return run;
}

}  // namespace
}  // namespace charsift::simd::scalar

#if CHARSIFT_VECTORS
namespace charsift::simd {
namespace {

// For each set of escaped bytes among eight: where each output byte lies among their eight pairs, or 80 for a `%`.
alignas(32) constexpr auto spread = [] {
  std::array<std::array<std::uint8_t, 32>, 256> shuffles{};
  for (std::size_t escaped = 0; escaped < shuffles.size(); ++escaped) {
    for (std::size_t byte = 0, size = 0; byte < 8; ++byte) {
      const bool three = (escaped >> byte & 1) != 0;
      if (three) shuffles[escaped][size++] = 0x80;
      shuffles[escaped][size++] = static_cast<std::uint8_t>(2 * byte);
      if (three) shuffles[escaped][size++] = static_cast<std::uint8_t>(2 * byte + 1);
    }
  }
  return shuffles;
}();

// For each set of kept bytes among eight: their positions.
constexpr auto gather_kept = [] {
  std::array<std::array<std::uint8_t, 8>, 256> shuffles{};
  for (std::size_t kept = 0; kept < shuffles.size(); ++kept) {
    for (std::uint8_t byte = 0, size = 0; byte < 8; ++byte) {
      if ((kept >> byte & 1) != 0) shuffles[kept][size++] = byte;
    }
  }
  return shuffles;
}();

}  // namespace
}  // namespace charsift::simd

HWY_BEFORE_NAMESPACE();
namespace charsift::simd::vector {
namespace {

// Makes a pair of every byte, its two digits or itself, then spreads each eight pairs with one shuffle.
TextRun percent_encode_run(std::string_view in, std::span<char> out, const PercentTable& table) noexcept {
  const Bytes plain = load_table(table.plain.rows.data()), space = splat(table.space);
  const Bytes digits = load_table(reinterpret_cast<const std::uint8_t*>(upper_hex_digits));
  TextRun run;
  for (; in.size() - run.read >= width && out.size() - run.written >= 3 * width + 8; run.read += width) {
    const Bytes bytes = load(&in[run.read]);
    const ByteMask escaped = is_outside(bytes, plain);
    const Bytes itself = hn::IfThenElse(is_byte(bytes, ' '), space, bytes);
    const Bytes first = hn::IfThenElse(escaped, hn::TableLookupBytes(digits, high_halves(bytes)), itself);
    const Bytes second = hn::TableLookupBytes(digits, low_halves(bytes));
    alignas(width) std::uint8_t pairs[2][width];  // Interleaving works on each 16 bytes by itself.
    store(hn::InterleaveLower(u8, first, second), pairs[0]);
    store(hn::InterleaveUpper(u8, first, second), pairs[1]);
    const std::uint32_t bits = bits_of(escaped);
    CHARSIFT_UNROLL(4)
    for (std::size_t group = 0; group < width / 8; ++group) {
      const std::uint32_t some = bits >> 8 * group & 0xFF;
      const Bytes source = load_table(&pairs[group % 2][group / 2 * 16]);
      for (std::size_t at = 0; at < spread[0].size(); at += width) {
        const Bytes order = load(&spread[some][at]);
        store(hn::IfThenElse(is_high(order), splat('%'), hn::TableLookupBytesOr0(source, order)),
              &out[run.written + at]);
      }
      run.written += 8 + 2 * std::popcount(some);
    }
  }
  return scalar::percent_encode_run(in, out, table, run);
}

HWY_INLINE ByteMask is_hex(Bytes bytes) {
  return hn::Or(is_between(bytes, '0', '9'), is_between(hn::Or(bytes, splat(0x20)), 'a', 'f'));
}

HWY_INLINE Bytes hex_values(Bytes digits) {
  return low_halves(hn::Add(digits, hn::IfThenElseZero(signed_less(splat('9'), digits), splat(9))));
}

// Puts each escape's value in place of its `%`, then drops the digits. Escapes cannot overlap, as `%` is no digit.
TextRun percent_decode_run(std::string_view in, std::span<char> out, char plus) noexcept {
  const hn::FixedTag<std::uint8_t, 8> eight;
  TextRun run;
  std::uint64_t digits = 0;  // Those of an escape that began in the vector before.
  for (; in.size() - run.read >= width + 2 && out.size() - run.written >= width; run.read += width) {
    const Bytes bytes = load(&in[run.read]), high = load(&in[run.read + 1]), low = load(&in[run.read + 2]);
    const ByteMask escape = hn::And(is_byte(bytes, '%'), hn::And(is_hex(high), is_hex(low)));
    const Bytes value = hn::Or(hn::ShiftLeft<4>(hex_values(high)), hex_values(low));
    alignas(width) std::uint8_t decoded[width];
    store(hn::IfThenElse(escape, value, hn::IfThenElse(is_byte(bytes, '+'), splat(plus), bytes)), decoded);
    digits |= std::uint64_t{bits_of(escape)} * 0b110;
    CHARSIFT_UNROLL(4)
    for (std::size_t at = 0; at < width; at += 8, digits >>= 8) {
      const std::uint32_t kept = ~digits & 0xFF;
      const auto packed =
          hn::TableLookupBytes(hn::LoadU(eight, decoded + at), hn::LoadU(eight, gather_kept[kept].data()));
      hn::StoreU(packed, eight, reinterpret_cast<std::uint8_t*>(&out[run.written]));
      run.written += std::popcount(kept);
    }
  }
  run.read += std::popcount(digits);
  return scalar::percent_decode_run(in, out, plus, run);
}

}  // namespace
}  // namespace charsift::simd::vector
HWY_AFTER_NAMESPACE();
#endif

namespace charsift::simd {

TextRun percent_encode_run(std::string_view in, std::span<char> out, const PercentTable& table) noexcept {
  return CHARSIFT_DISPATCH(percent_encode_run(in, out, table));
}

TextRun percent_decode_run(std::string_view in, std::span<char> out, char plus) noexcept {
  return CHARSIFT_DISPATCH(percent_decode_run(in, out, plus));
}

}  // namespace charsift::simd
