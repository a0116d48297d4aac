#include <fmt/format.h>

#include <algorithm>

#include "base/families.hpp"
#include "jobs/migrate/journal.hpp"
#include "jobs/migrate/paths.hpp"
#include "jobs/migrate/server.hpp"
#include "jobs/migrate/site.hpp"
#include "jobs/migrate/site_claims.hpp"
#include "os/file_system.hpp"

namespace charsift::migration {
namespace {

void count(const Entry& entry, Tally& tally) {
  const auto encoding = entry.content == Content::legacy ? entry.encoding : entry.shown_as;
  if (encoding && encoding != Encoding::utf_8 && entry.hold != Hold::doubt) ++tally[*encoding];
}

Verdict weigh(const Site& site, std::string_view bytes, const LegacyName& legacy, const Neighbourhood& neighbourhood,
              const Options& options) {
  if (site.old_doubts.contains(checksum(bytes))) return {.doubt = "an earlier run doubted it"};
  // Code that opens a file by its name has that name in its own encoding.
  Tally spellers;
  for (const std::uint32_t index : legacy.linkers) {
    if (std::ranges::count(site.entries[index].legacy_names, bytes) > 0) count(site.entries[index], spellers);
  }
  if (spellers.size() == 1) return {spellers.begin()->first, 1};
  Tally linkers, contents;
  for (const std::uint32_t index : legacy.bearers) count(site.entries[index], contents);
  for (const std::uint32_t index : legacy.linkers) count(site.entries[index], linkers);
  const Entry& first = site.entries[legacy.bearers.front()];
  SiteClaims claims;
  claims.add(linkers, Claimant::using_pages, "linked from");
  claims.add(contents, Claimant::declaration, "holds");
  claims.add(neighbourhood.around(first.node == Node::folder ? first.path + "/." : first.path), Claimant::neighbours,
             "among");
  if (const auto from = options.source.from) claims.add(read_as(*from), Claimant::declaration, "said");
  return claims.weigh(bytes, options.source);
}

// Sets `legacy.reading`, or returns why it cannot.
std::string read_name(const Site& site, const std::string& bytes, LegacyName& legacy,
                      const Neighbourhood& neighbourhood, const Options& options) {
  Verdict verdict;
  for (const std::uint32_t index : legacy.bearers) {
    if (!verdict.encoding) verdict.encoding = assumed_for(options.names, site.entries[index].path);
  }
  if (const auto old = site.old_readings.find(bytes); !verdict.encoding && old != site.old_readings.end()) {
    legacy.reading = old->second;
    return {};
  }
  if (!verdict.encoding) verdict = weigh(site, bytes, legacy, neighbourhood, options);
  if (!verdict.doubt.empty()) return verdict.doubt;
  if (extends_ascii(*verdict.encoding)) {
    if (Result decoded = decode(bytes, *verdict.encoding, {OnError::fail, Bom::keep}); decoded.ok())
      legacy.reading = std::move(decoded.text);
  }
  return legacy.reading.empty() ? fmt::format("it cannot be read as {}", name(*verdict.encoding)) : "";
}

bool fits_redirect(std::string_view path) {
  return path.find_first_of("\"\\$?#") == std::string_view::npos &&
         std::ranges::none_of(path, [](unsigned char c) { return c < ' '; });
}

void refuse(LegacyName& legacy, std::string problem) {
  legacy.utf8.clear();
  legacy.problem = std::move(problem);
}

// Why the files cannot take the name `utf8`; empty if they can.
std::string find_problem(const Site& site, const LegacyName& legacy, const std::string& utf8) {
  if (legacy.config)
    return fmt::format("a rule in {} names it, and would no longer match", site.entries[*legacy.config].path);
  if (utf8.size() > os::longest_name) return fmt::format("in UTF-8 it would be longer than {} bytes", os::longest_name);

  if (!can_extend_htaccess(site, "")) return "the redirect cannot be added to .htaccess";
  for (const std::uint32_t index : legacy.bearers) {
    const std::string& path = site.entries[index].path;
    const std::string taken = join(folder_of(path), utf8);
    if (site.find(taken) != nullptr) return fmt::format("it would collide with {}", taken);

    if (!os::can_write(join(site.root, folder_of(path)))) return "its folder is not writable";
  }
  return {};
}

}  // namespace

void choose_names(Site& site, const Options& options) {
  if (site.names.empty()) return;
  const Neighbourhood neighbourhood(site);
  std::map<std::string, std::vector<LegacyName*>> claimants;
  for (auto& [bytes, legacy] : site.names) {
    const std::string doubt = read_name(site, bytes, legacy, neighbourhood, options);
    const auto is_spared = [&](std::uint32_t index) { return is_skipped(options, site.entries[index].path); };
    if (!options.rename || std::ranges::any_of(legacy.bearers, is_spared)) continue;
    legacy.problem =
        doubt.empty() ? find_problem(site, legacy, legacy.reading) : doubt + "; settle it with --assume-name";
    if (!legacy.problem.empty()) continue;
    legacy.utf8 = legacy.reading;
    for (const std::uint32_t index : legacy.bearers)
      claimants[join(folder_of(site.entries[index].path), legacy.utf8)].push_back(&legacy);
  }
  for (const auto& [path, rivals] : claimants) {
    for (LegacyName* legacy : rivals) {
      if (rivals.size() > 1)
        refuse(*legacy, fmt::format("it would collide with another file that also becomes {}", path));
    }
  }
  // Folders come before what is in them, whose new path depends on theirs.
  for (const Entry& entry : site.entries) {
    const auto found = site.names.find(name_of(entry.path));
    if (found != site.names.end() && !found->second.utf8.empty() && !fits_redirect(site.renamed(entry.path)))
      refuse(found->second, "its path has a character that a redirect cannot hold");
  }
}

}  // namespace charsift::migration
