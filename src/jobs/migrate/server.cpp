#include "jobs/migrate/server.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "base/families.hpp"
#include "jobs/migrate/paths.hpp"
#include "os/file_system.hpp"
#include "os/name_pattern.hpp"
#include "syntax/file_types.hpp"
#include "syntax/page_directive.hpp"

namespace charsift::migration {
namespace {

// Perl's syntax as far as FilesMatch uses it in practice. For anything else there is no matcher.
std::function<bool(const std::string&)> regex_matcher(std::string pattern) {
  const bool any_case = pattern.find("(?i") != std::string::npos;
  constexpr std::pair<std::string_view, std::string_view> spellings[] = {
      {"(?i)", ""}, {"(?i:", "("}, {"(?:", "("}, {"\\d", "[0-9]"}};
  for (const auto& [perl, posix] : spellings) {
    for (std::size_t at = pattern.find(perl); at != std::string::npos; at = pattern.find(perl, at))
      pattern.replace(at, perl.size(), posix);
  }
  if (pattern.find("(?") != std::string::npos || pattern.find("\\x") != std::string::npos) return {};
  return os::compile_regex(pattern, any_case);
}

std::vector<Directive> read_foreign(const std::string& path, Kind kind) {
  if (!os::is_readable_file(path)) return {};
  return read_directives(without_marks(os::File::open(path).read_all()), kind);
}

// The rules for one name are kept apart, so that thousands of them cost the other files nothing.
std::string scope_key(std::string_view folder, std::string_view file_name) {
  return std::string(folder).append(1, '\0').append(file_name);
}

bool has_extension(std::string_view file_name, const std::vector<std::string>& extensions) {
  const auto parts = split(file_name, ".");
  return std::any_of(parts.begin() + 1, parts.end(), [&](std::string_view part) {
    return std::ranges::any_of(extensions,
                               [part](const std::string& extension) { return equals_any_case(part, extension); });
  });
}

// Jakarta Servlet, "Specification of Mappings".
bool matches_url_pattern(std::string_view path, std::string_view pattern) {
  if (take_prefix(pattern, "*")) return path.ends_with(pattern);
  pattern = trim_start(pattern, "/");
  return pattern.ends_with('*') ? is_within(path, trim_end(pattern, "/*")) : path == pattern;
}

// https://httpd.apache.org/docs/2.4/sections.html#merging
auto strength(const Rule* rule) {
  return std::tuple(-static_cast<int>(rule->type), !rule->files.empty(), rule->is_in_htaccess(), rule->scope.size(),
                    rule);
}

std::string enclose(std::string_view opening, const std::string& lines) {
  std::string_view name = opening.substr(1);
  std::string section = std::string(opening) + '\n';
  for (const std::string_view line : split(trim_end(lines), "\n")) section += fmt::format("  {}\n", trim_end(line));
  return section + fmt::format("</{}>\n", take_until(name, " \t"));
}

// The rule once more, for `entry` alone.
std::string repeat_for(const Rule& rule, const Entry& entry, std::string_view file_name, bool as_utf8) {
  std::string lines = rule.line;
  if (as_utf8 && rule.is_legacy()) lines.replace(rule.label_in_line, rule.label.size(), "UTF-8");
  if (entry.hides_files) {
    lines = enclose(fmt::format("<If \"{}{}{}\">", folder_section_start, file_name, folder_section_end), lines);
    if (!rule.files_section.empty()) lines = enclose(rule.files_section, lines);
  } else {
    lines = enclose(fmt::format("<Files \"{}\">", file_name), lines);
  }
  for (const std::string& guard : rule.guards) lines = enclose(guard, lines);
  return lines;
}

}  // namespace

bool Rule::is_in_htaccess() const noexcept { return name_of(source) == ".htaccess"; }

bool ServerLabels::covers(const Rule& rule, const Entry& entry) const {
  using enum Directive::Type;
  const std::string file_name(name_of(entry.path));
  // What lies behind a link to a folder can have any name.
  if (entry.hides_files)
    return rule.is_regex || rule.files.empty() || rule.files == file_name || rule.files.starts_with('*');
  if (is_config(entry.kind) || entry.kind == Kind::binary || (rule.covers_name && !rule.covers_name(file_name)))
    return false;
  if (rule.platform != Platform::none && rule.platform != entry.platform) return false;
  const bool is_served = entry.kind <= Kind::text || (entry.facts && entry.facts->is_cgi);
  switch (rule.type) {
    case php:
    case php_setting:
    case php_part:
      return entry.kind == Kind::php || entry.runs_as_php;
    case add_charset:
    case add_type:
      return has_extension(file_name, rule.extensions);
    case php_handler:
      return rule.extensions.empty() ? !rule.files.empty() : has_extension(file_name, rule.extensions);
    case default_charset:
      return (is_served && (entry.kind < Kind::xml || entry.kind > Kind::script)) ||
             (entry.kind >= Kind::code && rule.is_in_htaccess());
    case nginx_source:
    case nginx:
      return is_among_nginx_types(rule, entry);
    case jsp_handler:
    case jsp_part:
    case page_source: {
      const std::string_view path = trim_start(std::string_view(entry.path).substr(rule.scope.size()), "/");
      const auto matches_path = [path](const std::string& pattern) { return matches_url_pattern(path, pattern); };
      return rule.platform == Platform::asp || rule.platform == Platform::dotnet ||
             (!path.ends_with(".tag") && std::ranges::any_of(rule.url_patterns, matches_path));
    }
    case web_setting:
    case request:
    case static_source:
      return is_served || rule.platform != Platform::none;
    default:
      return true;
  }
}

// Which `charset_types` holds where is not worked out: a type that any of them lists counts everywhere.
bool ServerLabels::is_among_nginx_types(const Rule& rule, const Entry& entry) const {
  if (is_page(entry.kind) || nginx_types_.contains("*") || (entry.facts && entry.facts->is_cgi)) return true;
  std::string_view type = file_type_of(name_of(entry.path)).media_type;
  // As nginx's own mime.types has them.
  if (type == "application/xml") type = "text/xml";
  if (type == "text/javascript" && !nginx_types_.contains(type)) type = "application/javascript";
  if (type.empty() && entry.kind == Kind::text) type = "text/plain";
  return nginx_types_.contains(type) ||
         (!configs_with_types_.contains(rule.config) &&
          is_among(type, "text/xml text/plain application/javascript application/rss+xml"));
}

bool can_extend_htaccess(const Site& site, std::string_view folder) {
  const Entry* existing = site.find(join(folder, ".htaccess"));
  if (existing == nullptr) return os::can_write(join(site.root, folder));
  return existing->node == Node::file && existing->hold == Hold::none;
}

ServerLabels::ServerLabels(const Site& site) : site_(site) {
  std::vector<std::string> above;
  for (std::string_view folder = folder_of(site.root); !folder.empty(); folder = folder_of(folder))
    above.insert(above.begin(), join(folder, ".htaccess"));
  for (const std::string& path : above) add_rules(path, nullptr, read_foreign(path, Kind::apache));
  for (const Entry& entry : site.entries) {
    if (!is_config(entry.kind)) continue;
    if (entry.content != Content::unread) {
      std::string text = site.read_again(entry);
      if (is_xml_config(entry.kind) && entry.encoding && is_wide(*entry.encoding))
        text = decode(text, *entry.encoding).text;
      add_rules(entry.path, &entry, read_directives(without_marks(text), entry.kind));
    } else if (entry.node == Node::link && name_of(entry.path).starts_with('.')) {
      // The server follows the link, so its labels count, although they cannot be changed here.
      add_rules(entry.path, &entry, read_foreign(join(site.root, entry.path), entry.kind));
    }
  }
}

void ServerLabels::add_rules(const std::string& source, const Entry* config, std::vector<Directive> directives) {
  by_config_[config] = {rules_.size(), directives.size()};
  const bool names_this_tree =
      std::ranges::any_of(directives, [&](const Directive& one) { return folder_for(one.folder).has_value(); });
  for (Directive& directive : directives) {
    Rule& rule = rules_.emplace_back(Rule{std::move(directive), source, config});
    if (!rule.charset.empty()) rule.encoding = markup::encoding_in_code(rule.charset);
    has_handlers_ |= rule.type == Directive::Type::php_handler || rule.type == Directive::Type::jsp_handler;
    has_parts_ |= !rule.part.empty();
    if (rule.type == Directive::Type::nginx_types) {
      nginx_types_.insert(rule.extensions.begin(), rule.extensions.end());
      if (!rule.is_conditional && rule.location.empty()) configs_with_types_.insert(config);
      continue;
    }
    if (rule.is_regex) {
      rule.covers_name = regex_matcher(rule.files);
      rule.is_conditional = rule.is_conditional || !rule.covers_name;
    } else if (!rule.files.empty()) {
      rule.covers_name = [glob = rule.files](const std::string& name) { return os::matches_glob(glob, name); };
    }

    if (config == nullptr) {
      rule.why_kept = "it lies outside the tree";
      rule.cause = std::make_shared<Cause>(
          Cause{source, fmt::format("it says {}, and lies outside the tree", rule.charset), Remedy::change_and_force});
    } else if (is_xml_config(config->kind)) {
      rule.scope = config->kind == Kind::java_config ? folder_of(folder_of(source)) : folder_of(source);
    } else if (rule.is_in_htaccess() || config->kind == Kind::php_ini) {
      const bool is_local =
          name_of(source).starts_with('.') || !is_among(name_of(folder_of(source)), "conf config etc");
      rule.scope = is_local ? folder_of(source) : "";
    } else if (const auto folder = folder_for(rule.folder); folder || rule.folder.empty() || !names_this_tree) {
      rule.scope = resolve(folder.value_or(""), rule.location).value_or("");
    } else {
      rule.why_kept = fmt::format("it is for {}, which is not in this tree", rule.folder);
      continue;
    }
    const bool has_one_name = !rule.is_regex && rule.files.find_first_of("*?[\\") == std::string::npos;
    by_scope_[scope_key(rule.scope, has_one_name ? rule.files : "")].push_back(rules_.size() - 1);
  }
}

// The tree may be a copy of what the server has, so the end of a path is enough.
std::optional<std::string> ServerLabels::folder_for(std::string_view server_path) const {
  if (server_path.empty()) return std::nullopt;
  const std::string path = os::real_path(std::string(server_path)).value_or(std::string(server_path));
  if (is_within(site_.root, path)) return "";
  if (is_within(path, site_.root)) return resolve("", path.substr(site_.root.size()));
  for (std::string_view rest = trim(path, "/"); !rest.empty(); take_prefix(rest, "/")) {
    if (const Entry* found = site_.find(rest); found != nullptr && found->node == Node::folder) return found->path;
    take_until(rest, "/");
  }
  return name_of(trim(path, "/")) == name_of(site_.root) ? std::optional<std::string>("") : std::nullopt;
}

std::vector<const Rule*> ServerLabels::covering(const Entry& entry, bool with_named) const {
  std::vector<const Rule*> found;
  if (by_scope_.empty() || (entry.node == Node::folder && !entry.hides_files)) return found;
  for (std::string_view scope = entry.path;; scope = folder_of(scope)) {
    for (const std::string_view file_name : {std::string_view(), name_of(entry.path)}) {
      const auto rules = by_scope_.find(scope_key(scope, file_name));
      if (rules == by_scope_.end() || (!with_named && !file_name.empty())) continue;
      for (const std::size_t index : rules->second) {
        if (covers(rules_[index], entry)) found.push_back(&rules_[index]);
      }
    }
    if (scope.empty()) break;
  }
  std::ranges::sort(found, std::greater<>(), strength);
  std::vector<const Rule*> counting;
  std::optional<Directive::Type> settled;
  for (const Rule* rule : found) {
    if (rule->type == settled) continue;
    counting.push_back(rule);
    const bool covers_all = !entry.hides_files || (rule->files.empty() && rule->extensions.empty());
    if (!rule->is_conditional && covers_all) settled = rule->type;
  }
  return counting;
}

const Rule* ServerLabels::label_of(const Entry& entry) const {
  for (const Rule* rule : covering(entry)) {
    if (rule->is_label() && !rule->is_conditional && rule->encoding) return rule;
  }
  return nullptr;
}

const Rule* ServerLabels::source_of(const Entry& entry) const {
  for (const Rule* rule : covering(entry)) {
    if (rule->is_source() && !rule->is_conditional && rule->encoding) return rule;
  }
  return nullptr;
}

Platform ServerLabels::handler_of(const Entry& entry) const {
  if (!has_handlers_) return Platform::none;
  for (const Rule* rule : covering(entry)) {
    if (rule->type == Directive::Type::php_handler) return Platform::php;
    if (rule->type == Directive::Type::jsp_handler) return Platform::jsp;
  }
  return Platform::none;
}

std::vector<const Entry*> ServerLabels::parts_of(const Entry& entry) const {
  std::vector<const Entry*> parts;
  if (!has_parts_) return parts;
  for (const Rule* rule : covering(entry)) {
    // The tree may be a copy of what the server has, so the end of a path is enough.
    const Entry* part = nullptr;
    for (std::string_view path = rule->part; part == nullptr && !(path = trim_start(path, "/")).empty();) {
      part = site_.locate(entry, path, true);
      take_until(path, "/");
    }
    if (part != nullptr && part != &entry) parts.push_back(part);
  }
  return parts;
}

bool ServerLabels::sets_request_charset() const {
  return std::ranges::count(rules_, Directive::Type::request, &Rule::type) > 0;
}

std::span<const Rule> ServerLabels::rules_in(const Entry& config) const {
  const auto& [first, count] = by_config_.at(&config);
  return std::span(rules_).subspan(first, count);
}

bool ServerLabels::can_except(const Rule& rule, const Entry& entry) const {
  const std::string file_name = site_.renamed(name_of(entry.path));
  const bool is_literal = std::ranges::none_of(file_name, [&](unsigned char c) {
    return c < ' ' || std::string_view("\"\\*?[]$<>").find(static_cast<char>(c)) != std::string_view::npos ||
           (c == '\'' && entry.hides_files);
  });
  return rule.is_in_htaccess() && !rule.is_conditional && is_literal &&
         can_extend_htaccess(site_, folder_of(entry.path));
}

void ServerLabels::find_kept_rules() {
  struct Users {
    const Entry *left_alone = nullptr, *without_exception = nullptr;
    bool others = false;
  };
  std::vector<Users> users(rules_.size());
  for (const Entry& entry : site_.entries) {
    for (const Rule* rule : covering(entry)) {
      Users& of_rule = users[rule - rules_.data()];
      of_rule.others = of_rule.others || !entry.stays_legacy();
      if (!entry.stays_legacy()) continue;
      if (of_rule.left_alone == nullptr) of_rule.left_alone = &entry;
      if (of_rule.without_exception == nullptr && !can_except(*rule, entry)) of_rule.without_exception = &entry;
    }
    if (!entry.stays_legacy()) continue;
    // A section that an earlier run has added must not make the rule behind it look unused.
    for (const Rule* rule : covering(entry, false)) {
      if (auto& first = users[rule - rules_.data()].left_alone; first == nullptr) first = &entry;
    }
  }
  for (std::size_t index = 0; index < rules_.size(); ++index) {
    Rule& rule = rules_[index];
    const Entry* needing = users[index].others ? users[index].without_exception : users[index].left_alone;
    if (!rule.why_kept.empty() || !rule.is_legacy()) continue;
    if (rule.config->hold != Hold::none) {
      rule.why_kept = "its file is left alone";
      rule.cause = rule.config->cause;
    } else if (needing != nullptr) {
      rule.why_kept = fmt::format("{} is left alone and needs it", needing->path);
      rule.cause = needing->cause;
    }
  }
}

std::map<std::string, std::string> ServerLabels::exceptions() const {
  std::map<std::string, std::string> sections;
  // A Files section also holds for files of that name in the folders below, which then need one of their own.
  std::map<std::string, std::vector<const Rule*>> repeated;
  const auto changes = [](const Rule* rule) { return rule->is_legacy() && rule->why_kept.empty(); };
  for (const Entry& entry : site_.entries) {
    if (!entry.stays_legacy()) continue;
    std::vector<const Rule*> rules = covering(entry);
    if (std::ranges::none_of(rules, changes)) continue;
    // A rule that stays is repeated only to keep its rank among those of its type.
    std::set<Directive::Type> changing;
    for (const Rule* rule : rules) {
      if (changes(rule)) changing.insert(rule->type);
    }
    std::erase_if(rules, [&](const Rule* rule) { return !changing.contains(rule->type) || !can_except(*rule, entry); });
    std::ranges::reverse(rules);
    for (const Rule* rule : rules)
      sections[std::string(folder_of(entry.path))] +=
          repeat_for(*rule, entry, site_.renamed(name_of(entry.path)), false);
    repeated[entry.path] = std::move(rules);
  }
  if (repeated.empty()) return sections;
  for (const Entry& entry : site_.entries) {
    if (entry.node == Node::folder || repeated.contains(entry.path)) continue;
    std::vector<const Rule*> above;
    for (std::string_view folder = folder_of(entry.path); !folder.empty() && above.empty();) {
      folder = folder_of(folder);
      if (const auto found = repeated.find(join(folder, name_of(entry.path))); found != repeated.end())
        above = found->second;
    }
    if (above.empty() || !can_extend_htaccess(site_, folder_of(entry.path))) continue;
    for (const Rule* rule : entry.stays_legacy() ? covering(entry) : above) {
      if (can_except(*rule, entry))
        sections[std::string(folder_of(entry.path))] +=
            repeat_for(*rule, entry, site_.renamed(name_of(entry.path)), !entry.stays_legacy());
    }
  }
  return sections;
}

}  // namespace charsift::migration
