#include "jobs/migrate/site_claims.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/families.hpp"
#include "document/warnings.hpp"
#include "jobs/migrate/paths.hpp"

namespace charsift::migration {
namespace {

constexpr double sure_enough = 0.95;
// Non-ASCII bytes that it takes to trust a guess which nothing supports, and one which goes against a strong claim.
constexpr std::size_t least_alone = 4, least_against = 10;

}  // namespace

void SiteClaims::add(Encoding encoding, Claimant claimant, const std::string& who, double share) {
  evidence_ += (evidence_.empty() ? "" : "; ") + who;
  // The bytes are known not to be UTF-8.
  if (encoding != Encoding::utf_8 && is_detectable(encoding)) context_.claims.push_back({encoding, claimant, share});
}

void SiteClaims::add(const Tally& tally, Claimant claimant, std::string_view who) {
  double total = 0;
  for (const auto& [encoding, count] : tally) total += count;
  for (const auto& [encoding, count] : tally) {
    if (count >= total / 5) add(encoding, claimant, fmt::format("{} {}", who, name(encoding)), count / total);
  }
}

Verdict SiteClaims::weigh(std::string_view bytes, const SniffOptions& options) const {
  // As text, because the survey has read the labels, and they are among the claims.
  const SniffOptions as_text{.type = DocumentType::text,
                             .language = options.language,
                             .url = options.url,
                             .candidates = options.candidates,
                             .dos = is_plain_text_};
  const Decision decision = loading::LoadedDocument(bytes, as_text, context_).decision;
  if (decision.binary) return {.evidence = evidence_, .doubt = "it may not be text"};

  const Encoding best = decision.encoding;
  Verdict verdict{best, decision.confidence};
  const bool is_claimed = std::ranges::count(context_.claims, best, &loading::Claim::encoding) > 0;
  const bool is_opposed = std::ranges::any_of(context_.claims, [](const loading::Claim& claim) {
    return claim.claimant < Claimant::hint && claim.share > 0.5 && claim.encoding != Encoding::windows_1252;
  });
  const bool shows_itself = is_stateful(best) || is_wide(best);
  if (loading::has_warning(decision, loading::warning::no_encoding_fits)) {
    verdict.doubt = "no known encoding fits it";
  } else if (best == Encoding::hz_gb_2312 && !is_claimed) {
    verdict.doubt = "it may be HZ-GB-2312 or plain ASCII";
  } else if (decision.confidence < sure_enough) {
    verdict.doubt = fmt::format("it may be {}", name(best));
    if (!decision.alternatives.empty()) verdict.doubt += fmt::format(" or {}", name(decision.alternatives[0].encoding));
    verdict.doubt += is_claimed ? ", and its bytes do not settle that" : ", and no label settles that";
  } else if (const std::size_t telling = is_claimed || shows_itself ? least_against : count_non_ascii(bytes);
             telling < (is_opposed ? least_against : least_alone)) {
    // So few bytes fit many encodings, however well they read in this one.
    verdict.confidence = 0.5;
    verdict.doubt = fmt::format("it may be {}, but it has only {} byte{} beyond ASCII: too short to {}", name(best),
                                telling, telling == 1 ? "" : "s", is_opposed ? "overrule its label" : "tell");
  }
  verdict.evidence = fmt::format("{}{}the bytes {} {}", evidence_, evidence_.empty() ? "" : "; ",
                                 verdict.doubt.empty() ? "read as" : "may be", name(best));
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
