#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "charsift/encoding.hpp"
#include "charsift/stage.hpp"

namespace charsift {

/// What to do with malformed bytes: write U+FFFD, or return `Status::malformed`.
enum class OnError : std::uint8_t { replace, fail };

/// What to do with a byte order mark at the start.
enum class Bom : std::uint8_t {
  sniff,  ///< Any mark replaces the given encoding, and is dropped.
  strip,  ///< Only the given encoding's own mark is dropped.
  keep,   ///< It is text like any other.
};

struct DecodeOptions {
  OnError on_error = OnError::replace;
  Bom bom = Bom::sniff;
};

namespace detail {
/// The start of a sequence that the previous chunk ended in.
struct Carry {
  std::array<char, 8> bytes{};  // Up to four, and room to join the next four to them.
  std::uint8_t size = 0;
};

struct DecoderState {
  Encoding encoding;
  DecodeOptions options;
  std::uint8_t mode = 0;  // Belongs to the encoding's handler.
  Carry carry;
  std::uint64_t offset = 0;  // Of the first byte not yet decoded.
  Faults faults;
};
}  // namespace detail

/// Whether `Decoder` and `Encoder` handle `encoding`: the web's encodings, their subsets, and UTF-32.
[[nodiscard]] bool is_built_in(Encoding encoding) noexcept;

/// Bytes in, whole well-formed characters out, as UTF-8 or UTF-16. Never allocates. A copy goes on from the same point.
class Decoder final : public Stage {
 public:
  /// Throws `std::invalid_argument` unless the encoding `is_built_in`.
  explicit Decoder(Encoding encoding, DecodeOptions options = {});

  Progress run(std::string_view in, std::span<char> out, bool last) noexcept override;
  /// The same to UTF-16 in the machine's byte order; `written` counts units.
  Progress run(std::string_view in, std::span<char16_t> out, bool last) noexcept;

  /// Room, in bytes or in UTF-16 units, that rules out `output_full` for `size` more bytes; empty if that overflows.
  [[nodiscard]] std::optional<std::size_t> max_output(std::size_t size) const noexcept;
  [[nodiscard]] std::optional<std::size_t> max_output_utf16(std::size_t size) const noexcept;

  [[nodiscard]] Faults faults() const noexcept override { return state_.faults; }
  /// The encoding in use, which a byte order mark may have changed.
  [[nodiscard]] Encoding encoding() const noexcept { return state_.encoding; }

 private:
  detail::DecoderState state_;
};

Result decode(std::string_view bytes, Encoding encoding, DecodeOptions options = {});
BasicResult<std::u16string> decode_to_utf16(std::string_view bytes, Encoding encoding, DecodeOptions options = {});

/// The longest start of `bytes` that is whole, well-formed UTF-8, as a view: valid text needs no copy.
[[nodiscard]] std::string_view valid_utf8_prefix(std::string_view bytes) noexcept;

/// The byte order mark of a Unicode encoding; empty for any other.
[[nodiscard]] std::string_view byte_order_mark(Encoding encoding) noexcept;

}  // namespace charsift
