#include "bindings.hpp"
#include "interpreter_lock.hpp"
#include "report/words/words.hpp"

PYBIND11_MODULE(_native, module) {
  using namespace charsift::python;
  module.attr("version") = CHARSIFT_VERSION;
  // NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 sets the signature.
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      if (thrown) std::rethrow_exception(thrown);
    } catch (const charsift::options::UnknownEncoding& error) {
      PyErr_SetString(PyExc_LookupError, error.what());
    }
  });
  wait_for_work_at_exit();
  add_arrow(module);
  add_checking(module);
  add_column(module);
  add_decoding(module);
  add_encoding(module);
  add_streams(module);
  add_text(module);
  add_warc(module);
}
