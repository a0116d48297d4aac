#include "charsift/decoder.hpp"

#include <bit>

#include "codec/bom.hpp"
#include "codec/handlers.hpp"
#include "codec/valid_runs.hpp"
#include "core/drain.hpp"
#include "core/families.hpp"
#include "simd/validate.hpp"

namespace charsift {
namespace {

using codec::Input;
using codec::Step;

// Each returns the number of units written, or 0 if they do not fit.
std::size_t put(const Step& step, std::span<char> out) noexcept {
  const std::size_t size = utf8_size(step.code_point) + (step.mark != 0 ? utf8_size(step.mark) : 0);
  if (size > out.size()) return 0;
  const std::size_t first = write_utf8(step.code_point, out.data());
  if (step.mark != 0) write_utf8(step.mark, out.data() + first);
  return size;
}

std::size_t put(const Step& step, std::span<char16_t> out) noexcept {
  const bool astral = step.code_point > 0xFFFF;
  const std::size_t size = astral || step.mark != 0 ? 2 : 1;
  if (size > out.size()) return 0;
  out[0] = astral ? lead_surrogate(step.code_point) : static_cast<char16_t>(step.code_point);
  if (size == 2) out[1] = astral ? trail_surrogate(step.code_point) : step.mark;
  return size;
}

// Returns false while the input so far could still become a byte order mark.
bool settle_bom(detail::DecoderState& state, Input& input, bool last) noexcept {
  const std::string_view start = input.peek();
  const bool allow_utf32 = is_utf32(state.encoding);
  if (!last && codec::bom_is_unfinished(start, allow_utf32)) return false;
  const auto marked = codec::sniff_bom(start, allow_utf32);
  if (marked && (state.options.bom == Bom::sniff || *marked == state.encoding)) {
    state.encoding = *marked;
    input.advance(byte_order_mark(*marked).size());
  }
  state.options.bom = Bom::keep;
  return true;
}

template <typename Handler, typename Unit>
Progress decode_chunk(Handler handler, detail::DecoderState& state, Input& input, std::span<Unit> out,
                      bool last) noexcept {
  std::size_t written = 0;
  Status status = Status::input_empty;
  codec::Pace pace;
  while (status == Status::input_empty && !input.empty()) {
    if (!input.carrying() && pace.wants_kernel()) {
      constexpr auto form =
          sizeof(Unit) == 1 ? simd::Form::utf8 : codec::utf16_form(std::endian::native == std::endian::big);
      const std::string_view rest = input.peek();
      char* const start = reinterpret_cast<char*>(out.data());
      simd::Cursor cursor{rest.data(), rest.data() + rest.size(), start + written * sizeof(Unit),
                          start + out.size_bytes(), pace.wary()};
      codec::decode_valid_run(handler, state.encoding, form, cursor);
      pace.kernel_read(rest.size() - cursor.left());
      input.advance(rest.size() - cursor.left());
      written = static_cast<std::size_t>(cursor.out - start) / sizeof(Unit);
      if (input.empty()) break;
    }
    const std::string_view bytes = input.peek();
    Handler after = handler;  // Kept only if the step's output fits.
    Step step = after.decode(bytes, last);
    if (step.kind == Step::Kind::need_more) {
      if (!last) {
        input.carry_rest();
        break;
      }
      step = Step::error(static_cast<std::uint8_t>(bytes.size()));
    }
    const bool malformed = step.kind == Step::Kind::error;
    if (malformed && state.options.on_error == OnError::fail) {
      status = Status::malformed;
    } else if (step.kind != Step::Kind::skip) {
      if (malformed) step.code_point = replacement_character;
      const std::size_t size = put(step, out.subspan(written));
      if (size == 0) {
        status = Status::output_full;
        break;
      }
      written += size;
      if (!malformed && step.size > 2) pace.handler_took_rare_character();
    }
    if (malformed) state.faults.add(input.range(step.size));
    handler = after;
    input.advance(step.size);
  }
  state.mode = codec::mode_of(handler);
  return {status, input.read(), written};
}

template <typename Unit>
Progress run_decoder(detail::DecoderState& state, std::string_view in, std::span<Unit> out, bool last) noexcept {
  Input input(state.carry, in, state.offset);
  if (state.options.bom != Bom::keep && !settle_bom(state, input, last)) {
    input.carry_rest();
    return {Status::input_empty, input.read(), 0};
  }
  return codec::with_handler(state.encoding, state.mode,
                             [&](auto handler) { return decode_chunk(handler, state, input, out, last); });
}

}  // namespace

Decoder::Decoder(Encoding encoding, DecodeOptions options)
    : state_{.encoding = read_as(codec::require_built_in(encoding)), .options = options} {}

Progress Decoder::run(std::string_view in, std::span<char> out, bool last) noexcept {
  return run_decoder(state_, in, out, last);
}

Progress Decoder::run(std::string_view in, std::span<char16_t> out, bool last) noexcept {
  return run_decoder(state_, in, out, last);
}

// In every encoding one byte can be a whole error, and no sequence gives more for each of its bytes than that does.
std::optional<std::size_t> Decoder::max_output(std::size_t size) const noexcept {
  return codec::worst_case(size, state_.carry.size, utf8_size(replacement_character));
}

std::optional<std::size_t> Decoder::max_output_utf16(std::size_t size) const noexcept {
  return codec::worst_case(size, state_.carry.size, 1);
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
