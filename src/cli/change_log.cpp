#include "cli/change_log.hpp"

#include <algorithm>
#include <cmath>

#include "base/quote.hpp"
#include "base/whole_text.hpp"
#include "cli/own_output.hpp"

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

ChangeLog::ChangeLog(const std::string& path, const Batch& batch, bool writes_text)
    : output_(checked_log_path(path, batch, writes_text)),
      is_for_output_file_(!batch.output.empty() && batch.output != "-") {}

std::string ChangeLog::entry(report::Json object, const Change& change) {
  object["line"] = change.line;
  object["offset"] = change.range.begin;
  object["size"] = change.range.size();
  object["before"] = change.before;
  if (!is_valid_utf8(change.before)) object["before_hex"] = lowercase(hex_bytes(change.before, ""));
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
