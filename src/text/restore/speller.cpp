#include "text/restore/speller.hpp"

#include <algorithm>
#include <cmath>

#include "text/restore/spelling.hpp"

namespace charsift::restore {
namespace {

constexpr std::size_t most_spellings_kept = 300'000, most_patterns_kept = 120'000, most_listed_spellings = 10;
/// About one word in ten is not listed.
constexpr Cost unlisted_cost = 2.3F;
/// A plain word that is not listed is at least this rare.
constexpr Cost unlisted_plain_cost = 13;
/// A word that is listed and costs this much less than the rarest has no serious rival among those that are not.
constexpr Cost safe_lead = 1;

// How much likelier or rarer a listed name is than a listed word of the same share.
constexpr float small_name_weight = 0.003F, name_weight = 0.15F, name_weight_among_names = 2;
constexpr float least_foreign_share_of_names = 0.12F;
/// Of a word that is one in 5,000.
constexpr std::uint32_t common_rank = 12;

/// How many marks stand for two letters, or -1 if `word` cannot have become `pattern`.
int count_shared_marks(std::u16string_view word, std::u32string_view pattern, Loss loss) noexcept {
  while (!word.empty() && !pattern.empty()) {
    const bool is_lost = pattern[0] == mark;
    const std::size_t size = is_lost && loss == Loss::byte ? utf8_size(word[0]) : 1;
    if (is_lost ? is_ascii(word[0]) : word[0] != pattern[0]) return -1;
    if (size > pattern.size() || (size > 1 && (pattern[1] != mark || pattern[size - 1] != mark))) return -1;
    pattern.remove_prefix(size);
    if (is_lost && loss == Loss::sequence && word.size() > 1 && can_share_mark(word[0], word[1])) {
      if (const int later = count_shared_marks(word.substr(2), pattern, loss); later >= 0) return later + 1;
    }
    word.remove_prefix(1);
  }
  return word.empty() && pattern.empty() ? 0 : -1;
}

Cost cost_of_either(Cost first, Cost second) noexcept {
  return std::min(first, second) - std::log1p(std::exp(-std::abs(first - second)));
}

float chance_of(std::size_t language, const LanguageMix& mix) noexcept {
  return language == mix.languages[0] ? mix.chances[0] : language == mix.languages[1] ? mix.chances[1] : 0;
}

}  // namespace

Speller::Speller(const Lexicon& lexicon, const FileWords& file_words)
    : lexicon_(lexicon), file_words_(file_words), remembered_(256) {
  for (std::uint32_t rank = 0; rank < rank_count; ++rank) share_by_rank_[rank] = std::exp(-cost_of_rank(rank));
}

Speller::Remembered& Speller::place_of(std::uint64_t key) noexcept {
  const std::size_t mask = remembered_.size() - 1;
  std::size_t at = static_cast<std::size_t>(key >> 32) & mask;
  while (remembered_[at].key != key && remembered_[at].key != 0) at = (at + 1) & mask;
  return remembered_[at];
}

void Speller::tidy() {
  if (spellings_.size() < most_spellings_kept && remembered_count_ < most_patterns_kept) return;
  spellings_.clear();
  letters_.clear();
  std::ranges::fill(remembered_, Remembered{});
  remembered_count_ = 0;
}

Speller::Range Speller::spell(std::u32string_view pattern, Loss loss, const LanguageMix& mix, Cost limit) {
  if (2 * remembered_count_ >= remembered_.size()) {
    for (const Remembered& old : std::exchange(remembered_, std::vector<Remembered>(4 * remembered_.size()))) {
      if (old.key != 0) place_of(old.key) = old;
    }
  }
  const bool is_damaged = is_one_of(mark, pattern);
  const std::uint64_t kind = is_damaged ? static_cast<std::uint64_t>(loss) : 0;
  const std::uint64_t key = hash_step(text_hash(pattern), mix.key() << 2 | kind) | 1;
  Remembered& found = place_of(key);
  const Cost least = is_damaged ? lexicon_.languages()[mix.languages[0]].rarest : unlisted_plain_cost;
  const bool searches = std::max(least, 4 + 1.5F * static_cast<Cost>(pattern.size())) < limit;
  if (found.key == 0 || (searches && !found.is_complete)) {
    remembered_count_ += std::exchange(found.key, key) == 0 ? 1 : 0;
    find(found, pattern, loss, mix, searches);
  }
  const Range remembered{found.begin, found.begin + found.count};
  if (!is_damaged) return remembered;

  // The file's words grow in number, so they are not remembered.
  const auto first = static_cast<std::uint32_t>(spellings_.size());
  file_words_.for_each_word(skeleton_hash(pattern), [&](const FileWords::Word& word) {
    const Cost cost = -std::log(file_words_.share(word));
    const float capitals = (static_cast<float>(word.capital) + 0.05F) / (static_cast<float>(word.small) + 0.05F);
    const Cost lean = pattern[0] == mark ? std::log(capitals) : 0;
    add(word.letters, pattern, loss, cost + std::max(lean, 0.F), cost - std::min(lean, 0.F));
  });
  if (spellings_.size() == first) return remembered;
  for (std::uint32_t i = remembered.begin; i < remembered.end; ++i) spellings_.push_back(Spelling(spellings_[i]));
  return {first, static_cast<std::uint32_t>(spellings_.size())};
}

void Speller::find(Remembered& found, std::u32string_view pattern, Loss loss, const LanguageMix& mix, bool searches) {
  const std::size_t first = spellings_.size();
  add_listed(pattern, loss, mix);
  const bool is_damaged = is_one_of(mark, pattern);
  const Cost rarest = is_damaged ? lexicon_.languages()[mix.languages[0]].rarest : unlisted_plain_cost;
  const Cost best = spellings_.size() > first ? spellings_[first].as_small : impossible;
  found.is_complete = searches || best < rarest - (is_damaged ? safe_lead : 0);
  if (searches && best >= rarest - (is_damaged ? safe_lead : 0)) {
    is_damaged ? add_searched(pattern, loss, mix, first) : add_plain(pattern, mix, first);
  } else if (is_damaged && best < impossible) {
    add_unknown(rarest + 1.5F, rarest + 0.5F);
  }
  found.begin = static_cast<std::uint32_t>(first);
  found.count = static_cast<std::uint8_t>(spellings_.size() - first);
}

void Speller::add_listed(std::u32string_view pattern, Loss loss, const LanguageMix& mix) {
  fills_.clear();
  lexicon_.for_each_word(skeleton_hash(pattern), [&](const Listed& listed) {
    auto fill = std::ranges::find(fills_, listed.fill, &Fill::number);
    if (fill == fills_.end()) fill = fills_.insert(fill, {listed.fill, 0, 0});
    const float share = share_by_rank_[listed.rank], own = chance_of(listed.language, mix);
    const float of_all = lexicon_.languages()[listed.language].share;
    const float as_name = mix.is_of_names ? name_weight_among_names : name_weight;
    // Where the language is clear, a foreign word is seldom a common one.
    const float foreign = mix.rest() * of_all * (mix.rest() < 0.1F && listed.rank < common_rank ? 0.1F : 1);
    fill->as_small += share * (own + foreign) * (listed.is_name ? small_name_weight : 1);
    fill->as_capital += listed.is_name
                            ? share * as_name * (own + std::max(mix.rest(), least_foreign_share_of_names) * of_all)
                            : share * (own + 2 * foreign) * (mix.is_of_names && mix.rest() > 0.2F ? 0.3F : 1);
  });
  std::ranges::sort(fills_, std::greater{}, [](const Fill& fill) { return std::pair(fill.as_capital, fill.number); });
  const std::size_t first = spellings_.size();
  for (const Fill& fill : fills_) {
    if (spellings_.size() - first == most_listed_spellings) break;
    word_.clear();
    if (!lexicon_.complete(pattern, fill.number, word_)) continue;
    add(word_, pattern, loss, -std::log(fill.as_small), -std::log(fill.as_capital));
  }
}

void Speller::add_plain(std::u32string_view pattern, const LanguageMix& mix, std::size_t first) {
  // Code, names and terms make any short run of letters possible.
  const Cost as_random = 4 + 3.3F * static_cast<Cost>(pattern.size());
  const Cost by_letters = cost_of_remaining_letters(lexicon_.languages()[mix.languages[0]], pattern) + unlisted_cost;
  const Cost cost = std::max(std::min(by_letters, as_random), unlisted_plain_cost);
  if (spellings_.size() == first) {
    word_.assign(pattern.begin(), pattern.end());
    add(word_, pattern, Loss::character, cost, cost);
  } else {
    for (Cost* listed : {&spellings_[first].as_small, &spellings_[first].as_capital}) *listed = std::min(*listed, cost);
  }
}

std::size_t Speller::likeliest_foreign_language(std::u32string_view pattern, const LanguageMix& mix) const {
  constexpr float least_share = 0.003F;
  std::pair<Cost, std::size_t> best{impossible, mix.languages[0]};
  // The first language, English, has hardly any letters to lose.
  for (std::size_t number = 1; number < lexicon_.languages().size(); ++number) {
    const Language& language = lexicon_.languages()[number];
    if (language.share < least_share || language.grams.empty() || chance_of(number, mix) > 0) continue;
    best = std::min(best, {cost_of_remaining_letters(language, pattern) - std::log(language.share) / 2, number});
  }
  return best.second;
}

/// A new word is mostly a known one with another ending, or two known ones. The longer a known part, the surer it is.
std::vector<LetterHint> Speller::known_parts(std::u32string_view pattern, Loss loss, std::size_t language) {
  constexpr std::size_t shortest_part = 4, longest_part = 14, parts_at_each_end = 2;
  std::vector<LetterHint> hints;
  for (const bool is_start : {true, false}) {
    for (std::size_t size = pattern.size() - 1, found = 0; size >= shortest_part && found < parts_at_each_end; --size) {
      const std::size_t begin = is_start ? 0 : pattern.size() - size, first_hint = hints.size();
      const std::u32string_view part = pattern.substr(begin, size);
      if (!is_one_of(mark, part)) break;
      if (size > longest_part) continue;
      const auto add_hints = [&](std::u16string_view word, Cost cost) {
        if (count_shared_marks(word, part, loss) != 0) return;
        const Cost weight = std::min(0.5F * static_cast<Cost>(word.size()), 4.5F) + (12 - cost) / 4 - 0.6F;
        for (std::size_t at = 0; const char16_t letter : word) {
          // The last letter of a start may belong to the ending.
          if (part[at] == mark) hints.push_back({begin + at, letter, is_start && at + 1 == size ? weight / 3 : weight});
          at += part[at] == mark && loss == Loss::byte ? utf8_size(letter) : 1;
        }
      };
      const std::uint64_t skeleton = skeleton_hash(part);
      lexicon_.for_each_word(skeleton, [&](const Listed& listed) {
        word_.clear();
        if (listed.language == language && lexicon_.complete(part, listed.fill, word_))
          add_hints(word_, cost_of_rank(listed.rank));
      });
      file_words_.for_each_word(skeleton, [&](const FileWords::Word& word) { add_hints(word.letters, 8); });
      found += hints.size() > first_hint ? 1 : 0;
    }
  }
  return hints;
}

void Speller::add_searched(std::u32string_view pattern, Loss loss, const LanguageMix& mix, std::size_t first) {
  const auto size = static_cast<Cost>(pattern.size());
  const auto left = static_cast<std::size_t>(std::ranges::count_if(pattern, [](char32_t c) { return c != mark; }));
  const std::size_t lost = (pattern.size() - left) / (loss == Loss::byte ? 2 : 1), listed_end = spellings_.size();
  Cost best_by_letters = impossible, best_small = impossible, best_capital = impossible;
  const auto search = [&](std::size_t number, float as_small, float as_capital) {
    const Language& language = lexicon_.languages()[number];
    if (language.grams.empty()) return;
    const auto hints = number == mix.languages[0] ? known_parts(pattern, loss, number) : std::vector<LetterHint>{};
    const std::vector<SearchedWord> words = search_letters(language, pattern, loss, hints);
    if (words.empty()) return;
    best_by_letters = std::min(best_by_letters, words[0].cost);
    // A word that is not listed is rarer than those that are.
    const Cost shift = std::max(unlisted_cost, language.rarest - words[0].cost);
    // Names are far more often new than words are.
    const Cost name_shift = mix.is_of_names ? std::max(1.F, language.rarest - 4 - words[0].cost) : shift;
    best_small = std::min(best_small, words[0].cost + shift - std::log(as_small));
    best_capital = std::min(best_capital, words[0].cost + name_shift - std::log(as_capital));
    for (const SearchedWord& word : words) {
      add(word.letters, pattern, loss, word.cost + shift - std::log(as_small),
          word.cost + name_shift - std::log(as_capital));
    }
  };
  // With so little left, any word would be an invention.
  if (left >= 2 && lost <= left + 1) {
    for (std::size_t i = 0; i < 2; ++i) {
      if (mix.chances[i] > 0.1F) search(mix.languages[i], mix.chances[i], mix.chances[i]);
    }
    constexpr Cost foreign_cost_per_letter = 2.9F;
    if (listed_end == first && (mix.rest() > 0.3F || best_by_letters > foreign_cost_per_letter * (size + 1))) {
      search(likeliest_foreign_language(pattern, mix), mix.rest() / 5,
             std::max(mix.rest(), least_foreign_share_of_names) / 5);
    }
  }
  // Beyond the search there are foreign words, above all names, and letters that are no word at all.
  const Cost as_random = std::max(9 + 3 * size, lexicon_.languages()[mix.languages[0]].rarest + 1);
  add_unknown(cost_of_either(best_small + 3, as_random), cost_of_either(best_capital + 1.2F, as_random));
}

void Speller::add(std::u16string_view word, std::u32string_view pattern, Loss loss, Cost as_small, Cost as_capital) {
  const int shared_marks = word.size() <= longest_word ? count_shared_marks(word, pattern, loss) : -1;
  if (shared_marks < 0) return;
  spellings_.push_back({text_hash(word), as_small, as_capital, static_cast<std::uint32_t>(letters_.size()),
                        static_cast<std::uint8_t>(word.size()), static_cast<std::uint8_t>(shared_marks)});
  letters_ += word;
}

void Speller::add_unknown(Cost as_small, Cost as_capital) { spellings_.push_back({0, as_small, as_capital, 0, 0, 0}); }

}  // namespace charsift::restore
