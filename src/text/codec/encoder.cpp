#include "charsift/encoder.hpp"

#include <type_traits>

#include "base/families.hpp"
#include "text/codec/beyond_web.hpp"
#include "text/codec/handlers.hpp"
#include "text/codec/valid_runs.hpp"

namespace charsift {
namespace {

using codec::Encoded;
using codec::Input;
using codec::Step;

template <typename Handler>
constexpr bool has_escapes = std::is_same_v<Handler, codec::Iso2022Jp>;

template <typename Handler>
Encoded encode_character(Handler& handler, char32_t code_point, bool round_trip) noexcept {
  const Handler before = handler;
  const Encoded encoded = handler.encode(code_point);
  if (!round_trip || !encoded.one_way) return encoded;
  handler = before;
  if constexpr (has_escapes<Handler>) return handler.refuse();
  return Encoded::unmappable();
}

template <typename Handler>
Progress encode_chunk(Handler handler, detail::EncoderState& state, std::string_view in, std::span<char> out,
                      bool last) noexcept {
  Input input(state.carry, in, state.offset);
  std::size_t written = 0;
  const auto put = [&](const Encoded& encoded, const Handler& after) {
    if (encoded.size > out.size() - written) return false;
    // A copy of fixed size is one instruction.
    if (out.size() - written >= encoded.bytes.size()) {
      std::ranges::copy(encoded.bytes, out.data() + written);
    } else {
      std::copy_n(encoded.bytes.begin(), encoded.size, out.data() + written);
    }
    written += encoded.size;
    handler = after;
    return true;
  };
  const auto stop = [&](Status status) {
    state.mode = codec::mode_of(handler);
    return Progress{status, input.read(), written};
  };

  codec::Pace pace;
  while (!input.empty()) {
    if (!input.carrying() && pace.wants_kernel()) {
      const std::string_view rest = input.peek();
      simd::Cursor cursor{rest.data(), rest.data() + rest.size(), out.data() + written, out.data() + out.size(),
                          input.read() > 0 && pace.wary()};
      codec::encode_valid_run(handler, state.encoding, cursor);
      pace.kernel_took(rest.size() - cursor.left());
      input.advance(rest.size() - cursor.left());
      written = out.size() - cursor.room();
      if (input.empty()) break;
    }
    const std::string_view bytes = input.peek();
    const Step step = codec::Utf8::decode(bytes, last);
    if (step.kind == Step::Kind::need_more && !last) {
      input.carry_rest();
      break;
    }
    if (step.kind != Step::Kind::emit) {
      const std::size_t size = step.kind == Step::Kind::error ? step.size : bytes.size();
      state.faults.add(input.range(size));
      input.advance(size);
      return stop(Status::malformed);
    }

    Handler after = handler;  // Kept only if the character's bytes fit.
    Encoded encoded = encode_character(after, step.code_point, state.options.round_trip);
    const bool hidden = has_escapes<Handler> && codec::Iso2022Jp::is_shift(step.code_point);
    const char32_t reported = hidden ? replacement_character : step.code_point;
    const bool substitutes = state.options.on_unmappable == OnUnmappable::html;
    if (!encoded.mappable && substitutes) add_reference(encoded, reported);
    if (!put(encoded, after)) return stop(Status::output_full);
    if (!encoded.mappable) {
      state.faults.add(input.range(step.size));
      state.unmappable = reported;
    }
    pace.handler_took(input.carrying(), !has_escapes<Handler> && encoded.mappable && encoded.size > 2);
    input.advance(step.size);
    if (!encoded.mappable && !substitutes) return stop(Status::unmappable);
  }

  if constexpr (has_escapes<Handler>) {
    Handler after = handler;
    if (last && !put(after.switch_to(Handler::ascii), after)) return stop(Status::output_full);
  }
  return stop(Status::input_empty);
}

}  // namespace

Encoder::Encoder(Encoding encoding, EncodeOptions options) : state_{.encoding = encoding, .options = options} {}

Progress Encoder::run(std::string_view in, std::span<char> out, bool last) noexcept {
  if (state_.encoding > Encoding::utf_32le) return codec::encode_beyond_web(state_, in, out, last);
  return codec::with_handler(state_.encoding, state_.mode,
                             [&](auto handler) { return encode_chunk(handler, state_, in, out, last); });
}

std::optional<std::size_t> Encoder::max_output(std::size_t size) const noexcept {
  const Encoding encoding = state_.encoding;
  const bool references = state_.options.on_unmappable == OnUnmappable::html;
  const std::size_t carried = state_.carry.size;
  // An escape and `&#65533;` for one shift control; or an escape and one byte. Another escape ends the stream.
  if (encoding == Encoding::iso_2022_jp) return codec::worst_case(size, carried, references ? 11 : 4, 3);
  // An escape and a reference for one byte; and what was held back, or ends the stream.
  if (encoding > Encoding::utf_32le && (references || !is_single_byte(encoding))) {
    return codec::worst_case(size, carried, 8, 2 * min_output);
  }
  if (is_utf32(encoding)) return codec::worst_case(size, carried, 4);
  if (is_utf16(encoding)) return codec::worst_case(size, carried, 2);
  // Two bytes of UTF-8 can become `&#2047;`, or four bytes of gb18030.
  if (references && encoding != Encoding::utf_8) return codec::worst_case(size, carried, 4);
  return codec::worst_case(size, carried, encoding == Encoding::gb18030 ? 2 : 1);
}

Result encode(std::string_view text, Encoding encoding, EncodeOptions options) {
  return run_all(Encoder(encoding, options), text);
}

bool can_encode(Encoding encoding, char32_t character) {
  if (!is_scalar_value(character)) return false;
  if (encoding > Encoding::utf_32le) return codec::can_encode_beyond_web(encoding, character);
  return codec::with_handler(encoding, 0,
                             [character](auto handler) { return encode_character(handler, character, true).mappable; });
}

}  // namespace charsift
