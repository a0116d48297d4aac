#pragma once

#include <span>
#include <string_view>

#include "charsift/decoder.hpp"
#include "charsift/encoder.hpp"

// The work of `Decoder` and `Encoder` for the encodings that `with_handler` lacks. It is compiled apart, so that it
// cannot change what is inlined for the web's encodings.
namespace charsift::codec {

/// Goes on behind the `read` bytes of a byte order mark. `Unit` is `char` or `char16_t`.
template <typename Unit>
Progress decode_beyond_web(detail::DecoderState& state, std::string_view in, std::size_t read, std::span<Unit> out,
                           bool last) noexcept;

Progress encode_beyond_web(detail::EncoderState& state, std::string_view in, std::span<char> out, bool last) noexcept;

/// As `can_encode`, for a scalar value.
bool can_encode_beyond_web(Encoding encoding, char32_t character) noexcept;

}  // namespace charsift::codec
