#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "jobs/migrate/migration.hpp"

namespace charsift::report {

/// What a person has to know of a migration's plan: what is converted, what they must change, and why files are left.
class PlanSummary {
 public:
  struct Conversion {
    std::string_view encoding;
    std::size_t files = 0;
    std::string path, sample;  ///< Of the file with the longest sample.
  };
  /// One message, wherever it is given.
  struct Change {
    std::string place, message;
    std::string_view rule;
    std::size_t count = 0;
  };
  struct Cause : migration::RootCause {
    std::string sample;
    std::size_t held = 0;               ///< Other files that stay because of it.
    std::vector<std::string> examples;  ///< The first of those.
  };

  void add(const migration::FilePlan& plan);

  /// Each of these has the most important first.
  [[nodiscard]] std::vector<const Conversion*> conversions() const;
  [[nodiscard]] std::vector<const Change*> changes() const;
  [[nodiscard]] std::vector<const Cause*> causes() const;
  /// "30 php-bytes, 2 form": the notes that need not mean a change.
  [[nodiscard]] std::string other_notes() const;

  /// Unless `is_complete`, they fit a screen of 24 lines.
  [[nodiscard]] std::vector<std::string> lines(bool is_complete) const;

 private:
  std::map<std::string_view, Conversion> conversions_;
  std::map<std::pair<std::size_t, std::string>, Change> changes_;  // By rank and message.
  std::map<std::string, Cause> causes_;
  std::map<std::string_view, std::size_t> other_notes_;
};

}  // namespace charsift::report
