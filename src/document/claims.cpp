#include "document/claims.hpp"

#include <algorithm>

#include "text/detect/hints.hpp"

namespace charsift::loading {
namespace {

// In nats, in the order of `Claimant`. Nobody writes ISO-8859-2 by accident, so to overcome a declaration takes about
// two misread letters (see language_model.hpp). One is enough against a hint.
constexpr double weights[] = {18, 16, 7, 6, 4};
constexpr double weight_of(Claimant claimant) { return weights[static_cast<std::size_t>(claimant)]; }
constexpr double hint_weight = weight_of(Claimant::hint);

}  // namespace

std::vector<detection::Claim> weigh_claims(std::span<const Claim> claims) {
  const auto decoder = [](const auto& claim) { return detection::decoder_of(claim.encoding); };
  std::vector<detection::Claim> weighed;
  double most_for_declaration = hint_weight + 1;
  for (const Claim& claim : claims) {
    double weight = weight_of(claim.claimant) * claim.share;
    // Servers and templates put ISO-8859-1 and UTF-8 on files that they have never seen, and UTF-8 shows itself.
    if (claim.encoding == Encoding::windows_1252) weight = std::min(weight, hint_weight);
    if (claim.encoding == Encoding::utf_8) weight = 0;

    // Of two that disagree one is wrong, so a disputed declaration is a hint, and the first keeps a small lead.
    const auto disputes = [&](const Claim& other) {
      return other.claimant <= Claimant::hint && other.share > 0.5 && decoder(other) != decoder(claim);
    };
    if (claim.claimant == Claimant::declaration && std::ranges::any_of(claims, disputes)) {
      weight = std::min(weight, most_for_declaration);
      most_for_declaration = hint_weight;
    }

    if (const auto same = std::ranges::find(weighed, decoder(claim), decoder); same != weighed.end()) {
      same->weight = std::max(same->weight, weight);
    } else {
      weighed.push_back({claim.encoding, weight});
    }
  }
  return weighed;
}

}  // namespace charsift::loading
