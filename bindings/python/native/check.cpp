#include "charsift/check.hpp"

#include <memory>

#include "arguments.hpp"
#include "bindings.hpp"

namespace charsift::python {
namespace {

py::list check_document(py::handle data, const py::iterable& select, const py::iterable& ignore,
                        const py::dict& keywords) {
  const Bytes bytes(data);
  CheckOptions how{.source = source_options(keywords)};
  for (const py::handle rule : select) how.select.push_back(to_string(rule));
  for (const py::handle rule : ignore) how.ignore.push_back(to_string(rule));
  const auto checked = std::make_shared<Checked>();
  if (bytes.view().size() >= long_work) {
    run_interruptibly([checked, how, copy = std::string(bytes.view())] { *checked = check(copy, how); });
  } else {
    const Unlocked unlocked;
    *checked = check(bytes.view(), how);
  }
  py::list findings;
  for (const Finding& found : checked->findings) {
    findings.append(py::make_tuple(
        found.rule, name(found.severity), found.line, found.column, found.range.begin, found.message, found.advice,
        found.range.size(),
        found.replacement ? py::bytes(*found.replacement).attr("decode")("utf-8", "surrogateescape") : py::none()));
  }
  return findings;
}

}  // namespace

void add_checking(py::module_& module) { module.def("check", check_document); }

}  // namespace charsift::python
