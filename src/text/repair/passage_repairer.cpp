#include "text/repair/passage_repairer.hpp"

#include <algorithm>
#include <bit>

#include "base/simd/scan.hpp"
#include "text/repair/plausibility.hpp"
#include "text/repair/respell.hpp"
#include "text/repair/sequence.hpp"
#include "text/repair/survey.hpp"
#include "text/repair/syntax.hpp"

namespace charsift::repair {
namespace {

using Outcome = Verdict::Outcome;

/// Each round shortens the text or makes it read better, so only text that was built to reach this does.
constexpr int most_rounds = 16;
/// The end of a cut passage is read again with the next one, since the cut may go through a garbled character.
constexpr std::size_t overlap = 48;
/// A unit of work takes one or two microseconds at worst. With less credit, real files that lost many bytes, or that
/// change their encoding, run out of it and are repaired worse.
constexpr std::int64_t credit_per_byte = 1, most_credit = 400'000;

/// So many verdicts in a row have confirmed what was known when passages with little new start to pass unjudged, and
/// when the fewest are judged.
constexpr std::size_t fewest_expected = 16, most_expected = 80;

/// As much as a letter that the language lacks costs more than its own do.
constexpr int decisive_gain = nats(12);

/// The word at `at`, or as much of it as lies near.
std::string_view word_around(std::string_view text, std::size_t at, std::size_t end) noexcept {
  constexpr std::size_t reach = 24;
  const auto is_in_word = [](char byte) { return !is_ascii(static_cast<std::uint8_t>(byte)) || is_alpha(byte); };
  std::size_t begin = at;
  while (begin > 0 && is_in_word(text[begin - 1]) && (at - begin < reach || is_utf8_trail(text[begin]))) --begin;
  end = std::min(end, at + reach);
  while (end < text.size() && is_in_word(text[end]) && (end - at < reach || is_utf8_trail(text[end]))) ++end;
  return text.substr(begin, end - begin);
}

/// Whether another single-byte encoding than `read` makes other UTF-8 of well-formed `text`.
bool has_twin_reader(std::string_view text, const Catalog& catalog, CodecId read) {
  std::u32string characters;
  std::uint64_t pages = ~std::uint64_t{0};
  while (!text.empty()) {
    const char32_t c = take_code_point(text);
    pages &= catalog.bytes_of(c).held;
    if (!is_ascii(c) && characters.find(c) == characters.npos) characters += c;
  }
  for (; pages != 0; pages &= pages - 1) {
    const auto differs = [&, other = std::countr_zero(pages)](char32_t c) {
      return catalog.bytes_of(c).bytes[other] != catalog.bytes_of(c).bytes[read];
    };
    const auto fits = [&, other = std::countr_zero(pages)](char32_t c) {
      const auto& bytes = catalog.bytes_of(c).bytes;
      return is_trail(bytes[read]) ? is_trail(bytes[other]) : sequence_size(bytes[other]) == sequence_size(bytes[read]);
    };
    if (std::ranges::all_of(characters, fits) && std::ranges::any_of(characters, differs)) return true;
  }
  return false;
}

/// Whether the character at `at` is a letter of another script in a word of ASCII letters.
bool changes_script(std::string_view text, std::size_t at) noexcept {
  const auto [c, size] = peek_character(text, at);
  return ((at > 0 && is_alpha(text[at - 1])) || (at + size < text.size() && is_alpha(text[at + size]))) &&
         is_letter(c) && model::script_of(c) != model::Script::latin;
}

/// Whether each run is two characters at the end of a word, of which the first follows no small letter.
bool may_be_letters_and_signs(std::string_view garbled, const LineUndoer& undone) noexcept {
  return std::ranges::all_of(undone.runs(), [garbled](const LineUndoer::Run& run) {
    return run.text_end - run.text_begin == 2 && (run.begin == 0 || !in_range(garbled[run.begin - 1], 'a', 'z')) &&
           (run.end == garbled.size() || !is_alpha(garbled[run.end]));
  });
}

}  // namespace

PassageRepairer::PassageRepairer(const Settings& settings)
    : settings_(settings),
      space_(settings),
      catalog_(space_.catalog()),
      strays_(settings.options.legacy),
      credit_(most_credit) {
  if (!space_.named_written || !space_.named_read) return;
  KnownMisreading& known = evidence_[0].entry({*space_.named_written, *space_.named_read});
  known.is_named = known.is_established = true;
}

bool PassageRepairer::is_respelling() const noexcept {
  return options().references || options().typography || options().form;
}

bool PassageRepairer::wants_every_passage() const noexcept {
  if (is_respelling() || space_.is_named()) return true;
  // The commonest misreading never looks familiar, so the others are wanted only to count them.
  const KnownMisreading* leader = evidence_[0].leader();
  return leader != nullptr && (leader->misreading != catalog_.commonest() || !evidence_[0].is_rare(*leader));
}

Step PassageRepairer::step_of(Misreading misreading) const noexcept {
  return {Cause::misreading, catalog_[misreading.written].encoding, catalog_[misreading.read].encoding};
}

Judge& PassageRepairer::judge() {
  if (!judge_) judge_ = std::make_unique<Judge>(space_);
  return *judge_;
}

void PassageRepairer::earn_time(std::size_t input_size) noexcept {
  credit_ = std::min(credit_ + credit_per_byte * static_cast<std::int64_t>(input_size), most_credit);
}

/// With `may_vouch`, a new word that is ordinary in one of the file's languages is learnt and passed.
std::size_t PassageRepairer::find_unvouched(std::string_view text, std::size_t from, bool may_vouch) {
  while ((from = screen_.find_unfamiliar(text, from)) < text.size() && may_vouch) {
    const std::string_view word = word_around(text, from, from + 1);
    word_.clear();
    append_text(word_, word);
    const auto vouches = [this](const LanguageTally::Entry& entry) {
      return entry.count >= 2 && is_ordinary_word(word_, entry.language);
    };
    if (std::ranges::none_of(languages_.entries(), vouches)) break;
    // With the ASCII on each side.
    const auto begin = static_cast<std::size_t>(word.data() - text.data());
    from = begin + word.size();
    const std::size_t before = begin > 0 && is_ascii(byte_at(text, begin - 1)) ? 1 : 0;
    screen_.learn(text.substr(begin - before,
                              before + word.size() + (from < text.size() && is_ascii(byte_at(text, from)) ? 1 : 0)));
  }
  return from;
}

bool PassageRepairer::is_familiar(std::string_view text, bool may_vouch) {
  const std::size_t trouble = find_unvouched(text, 0, may_vouch);
  if (trouble == text.size()) return true;
  if (since_spot_check_ >= spot_check_interval() || !is_nearly_familiar(text, trouble)) return false;
  ++since_spot_check_;
  return true;
}

void PassageRepairer::count_verdict(bool is_surprise) noexcept {
  since_spot_check_ = 0;
  expected_verdicts_ = is_surprise ? expected_verdicts_ * 7 / 8 : std::min(expected_verdicts_ + 1, most_expected);
}

/// How many nearly familiar passages may pass for each that is judged.
std::size_t PassageRepairer::spot_check_interval() const noexcept {
  return 2 * (std::max(expected_verdicts_, fewest_expected) - fewest_expected);
}

/// Whether what is new from `from` on is too little for a misreading of the whole passage, and garbles no word.
bool PassageRepairer::is_nearly_familiar(std::string_view text, std::size_t from) {
  std::size_t novelties = 0;
  for (; from < text.size(); from = screen_.find_unfamiliar(text, from + peek_character(text, from).size)) {
    if (may_be_misread_utf8(text, from, catalog_) || changes_script(text, from)) return false;
    ++novelties;
  }
  const auto starts_character = [](char byte) { return static_cast<std::uint8_t>(byte) >= 0xC0; };
  return novelties <= 2 || std::cmp_less_equal(3 * novelties, std::ranges::count_if(text, starts_character));
}

std::size_t PassageRepairer::find_trouble(std::string_view text, std::size_t from) {
  return find_unvouched(text, from, evidence_[0].is_trusted());
}

bool PassageRepairer::survey(std::span<const std::string_view> sample, bool has_suspect) {
  if (credit_ < 0 || sample.size() < 2 || (space_.named_written && space_.named_read)) return false;
  std::vector<std::u32string> texts;
  for (const std::string_view bytes : sample) append_text(texts.emplace_back(), bytes);
  const bool has_established = (has_suspect || look_garbled_together(texts, judge(), evidence_[0], languages_)) &&
                               repair::survey(std::move(texts), judge(), space_, evidence_, languages_);
  credit_ -= static_cast<std::int64_t>(judge_->take_work());
  // It may have learnt from garbled passages that were too weak.
  if (has_established) screen_.clear();
  return has_established;
}

PassageRepairer::Response PassageRepairer::repair(const Request& request, Repairs& out) {
  Response response;
  bool is_known_correct = false;
  if (!request.is_well_formed) {
    if (decode_by_table(request, out, response)) return response;
    strays_.read(request.bytes, passage_, stories_);
  } else if (!wants_every_passage() && !request.is_cut && spot_check_interval() > 0 &&
             is_familiar(request.bytes, true)) {
    return {request.bytes.size()};
  } else {
    const TableResult result = undo_by_table(request, out, response);
    response.has_suspect = result == TableResult::wants_survey;
    if (result == TableResult::done || result == TableResult::wants_survey) return response;
    is_known_correct = result != TableResult::needs_judge && !space_.is_named() &&
                       (wants_every_passage() || (request.is_cut && spot_check_interval() > 0)) &&
                       is_familiar(request.bytes, evidence_[0].is_trusted());
    if (is_known_correct && result != TableResult::unchanged) evidence_[0].count_correct();
    if (is_known_correct && !is_respelling() && !request.is_cut) return {request.bytes.size()};
    passage_.assign(request.bytes);
  }
  if (!undo_misreadings(request, is_known_correct, out, response)) return response;
  response.size = passage_.is_as_assigned() && !request.is_cut ? request.bytes.size() : record(request, out);
  response.is_novel = !is_known_correct;
  return response;
}

/// How much better the first few changed words read in the file's language than they do now in any.
int PassageRepairer::gain_of_first_runs(std::string_view garbled, const LineUndoer& undone, bool in_any_language) {
  const auto costs = [this](std::string_view text, std::size_t begin, std::size_t end) {
    const std::size_t size = word_around(text, begin, begin + 1).size();
    const std::string_view word = word_around(text, begin, end);
    word_.clear();
    append_text(word_, word.substr(0, std::max(size, word.size())));
    return model::piece_costs(std::u32string_view(word_).substr(0, model::longest_piece), ' ', ' ');
  };
  const model::Language language = languages_.entries()[0].language;
  in_any_language |= language >= model::common_language_count;
  int gain = 0, count = 0;
  for (const LineUndoer::Run& run : undone.runs()) {
    if (garbled.substr(run.begin, run.end - run.begin) ==
        undone.text().substr(run.text_begin, run.text_end - run.text_begin))
      continue;
    // The same number of characters on both sides, as far as one byte was one character.
    const std::size_t before_size = costs(garbled, run.begin, run.end).best(), before_count = word_.size();
    const model::Costs after = costs(undone.text(), run.text_begin, run.text_end);
    const int after_cost = in_any_language ? after.best() : after.by_language[language];
    const bool is_comparable = in_any_language || word_.size() <= before_count;
    gain += static_cast<int>(before_size) -
            (is_comparable ? after_cost : after_cost * static_cast<int>(before_count) / static_cast<int>(word_.size()));
    if (std::abs(gain) > decisive_gain || ++count == 3) break;
  }
  return gain;
}

PassageRepairer::TableResult PassageRepairer::undo_by_table(const Request& request, Repairs& out, Response& response) {
  const KnownMisreading* leader = evidence_[0].leader();
  std::array<Misreading, counted_depths> layers{leader != nullptr ? leader->misreading : catalog_.commonest()};
  const bool is_utf8 = layers[0].written == catalog_.utf8();
  const auto is_tabled = [this](Misreading m) { return m.read < catalog_.single_byte_count() && space_.allows(m); };
  if (is_respelling() || !is_tabled(layers[0]))
    return leader != nullptr ? TableResult::needs_judge : TableResult::not_garbled;
  // A cut goes between words if it can.
  const std::size_t words_size = request.is_cut ? request.bytes.rfind(' ') + 1 : 0;
  const bool is_cut = request.is_cut && words_size < request.bytes.size() / 2;
  std::string_view garbled = request.is_cut && !is_cut ? request.bytes.substr(0, words_size) : request.bytes;
  const LineUndoer& outermost = undoers_[0];
  const bool is_settled =
      is_utf8 && leader != nullptr && evidence_[0].is_dominant(*leader) && evidence_[1].leader() == nullptr;
  const Effects effects = is_settled ? leader->certain_effects() : 0;
  if (!undoers_[0].undo(garbled, effects != 0 ? request.is_cut : is_cut, catalog_, layers[0], effects))
    return TableResult::not_garbled;
  if (outermost.text() == garbled) return TableResult::unchanged;

  // Beneath UTF-8 that was misread there is often more of it.
  const LineUndoer* innermost = &outermost;
  std::size_t depth = 1;
  for (; is_utf8 && depth < counted_depths; ++depth) {
    const KnownMisreading* beneath = evidence_[depth].leader();
    layers[depth] = beneath != nullptr ? beneath->misreading : layers[depth - 1];
    LineUndoer& next = undoers_[depth];
    if ((beneath == nullptr && leader != nullptr) || !is_tabled(layers[depth]) ||
        !next.undo(innermost->text(), false, catalog_, layers[depth]))
      break;
    if (next.runs().size() != outermost.runs().size() || next.text() == innermost->text())
      return TableResult::needs_judge;
    garbled = innermost->text();
    innermost = &next;
  }
  const std::string_view text = innermost->text();
  const bool ends_in_utf8 = layers[depth - 1].written == catalog_.utf8();
  // Several sequences in a row are no accident, and each has made the text shorter by at least two bytes.
  const bool is_no_accident = ends_in_utf8 && garbled.size() >= text.size() + (leader != nullptr ? 6 : 8);
  const bool is_pervasive = leader != nullptr && evidence_[0].is_pervasive(*leader);
  if (ends_in_utf8 && may_be_letters_and_signs(garbled, *innermost) && screen_.find_unfamiliar(text) < text.size())
    return TableResult::needs_judge;
  const int gain = is_no_accident ? INT32_MAX : gain_of_first_runs(garbled, *innermost, ends_in_utf8);
  if (gain < -decisive_gain && depth == 1 && !is_pervasive) return TableResult::not_garbled;
  if (gain < (leader != nullptr ? nats(3) : decisive_gain)) return TableResult::needs_judge;
  if (text.find("\uFEFF") != text.npos) return TableResult::needs_judge;
  const bool cannot_be_checked = credit_ < 0 && leader != nullptr && evidence_[0].is_dominant(*leader);
  if (leader == nullptr || !(is_familiar(text, true) || cannot_be_checked)) {
    word_.clear();
    append_text(word_, text);
    const Misreading deepest = layers[depth - 1];
    if (deepest.written < catalog_.single_byte_count() || gain < decisive_gain) return TableResult::needs_judge;
    std::optional<model::Language> language = language_if_ordinary(word_);
    if (!language || !is_spelled_as_usual(word_, *language)) {
      // Where the step itself is certain, it is enough to judge what it gives.
      const bool is_certain =
          ends_in_utf8 ? is_no_accident && !has_twin_reader(garbled, catalog_, deepest.read) : language.has_value();
      if (!is_certain || credit_ < 0) return TableResult::needs_judge;
      const Verdict beneath = judge().judge(
          {.text = word_, .evidence = Evidence(), .languages = languages_, .is_cut = is_cut, .outer = deepest});
      credit_ -= static_cast<std::int64_t>(judge_->take_work());
      language = beneath.outcome == Outcome::correct ? std::optional(beneath.language) : std::nullopt;
      if (language) count_verdict(false);
    }
    if (!language) return TableResult::needs_judge;
    // Passages that are sure need no help from others, and establish their misreading by themselves.
    const bool needs_survey = has_left_passage_ || gain < 2 * decisive_gain || !is_utf8;
    if (leader == nullptr && request.may_survey && needs_survey) return TableResult::wants_survey;
    if (!request.is_last) {
      languages_.count(*language);
      screen_.learn(text);
    }
  }

  Story story = 0;
  for (std::size_t i = 0; i < depth; ++i) {
    story = stories_.then(story, step_of(layers[i]));
    if (!request.is_last) evidence_[i].count_garbled(layers[i], 0, {}, catalog_);
  }
  if (depth < counted_depths) evidence_[depth].count_correct();
  const std::size_t base = out.text.size();
  out.text += text;
  for (std::size_t i = 0; i < outermost.runs().size(); ++i) {
    const LineUndoer::Run &outer = outermost.runs()[i], &inner = innermost->runs()[i];
    if (!is_utf8 && request.bytes.substr(outer.begin, outer.end - outer.begin) ==
                        text.substr(inner.text_begin, inner.text_end - inner.text_begin))
      continue;
    Step damaged = step_of(layers[0]);
    damaged.effects = outer.effects;
    out.patches.push_back({request.offset + outer.begin, request.offset + outer.end, base + inner.text_begin,
                           base + inner.text_end, outer.effects != 0 ? stories_.tell(damaged) : stories_.tell(story)});
  }
  for (const auto& [range, repaired_offset, remnant] : outermost.lost()) {
    out.lost.push_back({{request.offset + range.begin, request.offset + range.end}, base + repaired_offset, remnant});
  }
  response = {outermost.size(), leader == nullptr};
  return TableResult::done;
}

bool PassageRepairer::wants_survey(const Request& request, const Verdict& verdict) const noexcept {
  if (!verdict.misreading || !request.is_well_formed) return false;
  const KnownMisreading* known = evidence_[0].find(*verdict.misreading);
  if (known != nullptr && known->is_established && known->count >= 1) return false;
  const bool is_plausible = verdict.outcome > Outcome::weak || verdict.surplus + evidence_[0].protection() > 0;
  return is_plausible ? request.may_survey : request.may_survey_if_weak;
}

bool PassageRepairer::wants_glance(const Request& request, const Verdict& verdict) const noexcept {
  // A few words of an alphabet, or the accented letters of a short sentence.
  constexpr std::ptrdiff_t few = 16, short_sentence = 80;
  const std::u32string_view text = passage_.text();
  return request.may_glance && request.is_well_formed && verdict.outcome < Outcome::garbled &&
         evidence_[0].leader() == nullptr && std::ssize(text) <= short_sentence &&
         std::ssize(text) - std::ranges::count_if(text, is_ascii) <= few;
}

/// Works on `passage_`. Returns false if it wants a survey first.
bool PassageRepairer::undo_misreadings(const Request& request, bool is_familiar_text, Repairs& out,
                                       Response& response) {
  const Evidence no_evidence;
  std::size_t depth = 0;
  Verdict verdict;
  std::optional<Misreading> outer;
  bool is_hurried = false, is_surprise = false;
  const auto encode_passage = [this] {
    utf8_.clear();
    append_text(utf8_, passage_.text());
    return std::string_view(utf8_);
  };
  for (int round = 0; round < most_rounds; ++round) {
    const Evidence& evidence = depth < counted_depths ? evidence_[depth] : no_evidence;
    if (round > 0 || !request.is_well_formed) {
      is_familiar_text = evidence.leader() == nullptr && is_familiar(encode_passage(), true);
    }
    verdict = {};
    if (!is_familiar_text && !std::ranges::all_of(passage_.text(), is_ascii)) {
      is_hurried = credit_ < 0;
      verdict = judge().judge({passage_.text(), evidence, languages_, request.is_cut,
                               request.may_gain_syntax && round == 0, is_hurried, outer});
      credit_ -= static_cast<std::int64_t>(judge_->take_work());
      response.has_suspect = round == 0 && wants_survey(request, verdict);
      if (response.has_suspect || (round == 0 && wants_glance(request, verdict))) return false;
    }
    if (verdict.outcome == Outcome::garbled) {
      const KnownMisreading* leader = evidence.leader();
      is_surprise |=
          verdict.misreading != catalog_.commonest() && (leader == nullptr || leader->misreading != verdict.misreading);
      if (depth < counted_depths)
        evidence_[depth].count_garbled(*verdict.misreading, verdict.effects, passage_.text(), catalog_);
      passage_.apply(judge_->pieces(), step_of(*verdict.misreading), stories_);
      outer = verdict.misreading;
      ++depth;
    } else if (!respell()) {
      break;
    }
  }
  has_left_passage_ |= depth == 0;
  count_verdict(is_surprise || verdict.outcome == Outcome::doubtful);
  const auto is_left = [this](const char32_t& c) {
    return !is_ascii(c) && passage_.origin(&c - passage_.text().data()).story == 0;
  };
  response.is_partial = depth == 1 && outer->written == catalog_.utf8() && !is_familiar_text &&
                        std::ranges::any_of(passage_.text(), is_left);
  if (verdict.outcome == Outcome::doubtful) {
    add_doubt(request, verdict, out);
  } else if (!request.is_last && !is_familiar_text) {
    if (depth < counted_depths && !verdict.is_neutral) evidence_[depth].count_correct();
    languages_.count(verdict.language);
    if ((!is_hurried || depth > 0) && !response.is_partial) screen_.learn(encode_passage());
  }
  return true;
}

void PassageRepairer::add_doubt(const Request& request, const Verdict& verdict, Repairs& out) {
  const std::u32string_view text = passage_.text();
  const std::span<const Piece> pieces = verdict.misreading ? judge_->pieces() : std::span<const Piece>();
  std::size_t begin = pieces.empty() ? std::ranges::find_if(text, is_c1_control) - text.begin() : pieces.front().begin;
  std::size_t end = pieces.empty() ? begin + 1 : pieces.back().end;
  while (begin > 0 && is_letter(text[begin - 1])) --begin;
  while (end < text.size() && is_letter(text[end])) ++end;

  Doubt& doubt = out.doubts.emplace_back();
  doubt.range = {request.offset + passage_.origin(begin).offset,
                 request.offset + (end < text.size() ? passage_.origin(end).offset : request.bytes.size())};
  if (!verdict.misreading) return;
  doubt.story = stories_.tell(step_of(*verdict.misreading));
  if (verdict.runner_up) doubt.runner_up = stories_.tell(step_of(*verdict.runner_up));
  word_.clear();
  append_with_pieces(word_, text, begin, end, pieces);
  append_text(doubt.reading, word_);
}

/// Makes the first sort of change that the options ask for and the passage needs.
bool PassageRepairer::respell() {
  const auto apply = [this](const std::vector<Piece>& pieces, Cause cause) {
    if (!pieces.empty()) passage_.apply(pieces, {cause}, stories_);
    return !pieces.empty();
  };
  const std::u32string_view text = passage_.text();
  return (options().references && apply(expand_references(text), Cause::references)) ||
         (options().typography && apply(fold_typography(text), Cause::typography)) ||
         (options().form && apply(normalize_runs(text, *options().form, settings_.normalize), Cause::normalization));
}

/// Notes the changes to `passage_`, and returns how many bytes that covers.
std::size_t PassageRepairer::record(const Request& request, Repairs& out) {
  std::u32string_view text = passage_.text();
  std::size_t end = request.bytes.size();
  if (request.is_cut) {
    // The next passage starts behind a space if one is near, and never among characters that came from the same bytes.
    std::size_t kept = text.size() - std::min(text.size() / 2, overlap);
    if (const std::size_t space = text.rfind(' ', kept); space != text.npos && space > kept / 2) kept = space;
    while (kept > 0 && passage_.origin(kept).offset == passage_.origin(kept - 1).offset) --kept;
    if (kept > 0) {
      end = passage_.origin(kept).offset;
      text = text.substr(0, kept);
    }
  }
  const auto offset = [&](std::size_t index) { return index < text.size() ? passage_.origin(index).offset : end; };
  const auto story = [&](std::size_t index) { return index < text.size() ? passage_.origin(index).story : Story{}; };
  for (std::size_t first = 0, next = 0; first < text.size(); first = next) {
    next = first + 1;
    const Story told = story(first);
    if (told == 0 && offset(next) != offset(first)) continue;
    // A run goes on across a single space.
    while (next < text.size() && (story(next) == told || offset(next) == offset(next - 1) ||
                                  (text[next] == ' ' && story(next) == 0 && story(next + 1) == told))) {
      ++next;
    }
    // A garbled byte order mark marks nothing any more.
    std::size_t kept = first;
    const bool at_field = first == 0 ? request.starts_field : starts_field(text[first - 1]);
    while (at_field && kept < next && text[kept] == U'\uFEFF') ++kept;

    const std::size_t text_begin = out.text.size(), lost_count = out.lost.size();
    for (std::size_t i = kept; i < next; ++i) {
      if (text[i] == replacement_character) {
        out.lost.push_back(
            {{request.offset + offset(i), request.offset + offset(i + 1)}, out.text.size(), passage_.remnant(i)});
      }
      append_utf8(out.text, text[i]);
    }
    if (std::string_view(out.text).substr(text_begin) ==
        request.bytes.substr(offset(first), offset(next) - offset(first))) {
      out.text.resize(text_begin);
      out.lost.resize(lost_count);
    } else {
      out.patches.push_back({request.offset + offset(first), request.offset + offset(next), text_begin, out.text.size(),
                             stories_.tell(told)});
    }
  }
  return end;
}

}  // namespace charsift::repair
