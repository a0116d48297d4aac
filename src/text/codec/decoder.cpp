#include "charsift/decoder.hpp"

#include <bit>

#include "base/drain.hpp"
#include "base/families.hpp"
#include "base/simd/validate.hpp"
#include "text/codec/bom.hpp"
#include "text/codec/handlers.hpp"
#include "text/codec/valid_runs.hpp"

namespace charsift {
namespace {

using codec::Input;
using codec::Step;

template <typename Unit>
constexpr simd::Form form_of =
    sizeof(Unit) == 1 ? simd::Form::utf8 : codec::utf16_form(std::endian::native == std::endian::big);

// Each returns the number of units written, or 0 if they do not fit.
[[gnu::always_inline]] inline std::size_t put(const Step& step, std::span<char> out) noexcept {
  if (out.size() < 4 && out.size() < utf8_size(step.code_point) + (step.mark != 0 ? utf8_size(step.mark) : 0)) return 0;
  const std::size_t size = write_utf8(step.code_point, out.data());
  return step.mark != 0 ? size + write_utf8(step.mark, out.data() + size) : size;
}

[[gnu::always_inline]] inline std::size_t put(const Step& step, std::span<char16_t> out) noexcept {
  const bool astral = step.code_point > 0xFFFF;
  const std::size_t size = astral || step.mark != 0 ? 2 : 1;
  if (size > out.size()) return 0;
  out[0] = astral ? lead_surrogate(step.code_point) : static_cast<char16_t>(step.code_point);
  if (size == 2) out[1] = astral ? trail_surrogate(step.code_point) : step.mark;
  return size;
}

// Returns how much of `in` it took: a mark, or all of it while that could still become one.
[[gnu::noinline]] std::size_t settle_bom(detail::DecoderState& state, std::string_view in, bool last) noexcept {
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

template <typename Handler, typename Unit>
[[gnu::always_inline]] inline simd::Cursor run_kernel(Handler& handler, Encoding encoding, std::string_view in,
                                                      std::span<Unit> out, bool wary) noexcept {
  char* const start = reinterpret_cast<char*>(out.data());
  simd::Cursor cursor{in.data(), in.data() + in.size(), start, start + out.size_bytes(), wary};
  codec::decode_valid_run(handler, encoding, form_of<Unit>, cursor);
  return cursor;
}

// Goes on from `so_far`: the handler takes each sequence that the kernel has left, and then gives way to it again.
template <typename Handler, typename Unit>
[[gnu::noinline]] Progress decode_rest(Handler handler, detail::DecoderState& state, std::string_view in,
                                       std::span<Unit> out, bool last, Progress so_far) noexcept {
  Input input(state.carry, in.substr(so_far.read), state.offset);
  std::size_t written = so_far.written;
  Status status = Status::input_empty;
  codec::Pace pace;
  while (!input.empty()) {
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
    }
    if (malformed) state.faults.add(input.range(step.size));
    pace.handler_took(input.carrying(), step.kind == Step::Kind::emit && step.size > 2);
    handler = after;
    input.advance(step.size);
    if (status != Status::input_empty) break;

    if (!pace.wants_kernel() || input.carrying()) continue;
    const std::string_view rest = input.peek();
    const simd::Cursor cursor = run_kernel(handler, state.encoding, rest, out.subspan(written), pace.wary());
    pace.kernel_took(rest.size() - cursor.left());
    input.advance(rest.size() - cursor.left());
    written = out.size() - cursor.room() / sizeof(Unit);
  }
  state.mode = codec::mode_of(handler);
  return {status, so_far.read + input.read(), written};
}

template <typename Unit>
[[gnu::always_inline]] inline Progress run_decoder(detail::DecoderState& state, std::string_view in,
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
  return codec::with_handler(state.encoding, state.mode, [&](auto handler) {
    if (state.carry.size == 0) {
      const std::string_view rest(in.data() + progress.read, in.size() - progress.read);
      const simd::Cursor cursor = run_kernel(handler, state.encoding, rest, out, false);
      state.offset += rest.size() - cursor.left();
      state.mode = codec::mode_of(handler);
      progress = {Status::input_empty, in.size() - cursor.left(), out.size() - cursor.room() / sizeof(Unit)};
      if (cursor.left() == 0) return progress;
    }
    return decode_rest(handler, state, in, out, last, progress);
  });
}

}  // namespace

Decoder::Decoder(Encoding encoding, DecodeOptions options)
    : state_{.encoding = encoding <= Encoding::x_user_defined ? encoding : read_as(codec::require_built_in(encoding)),
             .options = options} {}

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
