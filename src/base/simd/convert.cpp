#include "base/simd/convert.hpp"

#include "base/compiler.hpp"
#include "base/simd/convert_scalar.hpp"
#include "base/simd/dispatch.hpp"
#include "base/simd/validate.hpp"

#if CHARSIFT_VECTORS
#include "base/simd/rounds.hpp"
#endif

namespace charsift::simd {
namespace {

// Lets `vectors` and the scalar twin take turns. The twin takes the ends and whatever the vectors refuse, and gets
// longer turns while they keep refusing.
template <typename Source, typename Sink, typename Vectors>
CHARSIFT_NOINLINE void take_turns(Source source, Sink sink, Cursor& cursor, Vectors vectors) noexcept {
  constexpr std::size_t shortest = 64, worth_it = 512, longest = 4096;
  if (cursor.wary && !scalar::convert(source, sink, cursor, std::min(worth_it, cursor.left()))) return;
  for (std::size_t turn = shortest; cursor.left() > 0;) {
    const char* const start = cursor.in;
    vectors(source, sink, cursor);
    turn = static_cast<std::size_t>(cursor.in - start) >= worth_it ? shortest : std::min(2 * turn, longest);
    if (!scalar::convert(source, sink, cursor, std::min(turn, cursor.left()))) return;
  }
}

template <typename Source, typename Sink>
void convert(Source source, Sink sink, Cursor& cursor) noexcept {
  if (Source::unit == 1 && scalar::copy_short_ascii<Sink>(cursor)) return;
#if CHARSIFT_VECTORS
  if (cursor.left() >= 64 && active_target() != Target::scalar) {
    using Common =
        std::conditional_t<std::is_base_of_v<scalar::FromDoubleByte, Source>, scalar::FromDoubleByte, Source>;
    return take_turns(source, sink, cursor, vector::convert_vectors<Common, Sink>);
  }
#endif
  scalar::convert(source, sink, cursor, cursor.left());
}

template <typename Source>
void decode(Source source, Form to, Cursor& cursor) noexcept {
  if (to == Form::utf8) return convert(source, scalar::ToUtf8{}, cursor);
  if (to == Form::utf16le) return convert(source, scalar::ToUtf16<false>{}, cursor);
  scalar::convert(source, scalar::ToUtf16<true>{}, cursor, cursor.left());  // Only big-endian machines ask for it.
}

void copy_utf8(Cursor& cursor) noexcept {
  if (scalar::copy_short_ascii<scalar::ToUtf8>(cursor) || cursor.room() < 4) return;
  const std::size_t size = copy_valid_utf8({cursor.in, std::min(cursor.left(), cursor.room())}, cursor.out);
  cursor.in += size;
  cursor.out += size;
}

}  // namespace

void decode_single_byte(const SingleByteTable& table, Form to, Cursor& cursor) noexcept {
  decode(scalar::FromSingleByte{&table}, to, cursor);
}

void decode_double_byte(const FlatTable& table, Form to, Cursor& cursor) noexcept {
  decode(scalar::FromDoubleByte{&table}, to, cursor);
}

void decode_shift_jis(const FlatTable& table, Form to, Cursor& cursor) noexcept {
  decode(scalar::FromShiftJis{{&table}}, to, cursor);
}

void decode_euc_jp(const FlatTable& table, Form to, Cursor& cursor) noexcept {
  decode(scalar::FromEucJp{{&table}}, to, cursor);
}

void decode_gb18030(const FlatTable& table, LateTable long_forms, Form to, Cursor& cursor) noexcept {
  decode(scalar::FromGb18030{{&table}, long_forms}, to, cursor);
}

void convert_unicode(Form from, Form to, Cursor& cursor) noexcept {
  if (from == Form::utf16le) return decode(scalar::FromUtf16<false>{}, to, cursor);
  if (from == Form::utf16be) return decode(scalar::FromUtf16<true>{}, to, cursor);
  if (to == Form::utf16le) return convert(scalar::FromUtf8{}, scalar::ToUtf16<false>{}, cursor);
  if (to == Form::utf16be) return convert(scalar::FromUtf8{}, scalar::ToUtf16<true>{}, cursor);
  copy_utf8(cursor);
}

void encode_single_byte(const FlatTable& table, bool extends_latin1, Cursor& cursor) noexcept {
  convert(scalar::FromUtf8{}, scalar::ToSingleByte{&table, extends_latin1}, cursor);
}

void encode_double_byte(const FlatTable& table, Cursor& cursor) noexcept {
  convert(scalar::FromUtf8{}, scalar::ToDoubleByte{&table}, cursor);
}

}  // namespace charsift::simd
