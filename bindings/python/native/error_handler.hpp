#pragma once

#include <cstddef>
#include <string>

#include "charsift/encoding.hpp"
#include "str.hpp"

namespace charsift::python {

/// Python's `errors` argument: https://docs.python.org/3/library/codecs.html#codecs.register_error
class ErrorHandler {
 public:
  struct Answer {
    py::object substitute;
    std::size_t resume;
  };

  /// `type` is UnicodeDecodeError or UnicodeEncodeError, and `input` has `size` bytes or characters.
  ErrorHandler(const std::string& errors, py::handle type, Encoding encoding, py::handle input, std::size_t size)
      : handler_(owned(PyCodec_LookupError(errors.c_str()))),
        type_(type),
        input_(input),
        encoding_(encoding),
        size_(static_cast<Py_ssize_t>(size)) {}

  /// Throws what the handler raises.
  Answer ask(std::size_t begin, std::size_t end, const char* reason) {
    // The exception may copy the input, so one serves all faults.
    if (!exception_) exception_ = type_(name(encoding_), input_, begin, end, reason);
    exception_.attr("start") = begin;
    exception_.attr("end") = end;
    exception_.attr("reason") = reason;
    const py::object answer = handler_(exception_);
    PyObject *substitute = nullptr, *position = nullptr;
    if (!PyTuple_Check(answer.ptr()) || PyArg_ParseTuple(answer.ptr(), "OO", &substitute, &position) == 0 ||
        !PyIndex_Check(position)) {
      PyErr_Clear();
      throw py::type_error("an error handler must return a substitute and a position");
    }
    Py_ssize_t resume = PyNumber_AsSsize_t(position, nullptr);
    if (resume < 0) resume += size_;
    if (resume < 0 || resume > size_) throw py::index_error("the error handler's position is out of bounds");
    return {py::reinterpret_borrow<py::object>(substitute), static_cast<std::size_t>(resume)};
  }

  /// Raises the latest fault after all.
  [[noreturn]] void give_up() const { raise(exception_); }

 private:
  py::object handler_, exception_;
  py::handle type_, input_;
  Encoding encoding_;
  Py_ssize_t size_;
};

}  // namespace charsift::python
