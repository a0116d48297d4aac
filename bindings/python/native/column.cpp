#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "base/simd/scan.hpp"
#include "bindings.hpp"
#include "repair_options.hpp"
#include "syntax/php_serialized.hpp"
#include "text/repair/entry_points.hpp"
#include "text/repair/values.hpp"
#include "text_column.hpp"

// Repairs a column. Only the rows that change are returned, so the caller keeps all others as they are.
namespace charsift::python {
namespace {

class ColumnFixer {
 public:
  static constexpr std::size_t sample_size = 600;

  explicit ColumnFixer(const py::dict& keywords) : settings_(repair::settings_for(repair_options(keywords))) {}

  [[nodiscard]] bool may_change_ascii() const noexcept { return settings_.options.references; }
  void learn(const std::vector<std::string_view>& sample) { repairer_.learn(sample); }

  /// For UTF-8, or for bytes that are to become a str whether or not they change.
  void fix(std::size_t row, std::string_view value, bool is_bytes) {
    const repair::Repairs& repairs = repairer_.repair(value);
    if (!repairs.doubts.empty()) doubtful_.push_back(row);
    if (repairs.patches.empty() && !is_bytes) return;
    append(row, value, repairs);
    end_row(row);
  }

  /// A lone surrogate, which is three ill-formed bytes here, stays as it is.
  void fix_around_surrogates(std::size_t row, std::string_view value) {
    while (!value.empty()) {
      const std::string_view stretch = valid_utf8_prefix(value);
      append(row, stretch, repairer_.repair(stretch));
      const std::string_view surrogate = value.substr(stretch.size(), 3);
      texts_ += surrogate;
      value.remove_prefix(stretch.size() + surrogate.size());
    }
    end_row(row);
  }

  /// The changed rows, their texts, the rows that resize a PHP-serialized string, and the doubtful rows.
  [[nodiscard]] py::tuple result() const {
    py::list rows, texts, resized, doubtful;
    std::size_t begin = 0;
    for (const auto& [row, end] : changed_) {
      rows.append(row);
      texts.append(
          owned(PyUnicode_DecodeUTF8(texts_.data() + begin, static_cast<Py_ssize_t>(end - begin), "surrogatepass")));
      begin = end;
    }
    for (const std::size_t row : resized_) resized.append(row);
    for (const std::size_t row : doubtful_) doubtful.append(row);
    return py::make_tuple(rows, texts, resized, doubtful);
  }

 private:
  void append(std::size_t row, std::string_view value, const repair::Repairs& repairs) {
    repairs.apply(value, texts_);
    php::SerializedStrings serialized;
    const auto resizes = [&](const repair::Patch& patch) {
      return repairs.replacement(patch).size() != patch.end - patch.begin && serialized.is_inside(value, patch.begin);
    };
    if (std::ranges::any_of(repairs.patches, resizes)) resized_.push_back(row);
  }
  void end_row(std::size_t row) { changed_.emplace_back(row, texts_.size()); }

  repair::Settings settings_;
  repair::ValueRepairer repairer_{settings_};
  std::string texts_;
  std::vector<std::pair<std::size_t, std::size_t>> changed_;  // The row, and the end of its text.
  std::vector<std::size_t> resized_, doubtful_;
};

bool is_null(PyObject* value) {
  if (value == Py_None || (PyFloat_Check(value) && std::isnan(PyFloat_AS_DOUBLE(value)))) return true;
  const std::string_view type = Py_TYPE(value)->tp_name;  // Of pandas, which need not be installed.
  return type.ends_with("NAType") || type.ends_with("NaTType");
}

/// Some values of a list as UTF-8, for work without the GIL.
struct Batch {
  struct Item {
    std::size_t row, end;
    bool is_bytes, has_surrogates;
  };
  std::vector<Item> items;
  std::string bytes;

  void add(std::size_t row, PyObject* value) {
    if (PyBytes_Check(value)) {
      bytes += Bytes(value).view();
      items.push_back({row, bytes.size(), true, false});
    } else {
      const Utf8 utf8(value);
      bytes += utf8.view();
      items.push_back({row, bytes.size(), false, utf8.has_surrogates()});
    }
  }
  [[nodiscard]] std::string_view operator[](std::size_t index) const noexcept {
    const std::size_t begin = index == 0 ? 0 : items[index - 1].end;
    return std::string_view(bytes).substr(begin, items[index].end - begin);
  }
};

/// No other thread may have `values`.
py::tuple fix_objects(const py::list& values, const py::dict& keywords) {
  ColumnFixer fixer(keywords);
  const auto value_at = [&values](std::size_t row) {
    return PyList_GET_ITEM(values.ptr(), static_cast<Py_ssize_t>(row));
  };
  std::vector<std::size_t> rows;
  for (std::size_t row = 0, count = values.size(); row < count; ++row) {
    PyObject* const value = value_at(row);
    if (PyUnicode_Check(value)) {
      if (!PyUnicode_IS_ASCII(value) || fixer.may_change_ascii()) rows.push_back(row);
    } else if (PyBytes_Check(value)) {
      rows.push_back(row);
    } else if (!is_null(value)) {
      throw py::type_error("row " + std::to_string(row) + " holds " + Py_TYPE(value)->tp_name + ", not text");
    }
  }

  Batch batch;
  for (std::size_t i = 0; i < rows.size(); i += 1 + rows.size() / ColumnFixer::sample_size) {
    batch.add(rows[i], value_at(rows[i]));
  }
  std::vector<std::string_view> sample;
  for (std::size_t i = 0; i < batch.items.size(); ++i) {
    if (!batch.items[i].has_surrogates) sample.push_back(batch[i]);
  }
  fixer.learn(sample);

  constexpr std::size_t batch_size = 1 << 20;
  for (std::size_t next = 0; next < rows.size();) {
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    batch.items.clear();
    batch.bytes.clear();
    for (; next < rows.size() && batch.bytes.size() < batch_size; ++next) batch.add(rows[next], value_at(rows[next]));
    const Unlocked unlocked(batch.bytes.size());
    for (std::size_t i = 0; i < batch.items.size(); ++i) {
      const Batch::Item& item = batch.items[i];
      if (item.has_surrogates) {
        fixer.fix_around_surrogates(item.row, batch[i]);
      } else {
        fixer.fix(item.row, batch[i], item.is_bytes);
      }
    }
  }
  return fixer.result();
}

py::tuple fix_buffers(const py::tuple& buffers, const py::dict& keywords) {
  ColumnFixer fixer(keywords);
  const BinaryColumn values(buffers);
  {
    const Unlocked unlocked(values.size());
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < values.rows(); ++row) {
      const std::string_view value = values[row];
      if (fixer.may_change_ascii() || simd::ascii_prefix(value) < value.size()) rows.push_back(row);
    }
    std::vector<std::string_view> sample;
    for (std::size_t i = 0; i < rows.size(); i += 1 + rows.size() / ColumnFixer::sample_size)
      sample.push_back(values[rows[i]]);
    fixer.learn(sample);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (constexpr std::size_t rows_between_checks = 64; i % rows_between_checks == 0) check_signals();
      fixer.fix(rows[i], values[rows[i]], false);
    }
  }
  return fixer.result();
}

}  // namespace

void add_column(py::module_& module) {
  module.def("fix_objects", fix_objects);
  module.def("fix_buffers", fix_buffers);
}

}  // namespace charsift::python
