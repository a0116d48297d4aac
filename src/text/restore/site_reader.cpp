#include "text/restore/site_reader.hpp"

#include <algorithm>
#include <cmath>

#include "text/restore/spelling.hpp"

namespace charsift::restore {
namespace {

/// A reading that costs this much more than the best is dropped.
constexpr Cost reading_margin = 6.5F;
/// A site that reads as one word for less than this is not tried as two.
constexpr Cost familiar_word_cost = 18;
constexpr std::size_t most_readings = 256, most_steps = 20'000;

constexpr Cost upper_case_cost = 3, odd_case_cost = 3, capital_behind_mark_cost = 8;
/// For a quote that closes the one that is open, and for one that has no partner.
constexpr Cost closed_quote_gain = 3, stray_quote_cost = 3;
constexpr Cost odd_space_cost = 5;
constexpr Cost field_end_cost = 2.5F, operator_cost = 2.5F;
/// That a byte was lost whose value the damage is not known to lose.
constexpr Cost unexpected_byte_cost = 6;

constexpr bool is_separator(char32_t c) noexcept { return c == ',' || c == ';' || c == '|' || c == '\t'; }

bool ends_field(const Passage& passage, std::size_t index) noexcept {
  const char32_t c = passage.at(index), next = passage.at(index + 1);
  if (c == '"' || c == '\'')
    return next == ';' || next == '}' || (next == ',' && passage.at(index + 2) != ' ') || next == ':';
  return c == '\t' || c == '|' || c == '<' || (c == '\\' && is_one_of(next, U"nrt")) ||
         (is_separator(c) && next != ' ' && !is_line_end(next));
}

/// A no-break space stands before a unit or before three digits.
bool can_follow_number_and_space(const Passage& passage, std::size_t index) noexcept {
  std::size_t digits = 0;
  while (digits < 4 && is_ascii_digit(passage.at(index + digits))) ++digits;
  return digits % 3 == 0;
}

/// Leaves `index` at the first character that is no space. `step` is 1, or wraps around to go back.
bool skip_spaces(const Passage& passage, std::size_t& index, std::size_t step) noexcept {
  std::size_t count = 0;
  for (; count < longest_word && passage.at(index) == ' '; ++count) index += step;
  return count > 0;
}

Token token_at(const Lexicon& lexicon, const Passage& passage, std::size_t index, const Site& site, bool is_before) {
  const char32_t c = passage.at(index);
  if (is_line_end(c) || c == '\t' || c == ' ') return edge_token;
  if (!is_before) {
    // A mark that starts a word is taken for a letter.
    return c == site.mark && (is_letter(passage.at(index + 1)) || c == mark) ? small_token : lexicon.token_of(c);
  }
  std::size_t begin = index + 1;
  while (index + 1 - begin < longest_word && (is_letter(passage.at(begin - 1)) || passage.at(begin - 1) == site.mark))
    --begin;
  if (begin > index) return lexicon.token_of(c);
  return is_capital(passage.at(begin)) ? capital_token : small_token;
}

Cost cost_against_remnant(char32_t c, const repair::Remnant& remnant) noexcept {
  std::array<char, 4> bytes{};
  const std::size_t size = write_utf8(c, bytes.data());
  Cost cost = 0;
  for (std::size_t i = 0; i < size; ++i) {
    const auto byte = static_cast<std::uint8_t>(bytes[i]);
    if (remnant.bytes[i] != 0 && remnant.bytes[i] != byte) return impossible;
    if (remnant.bytes[i] == 0 && (remnant.lost_values >> (byte & 0x3F) & 1) == 0) cost += unexpected_byte_cost;
  }
  return cost;
}

}  // namespace

std::u32string_view closers_of(char32_t opener) noexcept {
  switch (opener) {
    case U'“':
    case U'”':
      return U"”";
    case U'„':
      return U"“”";
    case U'‘':
      return U"’";
    case U'‚':
      return U"‘’";
    case U'«':
      return U"»";
    case U'»':
      return U"«»";
    case U'‹':
      return U"›";
    case U'›':
      return U"‹";
    case U'¿':
      return U"?";
    default:
      return {};
  }
}

char32_t field_opener(const Passage& passage, std::size_t index) noexcept {
  const char32_t c = passage.at(index - 1), earlier = passage.at(index - 2);
  if (is_line_end(c) || (earlier == '\\' && is_one_of(c, U"nrt"))) return '\n';
  if (c == '"' || c == '\'') {
    const bool follows_colon = earlier == ' ' && passage.at(index - 3) == ':' && passage.at(index - 4) == '"';
    return follows_colon || is_line_end(earlier) || is_separator(earlier) || is_one_of(earlier, U":=([{") ? c : 0;
  }
  return is_separator(c) || c == '>' || c == '=' ? c : 0;
}

SymbolOrder::SymbolOrder(const Lexicon& lexicon, const Language& language)
    : lexicon_(&lexicon), language_(&language), rows_(4 * lexicon.tokens().size()) {
  for (const Token word : {small_token, capital_token}) {
    for (const auto& [cost, token] : after({word}, false)) {
      least_joint_ = std::min(least_joint_, cost + language.token_costs({token}, {word}));
    }
  }
}

std::span<const std::pair<Cost, Token>> SymbolOrder::after(SpacedToken last, bool follows_space) {
  auto& row = rows_[last.token * 4U + (last.follows_space ? 2 : 0) + (follows_space ? 1 : 0)];
  if (!row.empty()) return row;
  for (Token token = 0; token < lexicon_->tokens().size(); ++token) {
    if (!is_ascii(lexicon_->tokens()[token]))
      row.emplace_back(language_->token_costs(last, {token, follows_space}), token);
  }
  std::ranges::sort(row);
  return row;
}

SiteReader::SiteReader(const Lexicon& lexicon, const FileWords& file_words)
    : lexicon_(lexicon),
      speller_(lexicon, file_words),
      first_symbol_(
          static_cast<Token>(std::ranges::find_if_not(lexicon.tokens(), is_ascii) - lexicon.tokens().begin())),
      question_token_(lexicon.token_of('?')),
      symbol_orders_(lexicon.languages().size()) {}

void SiteReader::read(const Passage& passage, const Site& site, const Circumstances& circumstances) {
  speller_.tidy();
  readings_.clear();
  neighbours_.reset();
  passage_ = &passage;
  site_ = site;
  circumstances_ = &circumstances;
  if (site.end - site.begin > 2 * longest_word) return;
  language_ = &lexicon_.languages()[circumstances.mix.languages[0]];
  std::optional<SymbolOrder>& order = symbol_orders_[circumstances.mix.languages[0]];
  symbols_ = order ? &*order : &order.emplace(lexicon_, *language_);

  pattern_.clear();
  has_remnant_ = false;
  for (std::size_t at = site.begin; at < site.end; ++at) {
    pattern_ += passage.at(at) == site.mark ? mark : to_small(passage.at(at));
    has_remnant_ |= passage.at(at) == mark && passage.remnant_at(at) != nullptr;
  }
  letters_end_ = pattern_.find_last_not_of(mark) + 1;
  std::size_t left = site.begin - 1, right = site.end;
  follows_space_ = skip_spaces(passage, left, SIZE_MAX);
  after_.follows_space = skip_spaces(passage, right, 1);
  ends_field_ = ends_field(passage, right);
  after_.token = ends_field_ ? edge_token : token_at(lexicon_, passage, right, site, false);
  after_.follows_space &= after_.token != edge_token;
  SpacedToken before{token_at(lexicon_, passage, left, site, true), passage.at(left - 1) == ' '};
  if (before.token == edge_token || field_opener(passage, site.begin) != 0) before = {}, follows_space_ = false;

  limit_ = impossible;
  steps_left_ = most_steps;
  first_end_ = 0;
  const bool can_share = site.mark == mark && !has_remnant_ && circumstances.of_shared_mark < reading_margin;
  const bool can_be_bytes = site.shortest_run >= 2 && !has_remnant_;
  std::array<std::pair<Cost, Loss>, 2> losses{
      {{can_be_bytes ? circumstances.of_characters : 0, can_share ? Loss::sequence : Loss::character},
       {can_be_bytes ? circumstances.of_bytes : impossible, Loss::byte}}};
  if (!can_be_bytes && site.mark == '?') losses[0].first = std::min(circumstances.of_characters, reading_margin);
  std::ranges::sort(losses);
  takes_plain_reading_ = true;
  for (const auto& [cost, loss] : losses) {
    if (cost >= impossible) continue;
    loss_ = loss;
    cost_of_loss_ = cost + circumstances.of_damage;
    extend(0, before, 0, 0);
    takes_plain_reading_ = false;
  }
  if (steps_left_ == 0) readings_.clear();
  weigh();
}

/// Less than any word of that many letters costs.
Cost SiteReader::least_cost_from(std::size_t at) const noexcept {
  const std::u32string_view rest = std::u32string_view(pattern_).substr(at, 8);
  const auto letters = std::ranges::count_if(rest, [](char32_t c) { return c != mark; });
  return letters == 0 ? 0 : 2.5F + 0.6F * static_cast<Cost>(letters);
}

Cost SiteReader::step_cost(SpacedToken last, SpacedToken next) const noexcept {
  if (last.token == edge_token && (next.token == small_token || next.token == capital_token)) {
    const float capitals = circumstances_->capitals_at_start;
    return -std::log(next.token == capital_token ? capitals : 1 - capitals);
  }
  const Cost cost = language_->token_costs(last, next);
  if (site_.is_near_code && (last.token == question_token_ || next.token == question_token_)) {
    return std::min(cost, operator_cost);
  }
  const bool ends_value = ends_field_ && next.token == edge_token && last.token <= number_token;
  return ends_value ? std::min(cost, field_end_cost) : cost;
}

void SiteReader::extend(std::size_t at, SpacedToken last, Cost cost, std::size_t symbols) {
  if (steps_left_ == 0) return;
  --steps_left_;
  if (at == pattern_.size()) {
    current_.cost = cost + step_cost(last, after_);
    if (current_.cost >= limit_ || !(current_.has_loss || takes_plain_reading_)) return;
    limit_ = std::min(limit_, current_.cost + reading_margin);
    if (readings_.size() == most_readings)
      std::erase_if(readings_, [this](const Reading& old) { return old.cost >= limit_; });
    if (readings_.size() < most_readings) readings_.push_back(current_);
    return;
  }
  if (current_.size == 0 || !current_.parts[current_.size - 1].is_word()) {
    try_word(at, pattern_.size(), last, cost, symbols);
    if (at == 0 && site_.letters >= 4 && limit_ < familiar_word_cost + reading_margin) first_end_ = letters_end_;
    // Three words are joined only if the first is short, as in "qu’aujourd’hui".
    const std::size_t least_end =
        current_.size >= 2 && current_.parts[current_.size - 2].is_word() && at > 3 ? letters_end_ : 0;
    const std::size_t first_mark = pattern_.find(mark), last_mark = pattern_.rfind(mark);
    for (std::size_t end = pattern_.size() - 1;
         end > at && end >= std::max(first_end_, least_end) && symbols < most_symbols; --end) {
      // A symbol between two words has a short word or an undamaged one on one side, as a rule.
      const bool joins_long_damaged_words = end > first_mark && end > 4 && end + 5 < letters_end_ && end < last_mark;
      if (pattern_[end] == mark && !joins_long_damaged_words) try_word(at, end, last, cost, symbols);
    }
  }
  if (pattern_[at] == mark && symbols < most_symbols) try_symbols(at, last, cost, symbols);
}

void SiteReader::add_part(const Part& part, bool is_lost, SpacedToken spaced, Cost cost, std::size_t symbols) {
  const bool had_loss = std::exchange(current_.has_loss, current_.has_loss || is_lost);
  current_.parts[current_.size++] = part;
  extend(part.end, spaced, cost, symbols);
  --current_.size;
  current_.has_loss = had_loss;
}

std::array<SiteReader::CaseChoice, 2> SiteReader::case_choices(std::size_t at, std::size_t end) {
  std::size_t small = 0, later_capitals = 0;
  Cost odd = 0;
  for (std::size_t i = at; i < end; ++i) {
    if (pattern_[i] == mark) continue;
    if (!is_capital(passage_->at(site_.begin + i))) {
      small += pattern_[i] != sharp_s ? 1 : 0;
    } else if (i > at) {
      ++later_capitals;
      odd = std::max(odd, pattern_[i - 1] == mark ? capital_behind_mark_cost : odd_case_cost);
    }
  }
  constexpr CaseChoice none{Case::small, impossible};
  const bool starts_lost = pattern_[at] == mark, starts_with_capital = is_capital(passage_->at(site_.begin + at));
  if (small > 0) {
    if (starts_lost) return {{{Case::small, odd}, {Case::title, odd}}};
    return {{{starts_with_capital ? Case::title : Case::small, odd}, none}};
  }
  if (end - at == 1 && !starts_lost) return {{{Case::title, 0}, none}};
  if (later_capitals >= 2) return {{{Case::upper, 1}, none}};
  const bool is_usual = neighbours().are_in_capitals;
  const CaseChoice upper{Case::upper, is_usual ? 0 : upper_case_cost};
  if (later_capitals > 0) return {{upper, none}};
  if (!starts_lost) return {{upper, {Case::title, is_usual ? upper_case_cost : 0}}};
  return {{{Case::small, is_usual ? 2 * upper_case_cost : 0}, {is_usual ? Case::upper : Case::title, 0}}};
}

void SiteReader::try_word(std::size_t at, std::size_t end, SpacedToken last, Cost cost, std::size_t symbols) {
  const std::u32string_view pattern = std::u32string_view(pattern_).substr(at, end - at);
  const bool is_lost = is_one_of(mark, pattern), follows_space = at == 0 && follows_space_;
  if (is_lost && !current_.has_loss) cost += cost_of_loss_;
  Cost rest = least_cost_from(end);
  if (end < pattern_.size() && !site_.is_near_code) {
    // Only short words come near the bounds.
    const Cost slack = end - at > 3 && pattern_.size() - end > 3 ? 4 : 0;
    rest += rest > 0 ? symbols_->least_joint() + circumstances_->of_symbol + slack : 2 + circumstances_->of_symbol;
  }
  if (cost + rest + 2.5F + 0.5F * static_cast<Cost>(std::min<std::size_t>(pattern.size(), 8)) >= limit_) return;
  // With nothing left, only a word of one or two letters can be known from its neighbours.
  const bool is_blank = std::ranges::all_of(pattern, [](char32_t c) { return c == mark; });
  if (is_blank && pattern.size() > (loss_ == Loss::byte ? 4U : 2U)) return;

  const Speller::Range spellings = speller_.spell(pattern, loss_, circumstances_->mix, limit_ - cost - rest);
  if (spellings.begin == spellings.end) return;
  for (const auto [letter_case, case_cost] : case_choices(at, end)) {
    if (case_cost >= impossible) continue;
    const SpacedToken spaced{letter_case == Case::small ? small_token : capital_token, follows_space};
    const Cost before_spelling = cost + case_cost + step_cost(last, spaced);
    for (std::uint32_t number = spellings.begin; number < spellings.end; ++number) {
      const Spelling& spelling = speller_[number];
      Cost total = before_spelling + (letter_case == Case::small ? spelling.as_small : spelling.as_capital);
      if (spelling.shared_marks > 0) total += circumstances_->of_shared_mark * static_cast<Cost>(spelling.shared_marks);
      if (at > 0 && total + rest - (pattern.size() <= 3 ? 7 : 2) < limit_) {
        const char32_t symbol = lexicon_.tokens()[last.token];
        total -= support_before_word(*language_, symbol, spelling.hash,
                                     spelling.size > 0 ? speller_.letters(spelling)[0] : pattern[0]);
      }
      if (total + rest >= limit_) continue;
      const std::uint64_t shown_case = pattern.size() == 1 ? spaced.token : 4 + static_cast<std::uint64_t>(letter_case);
      const Part part{static_cast<std::uint8_t>(at), static_cast<std::uint8_t>(end), spaced.token, letter_case, number,
                      spelling.hash + shown_case};
      if (is_lost && spelling.size > 0) total += cost_of_lost_letters(part);
      // In the corpus, a line that ends in a word is mostly a heading, which says nothing about a lost capital.
      const bool hides_case = pattern[0] == mark && end == pattern_.size() && after_.token == edge_token;
      if (total + rest < limit_)
        add_part(part, is_lost, hides_case ? SpacedToken{small_token} : spaced, total, symbols);
    }
  }
}

Cost SiteReader::cost_of_losing(char32_t c, std::size_t at) const noexcept {
  if (const repair::Remnant* remnant = has_remnant_ ? passage_->remnant_at(site_.begin + at) : nullptr) {
    return cost_against_remnant(c, *remnant);
  }
  if (c >= 0x100 || circumstances_->surviving == nullptr) return 0;
  return circumstances_->of_latin1 + ((*circumstances_->surviving)[to_small(c)] ? circumstances_->of_surviving : 0);
}

Cost SiteReader::cost_of_lost_letters(const Part& part) const {
  const Spelling& spelling = speller_[part.spelling];
  const std::u16string_view letters = speller_.letters(spelling);
  const bool is_in_step = spelling.shared_marks == 0 && loss_ != Loss::byte;
  Cost highest = 0;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    const char32_t c = letters[i];
    if (is_ascii(c)) continue;
    const bool is_large = part.letter_case == Case::upper || (part.letter_case == Case::title && i == 0);
    if (is_large ? c == dotless_i || (c == sharp_s && i == 0) : c == dotted_capital_i) return impossible;
    if (is_in_step && pattern_[part.begin + i] == mark) {
      highest = std::max(highest, cost_of_losing(is_large ? to_capital(c) : c, part.begin + i));
    }
  }
  return highest;
}

Cost SiteReader::quote_cost(char32_t symbol, std::size_t at) const noexcept {
  char32_t open = circumstances_->open_quote;
  for (std::size_t i = 0; i < current_.size && current_.parts[i].token >= first_symbol_; ++i) {
    if (const char32_t c = lexicon_.tokens()[current_.parts[i].token]; !closers_of(c).empty()) open = c;
  }
  const bool can_close = !is_before_letter(at);
  if (can_close && is_one_of(symbol, closers_of(open))) return -closed_quote_gain;
  const bool ends_word = can_close && site_.letters > 0;
  if (symbol == U'’') return ends_word ? stray_quote_cost / 2 : 0;
  if (closers_of(symbol).empty()) return 0;
  if (ends_word) return stray_quote_cost;
  const bool is_closed_here = site_.letters > 0 && pattern_.back() == mark;
  if (symbol != U'¿' && !is_closed_here && !circumstances_->may_close_quote) return stray_quote_cost;
  return open != 0 ? stray_quote_cost / 2 : 0;
}

void SiteReader::try_symbols(std::size_t at, SpacedToken last, Cost cost, std::size_t symbols) {
  const bool follows_space = at == 0 && follows_space_,
             follows_word = at > 0 && current_.parts[current_.size - 1].is_word();
  const auto try_symbol = [&](Token token, std::size_t size, Cost total) {
    const char32_t symbol = lexicon_.tokens()[token];
    const std::size_t end = at + size;
    if (end > pattern_.size() || pattern_[end - 1] != mark || pattern_[(at + end) / 2] != mark) return;
    const SpacedToken spaced{token, follows_space};
    const Cost rest = end == pattern_.size() ? step_cost(spaced, after_) : least_cost_from(end);
    if (total + rest - closed_quote_gain >= limit_) return;
    const bool is_lost = token != question_token_;
    total += quote_cost(symbol, at) + (is_lost && symbol != mark ? cost_of_losing(symbol, at) : 0);
    if (follows_word)
      total -= support_behind_word(*language_, symbol, speller_[current_.parts[current_.size - 1].spelling].hash);
    if (symbol == U'\u00A0' && last.token == number_token && !can_follow_number_and_space(*passage_, site_.end))
      total += odd_space_cost;
    if (total + rest >= limit_) return;
    const Part part{static_cast<std::uint8_t>(at), static_cast<std::uint8_t>(end), token, Case::small, 0, symbol};
    add_part(part, is_lost, spaced, total, symbols + 1);
  };
  if (site_.mark == '?') try_symbol(question_token_, 1, cost + step_cost(last, {question_token_, follows_space}));
  cost += circumstances_->of_symbol + (current_.has_loss ? 0 : cost_of_loss_);
  const Cost least_rest = is_before_letter(at)                             ? least_cost_from(at)
                          : circumstances_->open_quote != 0 || symbols > 0 ? -closed_quote_gain
                                                                           : 0;
  for (const auto& [step, token] : symbols_->after(last, follows_space)) {
    if (cost + step + least_rest >= limit_) break;
    try_symbol(token, loss_ == Loss::byte ? utf8_size(lexicon_.tokens()[token]) : 1, cost + step);
  }
}

const Neighbours& SiteReader::neighbours() {
  if (!neighbours_) neighbours_ = neighbours_of(lexicon_, *passage_, site_);
  return *neighbours_;
}

void SiteReader::weigh() {
  std::erase_if(readings_, [this](const Reading& reading) { return reading.cost >= limit_; });
  const auto is_known = [this](const Reading& reading) { return reading.size > 1 || !is_unknown(reading.parts[0]); };
  const bool asks_neighbours = !language_->weights.empty() && std::ranges::count_if(readings_, is_known) > 1;
  const auto outline = [this](const Part& part) {
    return outline_of(std::u32string_view(pattern_).substr(part.begin, part.end - part.begin), mark);
  };
  Cost best = impossible;
  for (Reading& reading : readings_) {
    for (std::size_t i = 0; asks_neighbours && i < reading.size; ++i) {
      const Part& part = reading.parts[i];
      if (!has_mark(part) || is_unknown(part) || part.token == question_token_) continue;
      const bool is_first = i == 0, is_last = i + 1 == reading.size;
      const bool has_lost_capital = part.letter_case == Case::title && pattern_[part.begin] == mark;
      const Cost support =
          part.is_word()
              ? word_support(*language_, speller_.letters(speller_[part.spelling]), has_lost_capital, neighbours())
              : symbol_support(*language_, lexicon_.tokens()[part.token],
                               is_first ? neighbours().before : outline(reading.parts[i - 1]),
                               is_first && follows_space_, is_last ? neighbours().after : outline(reading.parts[i + 1]),
                               is_last && after_.follows_space);
      reading.cost -= support * std::min(2 * circumstances_->mix.chances[0], 1.F);
    }
    best = std::min(best, reading.cost);
  }
  float total = 0;
  for (Reading& reading : readings_) total += reading.chance = std::exp(best - reading.cost);
  for (Reading& reading : readings_) reading.chance /= total;
}

}  // namespace charsift::restore
