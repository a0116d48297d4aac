#include "jobs/migrate/witnesses.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/families.hpp"
#include "jobs/migrate/paths.hpp"
#include "text/detect/hints.hpp"

namespace charsift::migration {
namespace {

constexpr double habitual = 7;  // Servers and templates say ISO-8859-1 of anything.
constexpr double sure_enough = 0.95;
// Non-ASCII bytes that it takes to trust a guess which nothing supports, and one which goes against the witnesses.
constexpr std::size_t least_alone = 4, least_against = 10;

}  // namespace

void Witnesses::add(Encoding encoding, double weight, const std::string& who) {
  evidence_ += (evidence_.empty() ? "" : "; ") + who;
  if (encoding == Encoding::utf_8 || !is_detectable(encoding)) return;
  if (encoding == Encoding::windows_1252) weight = std::min(weight, habitual);
  const auto same = std::ranges::find(claims_, detection::decoder_of(encoding),
                                      [](const auto& claim) { return detection::decoder_of(claim.encoding); });
  if (same == claims_.end()) {
    claims_.push_back({encoding, weight});
  } else {
    same->weight = std::max(same->weight, weight) + 1;
  }
  std::ranges::sort(claims_, std::greater<>(), &detection::Claim::weight);
}

void Witnesses::add(const Tally& tally, double weight, std::string_view who) {
  double total = 0;
  for (const auto& [encoding, count] : tally) total += count;
  for (const auto& [encoding, count] : tally) {
    if (count >= total / 5) add(encoding, weight * count / total, fmt::format("{} {}", who, name(encoding)));
  }
}

Verdict Witnesses::weigh(std::string_view bytes, const SniffOptions& options) const {
  const std::size_t telling = simd::plain_ascii_prefix(bytes);
  const std::size_t begin = telling - std::min(telling, detection::Window::lead);
  const std::string_view seen = bytes.substr(begin, detection::Window::reach);
  const Detection detection = detection::guess(
      {seen, begin == 0, begin + seen.size() == bytes.size()},
      {.url = options.url, .language = options.language, .candidates = options.candidates, .dos = may_be_dos_},
      claims_);
  if (detection.binary) return {.evidence = evidence_, .doubt = "it may not be text"};

  const Candidate& best = detection.candidates.front();
  Verdict verdict{best.encoding, best.confidence,
                  fmt::format("{}{}the bytes {} {}", evidence_, evidence_.empty() ? "" : "; ",
                              best.confidence < sure_enough ? "may be" : "read as", name(best.encoding))};
  const bool is_claimed = std::ranges::count(claims_, best.encoding, &detection::Claim::encoding) > 0;
  const bool is_opposed = !claims_.empty() && claims_.front().weight > habitual + 1;
  const bool shows_itself = best.encoding == Encoding::iso_2022_jp || is_wide(best.encoding);
  if (best.confidence < sure_enough) {
    verdict.doubt = fmt::format("it may be {}", name(best.encoding));
    if (detection.candidates.size() > 1) verdict.doubt += fmt::format(" or {}", name(detection.candidates[1].encoding));
  } else if (!is_claimed && !shows_itself && count_non_ascii(seen) < (is_opposed ? least_against : least_alone)) {
    verdict.doubt = fmt::format("it may be {}, but it is too short to tell", name(best.encoding));
  }
  return verdict;
}

Neighbourhood::Neighbourhood(const Site& site) {
  for (const Entry& entry : site.entries) {
    // An ASCII page's label is evidence too, unless it is the one that everybody copies.
    const bool is_labelled = entry.content == Content::ascii && entry.declared != Encoding::windows_1252;
    const auto encoding = is_labelled ? entry.declared : entry.hold == Hold::doubt ? std::nullopt : entry.encoding;
    if (encoding && encoding != Encoding::utf_8 && !entry.has_bom) ++folders_[folder_of(entry.path)][*encoding];
  }
  folders_[""];
}

const Tally& Neighbourhood::around(std::string_view path) const {
  do path = folder_of(path);
  while (!folders_.contains(path));
  return folders_.at(path);
}

std::size_t count_non_ascii(std::string_view bytes) {
  return static_cast<std::size_t>(std::ranges::count_if(bytes, [](char byte) { return (byte & 0x80) != 0; }));
}

}  // namespace charsift::migration
