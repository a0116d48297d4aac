#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include "arguments.hpp"
#include "jobs/warc/text.hpp"
#include "os/buffer.hpp"

// Nothing here links to Arrow: it reads and fills buffers in Arrow's layout, which pyarrow gives and adopts.
namespace charsift::python {

/// An Arrow `large_binary` array without nulls, from the offsets of its rows and its data.
class BinaryColumn {
 public:
  explicit BinaryColumn(const py::tuple& buffers) : offsets_(buffers[0]), data_(buffers[1]) {}

  [[nodiscard]] std::size_t rows() const noexcept { return std::max<std::size_t>(offsets_.view().size() / 8, 1) - 1; }
  [[nodiscard]] std::size_t size() const { return between(0, rows()).size(); }
  [[nodiscard]] std::string_view operator[](std::size_t row) const { return between(row, row + 1); }

 private:
  [[nodiscard]] std::string_view between(std::size_t first, std::size_t end) const {
    if (first == end) return {};
    if (end > rows() || offset(first) > offset(end) || offset(end) > data_.view().size()) {
      throw std::invalid_argument("a column is not a valid Arrow array");
    }
    return data_.view().substr(offset(first), offset(end) - offset(first));
  }

  [[nodiscard]] std::uint64_t offset(std::size_t row) const noexcept {
    std::uint64_t value = 0;
    std::memcpy(&value, offsets_.view().data() + 8 * row, 8);
    return value;
  }

  Bytes offsets_, data_;
};

/// The buffers of an Arrow `large_string` array. Only `finish` needs the GIL.
class TextColumn {
 public:
  explicit TextColumn(std::size_t expected_size) { static_cast<void>(bytes_.room(expected_size)); }

  void append(std::string_view text) {
    bytes_.append(text);
    offsets_.push_back(static_cast<std::int64_t>(bytes_.size()));
  }
  [[nodiscard]] std::size_t size() const noexcept { return bytes_.size(); }

  /// The offsets and the text, which is not copied.
  [[nodiscard]] py::tuple finish() && {
    return py::make_tuple(py::bytes(reinterpret_cast<const char*>(offsets_.data()), 8 * offsets_.size()),
                          std::move(bytes_));
  }

 private:
  os::Buffer bytes_;
  std::vector<std::int64_t> offsets_{0};
};

/// As the command `warc` has them, unless `keywords` say otherwise.
inline warc::TextOptions crawl_options(const py::dict& keywords, bool fix, py::handle form) {
  warc::TextOptions how{.source = source_options(keywords), .fix = fix};
  how.source.dos = false;
  if (keywords.attr("get")("trust").is_none()) how.source.trust = Trust::bytes;
  if (!form.is_none()) how.form = options::choose("form", Utf8(form).view(), options::forms);
  return how;
}

}  // namespace charsift::python
