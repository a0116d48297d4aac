#include "python/bindings.hpp"

PYBIND11_MODULE(_native, module) {
  using namespace charsift::python;
  module.attr("version") = CHARSIFT_VERSION;
}
