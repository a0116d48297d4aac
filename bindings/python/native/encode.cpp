#include <cstdint>
#include <string>

#include "arguments.hpp"
#include "base/drain.hpp"
#include "base/utf8.hpp"
#include "bindings.hpp"
#include "charsift/encoder.hpp"
#include "codec_name.hpp"
#include "error_handler.hpp"

namespace charsift::python {
namespace {

/// A place in UTF-8, as both a byte offset and an index. Each move takes time for its distance only.
struct Cursor {
  std::string_view text;
  std::size_t offset = 0, index = 0;

  void move_to_offset(std::size_t wanted) noexcept {
    while (offset < wanted) forward();
    while (offset > wanted) back();
  }
  void move_to_index(std::size_t wanted) noexcept {
    while (index < wanted) forward();
    while (index > wanted) back();
  }
  void forward() noexcept {
    ++index;
    ++offset;
    while (offset < text.size() && is_utf8_trail(text[offset])) ++offset;
  }
  void back() noexcept {
    --index;
    while (is_utf8_trail(text[--offset])) {
    }
  }
};

/// Encodes a stream of str under one of Python's error handlers.
class Writer {
 public:
  Writer(py::handle typed, bool round_trip) : Writer(CodecName(Utf8(typed).view()), round_trip) {}

  /// Works on a copy, so that neither an exception nor another thread meets a half-changed state.
  py::bytes write(py::handle text, const std::string& errors, bool last) {
    Writer writer = *this;
    std::string bytes;
    writer.append(text, errors, last, bytes);
    *this = writer;
    return bytes;
  }

  py::bytes write_document(py::handle text, const std::string& errors, bool marked) {
    std::string bytes(marked ? byte_order_mark(encoding_) : "");
    append(text, errors, true, bytes);
    return bytes;
  }

 private:
  Writer(CodecName codec, bool round_trip)
      : encoding_(options::target(codec.encoding)),
        encoder_(encoding_, {.round_trip = round_trip, .ebcdic_newline = codec.newline}) {}

  void append(py::handle text, const std::string& errors, bool last, std::string& bytes) {
    const Utf8 utf8(text);
    ErrorHandler handler(errors, PyExc_UnicodeEncodeError, encoding_, text, py::len(text));
    Cursor cursor{utf8.view()};
    bytes.reserve(cursor.text.size());
    while (true) {
      const std::uint64_t fed_before = fed_;
      const Status status = run(cursor.text.substr(cursor.offset), bytes);
      if (status == Status::input_empty) break;
      const ByteRange fault = encoder_.faults().last;
      cursor.move_to_offset(cursor.offset + fault.begin - fed_before);
      const char* reason = status == Status::malformed ? "surrogates not allowed" : "the encoding lacks it";
      const auto [substitute, resume] = handler.ask(cursor.index, cursor.index + 1, reason);
      if (py::isinstance<py::bytes>(substitute)) {
        bytes += Bytes(substitute).view();
      } else if (run(Utf8(substitute).view(), bytes) != Status::input_empty) {
        handler.give_up();
      }
      cursor.move_to_index(resume);
    }
    if (last) feed({}, true, bytes);
  }

  // The start keeps the GIL: faults may be dense, and winning it back for each could take milliseconds.
  Status run(std::string_view in, std::string& bytes) {
    constexpr std::size_t step = 16 << 20;
    const std::string_view start = in.substr(0, Unlocked::least_bytes - 1);
    Status status = feed(start, false, bytes);
    for (std::size_t at = start.size(); status == Status::input_empty && at < in.size(); at += step) {
      check_signals();
      status = feed(in.substr(at, step), false, bytes);
    }
    return status;
  }

  Status feed(std::string_view in, bool last, std::string& bytes) {
    const Unlocked unlocked(in.size());
    const std::size_t size = in.size();
    const Status status = run_appending(encoder_, in, bytes, last);
    fed_ += size - in.size();
    return status;
  }

  Encoding encoding_;
  Encoder encoder_;
  std::uint64_t fed_ = 0;
};

py::bytes encode_whole(py::handle text, py::handle encoding, const std::string& errors) {
  return Writer(encoding, true).write_document(text, errors, options::implies_bom(Utf8(encoding).view()));
}

}  // namespace

void add_encoding(py::module_& module) {
  module.def("encode", encode_whole);
  py::class_<Writer>(module, "Writer").def(py::init<py::handle, bool>()).def("write", &Writer::write);
}

}  // namespace charsift::python
