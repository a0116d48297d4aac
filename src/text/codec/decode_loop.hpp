#pragma once

#include <bit>
#include <span>
#include <string_view>

#include "base/compiler.hpp"
#include "base/utf8.hpp"
#include "text/codec/handlers.hpp"
#include "text/codec/valid_runs.hpp"

// The loop that drives any decoding handler, and its kernel if it has one.
namespace charsift::codec {

template <typename Unit>
constexpr simd::Form form_of =
    sizeof(Unit) == 1 ? simd::Form::utf8 : utf16_form(std::endian::native == std::endian::big);

// Each returns the number of units written, or 0 if they do not fit.
CHARSIFT_ALWAYS_INLINE inline std::size_t put(const Step& step, std::span<char> out) noexcept {
  if (out.size() < 4 && out.size() < utf8_size(step.code_point) + (step.mark != 0 ? utf8_size(step.mark) : 0)) return 0;
  const std::size_t size = write_utf8(step.code_point, out.data());
  return step.mark != 0 ? size + write_utf8(step.mark, out.data() + size) : size;
}

CHARSIFT_ALWAYS_INLINE inline std::size_t put(const Step& step, std::span<char16_t> out) noexcept {
  const bool astral = step.code_point > 0xFFFF;
  const std::size_t size = astral || step.mark != 0 ? 2 : 1;
  if (size > out.size()) return 0;
  out[0] = astral ? lead_surrogate(step.code_point) : static_cast<char16_t>(step.code_point);
  if (size == 2) out[1] = astral ? trail_surrogate(step.code_point) : step.mark;
  return size;
}

template <typename Handler, typename Unit>
CHARSIFT_ALWAYS_INLINE inline simd::Cursor run_kernel(Handler& handler, Encoding encoding, std::string_view in,
                                                      std::span<Unit> out, bool wary) noexcept {
  char* const start = reinterpret_cast<char*>(out.data());
  simd::Cursor cursor{in.data(), in.data() + in.size(), start, start + out.size_bytes(), wary};
  decode_valid_run(handler, encoding, form_of<Unit>, cursor);
  return cursor;
}

// Goes on from `so_far`: the handler takes each sequence that the kernel has left, and then gives way to it again.
template <typename Handler, typename Unit>
CHARSIFT_NOINLINE Progress decode_rest(Handler handler, detail::DecoderState& state, std::string_view in,
                                       std::span<Unit> out, bool last, Progress so_far) noexcept {
  Input input(state.carry, in.substr(so_far.read), state.offset);
  std::size_t written = so_far.written;
  Status status = Status::input_empty;
  Pace pace;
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
    if constexpr (!is_web_handler<Handler>) {
      if (state.signature_may_follow && step.kind != Step::Kind::skip) {
        state.signature_may_follow = false;
        if (step.code_point == 0xFEFF) step = Step::skip(step.size);
      }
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
  save_state(handler, state);
  return {status, so_far.read + input.read(), written};
}

}  // namespace charsift::codec
