#pragma once

#include "arguments.hpp"
#include "charsift/document_repair.hpp"

namespace charsift::python {

/// From keyword arguments. `None` is no value. The result points into the value of "original".
inline RepairOptions repair_options(const py::dict& keywords) {
  RepairOptions how;
  for (const auto& [key, value] : keywords) {
    const std::string name = to_string(key);
    if (value.is_none()) continue;
    if (name == "references" || name == "typography") {
      (name == "references" ? how.references : how.typography) = py::bool_(py::reinterpret_borrow<py::object>(value));
    } else if (name == "guess") {
      how.guess = py::bool_(py::reinterpret_borrow<py::object>(value));
    } else if (name == "original") {
      // Only `bytes` never move.
      how.original = py::cast<std::string_view>(py::reinterpret_borrow<py::object>(value).cast<py::bytes>());
    } else if (name == "form") {
      how.form = options::choose("form", Utf8(value).view(), options::forms);
    } else if (name == "legacy") {
      how.legacy = options::encoding(Utf8(value).view());
    } else if (name == "written" || name == "read_as") {
      (name == "written" ? how.written : how.read_as) = options::encoding(Utf8(value).view());
    } else {
      throw py::type_error("unexpected keyword argument '" + name + "'");
    }
  }
  return how;
}

}  // namespace charsift::python
