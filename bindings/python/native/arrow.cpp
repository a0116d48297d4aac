#include <cstring>
#include <stdexcept>

#include "bindings.hpp"
#include "text_column.hpp"

namespace charsift::python {
namespace {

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

/// Returns a tuple for each page, of `None`s if it is not text, and the texts.
py::tuple decode_columns(const py::tuple& page_buffers, const py::tuple& type_buffers, const py::tuple& url_buffers,
                         const py::dict& keywords, bool fix, py::handle form) {
  struct Verdict {
    bool binary;
    Encoding encoding;
    Source source;
    bool contradicted;
    std::uint64_t replacements;
  };
  const BinaryColumn pages(page_buffers), content_types(type_buffers), urls(url_buffers);
  warc::TextDecoder decoder(crawl_options(keywords, fix, form));
  TextColumn texts(pages.size() + pages.size() / 4 + 1);
  std::vector<Verdict> verdicts;
  {
    const py::gil_scoped_release released;
    for (std::size_t row = 0; row < pages.rows(); ++row) {
      const warc::Text text = decoder.decode(pages[row], content_types[row], urls[row]);
      const Decision& found = text.decision;
      verdicts.push_back({found.binary, found.encoding, found.source, found.contradicted, text.replacements});
      texts.append(text.utf8);
    }
  }
  py::list rows;
  const py::tuple nothing = py::make_tuple(py::none(), py::none(), py::none(), py::none());
  for (const auto& [binary, encoding, source, contradicted, replacements] : verdicts) {
    rows.append(binary ? nothing : py::make_tuple(name(encoding), name(source), contradicted, replacements));
  }
  return py::make_tuple(rows, std::move(texts).finish());
}

}  // namespace

void add_arrow(py::module_& module) {
  py::class_<os::Buffer>(module, "Texts", py::buffer_protocol()).def_buffer([](const os::Buffer& texts) {
    return py::buffer_info(reinterpret_cast<const std::uint8_t*>(texts.view().data()),
                           static_cast<py::ssize_t>(texts.size()));
  });
  module.def("decode_columns", decode_columns);
}

}  // namespace charsift::python
