#include "text/restore/guesser.hpp"

#include <algorithm>
#include <cmath>

#include "text/restore/spelling.hpp"

namespace charsift::restore {
namespace {

/// That a question mark is damage, where no other is. Near code it is higher by half.
constexpr Cost first_damage_cost = 9;
constexpr Cost most_damage_from_one_site = 6;
/// In characters.
constexpr float evidence_reach = 20'000;
constexpr std::size_t quote_reach = 500, damage_sample_distance = 300;
/// That a character of Latin-1 became a question mark on a line where others did not.
constexpr Cost uneven_loss_cost = 3, highest_cost_of_surviving = 6;
/// That anything became one on a line that kept letters beyond Latin-1.
constexpr Cost wide_alphabet_cost = 5;

Cost cost_of_odds(float log_odds) noexcept { return std::log1p(std::exp(-log_odds)); }

bool has_mark_inside(const Passage& passage, const Site& site) noexcept {
  for (std::size_t at = site.begin + 1; at < site.end; ++at) {
    if (passage.at(at - 1) == site.mark && passage.at(at) != site.mark) return true;
  }
  return false;
}

/// Whether it can be a Latin letter or common punctuation.
bool can_be_latin(const repair::Remnant& remnant) noexcept {
  const std::uint8_t lead = remnant.bytes[0], second = remnant.bytes[1];
  return lead <= 0xC9 || (lead == 0xE1 && in_range(second, 0xB8, 0xBB)) ||
         (lead == 0xE2 && (second == 0x80 || second == 0x82 || second == 0x84));
}

}  // namespace

void Guesser::Evidence::spread(std::span<const Site> sites, std::vector<float>& amounts) {
  const auto fade = [sites](std::size_t i) {
    return std::max(1 - static_cast<float>(sites[i].begin - sites[i - 1].begin) / evidence_reach, 0.25F);
  };
  std::vector<float> later(sites.size());
  for (std::size_t i = sites.size(); i-- > 1;)
    later[i - 1] = std::clamp(later[i] + amounts[i], lowest_, highest_) * fade(i);
  for (std::size_t i = 0; i < sites.size(); ++i) {
    if (i > 0) carried_ *= fade(i);
    const float own = std::exchange(amounts[i], carried_ + later[i]);
    carried_ = std::clamp(carried_ + own, lowest_, highest_);
  }
}

Guesser::Guesser(std::string_view lexicon, bool lists_alternatives)
    : lexicon_(lexicon),
      lists_alternatives_(lists_alternatives),
      languages_(lexicon_),
      reader_(lexicon_, file_words_),
      characters_(lexicon_, file_words_),
      of_bytes_(-5, 5),
      of_damage_(0, 2 * first_damage_cost) {}

void Guesser::survey_marks(const Passage& passage) {
  byte_odds_.clear();
  for (const Site& site : sites_) {
    // A character has at least two bytes, and few words have two accents in a row.
    const bool tells = site.letters > 0 && (site.mark == mark || has_mark_inside(passage, site));
    byte_odds_.push_back(!tells ? 0 : site.shortest_run == 1 ? -4.F : 1.5F);
  }
  of_bytes_.spread(sites_, byte_odds_);
}

void Guesser::survey_punctuation(const Passage& passage) {
  for (auto& counts : starts_) counts = {std::floor(counts[0] / 2), std::floor(counts[1] / 2)};
  intact_symbols_ /= 2;
  lost_symbols_ /= 2;
  may_close_quote_.assign(sites_.size(), false);
  const std::u32string_view text = passage.text();
  std::size_t closer = SIZE_MAX, site = sites_.size();  // The next that can close a quote, and the site before it.
  for (std::size_t at = text.size(); at-- > 0;) {
    const char32_t c = text[at], next = passage.at(at + 1);
    if (site > 0 && at < sites_[site - 1].end) may_close_quote_[--site] = closer - at < quote_reach;
    if (is_ascii_letter(c) || c == ' ') continue;
    if (is_line_end(c) && is_line_end(next) && (c != '\r' || next != '\n')) closer = SIZE_MAX;
    const bool is_symbol = !is_ascii(c) && c != mark && !is_letter(c);
    intact_symbols_ += is_symbol ? 1 : 0;
    if ((is_symbol || c == mark || c == '?') && !is_ascii_letter(next)) closer = at;
    if (is_ascii(c) && is_ascii_letter(next)) ++starts_[field_opener(passage, at + 1)][next < 'a' ? 1 : 0];
  }
}

void Guesser::survey_question_marks(const Passage& passage, std::span<const Stretch> stretches) {
  damage_.assign(sites_.size(), 0);
  kept_.assign(stretches.size(), Kept::nothing);
  surviving_.reset();
  cost_of_surviving_ = 0;
  float keeping = 0, damaged = 0, strong_in_a_row = 0;
  std::size_t latest_index = 0;
  std::uint64_t latest_skeleton = 0;
  for (std::size_t number = 0; number < stretches.size(); ++number) {
    const Stretch& stretch = stretches[number];
    if (std::ranges::none_of(stretch.sites, [](const Site& site) { return site.mark == '?'; })) continue;
    std::bitset<256> intact;
    for (const char32_t c : passage.text().substr(stretch.begin, stretch.end - stretch.begin)) {
      if (is_ascii(c) || !is_latin_letter(c)) continue;
      if (c < 0x100) intact.set(to_small(c));
      // Western code pages have a few more.
      kept_[number] = std::max(kept_[number], c < 0x100 || is_one_of(c, U"ŠšŽžŒœ") ? Kept::latin1 : Kept::more);
    }
    bool is_damaged = false;
    for (const Site& site : stretch.sites) {
      if (site.mark != '?' || site.letters < 2) continue;
      const bool is_inside = has_mark_inside(passage, site);
      is_damaged |= is_inside;
      if (!is_inside && kept_[number] != Kept::nothing) continue;
      // Once the damage is plain, a sample keeps it so.
      if (strong_in_a_row >= 3 && site.begin < latest_index + damage_sample_distance) continue;
      const auto index = static_cast<std::size_t>(&site - sites_.data());
      // Only a site that would be guessed on its own is evidence, and one word said twice is no more than once.
      const Circumstances circumstances = circumstances_of(passage, number, index);
      reader_.read(passage, site, circumstances);
      const std::uint64_t skeleton = skeleton_hash(passage.text().substr(site.begin, site.end - site.begin));
      const Cost odds = reader_.odds_of_damage();
      if (odds <= 0 || std::exchange(latest_skeleton, skeleton) == skeleton) continue;
      damage_[index] = std::min(odds + 1, most_damage_from_one_site);
      strong_in_a_row = site.begin < latest_index + 4 * damage_sample_distance ? strong_in_a_row + 1 : 1;
      latest_index = site.begin;
    }
    if (!is_damaged) continue;
    ++damaged;
    if (intact.any()) ++keeping;
    surviving_ |= intact;
  }
  // If most damaged lines keep some accents, the text went through a narrower encoding, which has those.
  cost_of_surviving_ = highest_cost_of_surviving * std::min(2 * keeping / (damaged + 2), 1.F);
  of_damage_.spread(sites_, damage_);
}

Circumstances Guesser::circumstances_of(const Passage& passage, std::size_t stretch, std::size_t site_number) const {
  const Site& site = sites_[site_number];
  Circumstances found{languages_.mix(passage, stretch, site)};
  const float byte_odds = byte_odds_[site_number] - 0.7F;
  found.of_bytes = cost_of_odds(byte_odds);
  found.of_characters = cost_of_odds(-byte_odds);
  const auto& [small, capitals] = starts_[field_opener(passage, site.begin)];
  found.capitals_at_start = std::clamp((capitals + 1.6F) / (small + capitals + 2), 0.02F, 0.99F);
  found.open_quote = site.begin < open_quote_index_ + quote_reach ? open_quote_ : 0;
  found.may_close_quote = may_close_quote_[site_number];
  // Symbols that stand intact were not what was lost.
  found.of_symbol =
      std::min(std::log1p(static_cast<float>(intact_symbols_) / static_cast<float>(4 * lost_symbols_ + 4)), 4.F);
  if (site.mark == mark) {
    const auto shared = static_cast<float>(shared_marks_), separate = static_cast<float>(separate_marks_);
    found.of_shared_mark = -std::log((shared + 0.1F) / (shared + 4 * separate + 0.5F));
    return found;
  }
  // The survey of question marks sees no evidence yet, since it adds a site's own after it has read the site.
  found.of_damage = std::max(first_damage_cost * (site.is_near_code ? 1.5F : 1) - damage_[site_number], 0.F);
  if (kept_[stretch] == Kept::more) found.of_damage += wide_alphabet_cost;
  found.of_latin1 = kept_[stretch] != Kept::nothing ? uneven_loss_cost : 0;
  found.of_surviving = cost_of_surviving_;
  found.surviving = &surviving_;
  return found;
}

/// As in text of another script, of which only spaces and a stray letter are left.
bool Guesser::has_lost_whole_words(const Stretch& stretch) const noexcept {
  std::size_t ruined = 0;
  for (const Site& site : stretch.sites) {
    const bool may_be_bytes = byte_odds_[static_cast<std::size_t>(&site - sites_.data())] > -1;
    const std::size_t longest_sound_run = (site.letters == 0 ? 2 : 5) * (may_be_bytes ? 2 : 1);
    if (!site.is_beside_other_script && site.longest_run > longest_sound_run) ruined += site.end - site.begin;
  }
  return ruined * 5 > stretch.end - stretch.begin;
}

void Guesser::take_note_of(const Guess& guess) {
  const std::u32string& text = guess.choice.text;
  if (guess.choice.confidence < 0.9F) return;
  if (!is_letter(text[0])) {
    ++lost_symbols_;
  } else if (std::ranges::adjacent_find(text, can_share_mark) != text.end()) {
    ++(text.size() > guess.end - guess.begin ? shared_marks_ : separate_marks_);
    // What the text has shown lately counts most.
    if (shared_marks_ + separate_marks_ > 64) shared_marks_ /= 2, separate_marks_ /= 2;
  }
}

/// For the marks of `site` that the guesses from `first_guess` on have left.
void Guesser::guess_characters(const Passage& passage, const Site& site, std::size_t first_guess) {
  std::vector<Guess>& guesses = findings_.guesses;
  for (std::size_t at = site.begin, next = first_guess; at < site.end; ++at) {
    while (next < guesses.size() && guesses[next].end <= at) ++next;
    if (passage.at(at) != mark || (next < guesses.size() && guesses[next].begin <= at)) continue;
    const repair::Remnant* remnant = passage.remnant_at(at);
    // The lexicon knows Latin words better, and was unsure.
    if (remnant != nullptr ? !site.is_beside_other_script && can_be_latin(*remnant) && site.letters < 4
                           : !site.is_beside_other_script)
      continue;
    if (auto guess = characters_.guess(passage, at))
      guesses.insert(guesses.begin() + static_cast<std::ptrdiff_t>(next), std::move(*guess));
  }
}

void Guesser::guess_site(const Passage& passage, std::size_t stretch, std::size_t site_number, bool is_among_ruins) {
  const Site& site = sites_[site_number];
  const std::size_t first_guess = findings_.guesses.size();
  bool is_latin = !site.is_beside_other_script,
       leaves_some = site.mark == mark || damage_[site_number] > first_damage_cost;
  for (std::size_t at = site.begin; at < site.end && is_latin && site.mark == mark; ++at) {
    const repair::Remnant* remnant = passage.at(at) == mark ? passage.remnant_at(at) : nullptr;
    is_latin = remnant == nullptr || can_be_latin(*remnant);
  }
  // A mark that is all of a line or a field has no neighbours to tell what it was.
  const bool is_alone = site.letters == 0 && field_opener(passage, site.begin) != 0 &&
                        (is_line_end(passage.at(site.end)) || is_one_of(passage.at(site.end), U",;|\t\"'<"));
  // Unless marks stand for bytes, "???" is a placeholder or a whole word.
  const bool is_filler = site.mark == '?' && site.letters == 0 && site.longest_run > 2 && byte_odds_[site_number] < 2;
  if (is_latin && !is_filler && !is_alone &&
      (site.letters >= 4 || 3 * site.letters >= 2 * (site.end - site.begin) || !is_among_ruins)) {
    const Circumstances circumstances = circumstances_of(passage, stretch, site_number);
    reader_.read(passage, site, circumstances);
    const Verdict verdict = reader_.guess(lists_alternatives_, findings_.guesses);
    leaves_some = verdict.leaves_some;
    if (verdict.open_quote != circumstances.open_quote)
      open_quote_ = verdict.open_quote, open_quote_index_ = site.begin;
    for (const Guess& guess : std::span(findings_.guesses).subspan(first_guess)) take_note_of(guess);
  }
  if (!leaves_some) return;
  if (site.mark == mark) return guess_characters(passage, site, first_guess);
  for (std::size_t at = site.begin; at < site.end && first_guess == findings_.guesses.size(); ++at) {
    if (passage.at(at) == '?') findings_.lost_question_marks.push_back(at);
  }
}

const Guesser::Findings& Guesser::guess(const Passage& passage) {
  findings_.guesses.clear();
  findings_.lost_question_marks.clear();
  find_sites(passage, sites_);
  if (sites_.empty()) return findings_;
  const std::vector<Stretch> stretches = stretches_of(passage, sites_);
  open_quote_ = 0;
  characters_.forget_place();
  languages_.survey(passage, stretches);
  survey_marks(passage);
  survey_punctuation(passage);
  survey_question_marks(passage, stretches);
  for (std::size_t stretch = 0, site = 0; stretch < stretches.size(); ++stretch) {
    const bool is_among_ruins = has_lost_whole_words(stretches[stretch]);
    if (is_line_end(passage.at(stretches[stretch].begin - 1))) open_quote_ = 0;
    for (const std::size_t end = site + stretches[stretch].sites.size(); site < end; ++site) {
      guess_site(passage, stretch, site, is_among_ruins);
    }
  }
  return findings_;
}

}  // namespace charsift::restore
