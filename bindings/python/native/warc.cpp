#include <iterator>

#include "bindings.hpp"
#include "jobs/warc/reader.hpp"
#include "text_column.hpp"

namespace charsift::python {
namespace {

template <typename Counts>
py::dict dict_of_counts(const Counts& counts) {
  py::dict dict;
  for (const auto& [name, count] : counts) dict[py::str(name)] = count;
  return dict;
}

/// Reads one archive. Only one thread may use it at a time, and none after an exception.
class ArchiveReader {
 public:
  /// `read()` gives the file's next bytes, and none at the end.
  ArchiveReader(py::object read, const py::dict& keywords, bool fix, py::handle form, std::size_t max_size,
                std::size_t threads)
      : read_(std::move(read)),
        reader_({{"", [this] { return [this](std::span<char> room) { return fill(room); }; }}},
                {.text = crawl_options(keywords, fix, form), .max_size = max_size, .threads = threads}) {}

  /// The next rows as tuples, their texts, and the problems met on the way. There are no rows only at the end.
  py::tuple next() {
    TextColumn texts(batch_size + batch_size / 4);
    std::vector<warc::Row> rows;
    std::vector<Finding> problems;
    {
      const Unlocked unlocked;
      while (texts.size() < batch_size && rows.size() < batch_rows) {
        if (rows.empty()) check_signals();  // Later, the rows so far would be lost.
        warc::Batch* const batch = reader_.next();
        if (batch == nullptr) break;
        std::string_view rest = batch->bytes.view();
        for (warc::Row& row : batch->rows) {
          texts.append(rest.substr(0, row.text_size));
          rest.remove_prefix(row.text_size);
          rows.push_back(std::move(row));
        }
        if (summary_.problems < warc::most_problems_shown) {
          std::ranges::move(batch->problems, std::back_inserter(problems));
        }
        summary_ += batch->summary;
      }
    }
    py::list listed_rows, listed_problems;
    for (const warc::Row& row : rows) {
      listed_rows.append(py::make_tuple(str_or_none(row.url), str_or_none(row.record_id), str_or_none(row.date),
                                        row.offset, row.status ? py::cast(*row.status) : py::none(),
                                        str_or_none(row.content_type), name(row.encoding), name(row.source),
                                        row.contradicted, row.replacements, row.truncated));
    }
    for (const Finding& problem : problems) {
      if (++problems_shown_ <= warc::most_problems_shown)
        listed_problems.append(py::make_tuple(problem.range.begin, problem.message));
    }
    return py::make_tuple(listed_rows, std::move(texts).finish(), listed_problems);
  }

  [[nodiscard]] py::dict summary() const {
    py::dict summary = dict_of_counts(summary_.totals());
    summary["skipped"] = dict_of_counts(summary_.skipped);
    summary["encodings"] = dict_of_counts(summary_.encodings);
    summary["sources"] = dict_of_counts(summary_.sources);
    summary["false_declarations"] = dict_of_counts(summary_.named_false_declarations());
    return summary;
  }

 private:
  static constexpr std::size_t batch_size = 8 << 20, batch_rows = 16 << 10;

  std::size_t fill(std::span<char> room) {
    if (unread_.empty()) {
      const Relocked acquired;
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      block_.reset();
      unread_ = block_.emplace(read_()).view();
    }
    const std::size_t size = unread_.copy(room.data(), room.size());
    unread_.remove_prefix(size);
    return size;
  }

  py::object read_;
  std::optional<Bytes> block_;
  std::string_view unread_;
  warc::Reader reader_;
  warc::Summary summary_;
  std::uint64_t problems_shown_ = 0;
};

}  // namespace

void add_warc(py::module_& module) {
  py::class_<ArchiveReader>(module, "ArchiveReader")
      .def(py::init<py::object, const py::dict&, bool, py::handle, std::size_t, std::size_t>())
      .def("next", &ArchiveReader::next)
      .def("summary", &ArchiveReader::summary);
}

}  // namespace charsift::python
