#include "bindings.hpp"
#include "text_column.hpp"

namespace charsift::python {
namespace {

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
    const Unlocked unlocked;
    for (std::size_t row = 0; row < pages.rows(); ++row) {
      check_signals();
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
