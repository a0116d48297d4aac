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

/// What the byte 15 is in EBCDIC. The byte 25 is the other of the two.
enum class EbcdicNewline : std::uint8_t {
  nel,  ///< U+0085, as in IBM's tables and iconv.
  lf,   ///< A line feed, as in the text files of z/OS UNIX.
};

struct DecodeOptions {
  OnError on_error = OnError::replace;
  Bom bom = Bom::sniff;
  EbcdicNewline ebcdic_newline = EbcdicNewline::nel;
};

namespace detail {
/// The start of a sequence that the previous chunk ended in.
struct Carry {
  std::array<char, 16> bytes{};  // Up to eight, and room to join the next eight to them.
  std::uint8_t size = 0;
};

/// The state of a handler for which one byte is too little.
using HandlerMemory = std::array<std::uint32_t, 9>;

struct DecoderState {
  Encoding encoding;
  DecodeOptions options;
  bool signature_may_follow = false;  // A U+FEFF that comes now is dropped.
  std::uint8_t mode = 0;              // This and `memory` belong to the encoding's handler.
  HandlerMemory memory{};
  Carry carry;
  std::uint64_t offset = 0;  // Of the first byte not yet decoded.
  Faults faults;
};
}  // namespace detail

/// Whether `Decoder` and `Encoder` handle `encoding`, which is true of every one.
[[nodiscard]] bool is_built_in(Encoding encoding) noexcept;

/// Bytes in, whole well-formed characters out, as UTF-8 or UTF-16. A copy goes on from the same point.
/// Never allocates, except that a multi-byte encoding beyond the web unpacks its table when it is first used.
class Decoder final : public Stage {
 public:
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
