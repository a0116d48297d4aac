#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "jobs/migrate/directives.hpp"
#include "jobs/migrate/site.hpp"

namespace charsift::migration {

/// A directive, and its place in the site.
struct Rule : Directive {
  std::string source;             ///< The path of its file.
  const Entry* config = nullptr;  ///< Null for an .htaccess above the root.
  std::string scope;              ///< The folder that it covers.
  std::function<bool(const std::string&)> covers_name;
  std::optional<Encoding> encoding;
  std::string why_kept;                ///< Empty if it may be changed.
  std::shared_ptr<const Cause> cause;  ///< Of that.

  [[nodiscard]] bool is_legacy() const noexcept { return !charset.empty() && encoding != Encoding::utf_8; }
  [[nodiscard]] bool is_in_htaccess() const noexcept;
};

/// Which charset the server's configuration gives each file.
class ServerLabels {
 public:
  /// Reads every configuration file of the site, and each .htaccess above it.
  explicit ServerLabels(const Site& site);

  /// The rules that count for a file, the strongest first: the winner of each type, and any that may win.
  [[nodiscard]] std::vector<const Rule*> covering(const Entry& entry) const { return covering(entry, true); }
  /// The one that is known to give it its charset, if any does.
  [[nodiscard]] const Rule* label_of(const Entry& entry) const;
  /// The one by which the server decodes it, if it does.
  [[nodiscard]] const Rule* source_of(const Entry& entry) const;
  /// What runs the file by the configuration's word, whatever its name says.
  [[nodiscard]] Platform handler_of(const Entry& entry) const;
  /// The files that the server puts before or after it.
  [[nodiscard]] std::vector<const Entry*> parts_of(const Entry& entry) const;
  /// Whether a Java server is told what the data of forms is in.
  [[nodiscard]] bool sets_request_charset() const;
  /// Those of a configuration file, in the order of `read_directives`.
  [[nodiscard]] std::span<const Rule> rules_in(const Entry& config) const;

  /// Marks the rules that must keep their legacy label, given the files that are left alone so far.
  void find_kept_rules();

  /// By folder, the sections that its .htaccess needs so that files which are left alone keep their label.
  [[nodiscard]] std::map<std::string, std::string> exceptions() const;

 private:
  [[nodiscard]] std::vector<const Rule*> covering(const Entry& entry, bool with_named) const;
  void add_rules(const std::string& source, const Entry* config, std::vector<Directive> directives);
  [[nodiscard]] std::optional<std::string> folder_for(std::string_view server_path) const;
  [[nodiscard]] bool can_except(const Rule& rule, const Entry& entry) const;
  [[nodiscard]] bool covers(const Rule& rule, const Entry& entry) const;
  [[nodiscard]] bool is_among_nginx_types(const Rule& rule, const Entry& entry) const;

  const Site& site_;
  std::vector<Rule> rules_;
  std::set<std::string, std::less<>> nginx_types_;  // Of every `charset_types`.
  std::set<const Entry*> configs_with_types_;
  bool has_handlers_ = false, has_parts_ = false;
  std::map<std::string, std::vector<std::size_t>, std::less<>> by_scope_;
  std::map<const Entry*, std::pair<std::size_t, std::size_t>> by_config_;  // The first rule, and their number.
};

/// Whether lines can be added to the .htaccess of `folder`, or one be created.
[[nodiscard]] bool can_extend_htaccess(const Site& site, std::string_view folder);

}  // namespace charsift::migration
