#pragma once

#include <pybind11/pybind11.h>

// Each adds one topic to `charsift._native`. python/charsift wraps them, and _native.pyi gives their types.
namespace charsift::python {

namespace py = pybind11;

}  // namespace charsift::python
