#include "text/codec/scsu.hpp"

#include <iterator>

#include "base/utf8.hpp"

namespace charsift::codec {
namespace {

// The standard's tags. Those that end in 0 are the first of eight, one for each window.
constexpr std::uint8_t sq0 = 0x01, sdx = 0x0B, reserved = 0x0C, squ = 0x0E, scu = 0x0F, sc0 = 0x10, sd0 = 0x18;
constexpr std::uint8_t uc0 = 0xE0, ud0 = 0xE8, uqu = 0xF0, udx = 0xF1, unicode_reserved = 0xF2;

constexpr char32_t static_windows[] = {0x0000, 0x0080, 0x0100, 0x0300, 0x2000, 0x2080, 0x2100, 0x3000};
constexpr char32_t initial_windows[] = {0x0080, 0x00C0, 0x0400, 0x0600, 0x0900, 0x3040, 0x30A0, 0xFF00};
// For scripts that straddle a multiple of 128. Their offset bytes start at F9.
constexpr char32_t special_windows[] = {0x00C0, 0x0250, 0x0370, 0x0530, 0x3040, 0x30A0, 0xFF60};

constexpr bool is_in_window(char32_t character, char32_t start) noexcept { return character - start < 0x80; }

constexpr bool passes_through(char32_t value) noexcept {
  return in_range(value, 0x20, 0x7F) || value == 0 || value == '\t' || value == '\n' || value == '\r';
}

// Ideographs and Hangul, where no window can be.
constexpr bool needs_two_bytes(char32_t character) noexcept { return in_range(character, 0x3400, 0xDFFF); }

// The unit whose two bytes end a command of `size` bytes.
Step unit_ending_at(std::string_view bytes, std::uint8_t size) noexcept {
  if (bytes.size() < size) return Step::need_more();
  return Step::emit(static_cast<char32_t>(byte_at(bytes, size - 2U) << 8 | byte_at(bytes, size - 1U)), size);
}

}  // namespace

char32_t Scsu::window_start(unsigned window) const noexcept {
  return state.moved_windows[window] != 0 ? state.moved_windows[window] : initial_windows[window];
}

void Scsu::activate(unsigned window) noexcept {
  state.active_window = static_cast<std::uint8_t>(window);
  state.unicode_mode = false;
}

Step Scsu::decode(std::string_view bytes, bool at_end) noexcept {
  const Step lead = decode_unit(bytes);
  if (lead.kind != Step::Kind::emit || !is_surrogate(lead.code_point)) return lead;
  if (lead.code_point >= 0xDC00) return Step::error(lead.size);
  // Commands may come between the halves of a pair.
  Scsu ahead = *this;
  bytes = bytes.substr(0, Input::longest);
  std::uint8_t size = lead.size;
  Step next = Step::skip(0);
  for (; next.kind == Step::Kind::skip; size = static_cast<std::uint8_t>(size + next.size)) {
    next = size < bytes.size() ? ahead.decode_unit(bytes.substr(size)) : Step::need_more();
  }
  if (next.kind == Step::Kind::need_more && !at_end && bytes.size() < Input::longest) return next;
  if (!in_range(next.code_point, 0xDC00, 0xDFFF)) return Step::error(lead.size);
  *this = ahead;
  return Step::emit(join_surrogates(lead.code_point, next.code_point), size);
}

Step Scsu::decode_unit(std::string_view bytes) noexcept {
  return state.unicode_mode ? decode_in_unicode_mode(bytes) : decode_in_single_byte_mode(bytes);
}

Step Scsu::decode_in_single_byte_mode(std::string_view bytes) noexcept {
  const std::uint8_t tag = byte_at(bytes, 0);
  if (tag >= 0x80) return Step::emit(window_start(state.active_window) + tag - 0x80, 1);
  if (passes_through(tag)) return Step::emit(tag, 1);
  if (tag >= sd0) return read_definition(tag - sd0, bytes);
  if (tag >= sc0) {
    activate(tag - sc0);
    return Step::skip(1);
  }
  if (tag == scu) {
    state.unicode_mode = true;
    return Step::skip(1);
  }
  if (tag == squ) return unit_ending_at(bytes, 3);
  if (tag == sdx) return read_extended_definition(bytes);
  if (tag == reserved) return Step::error(1);
  if (bytes.size() < 2) return Step::need_more();
  const std::uint8_t quoted = byte_at(bytes, 1);
  return Step::emit((is_ascii(quoted) ? static_windows[tag - sq0] : window_start(tag - sq0)) + (quoted & 0x7F), 2);
}

Step Scsu::decode_in_unicode_mode(std::string_view bytes) noexcept {
  const std::uint8_t tag = byte_at(bytes, 0);
  if (!in_range(tag, uc0, unicode_reserved)) return unit_ending_at(bytes, 2);
  if (tag == uqu) return unit_ending_at(bytes, 3);
  if (tag == udx) return read_extended_definition(bytes);
  if (tag == unicode_reserved) return Step::error(1);
  if (tag >= ud0) return read_definition(tag - ud0, bytes);
  activate(tag - uc0);
  return Step::skip(1);
}

Step Scsu::read_definition(unsigned window, std::string_view bytes) noexcept {
  if (bytes.size() < 2) return Step::need_more();
  const std::uint8_t offset = byte_at(bytes, 1);
  if (offset == 0 || in_range(offset, 0xA8, 0xF8)) return Step::error(2);
  state.moved_windows[window] =
      offset >= 0xF9 ? special_windows[offset - 0xF9] : offset * 0x80U + (offset < 0x68 ? 0 : 0xAC00);
  activate(window);
  return Step::skip(2);
}

Step Scsu::read_extended_definition(std::string_view bytes) noexcept {
  const Step argument = unit_ending_at(bytes, 3);
  if (argument.kind != Step::Kind::emit) return argument;
  activate(argument.code_point >> 13);
  state.moved_windows[state.active_window] = 0x10000 + (argument.code_point & 0x1FFF) * 0x80;
  return Step::skip(3);
}

Encoded Scsu::encode(char32_t code_point) noexcept {
  Encoded encoded;
  // The punctuation of Chinese and Japanese is not worth two changes of mode.
  const bool is_wide_punctuation = in_range(code_point, 0x3000, 0x303F) || in_range(code_point, 0xFF00, 0xFF5F);
  if (needs_two_bytes(code_point) || (state.unicode_mode && is_wide_punctuation)) {
    if (!state.unicode_mode) encoded.add(scu);
    state.unicode_mode = true;
    return encoded.add(code_point >> 8).add(code_point & 0xFF);
  }
  if (state.unicode_mode) encoded.add(uc0 + state.active_window);
  state.unicode_mode = false;
  write_in_single_byte_mode(code_point, encoded);
  return encoded;
}

void Scsu::write_in_single_byte_mode(char32_t code_point, Encoded& encoded) noexcept {
  if (is_ascii(code_point)) {
    (passes_through(code_point) ? encoded : encoded.add(sq0)).add(code_point);
    return;
  }
  // The standard asks for this form of the signature, which leaves the state as it is.
  if (code_point == 0xFEFF) {
    encoded.add(squ).add(0xFE).add(0xFF);
    return;
  }
  for (unsigned window = 0; window < 8 && !is_in_window(code_point, window_start(state.active_window)); ++window) {
    if (!is_in_window(code_point, window_start(window))) continue;
    encoded.add(sc0 + window);
    activate(window);
  }
  if (!is_in_window(code_point, window_start(state.active_window))) {
    for (unsigned window = 1; window < 8; ++window) {
      if (!is_in_window(code_point, static_windows[window])) continue;
      encoded.add(sq0 + window).add(code_point & 0x7F);
      return;
    }
    write_definition(code_point, encoded);
  }
  encoded.add(0x80 + code_point - window_start(state.active_window));
}

void Scsu::write_definition(char32_t code_point, Encoded& encoded) noexcept {
  // Downwards, so that the window of Latin-1 is the last to go.
  const unsigned window = 7U - state.windows_defined++ % 8U;
  char32_t start = code_point & ~0x7FU;
  if (code_point > 0xFFFF) {
    const std::uint32_t argument = window << 13 | (start - 0x10000) / 0x80;
    encoded.add(sdx).add(argument >> 8).add(argument & 0xFF);
  } else {
    std::uint32_t offset = (start < 0xE000 ? start : start - 0xAC00) / 0x80;
    for (std::uint32_t special = 0; special < std::size(special_windows); ++special) {
      if (!is_in_window(code_point, special_windows[special])) continue;
      offset = 0xF9 + special;
      start = special_windows[special];
    }
    encoded.add(sd0 + window).add(offset);
  }
  state.moved_windows[window] = start;
  activate(window);
}

}  // namespace charsift::codec
