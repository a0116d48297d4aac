#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "arguments.hpp"
#include "jobs/warc/text.hpp"
#include "os/buffer.hpp"

// What warc.cpp and arrow.cpp share. Neither links to Arrow: they fill buffers in its layout, which pyarrow adopts.
namespace charsift::python {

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
