#pragma once

#include <cstdint>
#include <string_view>

#include "base/utf8.hpp"
#include "text/codec/step.hpp"

namespace charsift::codec {

/// UTF-16 in runs of base 64 among ASCII: UTF-7 (RFC 2152), and IMAP's form of it (RFC 3501, section 5.1.3).
class Utf7 {
 public:
  explicit Utf7(bool imap) noexcept : imap_(imap) {}

  Step decode(std::string_view bytes, bool at_end) noexcept {
    if (state.in_base64) {
      if (value_of(bytes[0]) >= 0) return decode_base64(bytes, at_end);
      state = {};
      if (bytes[0] == '-') return Step::skip(1);
    }
    if (bytes[0] != shift()) return is_ascii(byte_at(bytes, 0)) ? Step::emit(byte_at(bytes, 0), 1) : Step::error(1);
    if (bytes.size() < 2) return Step::need_more();
    if (bytes[1] == '-') return Step::emit(byte_at(bytes, 0), 2);
    state.in_base64 = value_of(bytes[1]) >= 0;
    return state.in_base64 ? Step::skip(1) : Step::error(1);
  }

  Encoded encode(char32_t code_point) noexcept {
    const bool is_shift = code_point == static_cast<char32_t>(shift());
    if (is_shift && (imap_ || !state.in_base64)) return finish().add(code_point).add("-");
    if (!is_shift && is_written_directly(code_point)) {
      const bool needs_hyphen = imap_ || code_point == '-' || value_of(static_cast<char>(code_point)) >= 0;
      return end_base64(needs_hyphen).add(code_point);
    }
    Encoded encoded;
    if (!state.in_base64) encoded.add(static_cast<std::uint8_t>(shift()));
    state.in_base64 = true;
    if (code_point > 0xFFFF) write_bits(lead_surrogate(code_point), 16, encoded);
    write_bits(code_point > 0xFFFF ? trail_surrogate(code_point) : code_point, 16, encoded);
    return encoded;
  }

  Encoded finish() noexcept { return end_base64(true); }

  struct State {
    bool in_base64;
    std::uint8_t bit_count;  // Bits that are left over from the last unit, when reading as when writing.
    std::uint32_t bits;
  } state{};

 private:
  [[nodiscard]] char shift() const noexcept { return imap_ ? '&' : '+'; }

  /// Of a digit of base 64; -1 for any other byte.
  [[nodiscard]] int value_of(char byte) const noexcept {
    if (is_alpha(byte)) return byte <= 'Z' ? byte - 'A' : byte - 'a' + 26;
    if (is_digit(byte)) return byte - '0' + 52;
    return byte == '+' ? 62 : byte == (imap_ ? ',' : '/') ? 63 : -1;
  }

  [[nodiscard]] bool is_written_directly(char32_t c) const noexcept {
    if (imap_) return in_range(c, 0x20, 0x7E);
    return (in_range(c, 0x20, 0x7D) && c != '\\') || c == '\t' || c == '\n' || c == '\r';
  }

  /// Reads one unit from `size` on, and moves `size` past it. On failure, `size` is at the end of the digits.
  bool read_unit(std::string_view bytes, std::uint8_t& size, char32_t& unit) noexcept {
    for (; state.bit_count < 16; ++size) {
      if (size == bytes.size() || value_of(bytes[size]) < 0) return false;
      state.bits = state.bits << 6 | static_cast<std::uint32_t>(value_of(bytes[size]));
      state.bit_count = static_cast<std::uint8_t>(state.bit_count + 6);
    }
    state.bit_count = static_cast<std::uint8_t>(state.bit_count - 16);
    unit = state.bits >> state.bit_count;
    state.bits &= (1U << state.bit_count) - 1;
    return true;
  }

  Step decode_base64(std::string_view bytes, bool at_end) noexcept {
    std::uint8_t size = 0;
    const auto cut_short = [&] { return size == bytes.size() ? Step::need_more() : Step::error(size); };
    char32_t character = 0;
    if (!read_unit(bytes, size, character)) return cut_short();
    if (in_range(character, 0xD800, 0xDBFF)) {
      const State after_lead = state;
      const std::uint8_t lead_size = size;
      char32_t trail = 0;
      if (!read_unit(bytes, size, trail)) return cut_short();
      if (!in_range(trail, 0xDC00, 0xDFFF)) {
        state = after_lead;
        return Step::error(lead_size);
      }
      character = join_surrogates(character, trail);
    }
    if (is_surrogate(character)) return Step::error(size);
    // A run must be padded with zeros, and in IMAP end with a hyphen. If not, its last character may be cut or false.
    if (state.bits != 0 || imap_) {
      if (size == bytes.size()) return at_end ? Step::error(size) : Step::need_more();
      if (value_of(bytes[size]) < 0 && (state.bits != 0 || bytes[size] != '-')) return Step::error(size);
    }
    return Step::emit(character, size);
  }

  void write_bits(std::uint32_t bits, unsigned count, Encoded& encoded) noexcept {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    state.bits = state.bits << count | bits;
    for (count += state.bit_count; count >= 6; count -= 6) {
      const std::uint32_t value = state.bits >> (count - 6) & 63;
      encoded.add(imap_ && value == 63 ? "," : digits.substr(value, 1));
    }
    state.bit_count = static_cast<std::uint8_t>(count);
  }

  Encoded end_base64(bool with_hyphen) noexcept {
    Encoded encoded;
    if (state.bit_count > 0) write_bits(0, 6U - state.bit_count, encoded);
    if (state.in_base64 && with_hyphen) encoded.add("-");
    state = {};
    return encoded;
  }

  bool imap_;
};

}  // namespace charsift::codec
