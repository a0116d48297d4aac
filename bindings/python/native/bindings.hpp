#pragma once

#include <pybind11/pybind11.h>

// Each adds one topic to `charsift._native`. python/charsift wraps them, and _native.pyi gives their types.
namespace charsift::python {

namespace py = pybind11;

void add_arrow(py::module_& module);
void add_checking(py::module_& module);
void add_column(py::module_& module);
void add_decoding(py::module_& module);
void add_encoding(py::module_& module);
void add_streams(py::module_& module);
void add_text(py::module_& module);
void add_warc(py::module_& module);

}  // namespace charsift::python
