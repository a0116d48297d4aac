#include "cli/own_output.hpp"

#include "cli/exit.hpp"
#include "os/file_system.hpp"
#include "os/process.hpp"
#include "report/recognize.hpp"

namespace charsift::cli {
namespace {

std::optional<os::FileStatus> output_status(const std::string& output) {
  return output.empty() || output == "-" ? os::File::standard_output().status() : os::target_status(output);
}

}  // namespace

bool is_input_at(const std::string& input, const std::string& path) {
  if (input != "-") return os::is_same_path(input, path);
  const std::optional<os::FileStatus> status = os::target_status(path);
  return status && os::is_same_file(status, os::File::open(input).status());
}

void refuse_to_replace_input(const std::vector<std::string>& given, const std::string& output) {
  const auto own = output_status(output);
  for (const std::string& path : given) {
    if (os::is_same_file(own, os::target_status(path)))
      throw UsageError(path + " is an input, and the output would replace it");
  }
}

void drop_own_output(std::vector<std::string>& found, const std::string& output, bool is_table) {
  const auto own = output_status(output);
  if (!own || own->type != os::NodeType::file) return;
  // A walk follows no links, so the output's name, where it is known, spares most files a look at the disk.
  const std::string real =
      (output.empty() || output == "-" ? os::standard_output_path() : os::real_path(output)).value_or("");
  const std::string name = real.substr(real.rfind('/') + 1);
  const std::size_t dropped = std::erase_if(found, [&](const std::string& path) {
    return path.ends_with(name) && os::is_same_file(own, os::target_status(path));
  });
  if (dropped > 0 && !is_table && !output.empty() && output != "-" &&
      !report::starts_as_report(os::File::open(output).read()))
    throw UsageError(output + " is an input, and the report would replace it; choose another name, or remove it first");
}

}  // namespace charsift::cli
