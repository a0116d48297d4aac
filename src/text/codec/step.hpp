#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <string_view>

#include "base/ascii.hpp"
#include "base/compiler.hpp"
#include "charsift/decoder.hpp"

// What the shared loops ask of an encoding's handler:
//   Step decode(std::string_view bytes, bool at_end)   reads one sequence from the start of non-empty `bytes`;
//   Encoded encode(char32_t code_point)                writes one character.
// A handler is a small value. A stateful one has a `mode` of one byte, or a larger `state` that starts as zeros, which
// the loops keep between calls. Beyond the web, it may also have
//   Encoded finish()                                   writes what it has held back, and returns to ASCII.
namespace charsift::codec {

/// The outcome of reading one sequence. Bytes that the standard reads again after an error are left out of `size`.
struct Step {
  enum class Kind : std::uint8_t { emit, error, skip, need_more };

  Kind kind;
  std::uint8_t size = 0;
  char16_t mark = 0;  // A second code point, which four Big5 pairs have.
  char32_t code_point = 0;

  static constexpr Step emit(char32_t code_point, std::uint8_t size) { return {Kind::emit, size, 0, code_point}; }
  static constexpr Step error(std::uint8_t size) { return {Kind::error, size}; }
  static constexpr Step skip(std::uint8_t size) { return {Kind::skip, size}; }
  /// At the end of the stream, the loop makes one error of all that is left.
  static constexpr Step need_more() { return {Kind::need_more}; }

  /// Ends a multi-byte sequence; `code_point` is 0 if it is invalid. An ASCII last byte is then read again, so that a
  /// stray lead cannot swallow a quote or '<'.
  static constexpr Step finish(char32_t code_point, std::uint8_t last_byte, std::uint8_t size) {
    if (code_point != 0) return emit(code_point, size);
    return error(is_ascii(last_byte) ? static_cast<std::uint8_t>(size - 1) : size);
  }
};

/// The bytes for one character. An unmappable one can still have bytes: the escape that leaves a two-byte mode.
struct Encoded {
  std::array<char, 16> bytes{};
  std::uint8_t size = 0;
  bool mappable = true;
  bool one_way = false;  // The bytes decode to another character.

  constexpr Encoded& add(std::uint32_t byte) {
    bytes[size++] = static_cast<char>(byte);
    return *this;
  }
  constexpr Encoded& add(std::string_view more) {
    for (const char byte : more) bytes[size++] = byte;
    return *this;
  }
  [[nodiscard]] constexpr std::string_view view() const { return {bytes.data(), size}; }
  constexpr Encoded& set_one_way(bool value = true) {
    one_way = value;
    return *this;
  }

  template <typename... Bytes>
  static constexpr Encoded of(Bytes... values) {
    Encoded encoded;
    (encoded.add(static_cast<std::uint32_t>(values)), ...);
    return encoded;
  }
  static constexpr Encoded unmappable() { return {.mappable = false}; }
};

/// Adds `&#N;`.
inline void add_reference(Encoded& encoded, char32_t code_point) noexcept {
  char digits[7];
  const char* end = std::to_chars(std::begin(digits), std::end(digits), static_cast<std::uint32_t>(code_point)).ptr;
  encoded.add("&#").add({std::cbegin(digits), end}).add(";");
}

/// One call's input, seen as following the bytes carried over from the call before.
class Input {
 public:
  /// The most bytes that a handler may ask to see at once.
  static constexpr std::size_t longest = 8;

  Input(detail::Carry& carry, std::string_view chunk, std::uint64_t& offset) noexcept
      : carry_(carry), chunk_(chunk), offset_(offset), carried_(carry.size), chunk_offset_(offset + carry.size) {}
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  // The state is written only here, so that the loops can keep their position in registers.
  ~Input() {
    carry_.size = static_cast<std::uint8_t>(carried_);
    offset_ = position();
  }

  [[nodiscard]] bool empty() const noexcept { return carried_ == 0 && read_ == chunk_.size(); }
  [[nodiscard]] bool carrying() const noexcept { return carried_ > 0; }
  [[nodiscard]] std::size_t read() const noexcept { return read_; }
  [[nodiscard]] ByteRange range(std::size_t size) const noexcept { return {position(), position() + size}; }

  /// The next bytes: enough for any sequence, or else all that there are.
  CHARSIFT_ALWAYS_INLINE std::string_view peek() noexcept {
    const std::string_view rest(chunk_.data() + read_, chunk_.size() - read_);
    if (!carrying()) return rest;
    return {carry_.bytes.data(), carried_ + rest.copy(carry_.bytes.data() + carried_, longest)};
  }

  CHARSIFT_ALWAYS_INLINE void advance(std::size_t size) noexcept {
    if (size >= carried_) {
      read_ += size - carried_;
      carried_ = 0;
    } else {
      std::shift_left(carry_.bytes.begin(), carry_.bytes.end(), static_cast<std::ptrdiff_t>(size));
      carried_ -= size;
    }
  }

  /// Keeps what is left, the start of one sequence, for the next call.
  CHARSIFT_ALWAYS_INLINE void carry_rest() noexcept {
    while (read_ < chunk_.size() && carried_ < longest) carry_.bytes[carried_++] = chunk_[read_++];
  }

 private:
  [[nodiscard]] std::uint64_t position() const noexcept { return chunk_offset_ + read_ - carried_; }

  detail::Carry& carry_;
  std::string_view chunk_;
  std::uint64_t& offset_;
  std::size_t carried_, read_ = 0;
  std::uint64_t chunk_offset_;
};

}  // namespace charsift::codec
