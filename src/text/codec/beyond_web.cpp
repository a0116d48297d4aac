#include "text/codec/beyond_web.hpp"

#include <algorithm>
#include <cstring>

#include "base/families.hpp"
#include "text/codec/bocu_1.hpp"
#include "text/codec/cesu_8.hpp"
#include "text/codec/code_page.hpp"
#include "text/codec/decode_loop.hpp"
#include "text/codec/hz.hpp"
#include "text/codec/iso_2022.hpp"
#include "text/codec/multi_byte.hpp"
#include "text/codec/scsu.hpp"
#include "text/codec/utf_7.hpp"

namespace charsift::codec {
namespace {

// Calls `action` with the encoding's handler, in the state that `memory` holds.
template <typename Action>
auto with_handler_beyond_web(Encoding encoding, EbcdicNewline newline, const detail::HandlerMemory& memory,
                             Action action) {
  const auto resume = [&](auto handler) {
    if constexpr (requires { handler.state; }) std::memcpy(&handler.state, memory.data(), sizeof handler.state);
    return action(handler);
  };
  if (is_single_byte(encoding)) return resume(CodePage(encoding, newline));
  if (MultiByte::handles(encoding)) return resume(MultiByte(encoding));
  switch (encoding) {
    case Encoding::utf_7:
    case Encoding::utf_7_imap:
      return resume(Utf7(encoding == Encoding::utf_7_imap));
    case Encoding::cesu_8:
      return resume(Cesu8{});
    case Encoding::scsu:
      return resume(Scsu{});
    case Encoding::bocu_1:
      return resume(Bocu1{});
    case Encoding::hz_gb_2312:
      return resume(Hz{});
    default:
      return resume(Iso2022(encoding));
  }
}

// One call of `Encoder::run`. A handler's changes are kept only if its bytes fit.
template <typename Handler>
class ChunkEncoder {
 public:
  ChunkEncoder(Handler handler, detail::EncoderState& state, std::string_view in, std::span<char> out) noexcept
      : handler_(handler), state_(state), input_(state.carry, in, state.offset), out_(out) {}

  Progress run(bool last) noexcept {
    Status status = Status::input_empty;
    while (status == Status::input_empty && take_valid_run()) {
      const std::string_view bytes = input_.peek();
      const Step step = Utf8::decode(bytes, last);
      if (step.kind == Step::Kind::emit) {
        status = take_character(step.code_point, step.size);
      } else if (step.kind == Step::Kind::error || last) {
        status = take_malformed(step.kind == Step::Kind::error ? step.size : bytes.size());
      } else {
        input_.carry_rest();
        break;
      }
    }
    if (status == Status::input_empty && last && !finish()) status = Status::output_full;
    save_state(handler_, state_);
    return {status, input_.read(), written_};
  }

 private:
  // Returns whether any input is left.
  bool take_valid_run() noexcept {
    if constexpr (is_one_of<Handler, CodePage>) {
      if (input_.carrying()) return true;
      const std::string_view rest = input_.peek();
      simd::Cursor cursor{rest.data(), rest.data() + rest.size(), out_.data() + written_, out_.data() + out_.size()};
      handler_.encode_run(cursor);
      input_.advance(rest.size() - cursor.left());
      written_ = out_.size() - cursor.room();
    }
    return !input_.empty();
  }

  Status take_character(char32_t character, std::size_t size) noexcept {
    Handler after = handler_;
    const Encoded encoded = after.encode(character);
    if (!encoded.mappable) return take_unmappable(character, size);
    if (!put(encoded, after)) return Status::output_full;
    input_.advance(size);
    return Status::input_empty;
  }

  // At a fault, all text before it is out and the state is the initial one, so the caller may add bytes of its own.
  Status take_unmappable(char32_t character, std::size_t size) noexcept {
    if (!finish()) return Status::output_full;
    Handler after = handler_;
    const bool wants_reference = state_.options.on_unmappable == OnUnmappable::html;
    const Encoded reference = wants_reference ? encode_reference(after, character) : Encoded::unmappable();
    if (reference.mappable && !put(reference, after)) return Status::output_full;
    state_.faults.add(input_.range(size));
    state_.unmappable = character;
    input_.advance(size);
    return reference.mappable ? Status::input_empty : Status::unmappable;
  }

  Status take_malformed(std::size_t size) noexcept {
    if (!finish()) return Status::output_full;
    state_.faults.add(input_.range(size));
    input_.advance(size);
    return Status::malformed;
  }

  // Unmappable in an encoding that lacks part of it, as British ISO 646 lacks `#`.
  static Encoded encode_reference(Handler& handler, char32_t character) noexcept {
    Encoded reference, encoded;
    add_reference(reference, character);
    for (const char byte : reference.view()) {
      const Encoded part = handler.encode(static_cast<char32_t>(byte));
      if (!part.mappable) return part;
      encoded.add(part.view());
    }
    return encoded;
  }

  bool finish() noexcept {
    if constexpr (requires { handler_.finish(); }) {
      Handler after = handler_;
      const Encoded encoded = after.finish();
      return put(encoded, after);
    }
    return true;
  }

  bool put(const Encoded& encoded, const Handler& after) noexcept {
    if (encoded.size > out_.size() - written_) return false;
    std::ranges::copy(encoded.view(), out_.data() + written_);
    written_ += encoded.size;
    handler_ = after;
    return true;
  }

  Handler handler_;
  detail::EncoderState& state_;
  Input input_;
  std::span<char> out_;
  std::size_t written_ = 0;
};

}  // namespace

template <typename Unit>
Progress decode_beyond_web(detail::DecoderState& state, std::string_view in, std::size_t read, std::span<Unit> out,
                           bool last) noexcept {
  return with_handler_beyond_web(state.encoding, state.options.ebcdic_newline, state.memory, [&](auto handler) {
    return decode_rest(handler, state, in, out, last, {Status::input_empty, read, 0});
  });
}
template Progress decode_beyond_web(detail::DecoderState&, std::string_view, std::size_t, std::span<char>,
                                    bool) noexcept;
template Progress decode_beyond_web(detail::DecoderState&, std::string_view, std::size_t, std::span<char16_t>,
                                    bool) noexcept;

Progress encode_beyond_web(detail::EncoderState& state, std::string_view in, std::span<char> out, bool last) noexcept {
  return with_handler_beyond_web(state.encoding, state.options.ebcdic_newline, state.memory, [&](auto handler) {
    return ChunkEncoder<decltype(handler)>(handler, state, in, out).run(last);
  });
}

bool can_encode_beyond_web(Encoding encoding, char32_t character) noexcept {
  return with_handler_beyond_web(encoding, EbcdicNewline::nel, {},
                                 [character](auto handler) { return handler.encode(character).mappable; });
}

}  // namespace charsift::codec
