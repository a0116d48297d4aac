#include "jobs/migrate/site.hpp"

#include <algorithm>

#include "jobs/migrate/journal.hpp"
#include "jobs/migrate/paths.hpp"
#include "os/file_system.hpp"
#include "os/name_pattern.hpp"
#include "os/walk.hpp"
#include "text/detect/hints.hpp"

namespace charsift::migration {

void Entry::hold_back(Hold why, Remedy remedy, std::string why_in_words) {
  if (hold != Hold::none) return;
  hold = why;
  reason = std::move(why_in_words);
  cause = std::make_shared<Cause>(Cause{path, reason, remedy, encoding});
}

bool Site::is_leaving(Encoding encoding) const { return leaving.contains(detection::decoder_of(encoding)); }

bool Site::any_part_of(const Entry& page, bool (*test)(const Entry&)) const {
  std::vector<const Entry*> pending{&page};
  std::set<std::uint32_t> seen;
  while (!pending.empty()) {
    const Entry* entry = pending.back();
    pending.pop_back();
    if (test(*entry)) return true;
    for (const Use& use : entry->uses) {
      if (use.is_include && seen.insert(use.target).second) pending.push_back(&entries[use.target]);
    }
  }
  return false;
}

const Entry* Site::find(std::string_view path) const {
  const auto found = std::ranges::lower_bound(entries, path, std::less<>(), &Entry::path);
  return found != entries.end() && found->path == path ? &*found : nullptr;
}

const Entry* Site::locate(const Entry& from, std::string_view target, bool searches_upwards) const {
  std::string slashed(target);
  // Beyond ASCII, that byte may be part of a character.
  if (!by_lowercase_path.empty() && is_all_ascii(target)) std::ranges::replace(slashed, '\\', '/');
  target = slashed;
  // Where the document root is, and what the include path holds, is not known; they are nearly always folders above.
  searches_upwards = searches_upwards || target.starts_with('/');
  for (std::string_view folder = folder_of(from.path);; folder = folder_of(folder)) {
    const auto path = resolve(target.starts_with('/') && find(target.substr(1)) != nullptr ? "" : folder, target);
    const Entry* found = path ? find(*path) : nullptr;
    if (path && found == nullptr) {
      if (const auto alike = by_lowercase_path.find(lowercase(*path)); alike != by_lowercase_path.end())
        found = &entries[alike->second];
    }
    if (found != nullptr && found->node != Node::link) return found->node == Node::folder ? nullptr : found;
    const bool may_pass_link =
        path && (found != nullptr || (find(folder_of(*path)) != nullptr && find(folder_of(*path))->node == Node::link));
    if (const auto real = may_pass_link ? os::real_path(join(root, *path)) : std::nullopt) {
      if (is_within(*real, root)) return find(trim_start(std::string_view(*real).substr(root.size()), "/"));
      return found != nullptr ? found : find(folder_of(*path));
    }
    if (!searches_upwards || folder.empty()) return nullptr;
  }
}

std::string Site::renamed(std::string_view path) const {
  std::string result;
  for (const std::string_view part : split(path)) {
    const auto found = names.find(part);
    result.append(found == names.end() || found->second.utf8.empty() ? part : found->second.utf8) += '/';
  }
  result.pop_back();
  return result;
}

std::string Site::read_again(const Entry& entry) const {
  std::string bytes = os::File::open(join(root, entry.path)).read_all();
  if (checksum(bytes) != entry.sum) throw os::Error(entry.path + ": has changed while the plan was made; run again");
  return bytes;
}

bool matches(std::string_view pattern, std::string_view path) {
  const bool is_anchored = trim_end(pattern, "/").find('/') != std::string_view::npos;
  take_prefix(pattern, "./");
  const std::string glob(trim(pattern, "/"));
  for (; !path.empty(); path = folder_of(path)) {
    const std::string subject(is_anchored ? path : name_of(path));
    if (subject == glob || os::matches_glob(glob, subject)) return true;
  }
  return false;
}

bool is_skipped(const Options& options, std::string_view path) {
  return std::ranges::any_of(options.skipped, [path](const std::string& pattern) { return matches(pattern, path); });
}

std::optional<Encoding> assumed_for(std::span<const Assumption> assumptions, std::string_view path) {
  std::optional<Encoding> assumed;
  for (const auto& [pattern, encoding] : assumptions) {
    if (matches(pattern, path)) assumed = read_as(encoding);
  }
  return assumed;
}

Site list_site(const std::string& real_root) {
  Site site{.root = real_root};
  const auto add = [&](const std::string& path, Node node) {
    site.entries.push_back({.path = path, .node = node, .kind = kind_by_name(path)});
  };
  const auto hold_folder = [&](const std::string& path, const os::Error& error) {
    if (path.empty()) throw error;
    Entry& folder = site.entries.back();
    folder.hides_files = folder.carries_legacy = true;
    folder.hold_back(Hold::doubt, Remedy::change_or_skip, error.what());
  };
  os::walk(real_root, {add, hold_folder});
  std::ranges::sort(site.entries, {}, &Entry::path);
  const bool is_for_iis = std::ranges::any_of(site.entries, [](const Entry& entry) {
    return entry.kind == Kind::iis_config || is_among(extension_of(entry.path), "asp aspx");
  });
  for (const Entry& entry : site.entries) {
    if (is_for_iis) site.by_lowercase_path.emplace(lowercase(entry.path), site.index_of(entry));
    if (!is_valid_utf8(name_of(entry.path)))
      site.names[std::string(name_of(entry.path))].bearers.push_back(site.index_of(entry));
  }
  return site;
}

}  // namespace charsift::migration
