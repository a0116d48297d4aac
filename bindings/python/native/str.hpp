#pragma once

#include <pybind11/pybind11.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "interpreter_lock.hpp"

// Python's bytes and str to the library's views, and back. Each class is made and destroyed with the GIL held.
namespace charsift::python {

namespace py = pybind11;

/// The bytes of any buffer. Only one with gaps, such as `memoryview(data)[::2]`, is copied.
class Bytes {
 public:
  explicit Bytes(py::handle object);
  Bytes(const Bytes&) = delete;
  Bytes& operator=(const Bytes&) = delete;
  ~Bytes() { PyBuffer_Release(&buffer_); }

  [[nodiscard]] std::string_view view() const noexcept {
    return {static_cast<const char*>(buffer_.buf), static_cast<std::size_t>(buffer_.len)};
  }

 private:
  Py_buffer buffer_{};
};

[[nodiscard]] bool any_surrogate(std::span<const char16_t> units) noexcept;

/// Cuts a str that is being made, and that nothing else refers to.
[[nodiscard]] py::object shortened(py::object text, std::size_t size);

/// Raises TypeError unless `text` is a str.
[[nodiscard]] std::size_t length_of(py::handle text);

/// Calls `use` with a pointer to the characters of `text`, of the type that they have.
template <typename Use>
void with_characters(py::handle text, Use use) {
  switch (PyUnicode_KIND(text.ptr())) {
    case PyUnicode_1BYTE_KIND:
      return use(PyUnicode_1BYTE_DATA(text.ptr()));
    case PyUnicode_2BYTE_KIND:
      return use(PyUnicode_2BYTE_DATA(text.ptr()));
    default:
      return use(PyUnicode_4BYTE_DATA(text.ptr()));
  }
}

/// A str as UTF-8, in which a lone surrogate is three ill-formed bytes. The str must outlive it. Python's own
/// conversion is slower, refuses surrogates, and stays attached to the str for life.
class Utf8 {
 public:
  explicit Utf8(py::handle text);

  [[nodiscard]] std::string_view view() const noexcept { return view_; }
  [[nodiscard]] bool has_surrogates() const noexcept { return has_surrogates_; }
  /// The index in the str of the character that starts at `offset`.
  [[nodiscard]] std::size_t index_of(std::size_t offset) const noexcept;

 private:
  template <typename Character>
  void convert(const Character* characters, std::size_t size);

  std::unique_ptr<char[]> storage_;
  std::string_view view_;
  bool has_surrogates_ = false;
};

/// Makes a str from pieces, in the narrowest layout that holds them, as Python demands. Appending works without the
/// GIL, and takes it only to grow or widen.
class StrBuilder {
 public:
  /// `expected` is the likely number of characters, or a little more.
  explicit StrBuilder(std::size_t expected) : capacity_(expected) {}

  /// These two take whole, well-formed characters.
  void append(std::u16string_view units);
  void append(std::string_view utf8);
  void append_ascii(std::string_view ascii);
  void append_character(char32_t character);
  /// Makes the str as wide as `text`, so what is left out of `text` in the end must be ASCII.
  void append_part(py::handle text, std::size_t begin, std::size_t end);
  /// Needs the GIL.
  [[nodiscard]] py::str finish();

 private:
  /// Makes room for `more` characters whose bits, joined by OR, are `bits`.
  void reserve(std::size_t more, Py_UCS4 bits);
  template <typename Character>
  void copy_in(const Character* characters, std::size_t size);

  py::object text_;
  std::size_t size_ = 0, capacity_;
  std::size_t next_signal_check_ = 65536;
  Py_UCS4 widest_ = 0;  // What `text_` can hold.
};

/// Takes a new reference from Python's C API, which is null after an exception.
template <typename Object = py::object>
Object owned(PyObject* result) {
  if (result == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<Object>(result);
}

[[noreturn]] inline void raise(py::handle exception) {
  PyErr_SetObject(PyExceptionInstance_Class(exception.ptr()), exception.ptr());
  throw py::error_already_set();
}

}  // namespace charsift::python
