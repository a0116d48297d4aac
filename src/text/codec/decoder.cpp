#include "charsift/decoder.hpp"

#include <utility>

#include "base/compiler.hpp"
#include "base/drain.hpp"
#include "base/families.hpp"
#include "base/simd/validate.hpp"
#include "text/codec/beyond_web.hpp"
#include "text/codec/bom.hpp"
#include "text/codec/decode_loop.hpp"
#include "text/codec/handlers.hpp"

namespace charsift {
namespace {

using codec::Input;

// Returns how much of `in` it took: a mark, or all of it while that could still become one.
CHARSIFT_NOINLINE std::size_t settle_bom(detail::DecoderState& state, std::string_view in, bool last) noexcept {
  Input input(state.carry, in, state.offset);
  const std::string_view start = input.peek();
  const bool allow_utf32 = is_utf32(state.encoding);
  if (!last && codec::bom_is_unfinished(start, allow_utf32)) {
    input.carry_rest();
    return input.read();
  }
  const auto marked = codec::sniff_bom(start, allow_utf32);
  if (marked && (state.options.bom == Bom::sniff || *marked == state.encoding)) {
    state.encoding = *marked;
    input.advance(byte_order_mark(*marked).size());
  }
  state.options.bom = Bom::keep;
  return input.read();
}

template <typename Unit>
CHARSIFT_ALWAYS_INLINE inline Progress run_decoder(detail::DecoderState& state, std::string_view in,
                                                   std::span<Unit> out, bool last) noexcept {
  Progress progress{Status::input_empty, 0, 0};
  if (state.options.bom != Bom::keep) {
    if (state.carry.size == 0 && !in.empty() && !codec::may_start_bom(in[0])) {
      state.options.bom = Bom::keep;
    } else {
      progress.read = settle_bom(state, in, last);
      if (state.options.bom != Bom::keep) return progress;
    }
  }
  if (state.encoding > Encoding::utf_32le) [[unlikely]] {
    return codec::decode_beyond_web(state, in, progress.read, out, last);
  }
  return codec::with_handler(state.encoding, state.mode, [&](auto handler) {
    if (state.carry.size == 0) {
      const std::string_view rest(in.data() + progress.read, in.size() - progress.read);
      const simd::Cursor cursor = codec::run_kernel(handler, state.encoding, rest, out, false);
      state.offset += rest.size() - cursor.left();
      state.mode = codec::mode_of(handler);
      progress = {Status::input_empty, in.size() - cursor.left(), out.size() - cursor.room() / sizeof(Unit)};
      if (cursor.left() == 0) return progress;
    }
    return codec::decode_rest(handler, state, in, out, last, progress);
  });
}

// The most that one byte can give, in UTF-8 and in UTF-16. In every encoding it can be a whole error.
std::pair<std::size_t, std::size_t> most_per_byte(Encoding encoding) noexcept {
  if (encoding == Encoding::tscii) return {12, 4};                                // A ligature of four letters.
  if (encoding == Encoding::scsu || encoding == Encoding::bocu_1) return {4, 2};  // A character beyond U+FFFF.
  return {utf8_size(replacement_character), 1};
}

}  // namespace

bool is_built_in(Encoding /*encoding*/) noexcept { return true; }

Decoder::Decoder(Encoding encoding, DecodeOptions options)
    : state_{.encoding = encoding <= Encoding::x_user_defined ? encoding : read_as(encoding),
             .options = options,
             .signature_may_follow = has_decoded_signature(encoding) && options.bom != Bom::keep} {}

Progress Decoder::run(std::string_view in, std::span<char> out, bool last) noexcept {
  return run_decoder(state_, in, out, last);
}

Progress Decoder::run(std::string_view in, std::span<char16_t> out, bool last) noexcept {
  return run_decoder(state_, in, out, last);
}

std::optional<std::size_t> Decoder::max_output(std::size_t size) const noexcept {
  return codec::worst_case(size, state_.carry.size, most_per_byte(state_.encoding).first);
}

std::optional<std::size_t> Decoder::max_output_utf16(std::size_t size) const noexcept {
  return codec::worst_case(size, state_.carry.size, most_per_byte(state_.encoding).second);
}

Result decode(std::string_view bytes, Encoding encoding, DecodeOptions options) {
  return run_all(Decoder(encoding, options), bytes);
}

BasicResult<std::u16string> decode_to_utf16(std::string_view bytes, Encoding encoding, DecodeOptions options) {
  Decoder decoder(encoding, options);
  return collect<std::u16string>(decoder, bytes);
}

std::string_view valid_utf8_prefix(std::string_view bytes) noexcept {
  return bytes.substr(0, simd::valid_utf8_size(bytes));
}

}  // namespace charsift
