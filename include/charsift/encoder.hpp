#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "charsift/decoder.hpp"
#include "charsift/encoding.hpp"
#include "charsift/stage.hpp"

namespace charsift {

/// What to do with a character that the encoding lacks: return `Status::unmappable`, or write `&#N;` as a form does.
/// An encoding that lacks part of `&#N;` fails either way.
enum class OnUnmappable : std::uint8_t { fail, html };

struct EncodeOptions {
  OnUnmappable on_unmappable = OnUnmappable::fail;
  /// Also treat as unmappable what a browser would write but read back as another character, such as ¥ in Shift_JIS.
  bool round_trip = false;
  EbcdicNewline ebcdic_newline = EbcdicNewline::nel;
};

namespace detail {
struct EncoderState {
  Encoding encoding;
  EncodeOptions options;
  std::uint8_t mode = 0;  // This and `memory` belong to the encoding's handler.
  HandlerMemory memory{};
  Carry carry;
  std::uint64_t offset = 0;  // Of the first byte not yet encoded.
  Faults faults;
  char32_t unmappable = 0;
};
}  // namespace detail

/// UTF-8 in, bytes out; no byte order mark is added. Ill-formed UTF-8 gives `Status::malformed`. Allocates only as
/// `Decoder` does. A copy goes on from the same point.
class Encoder final : public Stage {
 public:
  /// `replacement` writes UTF-8, as in a browser.
  explicit Encoder(Encoding encoding, EncodeOptions options = {});

  Progress run(std::string_view in, std::span<char> out, bool last) noexcept override;

  /// Room that rules out `output_full` for `size` more bytes; empty if that overflows.
  [[nodiscard]] std::optional<std::size_t> max_output(std::size_t size) const noexcept;

  [[nodiscard]] Faults faults() const noexcept override { return state_.faults; }
  /// The latest character that could not be written. (ISO-2022-JP reports its shift controls as U+FFFD.)
  [[nodiscard]] char32_t last_unmappable() const noexcept { return state_.unmappable; }

 private:
  detail::EncoderState state_;
};

Result encode(std::string_view text, Encoding encoding, EncodeOptions options = {});

/// Whether an encoding can write `character` so that it reads back as itself.
[[nodiscard]] bool can_encode(Encoding encoding, char32_t character);

}  // namespace charsift
