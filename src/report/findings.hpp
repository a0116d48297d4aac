#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/check.hpp"

// The reports of `charsift check`.
namespace charsift::report {

struct FileFindings {
  std::string path;
  std::vector<Finding> findings;
  bool checked = false;  ///< It could be read, and is text.
};

struct FindingsReport {
  std::vector<FileFindings> files;
  bool complete = true;  ///< No input failed to be read.

  [[nodiscard]] std::size_t count(Severity severity) const;
  [[nodiscard]] std::size_t count_all() const {
    return count(Severity::error) + count(Severity::warning) + count(Severity::info);
  }
  [[nodiscard]] std::size_t count_checked() const;
  /// Visits at most `most` findings in their order. If there are more, the least severe and latest are left out.
  void visit_gravest(std::size_t most, const std::function<void(const FileFindings&, const Finding&)>& visit) const;
  /// "2 errors, 1 warning in 3 of 120 files".
  [[nodiscard]] std::string summary() const;
};

/// GitHub refuses a run with more.
inline constexpr std::size_t most_sarif_results = 25000;

[[nodiscard]] std::string findings_as_text(const FindingsReport& report, bool colour);
[[nodiscard]] std::string findings_as_json_lines(const FindingsReport& report);
[[nodiscard]] std::string findings_as_sarif(const FindingsReport& report, std::string_view version);
[[nodiscard]] std::string findings_as_html(const FindingsReport& report);

}  // namespace charsift::report
