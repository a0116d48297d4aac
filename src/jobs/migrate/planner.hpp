#pragma once

#include <map>
#include <string>
#include <vector>

#include "jobs/migrate/journal.hpp"
#include "jobs/migrate/migration.hpp"
#include "jobs/migrate/server.hpp"
#include "jobs/migrate/site.hpp"

namespace charsift::migration {

/// What is to happen to one file: in words, and as the journal has it.
struct PlannedFile {
  FilePlan plan;
  std::vector<Record> records;
};

/// Turns what is known of a site into new bytes, file by file.
class Planner {
 public:
  Planner(const Site& site, const ServerLabels& server, const Options& options);

  /// May be called by several threads. Throws if the new text is not the old one.
  [[nodiscard]] PlannedFile plan(const Entry& entry) const;
  /// The configuration files that do not exist yet.
  [[nodiscard]] std::vector<PlannedFile> new_files() const;

 private:
  void plan_text(const Entry& entry, PlannedFile& file) const;
  void plan_name(const Entry& entry, PlannedFile& file) const;
  void plan_link(const Entry& entry, PlannedFile& file) const;

  const Site& site_;
  const ServerLabels& server_;
  const Options& options_;
  std::map<std::string, std::string> appendices_;  // By the path of an .htaccess.
};

}  // namespace charsift::migration
