#include "text/restore/restorer.hpp"

#include <algorithm>
#include <stdexcept>

#include "base/whole_text.hpp"
#include "text/restore/original/original_stage.hpp"
#include "text/restore/spelling.hpp"

namespace charsift::restore {

Restorer::Restorer(const repair::Settings& settings, Repairer::Listener on_change, const MakeMiddle& make_middle)
    : on_change_(std::move(on_change)) {
  const RepairOptions& options = settings.options;
  if (options.guess && options.lexicon.empty()) {
    throw std::invalid_argument("guessing needs the lexicon; pass its bytes, or link charsift::charsift, which has it");
  }
  repair::Settings plain = settings;
  plain.options.guess = false;
  plain.options.original.reset();
  plain.observer = options.guess ? static_cast<repair::Observer*>(this) : nullptr;
  middle_ = make_middle(plain, [this](const Change& change) { on_repair(change); });
  repair_ = middle_.stage.get();

  std::vector<std::unique_ptr<Stage>> stages;
  if (options.original) {
    auto stage = std::make_unique<OriginalStage>(*options.original, repair::checked(plain).options.legacy,
                                                 [this](const Change& change) {
                                                   before_original_.add(change.range, change.after.size());
                                                   tell(change);
                                                 });
    original_ = stage.get();
    stages.push_back(std::move(stage));
  }
  stages.push_back(std::move(middle_.stage));
  if (options.guess) {
    auto stage =
        std::make_unique<GuessStage>(options.lexicon, on_change_ != nullptr, static_cast<GuessStage::Client&>(*this));
    guesses_ = stage.get();
    if (original_ != nullptr) guesses_->learn(original_->original_start(), Escapes::none);
    stages.push_back(std::move(stage));
  }
  chain_.emplace(std::move(stages));
}

Restorer::~Restorer() = default;

Progress Restorer::run(std::string_view in, std::span<char> out, bool last) {
  const Progress progress = chain_->run(in, out, last);
  report_.binary = is_binary();
  if (last && progress.status == Status::input_empty && !std::exchange(is_finished_, true)) finish_report();
  return progress;
}

Faults Restorer::faults() const noexcept {
  if (guesses_ != nullptr) return faults_;
  const Faults own = repair_->faults();
  return own.count == 0 ? own
                        : Faults{own.count, before_original_.input_of(own.first), before_original_.input_of(own.last)};
}

void Restorer::tell(const Change& change) {
  auto story = std::ranges::find(report_.stories, change.story, &RepairReport::Story::text);
  if (story == report_.stories.end()) story = report_.stories.insert(story, {std::string(change.story)});
  note(story->places, change.range.begin, change.line);
  has_written_utf8_ = has_written_utf8_ || !is_all_ascii(change.after);
  if (on_change_) on_change_(change);
}

void Restorer::on_repair(const Change& change) {
  Change shifted = change;
  shifted.range = before_original_.input_of(change.range);
  tell(shifted);
  if (guesses_ == nullptr) return;
  const std::uint64_t output = before_repair_.add(change.range, change.after.size());
  const auto end = remnants_.lower_bound(change.range.end);
  if (auto next = remnants_.lower_bound(change.range.begin); next != end) {
    replacement_.read(change.after, escapes());
    const std::u32string_view text = replacement_.text();
    // If it also has marks of which nothing is left, it is not known which is which.
    const bool are_in_step = std::ranges::count(text, mark) == std::distance(next, end);
    for (std::size_t at = 0; are_in_step && at < text.size(); ++at) {
      if (text[at] == mark) guesses_->add_remnant({output + replacement_.offset_of(at), (next++)->second});
    }
  }
  remnants_.erase(remnants_.begin(), end);
}

void Restorer::on_remnant(ByteRange range, const repair::Remnant& remnant) { remnants_.emplace(range.begin, remnant); }

void Restorer::on_selected(ByteRange range) { selected_.push_back(range); }

bool Restorer::may_change(ByteRange range) const {
  if (!middle_.selects()) return true;
  const ByteRange input = before_repair_.input_of(range);
  const auto value = std::ranges::upper_bound(selected_, input.begin, {}, &ByteRange::end);
  return value != selected_.end() && value->begin < input.end;
}

void Restorer::on_guess(const Change& change, bool resizes_serialized_string) {
  Change shifted = change;
  shifted.range = before_original_.input_of(before_repair_.input_of(change.range));
  if (resizes_serialized_string) note(report_.resized, shifted.range.begin, change.line);
  tell(shifted);
}

void Restorer::on_lost(ByteRange range, std::uint64_t line) {
  const ByteRange input = before_original_.input_of(before_repair_.input_of(range));
  note(report_.lost, input.begin, line);
  faults_.add(input);
}

void Restorer::on_progress(std::uint64_t offset) {
  const std::uint64_t input = before_repair_.input_of({offset, offset}).begin;
  before_repair_.forget_before(offset);
  while (!selected_.empty() && selected_.front().end < input) selected_.pop_front();
  remnants_.erase(remnants_.begin(), remnants_.lower_bound(input));
}

void Restorer::finish_report() {
  RepairReport whole = *middle_.report;
  for (Places* places : {&whole.lost, &whole.resized, &whole.blobs}) {
    if (places->count > 0)
      places->first_offset = before_original_.input_of({places->first_offset, places->first_offset}).begin;
  }
  if (guesses_ != nullptr) whole.lost = report_.lost;
  if (whole.resized.count == 0) whole.resized = {0, report_.resized.first_offset, report_.resized.first_line};
  whole.resized.count += report_.resized.count;
  // A change to all of the text, as from UTF-16, has a story but was not told.
  std::erase_if(whole.stories, [this](const RepairReport::Story& story) {
    return std::ranges::count(report_.stories, story.text, &RepairReport::Story::text) > 0;
  });
  if (original_ != nullptr) {
    whole.unaligned = original_->unaligned();
    if (const auto wide = original_->wide_form())
      whole.stories.push_back({std::string(name(*wide)) + " in place of UTF-8", {1, 0, 1}});
  }
  whole.stories.insert(whole.stories.end(), report_.stories.begin(), report_.stories.end());
  std::ranges::stable_sort(whole.stories, {},
                           [](const RepairReport::Story& story) { return story.places.first_offset; });
  report_ = std::move(whole);
}

}  // namespace charsift::restore
