#pragma once

#include <algorithm>
#include <string>

#include "charsift/sniff.hpp"
#include "report/words/words.hpp"
#include "str.hpp"

namespace charsift::python {

/// Unlike pybind11's own conversion, this takes lone surrogates, which headers and file names can hold.
inline std::string to_string(py::handle text) { return std::string(Utf8(text).view()); }

/// `value` is a str, or bytes, as ASGI and Scrapy give headers.
inline void set_source_option(SniffOptions& source, std::string_view name, py::handle value) {
  if (py::isinstance<py::bytes>(value)) {
    options::set(source, name, Bytes(value).view());
  } else {
    options::set(source, name, Utf8(value).view());
  }
}

/// From keyword arguments. `None` is no value, and `candidates` may be a list.
inline SniffOptions source_options(const py::dict& keywords) {
  SniffOptions source;
  for (const auto& [key, value] : keywords) {
    const std::string name = to_string(key);
    if (std::ranges::count(options::source_names, name) == 0) {
      throw py::type_error("unexpected keyword argument '" + name + "'");
    }
    if (value.is_none()) continue;
    if (name == "candidates" && !py::isinstance<py::str>(value)) {
      for (const py::handle item : value) options::set(source, name, Utf8(item).view());
    } else {
      set_source_option(source, name, value);
    }
  }
  return source;
}

inline py::object str_or_none(std::string_view text) { return text.empty() ? py::none() : py::object(py::str(text)); }

}  // namespace charsift::python
