#include "document/fix/structured_repair.hpp"

#include <algorithm>
#include <utility>

#include "base/ascii.hpp"
#include "base/simd/scan.hpp"
#include "base/utf8.hpp"
#include "base/whole_text.hpp"
#include "document/evidence.hpp"
#include "document/fix/trail_bytes.hpp"
#include "text/escape/reference.hpp"
#include "text/repair/entry_points.hpp"

namespace charsift::fixing {
namespace {

std::unique_ptr<ValueFinder> make_finder(const FinderOptions& options, const SyntaxChoice& choice,
                                         const std::string& file_name, std::string_view head) {
  if (choice.syntax == Syntax::json) return make_json_finder(options);
  if (choice.syntax == Syntax::csv) return make_csv_finder(options, choice.dialect, head.substr(mark_size(head)));
  const bool is_xml = choice.syntax == Syntax::xml;
  const markup::Scanner scanner(is_xml ? markup::Dialect::xml : markup::Dialect::html,
                                loading::server_code_in(head, {.file_name = file_name}));
  return make_markup_finder(options, scanner, is_xml && head.substr(0, 1024).find("//DTD XHTML") != head.npos);
}

Places joined(const Places& one, const Places& other) noexcept {
  Places all = other.count == 0 || (one.count > 0 && one.first_offset < other.first_offset) ? one : other;
  all.count = one.count + other.count;
  return all;
}

/// Keeps one suspicion for each story, with the example that comes first.
void add_suspicion(std::vector<RepairReport::Suspicion>& all, RepairReport::Suspicion suspicion) {
  const auto known = std::ranges::find(all, suspicion.story, &RepairReport::Suspicion::story);
  if (known == all.end()) return all.push_back(std::move(suspicion));
  const Places places = joined(known->places, suspicion.places);
  if (suspicion.places.first_offset < known->places.first_offset) *known = std::move(suspicion);
  known->places = places;
}

/// With references for the markup that a further change has made.
std::string without_new_markup(std::string_view after, std::string_view before, const Escaping& escaping,
                               bool expands_references) {
  std::string text;
  for (const char c : after) {
    const bool is_markup = is_ascii(static_cast<std::uint8_t>(c)) && needs_escape(c, escaping);
    if (is_markup && (c == '&' ? expands_references : before.find(c) == before.npos)) {
      text += escaping::write_reference(static_cast<char32_t>(c), escaping.context, ReferenceStyle::decimal);
    } else {
      text += c;
    }
  }
  return text;
}

/// For a change in a script, style, comment, tag or CDATA section, where no reference can stand in for a character.
bool changes_syntax(std::string_view before, std::string_view after, bool is_cdata) {
  const auto gain = [&](char c) { return std::ranges::count(after, c) - std::ranges::count(before, c); };
  const std::string_view signs = is_cdata ? "]>" : "\n\r!\"#$%&'()*+-/:;<=>?@[\\]^`{|}~";
  // Normalization can also join a delimiter with a stroke behind it.
  return std::ranges::any_of(signs, [&](char c) { return gain(c) > 0 || (gain(c) < 0 && in_range(c, '<', '>')); });
}

}  // namespace

StructuredRepair::StructuredRepair(FinderOptions options, const SyntaxChoice& choice, const SyntaxOptions& syntax,
                                   std::string_view head, Repairer::Listener on_change, Problems& problems)
    : options_(std::move(options)),
      choice_(choice),
      is_type_given_(syntax.type != Syntax::automatic),
      on_change_(std::move(on_change)),
      problems_(problems),
      finder_(make_finder(options_, choice, syntax.file_name, head)),
      text_(repair::Access::make(options_.settings, [this](const Change& change) { take_change(change); })) {}

void StructuredRepair::add(Replacement replacement) {
  replacement.story = kept_story(replacement.story);
  value_changes_.push_back(std::move(replacement));
}

std::size_t StructuredRepair::take(std::string_view window, bool last, std::string& out) {
  const std::string_view scanned =
      is_markup() ? window : without_false_syntax(window, options_.settings.options.legacy, syntax_bytes_);
  found_.values.clear();
  found_.malformed.clear();
  found_.cdata.clear();
  window = window.substr(0, finder_->find(scanned, offset_ == 0 ? mark_size(window) : 0, last, found_));
  held_ += window;
  rest_ = window;
  if (offset_ == 0 && rest_.starts_with("\uFEFF")) rest_.replace(0, 3, 3, '\t');
  if (choice_.syntax == Syntax::csv && choice_.dialect.has_control_separator()) {
    std::ranges::replace_if(rest_, csv::is_separating_control, '\t');
  }
  note_repairs(window, columns_.repair(window, offset_, found_.values, rest_));
  if (!options_.fields.empty() || (is_markup() && options_.asks_more())) {
    for (const Value& value : found_.values) {
      if (value.is_selected) open_values_.push_back({{offset_ + value.begin, offset_ + value.end}, value.escaping});
    }
  }
  for (const ByteRange range : found_.cdata) open_cdata_.push_back({offset_ + range.begin, offset_ + range.end});
  // Most documents leave nothing to the repairer of plain text, which then never needs to run.
  if (!is_text_started_ && (options_.settings.options.references || simd::plain_ascii_prefix(rest_) < rest_.size())) {
    start_text();
  }
  if (is_text_started_) repair_text(rest_, last);
  if (options_.will_guess() && (choice_.syntax == Syntax::json || !options_.fields.empty())) {
    for (const Value& value : found_.values) {
      if (!value.is_selected || value.object != 0) continue;
      options_.settings.observer->on_selected({offset_ + value.begin, offset_ + value.end});
    }
  }
  offset_ += window.size();
  lines_.advance(window);
  ends_in_cr_ = window.ends_with('\r');

  write_until(last || !is_text_started_ ? offset_ : std::max(text_final_until_, held_offset_), out);
  if (last) problems_.missing_fields = finder_->missing_fields();
  return window.size();
}

void StructuredRepair::note_repairs(std::string_view window, WindowRepairs repairs) {
  // Text that breaks the syntax is still repaired as plain text, which misses only escapes and fields.
  std::erase_if(found_.malformed, [&](ByteRange range) {
    const bool has_escape = held({offset_ + range.begin, offset_ + range.end}).find("\\u") != window.npos;
    return options_.fields.empty() && (choice_.syntax != Syntax::json || (!is_type_given_ && !has_escape));
  });
  note(problems_.malformed, found_.malformed, window);
  note(problems_.withheld, repairs.withheld, window);
  note(problems_.duplicate_keys, repairs.duplicate_keys, window);
  note(resized_, repairs.resized, window);
  note(lost_, repairs.lost, window);
  for (const ByteRange range : repairs.lost) faults_.add({offset_ + range.begin, offset_ + range.end});

  for (const repair::LostCharacter& lost : repairs.remnants) {
    if (!options_.will_guess()) break;
    options_.settings.observer->on_remnant({offset_ + lost.range.begin, offset_ + lost.range.end}, lost.remnant);
  }

  std::ranges::sort(repairs.suspicions, {}, [](const auto& entry) { return entry.first.begin; });
  for (auto& [range, suspicion] : repairs.suspicions) {
    std::vector<ByteRange> place{range};
    // Only the first place of a story needs its line.
    const bool is_known = std::ranges::count(suspicions_, suspicion.story, &RepairReport::Suspicion::story) > 0;
    suspicion.places = {1, offset_ + range.begin};
    if (!is_known) note(suspicion.places = {}, place, window);
    add_suspicion(suspicions_, std::move(suspicion));
  }

  const auto begin_of = [](const Replacement& replacement) { return replacement.range.begin; };
  std::ranges::stable_sort(repairs.replacements, {}, begin_of);
  PositionCounter lines = lines_;
  std::uint64_t counted = offset_;
  for (Replacement& replacement : repairs.replacements) {
    replacement.range = {offset_ + replacement.range.begin, offset_ + replacement.range.end};
    lines.advance(held({std::exchange(counted, replacement.range.begin), replacement.range.begin}));
    replacement.line = lines.line();
    add(std::move(replacement));
  }
  if (offset_ == 0) std::ranges::stable_sort(value_changes_, {}, begin_of);
}

/// Sorts `ranges`, which lie in `window`.
void StructuredRepair::note(Places& places, std::vector<ByteRange>& ranges, std::string_view window) const {
  std::ranges::sort(ranges, {}, &ByteRange::begin);
  if (places.count == 0 && !ranges.empty()) {
    PositionCounter lines = lines_;
    lines.advance(window.substr(0, static_cast<std::size_t>(ranges.front().begin)));
    places = {0, offset_ + ranges.front().begin, lines.line()};
  }
  places.count += ranges.size();
}

/// Gives it as many bytes and lines as have passed, so that it counts positions in the document.
void StructuredRepair::start_text() {
  is_text_started_ = true;
  const auto feed = [this](std::uint64_t count, char c) {
    const std::string filler(static_cast<std::size_t>(std::min<std::uint64_t>(count, window_size)), c);
    for (std::size_t size = 0; count > 0; count -= size) {
      size = static_cast<std::size_t>(std::min<std::uint64_t>(count, filler.size()));
      repair_text(std::string_view(filler).substr(0, size), false);
    }
  };
  const std::uint64_t line_ends = lines_.line() - 1, final_cr = ends_in_cr_ ? 1 : 0;
  feed(offset_ - line_ends, '\t');
  feed(line_ends - final_cr, '\n');
  feed(final_cr, '\r');
}

/// Only the changes are of use. The size of the output tells how far they are complete.
void StructuredRepair::repair_text(std::string_view rest, bool last) {
  scratch_.resize(16 << 10);
  for (Status status = Status::output_full; status != Status::input_empty;) {
    const Progress progress = text_.run(rest, scratch_, last);
    rest.remove_prefix(progress.read);
    text_final_until_ += progress.written;
    status = progress.status;
  }
}

void StructuredRepair::take_change(const Change& change) {
  text_final_until_ = text_final_until_ + change.before.size() - change.after.size();
  const std::string_view story = kept_story(change.story);
  std::string_view before = change.before, after = change.after;
  if (change.range.begin >= held_offset_ && before == held(change.range))
    return add_text_change({change.range, std::string(after), story, change.line});

  // It reaches across tabs that stand for other bytes, so only what lies between them is changed.
  if (std::ranges::count(before, '\t') != std::ranges::count(after, '\t')) {
    problems_.withheld = joined(problems_.withheld, {1, change.range.begin, change.line});
    return;
  }
  for (std::uint64_t at = change.range.begin; at <= change.range.end;) {
    const std::string_view old_part = take_until(before, "\t"), new_part = take_until(after, "\t");
    if (old_part != new_part) add_text_change({{at, at + old_part.size()}, std::string(new_part), story, change.line});
    at += old_part.size() + 1;
    take_prefix(before, "\t");
    take_prefix(after, "\t");
  }
}

void StructuredRepair::add_text_change(Replacement replacement) {
  const std::string_view before = held(replacement.range);
  close_until(replacement.range.begin);
  const bool is_in_value = !open_values_.empty() && open_values_.front().range.begin < replacement.range.end;
  if (!is_in_value && !options_.fields.empty()) {
    const bool is_legacy = !is_valid_utf8(before);
    if (is_legacy) problems_.undecoded = joined(problems_.undecoded, {1, replacement.range.begin, replacement.line});
    return;
  }
  if (is_markup() && options_.asks_more()) {
    const std::uint64_t begin = replacement.range.begin;
    if (is_in_value && open_values_.front().range.begin <= begin) {
      replacement.bytes = without_new_markup(replacement.bytes, before, open_values_.front().escaping,
                                             options_.settings.options.references);
    } else if (changes_syntax(before, replacement.bytes, !open_cdata_.empty() && open_cdata_.front().begin <= begin)) {
      problems_.withheld = joined(problems_.withheld, {1, begin, replacement.line});
      return;
    }
  }
  if (replacement.bytes != before) text_changes_.push_back(std::move(replacement));
}

void StructuredRepair::write_until(std::uint64_t end, std::string& out) {
  std::uint64_t at = held_offset_;
  while (!value_changes_.empty() || !text_changes_.empty()) {
    const bool is_of_value =
        text_changes_.empty() ||
        (!value_changes_.empty() && value_changes_.front().range.begin < text_changes_.front().range.begin);
    std::deque<Replacement>& changes = is_of_value ? value_changes_ : text_changes_;
    const Replacement& change = changes.front();
    if (change.range.begin < at) {  // Text has been repaired across a label.
      problems_.withheld = joined(problems_.withheld, {1, change.range.begin, change.line});
      changes.pop_front();
      continue;
    }
    if (change.range.end > end) {
      end = std::min(end, change.range.begin);
      break;
    }
    out.append(held({at, change.range.begin})).append(change.bytes);
    at = change.range.end;
    has_written_utf8_ = has_written_utf8_ || !is_all_ascii(change.bytes);
    std::size_t& number = story_numbers_.find(change.story)->second;
    if (number == 0) {
      stories_.push_back({std::string(change.story), {0, change.range.begin, change.line}});
      number = stories_.size();
    }
    ++stories_[number - 1].places.count;
    if (on_change_) on_change_({change.range, change.line, held(change.range), change.bytes, change.story});
    changes.pop_front();
  }
  out += held({at, end});
  held_.erase(0, static_cast<std::size_t>(end - held_offset_));
  held_offset_ = end;
  close_until(end);
}

void StructuredRepair::close_until(std::uint64_t offset) {
  while (!open_values_.empty() && open_values_.front().range.end <= offset) open_values_.pop_front();
  while (!open_cdata_.empty() && open_cdata_.front().end <= offset) open_cdata_.pop_front();
}

/// A column's repairer, which owns the story, may be gone before the change is written.
std::string_view StructuredRepair::kept_story(std::string_view story) {
  const auto known = story_numbers_.find(story);
  return (known != story_numbers_.end() ? known : story_numbers_.emplace(story, 0).first)->first;
}

std::string_view StructuredRepair::held(ByteRange range) const noexcept {
  return std::string_view(held_).substr(static_cast<std::size_t>(range.begin - held_offset_),
                                        static_cast<std::size_t>(range.size()));
}

RepairReport StructuredRepair::report() const {
  RepairReport report = text_.report();
  report.stories = stories_;
  report.lost = joined(report.lost, lost_);
  report.resized = joined(report.resized, resized_);
  for (const RepairReport::Suspicion& suspicion : suspicions_) add_suspicion(report.suspicions, suspicion);
  return report;
}

Faults StructuredRepair::faults() const noexcept {
  const Faults others = text_.faults();
  if (faults_.count == 0 || others.count == 0) return faults_.count == 0 ? others : faults_;
  return {faults_.count + others.count, std::ranges::min(faults_.first, others.first, {}, &ByteRange::begin),
          std::ranges::max(faults_.last, others.last, {}, &ByteRange::begin)};
}

}  // namespace charsift::fixing
