#include "direct_str.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

#include "base/families.hpp"
#include "base/simd/scan.hpp"
#include "base/simd/utf8_shape.hpp"
#include "base/tables/indexes.hpp"
#include "base/utf8.hpp"
#include "charsift/encoder.hpp"
#include "text/codec/lazy_tables.hpp"

// The loops here are simple enough for the compiler to vectorize.
namespace charsift::python {
namespace {

py::object new_str(std::size_t size, Py_UCS4 widest) {
  return owned(PyUnicode_New(static_cast<Py_ssize_t>(size), widest));
}

template <typename Unit>
std::span<Unit> units_of(const py::object& text) {
  return {static_cast<Unit*>(PyUnicode_DATA(text.ptr())), static_cast<std::size_t>(PyUnicode_GET_LENGTH(text.ptr()))};
}

py::object copy_as_str(std::string_view characters, Py_UCS4 widest) {
  py::object text = new_str(characters.size(), widest);
  std::memcpy(PyUnicode_DATA(text.ptr()), characters.data(), characters.size());
  return text;
}

/// Returns whether the characters filled `out`.
bool decode_to_utf32(Decoder decoder, std::string_view bytes, std::span<Py_UCS4> out) noexcept {
  constexpr std::size_t block = 64;
  char16_t units[4096];
  Py_UCS4* to = out.data();
  for (Progress step{Status::output_full, 0, 0}; step.status == Status::output_full; bytes.remove_prefix(step.read)) {
    step = decoder.run(bytes, std::span<char16_t>(units), true);
    // Another thread may have changed a bytearray since it was measured.
    const auto room = static_cast<std::size_t>(out.data() + out.size() - to);
    const auto pairs = [&] {
      return static_cast<std::size_t>(std::count_if(units, units + step.written, is_surrogate)) / 2;
    };
    if (step.status == Status::malformed || (step.written > room && step.written - pairs() > room)) return false;
    for (std::size_t at = 0; at < step.written;) {
      const std::size_t end = std::min(at + block, step.written);
      char16_t surrogates = 0;
      for (std::size_t i = at; i < end; ++i) surrogates |= (units[i] & 0xF800) == 0xD800 ? 0xFFFF : 0;
      if (surrogates == 0) {
        to = std::copy(units + std::exchange(at, end), units + end, to);
        continue;
      }
      for (; at < end; ++at) {
        const char16_t unit = units[at];
        *to++ = is_surrogate(unit) ? join_surrogates(unit, units[++at]) : unit;
      }
    }
  }
  return to == out.data() + out.size();
}

template <typename Unit, typename Coder>
bool fill(Coder coder, std::string_view bytes, std::span<Unit> out) noexcept {
  const Progress progress = coder.run(bytes, out, true);
  return progress.status == Status::input_empty && progress.written == out.size();
}

py::object from_utf8(std::string_view bytes, const Decoder& decoder) {
  const auto [size, highest] = simd::utf8_shape(bytes);
  if (is_ascii(highest)) return copy_as_str(bytes, 0x7F);
  if (size == 0) return {};
  const Py_UCS4 widest = highest < 0xC4 ? 0xFF : highest < 0xF0 ? 0xFFFF : 0x10FFFF;
  py::object text = new_str(size, widest);
  const bool is_filled = [&] {
    const Unlocked unlocked(bytes.size());
    if (widest == 0xFF) return fill(Encoder(Encoding::iso_8859_1), bytes, units_of<char>(text));
    if (widest == 0xFFFF) return fill(decoder, bytes, units_of<char16_t>(text));
    return decode_to_utf32(decoder, bytes, units_of<Py_UCS4>(text));
  }();
  return is_filled ? text : py::object();
}

/// The bits of the units, joined by OR; it stops at the first that need two bytes.
char16_t width_bits(std::span<const char16_t> units) noexcept {
  constexpr std::size_t block = 64;
  char16_t bits = 0;
  for (std::size_t at = 0; at < units.size() && bits <= 0xFF; at += block) {
    for (const char16_t unit : units.subspan(at, std::min(block, units.size() - at))) bits |= unit;
  }
  return bits;
}

/// By their low seven bits: the bytes that are not the same character as in Latin-1.
void fill_unlike_latin1(simd::AsciiSet& bytes, Encoding encoding) {
  for (std::uint8_t low_bits = 0; low_bits < 0x80; ++low_bits) {
    if (index::single_byte(encoding)[low_bits] != 0x80 + low_bits) bytes.add(low_bits);
  }
}

py::object from_legacy(std::string_view bytes, Decoder decoder) {
  const Encoding encoding = decoder.encoding();
  std::size_t narrow = simd::ascii_prefix(bytes);  // So many bytes are their own characters.
  if (narrow == bytes.size()) return copy_as_str(bytes, 0x7F);
  if (is_single_byte(encoding)) {
    using Sets = codec::LazyTables<simd::AsciiSet, Encoding::ibm866, Encoding::x_user_defined, fill_unlike_latin1>;
    narrow += simd::find_high_byte(bytes.substr(narrow), Sets()[encoding]);
    if (narrow == bytes.size()) return copy_as_str(bytes, 0xFF);
  }
  // No byte gives more than one unit.
  py::object text = new_str(bytes.size(), 0xFFFF);
  std::span<char16_t> units = units_of<char16_t>(text);
  bool is_usual = false;
  {
    const Unlocked unlocked(bytes.size());
    const Progress progress = decoder.run(bytes, units, true);
    if (progress.status != Status::input_empty) return {};
    units = units.first(progress.written);
    const bool may_pair = encoding == Encoding::big5 || encoding == Encoding::gbk || encoding == Encoding::gb18030;
    // Another thread may have changed a bytearray since it was searched.
    const std::span<const char16_t> rest = units.subspan(std::min(narrow, units.size()));
    is_usual = width_bits(rest) > 0xFF && !(may_pair && any_surrogate(rest));
  }
  if (is_usual) return shortened(std::move(text), units.size());
  StrBuilder other(units.size());
  other.append(std::u16string_view(units.data(), units.size()));
  return other.finish();
}

}  // namespace

py::object decode_directly(std::string_view bytes, const Decoder& decoder) {
  constexpr std::size_t most_bytes = std::size_t{4} << 20;
  const Encoding encoding = decoder.encoding();
  if (bytes.empty() || bytes.size() > most_bytes) return {};
  if (encoding == Encoding::utf_8) return from_utf8(bytes, decoder);
  const bool is_usual =
      web_status(encoding) == WebStatus::standard && extends_ascii(encoding) && !is_stateful(encoding);
  return is_usual ? from_legacy(bytes, decoder) : py::object();
}

}  // namespace charsift::python
