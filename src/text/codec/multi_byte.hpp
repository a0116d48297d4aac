#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "text/codec/code_table.hpp"
#include "text/codec/step.hpp"

namespace charsift::codec {

/// Reads the text of one code, a character at a time. All but the last take no bytes, and `position` counts them.
inline Step emit_next(const CodeReader::Match& match, std::uint8_t size, std::uint8_t& position) noexcept {
  position = static_cast<std::uint8_t>(position + 1 < match.length ? position + 1 : 0);
  return Step::emit(match.character, position == 0 ? size : 0);
}

/// Characters that wait to be written, because the next one may join them in one code, as U+309A joins U+304B.
class HeldCharacters {
 public:
  /// Calls `write` with each code that is now settled. If `character` has none, returns false and is of no further use.
  template <typename Write>
  bool add(char32_t character, const CodeWriter& writer, Write write) noexcept {
    characters_[size_++] = character;
    while (size_ > 0 && !writer.starts_longer_sequence({characters_.data(), size_})) {
      if (!write_longest_start(writer, write)) return false;
    }
    return true;
  }

  template <typename Write>
  void flush(const CodeWriter& writer, Write write) noexcept {
    while (size_ > 0 && write_longest_start(writer, write)) {
    }
  }

  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }

 private:
  template <typename Write>
  bool write_longest_start(const CodeWriter& writer, Write write) noexcept {
    for (std::uint8_t size = size_; size > 0; --size) {
      const auto code = writer.code_of({characters_.data(), size});
      if (!code) continue;
      write(*code);
      std::shift_left(characters_.begin(), characters_.end(), size);
      size_ = static_cast<std::uint8_t>(size_ - size);
      return true;
    }
    return false;
  }

  std::array<char32_t, 5> characters_;  // The longest sequence is TSCII's.
  std::uint8_t size_;
};

/// The handler of a multi-byte encoding beyond the web that has no shift states: EUC-TW, Johab, ISO 6937 and so on.
class MultiByte {
 public:
  static constexpr bool handles(Encoding encoding) noexcept {
    return encoding >= Encoding::ansi_x3_110 && encoding <= Encoding::tscii;
  }
  explicit MultiByte(Encoding encoding) noexcept : encoding_(encoding) {}

  Step decode(std::string_view bytes, bool at_end) noexcept {
    if (reader_ == nullptr) reader_ = &CodeReader::of(table());
    const CodeReader::Match match = reader_->match(bytes, state.position);
    if (match.prefix_size == bytes.size() && !at_end) return Step::need_more();
    if (match.size > 0) return emit_next(match, match.size, state.position);
    // An unassigned code is one error. As on the web, it ends before an ASCII byte, which is read again.
    const std::size_t size = std::max<std::size_t>(match.prefix_size + 1, code_size(byte_at(bytes, 0)));
    std::size_t taken = 1;
    for (; taken < size; ++taken) {
      if (taken == bytes.size()) return Step::need_more();
      if (is_ascii(byte_at(bytes, taken))) break;
    }
    return Step::error(static_cast<std::uint8_t>(taken));
  }

  Encoded encode(char32_t code_point) noexcept {
    if (writer_ == nullptr) writer_ = &CodeWriter::of(table());
    Encoded encoded;
    const bool mapped = state.held.add(code_point, *writer_, [&](std::uint32_t code) { add_code(encoded, code); });
    return mapped ? encoded : Encoded::unmappable();
  }

  Encoded finish() noexcept {
    Encoded encoded;
    state.held.flush(CodeWriter::of(table()), [&](std::uint32_t code) { add_code(encoded, code); });
    return encoded;
  }

  struct State {
    HeldCharacters held;
    std::uint8_t position;
  } state{};

 private:
  [[nodiscard]] index::PackedTable table() const noexcept {
    return static_cast<index::PackedTable>(static_cast<int>(encoding_) - static_cast<int>(Encoding::ansi_x3_110));
  }

  /// The size that `lead` announces, even in a row that has no characters.
  [[nodiscard]] std::size_t code_size(std::uint8_t lead) const noexcept {
    switch (encoding_) {
      case Encoding::euc_tw:
        return lead == 0x8E ? 4 : in_range(lead, 0xA1, 0xFE) ? 2 : 1;
      case Encoding::euc_jisx0213:
      case Encoding::euc_jp_ms:
        return lead == 0x8F ? 3 : in_range(lead, 0xA1, 0xFE) ? 2 : 1;
      case Encoding::johab:
        return in_range(lead, 0x84, 0xF9) ? 2 : 1;
      default:
        return 1;
    }
  }

  static void add_code(Encoded& encoded, std::uint32_t code) noexcept {
    for (unsigned shift = 24; shift > 0; shift -= 8) {
      if (code >> shift != 0) encoded.add(code >> shift & 0xFF);
    }
    encoded.add(code & 0xFF);
  }

  Encoding encoding_;
  const CodeReader* reader_ = nullptr;
  const CodeWriter* writer_ = nullptr;
};

}  // namespace charsift::codec
