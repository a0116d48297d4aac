#include "text/repair/evidence.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "text/detect/languages.hpp"

namespace charsift::repair {
namespace {

/// Counts fade so that they add up to this, since a file may be several files joined.
constexpr double remembered_passages = 64;
constexpr std::size_t most_known = 6, most_characters = 160;
/// Odds that come of counting are doubled, because the model, which takes words for independent, overstates its own.
constexpr double odds_factor = 2;
constexpr double dominant_share = 0.85;

}  // namespace

Effects KnownMisreading::usual_effects() const noexcept {
  const float enough = std::max(1.5F, std::ranges::max(effect_counts) / 4);
  Effects usual = 0;
  for (std::size_t bit = 0; bit < effect_counts.size(); ++bit) {
    if (effect_counts[bit] >= enough) usual |= static_cast<Effects>(1U << bit);
  }
  return usual;
}

Effects KnownMisreading::certain_effects() const noexcept {
  const auto seen = [this](Effects effect) { return effect_counts[std::countr_zero(effect)]; };
  constexpr float enough = 4, rivals_share = 8;
  Effects certain = 0;
  if (seen(effect::lost_byte) >= enough + rivals_share * seen(effect::dropped_control)) certain |= effect::lost_byte;
  if (seen(effect::plain_space) >= enough + rivals_share * seen(effect::collapsed_space))
    certain |= effect::plain_space;
  return certain;
}

void KnownMisreading::note_characters(std::u32string_view garbled) {
  for (const char32_t c : garbled) {
    if (!is_ascii(c) && characters.size() < most_characters && characters.find(c) == characters.npos) characters += c;
  }
}

std::size_t KnownMisreading::count_differences(Misreading other, const Catalog& catalog) const noexcept {
  const std::size_t pages = catalog.single_byte_count();
  if (is_named || characters.empty() || misreading.read >= pages || other.read >= pages) return characters.npos;
  const bool is_same_writer = other.written == misreading.written;
  if (!is_same_writer && (misreading.written >= pages || other.written >= pages)) return characters.npos;
  return std::ranges::count_if(characters, [&](char32_t c) {
    const std::uint8_t own = catalog.bytes_of(c).bytes[misreading.read], theirs = catalog.bytes_of(c).bytes[other.read];
    if (own == 0 || theirs == 0) return own != 0;
    if (misreading.written >= pages) return own != theirs;
    const char16_t meant = catalog[misreading.written].characters[own - 0x80];
    return meant != 0 && meant != catalog[other.written].characters[theirs - 0x80];
  });
}

const KnownMisreading* Evidence::find(Misreading misreading) const noexcept {
  const auto found = std::ranges::find(known_, misreading, &KnownMisreading::misreading);
  return found == known_.end() ? nullptr : &*found;
}

const KnownMisreading* Evidence::leader() const noexcept {
  const KnownMisreading* best = nullptr;
  for (const KnownMisreading& known : known_) {
    if (known.is_named) return &known;
    if (known.is_established && known.count >= 1 && (best == nullptr || known.count > best->count)) best = &known;
  }
  return best;
}

double Evidence::recent() const noexcept {
  double total = recent_correct_;
  for (const KnownMisreading& known : known_) total += known.count;
  return total;
}

bool Evidence::is_dominant(const KnownMisreading& known) const noexcept {
  return known.is_named || (known.is_established && known.count >= std::max(dominant_share * recent(), 4.0));
}

int Evidence::hurdle(const KnownMisreading& known, const Catalog& catalog) const noexcept {
  // The user's word counts as much as a file that is garbled throughout.
  const double odds = known.is_named ? 0.5 / remembered_passages : (recent_correct_ + 0.5) / (known.count + 0.5);
  // Any bytes are text in some legacy encoding, but few are UTF-8.
  const double caution = known.misreading.written == catalog.utf8() ? 1 : 3;
  return nats(odds_factor * std::log(odds) + caution);
}

int Evidence::protection() const noexcept {
  // Text that is pasted into a file keeps its own past, however long the file is.
  constexpr double most = 10;
  return nats(std::clamp(odds_factor * std::log((all_correct_ + 1) / (all_garbled_ + 1)), 0.0, most));
}

void Evidence::forget() noexcept {
  const double total = recent();
  if (total <= remembered_passages) return;
  const double kept = remembered_passages / total;
  recent_correct_ *= kept;
  for (KnownMisreading& known : known_) known.count *= kept;
}

void Evidence::count_correct() noexcept {
  ++recent_correct_;
  ++all_correct_;
  forget();
}

KnownMisreading& Evidence::entry(Misreading misreading) {
  auto found = std::ranges::find(known_, misreading, &KnownMisreading::misreading);
  if (found != known_.end()) return *found;
  if (known_.size() < most_known) return known_.emplace_back(KnownMisreading{misreading});
  found = std::ranges::min_element(known_, {},
                                   [](const KnownMisreading& known) { return std::pair(known.is_named, known.count); });
  return *found = {misreading};
}

void Evidence::count_garbled(Misreading misreading, Effects effects, std::u32string_view garbled,
                             const Catalog& catalog) {
  // A passage has told two twins apart. If the one that was established has explained a few characters otherwise, it
  // takes a second such passage to show that it was wrong in them.
  const KnownMisreading* own = find(misreading);
  const auto twin = std::ranges::find_if(known_, [&](const KnownMisreading& known) {
    if (garbled.empty() || !known.is_established || &known == own || (own != nullptr && own->count * 4 > known.count))
      return false;
    return known.count_differences(misreading, catalog) <= (own != nullptr ? known.characters.size() / 16 : 0);
  });
  if (twin != known_.end()) {
    if (own != nullptr) entry(misreading) = {twin->misreading};
    twin->misreading = misreading;
  }
  KnownMisreading& known = entry(misreading);
  ++known.count;
  ++all_garbled_;
  known.note_characters(garbled);
  for (std::size_t bit = 0; effects >> bit != 0; ++bit)
    known.effect_counts[bit] += static_cast<float>(effects >> bit & 1);
  // A legacy misreading has many near twins, and is established only by a survey.
  known.is_established |= misreading.written == catalog.utf8() && known.count > 1.5 && !known.is_refuted;
  forget();
}

void Evidence::set_correct(std::size_t count, bool replaces_recent) noexcept {
  all_correct_ = std::max(all_correct_, static_cast<double>(count));
  if (replaces_recent) recent_correct_ = static_cast<double>(count);
}

void LanguageTally::count(model::Language language) noexcept {
  if (language >= model::language_count) return;
  const double kept = total_ >= remembered_passages ? 1 - 1 / remembered_passages : 1;
  total_ = total_ * kept + 1;
  for (Entry& entry : entries_) entry.count *= kept;
  auto found = std::ranges::find(entries_, language, &Entry::language);
  if (found == entries_.end()) *--found = {language, 0};
  ++found->count;
  for (; found != entries_.begin() && found[-1].count < found->count; --found) std::swap(found[-1], *found);
}

void LanguageTally::fill_priors(LineCosts& priors, const Weights& weights) const noexcept {
  static const LineCosts shares = [] {
    LineCosts costs;
    for (model::Language i = 0; i < model::language_count; ++i) costs.by_language[i] = model::language_cost(i);
    return costs;
  }();
  // The shares of the world count as much as three passages of the file.
  constexpr double weight = 3;
  const int unseen = nats(std::log((total_ + weight) / weight)), rare = nats(weights.rare_language);
  for (std::size_t i = 0; i < lane_count; ++i) priors.by_language[i] = std::min(shares.by_language[i], rare) + unseen;
  priors.by_language[odd_language] = nats(weights.odd_line);
  for (const auto& [language, count] : entries_) {
    if (count > 0)
      priors.by_language[language] = std::min(priors.by_language[language], nats(std::log((total_ + weight) / count)));
  }
}

}  // namespace charsift::repair
