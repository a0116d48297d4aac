#include <algorithm>
#include <tuple>

#include "jobs/migrate/paths.hpp"
#include "jobs/migrate/site.hpp"
#include "syntax/file_types.hpp"

namespace charsift::migration {
namespace {

// `*` also matches slashes. Letter case is ignored, as on the servers that run ASP; `pattern` is in lower case.
bool matches_wildcards(std::string_view pattern, std::string_view text) {
  std::size_t at = 0, star = std::string_view::npos, resume = 0;
  for (std::size_t next = 0; next < text.size();) {
    if (at < pattern.size() && pattern[at] == '*') {
      star = at++;
      resume = next;
    } else if (at < pattern.size() && pattern[at] == to_lower(text[next])) {
      ++at;
      ++next;
    } else if (star != std::string_view::npos) {
      at = star + 1;
      next = ++resume;
    } else {
      return false;
    }
  }
  return trim_start(pattern.substr(at), "*").empty();
}

bool is_all_computed(std::string_view pattern) { return pattern.find_first_not_of("*./") == std::string_view::npos; }

// The folder that code runs in is not known, so a name stands for every path that ends in it. The result starts with a
// slash if its first folders may lie outside the tree.
std::string normalized(std::string_view written) {
  std::string lower = lowercase(written), pattern;
  std::ranges::replace(lower, '\\', '/');
  bool is_rooted = lower.starts_with('/') || lower.starts_with("*/") || lower.find(":/") == 1;
  for (const std::string_view part : split(lower)) {
    if (part == "..") {
      pattern.clear();
      is_rooted = true;
    } else if (!part.empty() && part != "." && part != "~" && (part != "*" || !pattern.empty())) {
      pattern = join(pattern, part);
    }
  }
  return is_all_computed(pattern) ? "*" : (is_rooted ? "/" : "") + pattern;
}

// Whether code is at all likely to get at a file of this kind by a name that says nothing.
bool is_served_by_code(const Entry& entry, FileUse::Mode mode) {
  if (entry.kind == Kind::code) return entry.platform != Platform::compiled && entry.platform != Platform::other;
  if (entry.kind == Kind::css || entry.kind == Kind::script) return mode != FileUse::Mode::include;
  return file_type_of(name_of(entry.path)).format != FileFormat::sql;
}

// Any string may be handed to a library that opens it, but those that name pages are links.
bool is_data(const Entry& entry) {
  return entry.kind == Kind::text || entry.kind == Kind::unknown ||
         (is_page(entry.kind) && entry.platform == Platform::none &&
          (entry.kind != Kind::html || !entry.is_whole_page));
}

class ReachFinder {
 public:
  explicit ReachFinder(Site& site) : site_(site) {
    for (const Entry& entry : site.entries) {
      if (entry.hides_files || (entry.node != Node::folder && entry.kind != Kind::binary && !is_config(entry.kind)))
        by_name_[lowercase(name_of(entry.path))].push_back(site.index_of(entry));
    }
  }

  void add(Entry& reader, const CodeFacts::Read& read) {
    const std::string pattern = normalized(read.pattern);
    const bool is_wide = pattern == "*";
    // A script that recodes what it has read counts on the old encoding.
    const bool decodes =
        read.mode == FileUse::Mode::bytes && !read.is_mention && !is_wide && reader.facts->recoding_line > 0;
    const FileUse::Mode mode = decodes ? FileUse::Mode::decoded : read.mode;
    const bool passes_bytes = mode != FileUse::Mode::decoded || !decodes_sources(reader.platform);
    const auto [known, is_new] =
        known_.try_emplace({pattern, mode, read.is_mention, passes_bytes}, site_.reaches.size());
    if (is_new) {
      Reach reach{mode, pattern.find('*') != std::string::npos, is_wide, passes_bytes, find_files(pattern)};
      std::erase_if(reach.files, [&](std::uint32_t index) {
        const Entry& entry = site_.entries[index];
        return (is_wide && !is_served_by_code(entry, mode)) || (read.is_mention && !is_data(entry));
      });
      site_.reaches.push_back(std::move(reach));
    }
    auto& readers = site_.reaches[known->second].readers;
    if (readers.empty() || readers.back().entry != site_.index_of(reader))
      readers.push_back({site_.index_of(reader), read.line});
  }

 private:
  std::vector<std::uint32_t> find_files(std::string_view pattern) const {
    const bool is_rooted = take_prefix(pattern, "/");
    while (true) {
      std::vector<std::uint32_t> files = ending_in(pattern);
      const bool is_root = equals_any_case(take_until(pattern, "/"), name_of(site_.root));
      if (!files.empty() || !take_prefix(pattern, "/") || (!is_root && (!is_rooted || is_all_computed(pattern))))
        return files;
    }
  }

  std::vector<std::uint32_t> ending_in(std::string_view pattern) const {
    std::vector<std::uint32_t> files;
    const std::string below = "*/" + std::string(pattern);
    const auto add_matches = [&](const std::vector<std::uint32_t>& candidates) {
      for (const std::uint32_t index : candidates) {
        const std::string& path = site_.entries[index].path;
        if (matches_wildcards(pattern, path) || matches_wildcards(below, path)) files.push_back(index);
      }
    };
    const std::string_view file_name = name_of(pattern);
    if (const std::size_t star = file_name.rfind('*'); star != std::string_view::npos) {
      for (const auto& [name, entries] : by_name_) {
        if (name.ends_with(file_name.substr(star + 1))) add_matches(entries);
      }
    } else if (const auto found = by_name_.find(file_name); found != by_name_.end()) {
      add_matches(found->second);
    }
    // Behind a link to a folder there can be any file.
    for (const std::string_view folder : split(folder_of(pattern))) {
      const auto found = by_name_.find(folder);
      if (found == by_name_.end()) continue;
      std::ranges::copy_if(found->second, std::back_inserter(files),
                           [&](std::uint32_t index) { return site_.entries[index].hides_files; });
    }
    return files;
  }

  Site& site_;
  std::map<std::string, std::vector<std::uint32_t>, std::less<>> by_name_;
  std::map<std::tuple<std::string, FileUse::Mode, bool, bool>, std::size_t> known_;
};

}  // namespace

void find_reaches(Site& site) {
  std::optional<ReachFinder> finder;
  for (Entry& entry : site.entries) {
    if (!entry.facts) continue;
    if (!finder && !entry.facts->reads.empty()) finder.emplace(site);
    for (const CodeFacts::Read& read : entry.facts->reads) finder->add(entry, read);
    entry.facts->reads = {};
    site.sent_names.insert(entry.facts->sent_names.begin(), entry.facts->sent_names.end());
    site.has_perl_cgi = site.has_perl_cgi || (entry.platform == Platform::perl && entry.facts->is_cgi);
  }
  std::erase_if(site.reaches, [](const Reach& reach) { return reach.files.empty(); });
  for (const Reach& reach : site.reaches) {
    const bool passes_text =
        reach.mode <= FileUse::Mode::bytes && std::ranges::none_of(reach.readers, [&](const Reach::Reader& reader) {
          return site.entries[reader.entry].facts->reads_by_position;
        });
    for (const std::uint32_t index : reach.files) {
      site.entries[index].may_be_read = true;
      site.entries[index].is_read_as_text |= passes_text && !reach.is_wide;
    }
  }
}

}  // namespace charsift::migration
