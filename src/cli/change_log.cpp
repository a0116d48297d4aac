#include "cli/change_log.hpp"

#include <algorithm>
#include <cmath>

#include "os/file_system.hpp"

namespace charsift::cli {
namespace {

std::string checked_log_path(const std::string& log, const Batch& batch, bool writes_text) {
  const auto is_log = [&](const std::string& path) { return log != "-" && is_input_at(path, log); };
  const bool is_output = !batch.output.empty() && batch.output != "-" && is_log(batch.output);
  const bool prints_text = writes_text && !batch.in_place && (batch.output.empty() || batch.output == "-");
  if (std::ranges::any_of(batch.paths, is_log) || (batch.paths.empty() && is_log("-")) || is_output ||
      (log == "-" && prints_text)) {
    throw UsageError("--log " + log + " is also an input or the output; give the log a file of its own");
  }
  return log;
}

}  // namespace

bool is_input_at(const std::string& input, const std::string& path) {
  if (input != "-") return os::is_same_path(input, path);
  const std::optional<os::FileStatus> status = os::target_status(path);
  return status && os::is_same_file(status, os::File::open(input).status());
}

ChangeLog::ChangeLog(const std::string& path, const Batch& batch, bool writes_text)
    : output_(checked_log_path(path, batch, writes_text)) {}

std::string ChangeLog::entry(report::Json object, const Change& change) {
  object["line"] = change.line;
  object["offset"] = change.range.begin;
  object["size"] = change.range.size();
  object["before"] = change.before;
  if (valid_utf8_prefix(change.before) != change.before) object["before_hex"] = lowercase(hex_bytes(change.before, ""));
  object["after"] = change.after;
  object["story"] = change.story;
  if (change.confidence) {
    const auto rounded = [](double confidence) { return std::floor(confidence * 1000) / 1000; };
    object["confidence"] = rounded(*change.confidence);
    report::Json& alternatives = object["alternatives"] = report::Json::array();
    for (const Alternative& other : change.alternatives) {
      alternatives.push_back({{"after", other.text}, {"confidence", rounded(other.confidence)}});
    }
  }
  return report::json_line(object);
}

}  // namespace charsift::cli
