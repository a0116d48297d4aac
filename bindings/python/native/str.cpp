#include "str.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <string>
#include <utility>

#include "base/simd/widest.hpp"
#include "base/utf8.hpp"
#include "charsift/decoder.hpp"

// The loops here are simple enough for the compiler to vectorize.
namespace charsift::python {
namespace {

constexpr Encoding native_utf16 = std::endian::native == std::endian::big ? Encoding::utf_16be : Encoding::utf_16le;

template <typename Character>
Character joined_bits(std::span<const Character> characters) noexcept {
  Character bits = 0;
  for (const Character character : characters) bits |= character;
  return bits;
}

template <typename From, typename To>
void copy_as(const From* __restrict from, std::size_t size, To* __restrict to) noexcept {
  if constexpr (sizeof(From) == sizeof(To)) {
    std::memcpy(to, from, size * sizeof(To));
  } else {
    for (std::size_t i = 0; i < size; ++i) to[i] = static_cast<To>(from[i]);
  }
}

/// A NumPy array of objects is a buffer too, but its bytes are pointers.
bool holds_objects(py::handle object) {
  Py_buffer buffer;
  if (PyObject_GetBuffer(object.ptr(), &buffer, PyBUF_FULL_RO) != 0) {
    PyErr_Clear();
    return false;
  }
  const bool result = buffer.format != nullptr && std::string_view(buffer.format).ends_with('O');
  PyBuffer_Release(&buffer);
  return result;
}

}  // namespace

bool any_surrogate(std::span<const char16_t> units) noexcept {
  return simd::with_widest_vectors([units] {
    char16_t found = 0;
    for (const char16_t unit : units) found |= (unit & 0xF800) == 0xD800 ? 0xFFFF : 0;
    return found != 0;
  });
}

py::object shortened(py::object text, std::size_t size) {
  PyObject* start = text.release().ptr();
  const bool resized = PyUnicode_Resize(&start, static_cast<Py_ssize_t>(size)) == 0;
  auto result = py::reinterpret_steal<py::object>(start);
  if (!resized) throw py::error_already_set();
  return result;
}

std::size_t length_of(py::handle text) {
  if (!PyUnicode_Check(text.ptr())) {
    throw py::type_error(std::string("a str is required, not '") + Py_TYPE(text.ptr())->tp_name + "'");
  }
  return PyUnicode_GetLength(text.ptr());
}

Bytes::Bytes(py::handle object) {
  if (!PyBytes_Check(object.ptr()) && holds_objects(object))
    throw py::type_error("expected bytes, not an array of objects");
  if (PyObject_GetBuffer(object.ptr(), &buffer_, PyBUF_SIMPLE) == 0) return;
  if (PyObject_CheckBuffer(object.ptr()) == 0) throw py::error_already_set();
  PyErr_Clear();
  const py::object copy = owned(PyBytes_FromObject(object.ptr()));
  if (PyObject_GetBuffer(copy.ptr(), &buffer_, PyBUF_SIMPLE) != 0) throw py::error_already_set();
}

Utf8::Utf8(py::handle text) {
  const std::size_t size = length_of(text);
  if (PyUnicode_IS_ASCII(text.ptr())) {
    view_ = {static_cast<const char*>(PyUnicode_DATA(text.ptr())), size};
  } else {
    const Unlocked unlocked(size);
    with_characters(text, [&](const auto* characters) { convert(characters, size); });
  }
}

template <typename Character>
void Utf8::convert(const Character* characters, std::size_t size) {
  const std::size_t room = size * std::min<std::size_t>(sizeof(Character) + 1, 4) + Stage::min_output;
  storage_ = std::make_unique_for_overwrite<char[]>(room);
  Decoder decoder(native_utf16, {.bom = Bom::keep});
  std::size_t written = 0;
  char16_t units[512];
  for (std::size_t done = 0; done < size; done += std::size(units)) {
    const std::span block(characters + done, std::min(size - done, std::size(units)));
    const Py_UCS4 bits = joined_bits(block);
    if (is_ascii(bits)) {
      copy_as(block.data(), block.size(), &storage_[written]);
      written += block.size();
      continue;
    }
    copy_as(block.data(), block.size(), units);
    if (bits <= 0xFFFF && !any_surrogate({units, block.size()})) {
      const std::string_view bytes(reinterpret_cast<const char*>(units), block.size() * sizeof(char16_t));
      written += decoder.run(bytes, std::span(&storage_[written], room - written), false).written;
      continue;
    }
    for (const char32_t character : block) {
      has_surrogates_ = has_surrogates_ || is_surrogate(character);
      written += write_utf8(character, &storage_[written]);
    }
  }
  view_ = {storage_.get(), written};
}

std::size_t Utf8::index_of(std::size_t offset) const noexcept {
  return offset - std::ranges::count_if(view_.substr(0, offset), is_utf8_trail);
}

void StrBuilder::reserve(std::size_t more, Py_UCS4 bits) {
  if (size_ >= next_signal_check_) {
    next_signal_check_ = size_ + 65536;
    check_signals();
  }
  if (text_ && size_ + more <= capacity_ && bits <= widest_) return;
  const Relocked gil;
  if (size_ + more > capacity_) capacity_ = std::max(size_ + more, capacity_ * 2);
  bits |= widest_;
  widest_ = bits > 0xFFFF ? 0x1FFFFF : bits > 0xFF ? 0xFFFF : bits > 0x7F ? 0xFF : 0x7F;
  const py::object old = std::exchange(
      text_, owned(PyUnicode_New(static_cast<Py_ssize_t>(capacity_), std::min<Py_UCS4>(widest_, 0x10FFFF))));
  if (old) with_characters(old, [&](const auto* characters) { copy_in(characters, std::exchange(size_, 0)); });
}

template <typename Character>
void StrBuilder::copy_in(const Character* characters, std::size_t size) {
  with_characters(text_, [&](auto* start) { copy_as(characters, size, start + size_); });
  size_ += size;
}

void StrBuilder::append(std::u16string_view units) {
  if (units.empty()) return;
  const char16_t bits = joined_bits<char16_t>(units);
  if (bits < 0xD800 || !any_surrogate(units)) {
    reserve(units.size(), bits);
    return copy_in(units.data(), units.size());
  }
  reserve(units.size() - std::ranges::count_if(units, is_surrogate) / 2, 0x10000);
  Py_UCS4* const out = PyUnicode_4BYTE_DATA(text_.ptr());
  for (std::size_t i = 0; i < units.size(); ++i) {
    const char16_t unit = units[i];
    out[size_++] = is_surrogate(unit) ? join_surrogates(unit, units[++i]) : unit;
  }
}

void StrBuilder::append(std::string_view utf8) {
  Decoder decoder(Encoding::utf_8, {.bom = Bom::keep});
  char16_t units[4096];
  while (!utf8.empty()) {
    const Progress progress = decoder.run(utf8, std::span<char16_t>(units), false);
    append({units, progress.written});
    utf8.remove_prefix(progress.read);
  }
}

void StrBuilder::append_ascii(std::string_view ascii) {
  if (ascii.empty()) return;
  reserve(ascii.size(), 0);
  copy_in(reinterpret_cast<const Py_UCS1*>(ascii.data()), ascii.size());
}

void StrBuilder::append_character(char32_t character) {
  reserve(1, character);
  with_characters(text_, [&](auto* start) { copy_as(&character, 1, start + size_++); });
}

void StrBuilder::append_part(py::handle text, std::size_t begin, std::size_t end) {
  if (begin == end) return;
  reserve(end - begin, PyUnicode_MAX_CHAR_VALUE(text.ptr()));
  with_characters(text, [&](const auto* characters) { copy_in(characters + begin, end - begin); });
}

py::str StrBuilder::finish() {
  if (!text_) return {};
  return py::reinterpret_steal<py::str>(shortened(std::move(text_), size_).release());
}

}  // namespace charsift::python
