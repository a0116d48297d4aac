#include "text/restore/language_mix.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "text/restore/spelling.hpp"

namespace charsift::restore {
namespace {

constexpr std::size_t stretch_margin = 100, longest_stretch = 400, most_voting_words = 8;
/// With no more words than this, a site's own word would weigh too much if it voted for its own language.
constexpr std::size_t few_words = 4;
/// The share of a word in a language that does not list it.
constexpr float unlisted_share = 3e-6F;
/// The words of a line are not independent witnesses.
constexpr float gain_weight = 0.75F;
constexpr float least_foreign_share = 0.02F, least_usual_chance = 0.22F;

/// To a power of 2, or to 1 less one.
float rounded(float chance) noexcept {
  if (chance < 0.03F) return 0;
  return chance < 0.5F ? std::exp2(std::floor(std::log2(chance)))
                       : 1 - std::exp2(std::ceil(std::log2(std::max(1 - chance, least_foreign_share))));
}

/// Names in markup and code are English, whatever the text is.
bool stands_as_prose(char32_t before, char32_t after) noexcept {
  return !is_one_of(before, U"</_.&#$@=%\\-") && !is_one_of(after, U"=_/(>@") && !is_ascii_digit(after);
}

}  // namespace

std::uint64_t LanguageMix::key() const noexcept {
  const auto level = [](float chance) { return static_cast<std::uint64_t>(chance * 255); };
  const std::uint64_t second = chances[1] > 0 ? languages[1] : 0;
  return languages[0] | second << 8 | level(chances[0]) << 16 | level(chances[1]) << 24 |
         (is_of_names ? 1ULL << 32 : 0);
}

std::vector<Stretch> stretches_of(const Passage& passage, std::span<const Site> sites) {
  std::vector<Stretch> stretches;
  while (!sites.empty()) {
    std::size_t begin = sites[0].begin, end = sites[0].end, count = 1;
    while (sites[0].begin - begin < stretch_margin && !is_line_end(passage.at(begin - 1))) --begin;
    while (end - sites[count - 1].end < stretch_margin && !is_line_end(passage.at(end))) {
      const bool takes_next = count < sites.size() && sites[count].begin == end && end - begin < longest_stretch;
      end = takes_next ? sites[count++].end : end + 1;
    }
    stretches.push_back({begin, end, sites.first(count)});
    sites = sites.subspan(count);
  }
  return stretches;
}

LanguageFinder::LanguageFinder(const Lexicon& lexicon) : lexicon_(lexicon) {
  for (std::uint32_t rank = 0; rank < rank_count; ++rank) {
    gain_by_rank_[rank] = gain_weight * std::log1p(std::exp(-cost_of_rank(rank)) / unlisted_share);
  }
  estimate_shares();
}

void LanguageFinder::add_gains(std::u32string_view word, Scores& gains) const {
  const bool may_be_name = !is_ascii(word[0]) || word[0] < 'a';
  std::size_t latest = SIZE_MAX;
  lexicon_.for_each_word(skeleton_hash(word), [&](const Listed& listed) {
    const std::size_t list = listed.language + (listed.is_name ? most_languages : 0);
    if (std::exchange(latest, list) == list || (listed.is_name && !may_be_name)) return;
    // A name is mostly among the words too, and has been counted there.
    gains[listed.language] += gain_by_rank_[listed.rank] * (listed.is_name ? 0.4F : 1);
  });
}

LanguageFinder::Vote LanguageFinder::vote(std::u32string_view text, char32_t site_mark) const {
  Vote vote;
  Scores gains{};
  // In a long stretch, the words that vote are spread evenly.
  const std::size_t step = text.size() > 8 * most_voting_words ? text.size() / most_voting_words : 0;
  const auto is_in_word = [&](std::size_t at) {
    return at < text.size() && (text[at] == site_mark || is_latin_letter(text[at]));
  };
  for (std::size_t at = 0; at < text.size() && vote.words < most_voting_words; ++at) {
    if (at < vote.words * step) {
      for (at = vote.words * step; is_in_word(at - 1) && is_in_word(at);) ++at;
    }
    const std::size_t begin = at;
    while (is_in_word(at)) ++at;
    if (at - begin < 2 || !stands_as_prose(begin > 0 ? text[begin - 1] : U' ', at < text.size() ? text[at] : U' '))
      continue;
    ++vote.words;
    vote.has_small_word |= in_range(text[begin], 'a', 'z') && begin > 0 && text[begin - 1] == ' ';
    add_gains(text.substr(begin, at - begin), gains);
  }
  std::array<float, kept> scores;
  scores.fill(-impossible);
  for (std::size_t language = 0; language < lexicon_.languages().size(); ++language) {
    const float score = gains[language] + log_shares_[language];
    if (score <= scores.back()) continue;
    std::size_t place = kept - 1;
    for (; place > 0 && scores[place - 1] < score; --place) {
      scores[place] = scores[place - 1];
      vote.languages[place] = vote.languages[place - 1];
    }
    scores[place] = score;
    vote.languages[place] = static_cast<std::uint8_t>(language);
  }
  for (std::size_t i = 0; i < kept; ++i) vote.gains[i] = gains[vote.languages[i]];
  return vote;
}

std::array<float, LanguageFinder::kept> LanguageFinder::Vote::chances() const noexcept {
  const float most = std::max(std::ranges::max(gains), 0.F);
  std::array<float, kept> odds{};
  float total = std::max(1 - std::reduce(priors.begin(), priors.end()), 0.F) * std::exp(-most);
  for (std::size_t i = 0; i < kept; ++i) total += odds[i] = priors[i] * std::exp(gains[i] - most);
  for (float& each : odds) each /= total;
  return odds;
}

LanguageMix LanguageFinder::Vote::make_mix(std::uint8_t usual, float usual_share) const noexcept {
  std::array<float, kept> left = chances();
  LanguageMix made{.is_of_names = !has_small_word};
  for (std::size_t place = 0; place < 2; ++place) {
    const auto best = std::ranges::max_element(left);
    made.languages[place] = languages[best - left.begin()];
    made.chances[place] = rounded(std::min(std::exchange(*best, -1.F), made.rest() - least_foreign_share));
  }
  // Where a line is in another language than the file, a word with accents is still likely to be in the file's.
  if (made.languages[0] != usual && usual_share > 0.5F && made.chances[1] < least_usual_chance) {
    made.languages[1] = usual;
    made.chances = {std::min(made.chances[0], 0.75F), least_usual_chance};
  }
  return made;
}

// Expectation maximization, with one stretch's worth of the shares of all text.
void LanguageFinder::estimate_shares() {
  const std::size_t count = lexicon_.languages().size();
  Scores counts = earlier_counts_;
  for (Vote& vote : votes_) {
    for (std::size_t i = 0; i < kept; ++i) vote.priors[i] = shares_[vote.languages[i]];
    const auto chances = vote.chances();
    for (std::size_t i = 0; i < kept; ++i) counts[vote.languages[i]] += chances[i];
  }
  // A lone stretch must not be its own witness.
  const float total = std::reduce(counts.begin(), counts.end()), own = total > 0 ? std::max(total - 1, 0.F) / total : 0;
  for (std::size_t i = 0; i < count; ++i) {
    shares_[i] = (counts[i] * own + lexicon_.languages()[i].share) / (total * own + 1);
    log_shares_[i] = std::log(shares_[i]);
  }
  usual_ = static_cast<std::uint8_t>(std::ranges::max_element(shares_) - shares_.begin());
}

void LanguageFinder::survey(const Passage& passage, std::span<const Stretch> stretches) {
  const std::u32string_view text = passage.text();
  votes_.clear();
  for (const Stretch& stretch : stretches) {
    votes_.push_back(vote(text.substr(stretch.begin, stretch.end - stretch.begin), stretch.sites[0].mark));
  }
  // Where sites are few, the text between them tells the file's language.
  constexpr std::size_t samples = 8;
  const std::size_t step = std::max(text.size() / samples, stretch_margin);
  for (std::size_t at = 0; stretches.size() < samples && at < text.size(); at += step) {
    std::size_t begin = at, end = std::min(at + step, text.size());
    for (const Stretch& stretch : stretches) {
      if (stretch.begin <= begin) begin = std::max(begin, stretch.end);
      if (stretch.begin > begin) end = std::min(end, stretch.begin);
    }
    if (begin + 2 < end) votes_.push_back(vote(text.substr(begin, end - begin), mark));
  }
  for (int round = 0; round < 2; ++round) estimate_shares();

  const std::size_t count = lexicon_.languages().size();
  for (float& earlier : earlier_counts_) earlier /= 2;
  for (Vote& vote : votes_) {
    const float recent_total = std::reduce(recent_.begin(), recent_.begin() + static_cast<std::ptrdiff_t>(count));
    for (std::size_t i = 0; i < kept; ++i) {
      vote.priors[i] = shares_[vote.languages[i]] * (1 - recent_total) + recent_[vote.languages[i]];
    }
    vote.mix = vote.make_mix(usual_, shares_[usual_]);
    // The latest stretches make up at most half of the next one's prior. The floor keeps denormal numbers away.
    for (std::size_t i = 0; i < count; ++i) recent_[i] = recent_[i] > 1e-6F ? recent_[i] * 0.6F : 0;
    const auto chances = vote.chances();
    for (std::size_t i = 0; i < kept; ++i) {
      recent_[vote.languages[i]] += chances[i] * 0.2F;
      earlier_counts_[vote.languages[i]] += chances[i] / 4;
    }
  }
}

LanguageMix LanguageFinder::mix(const Passage& passage, std::size_t stretch, const Site& site) const {
  const Vote& whole = votes_[stretch];
  if (whole.words > few_words || site.end - site.begin < 2) return whole.mix;
  Scores own{};
  add_gains(passage.text().substr(site.begin, site.end - site.begin), own);
  Vote others = whole;
  for (std::size_t i = 0; i < kept; ++i) others.gains[i] = std::max(others.gains[i] - own[others.languages[i]], 0.F);
  return others.make_mix(usual_, shares_[usual_]);
}

}  // namespace charsift::restore
