#include "document/fix/columns.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "base/ascii.hpp"
#include "base/simd/validate.hpp"
#include "base/whole_text.hpp"

namespace charsift::fixing {
namespace {

/// A column becomes its own evidence when one window has this many of its values.
constexpr std::size_t fewest_values = 4;
/// These bound the memory.
constexpr std::size_t most_columns = 256, most_keys_judged = 4096, longest_key_kept = 256;
/// A body is shown this many values ahead. From then on it learns from those that it repairs.
constexpr std::size_t sample_size = 300;

/// The further changes are made by the repairer of plain text there.
repair::Settings without_further_changes(repair::Settings settings) {
  settings.options.references = settings.options.typography = false;
  settings.options.form.reset();
  return settings;
}

/// For bytes that are not UTF-8.
bool may_be_binary(std::string_view bytes) noexcept {
  return std::ranges::count_if(bytes, [](char c) { return in_range(c, 0, 0x1F) && !is_space(c); }) > 1;
}

/// Line ends stay, so that lines are counted as before.
void blank_out(std::span<char> bytes) noexcept {
  for (char& c : bytes) c = c == '\n' || c == '\r' ? c : '\t';
}

}  // namespace

ColumnRepairer::ColumnRepairer(const FinderOptions& options)
    : options_(options),
      shared_{repair::ValueRepairer(options.settings)},
      escapes_{repair::ValueRepairer(without_further_changes(options.settings))} {}

WindowRepairs ColumnRepairer::repair(std::string_view window, std::uint64_t offset, std::span<const Value> values,
                                     std::string& rest) {
  window_ = window;
  offset_ = offset;
  make_tasks(values, rest);
  assign_tasks();

  WindowRepairs out;
  learn(escapes_, escapes_.tasks);
  repair_tasks(escapes_, out);
  for (const Replacement& made : out.replacements) {
    blank_out(std::span(rest).subspan(static_cast<std::size_t>(made.range.begin),
                                      static_cast<std::size_t>(made.range.size())));
  }

  std::size_t used = 0, garbled = 0;
  for (auto& [column, body] : columns_) {
    if (body.tasks.empty()) continue;
    learn(body, body.tasks);
    ++used;
    garbled += repair_tasks(body, out) * 10 >= body.tasks.size() * 8 ? 1 : 0;
  }
  // If several columns are garbled throughout and none is sound, it was the file that was misread, with its rare
  // values.
  if (used > 1 && garbled == used && !shared_.tasks.empty() && !std::exchange(has_shared_all_, true)) {
    std::vector<const Task*> all;
    for (const Task& task : tasks_) {
      if (task.value->object == 0) all.push_back(&task);
    }
    shared_.sampled = 0;
    learn(shared_, all);
  }
  learn(shared_, shared_.tasks);
  kept_keys_.clear();
  repair_tasks(shared_, out);
  std::ranges::sort(kept_keys_, {}, &ByteRange::end);
  std::erase_if(out.replacements, [this](const Replacement& made) {
    const auto key = std::ranges::lower_bound(kept_keys_, made.range.end, {}, &ByteRange::end);
    return key != kept_keys_.end() && key->begin <= made.range.begin;
  });
  return out;
}

void ColumnRepairer::make_tasks(std::span<const Value> values, std::string& rest) {
  const auto raw_of = [this](const Value& value) { return window_.substr(value.begin, value.end - value.begin); };
  const bool is_all_utf8 = is_valid_utf8(window_);
  const auto is_legacy = [&](const Value& value) {
    return !is_all_utf8 && simd::valid_utf8_size(raw_of(value)) < value.end - value.begin;
  };
  // Among legacy text, a short value can be well-formed by accident.
  const bool is_mostly_legacy = !is_all_utf8 && std::ranges::count_if(values, is_legacy) * 2 > std::ssize(values);

  tasks_.clear();
  texts_.clear();
  for (const Value& value : values) {
    const std::string_view raw = raw_of(value);
    const bool is_markup = value.escaping.kind == Escaping::Kind::references, legacy = is_legacy(value);
    const bool may_be_legacy = legacy || (is_mostly_legacy && !has_unicode_escape(raw, value.escaping));
    // A further change may need quotes or escapes, which only a repair of the whole value can give.
    const bool needs_whole = options_.asks_more() && value.is_selected && !(legacy && may_be_binary(raw));
    const bool is_whole = !is_markup && (!may_be_legacy || needs_whole);
    if (is_whole) blank_out(std::span(rest).subspan(value.begin, raw.size()));
    if (!value.is_selected) continue;
    if (!is_whole && (options_.settings.options.references || !has_unicode_escape(raw, value.escaping))) continue;
    const std::size_t begin = texts_.size();
    unescape(raw, value.escaping, !is_whole, texts_);
    tasks_.push_back({&value, is_whole ? Scope::all : Scope::escapes, may_be_legacy, begin, texts_.size()});
  }
}

void ColumnRepairer::assign_tasks() {
  const auto has_column = [](const Task& task) { return !task.is_legacy && task.value->object == 0; };
  if (columns_.size() == most_columns)
    std::erase_if(columns_, [](const auto& entry) { return entry.second.tasks.empty(); });
  for (auto& [column, body] : columns_) body.tasks.clear();
  shared_.tasks.clear();
  escapes_.tasks.clear();

  std::unordered_map<std::size_t, std::size_t> newcomers;
  for (const Task& task : tasks_) {
    const std::size_t column = task.value->column;
    if (task.scope == Scope::escapes || !has_column(task) || columns_.contains(column)) continue;
    if (++newcomers[column] == fewest_values && columns_.size() < most_columns) {
      columns_.emplace(column, Body{repair::ValueRepairer(options_.settings)});
    }
  }
  for (const Task& task : tasks_) {
    const auto own = has_column(task) ? columns_.find(task.value->column) : columns_.end();
    (task.scope == Scope::escapes ? escapes_ : own != columns_.end() ? own->second : shared_).tasks.push_back(&task);
  }
}

void ColumnRepairer::learn(Body& body, std::span<const Task* const> tasks) const {
  if (body.sampled >= sample_size || tasks.empty()) return;
  std::vector<std::string_view> sample, keys;
  for (std::size_t i = 0; i < tasks.size(); i += 1 + tasks.size() / (2 * sample_size)) {
    (tasks[i]->value->object != 0 ? keys : sample).push_back(text_of(*tasks[i]));
  }
  // A key that every object has is one piece of evidence.
  std::ranges::sort(keys);
  std::ranges::unique_copy(keys, std::back_inserter(sample));
  body.sampled += sample.size();
  body.repairer.learn(sample);
}

std::size_t ColumnRepairer::repair_tasks(Body& body, WindowRepairs& out) {
  std::size_t changed = 0;
  for (const Task* task : body.tasks) {
    if (task->value->object != 0 && task->scope == Scope::all) {
      repair_key(*task, out);
    } else if (const repair::Repairs& repairs = body.repairer.repair(text_of(*task)); !repairs.empty()) {
      changed += repairs.patches.empty() ? 0 : 1;
      write_patches(window_, *task->value, task->scope, text_of(*task), repairs, out);
    }
  }
  return changed;
}

void ColumnRepairer::repair_key(const Task& task, WindowRepairs& out) {
  const std::string text(text_of(task));
  auto judged = keys_.find(text);
  if (judged == keys_.end() && keys_.size() < most_keys_judged && text.size() <= longest_key_kept) {
    judged = keys_.emplace(text, shared_.repairer.repair(text)).first;
  }
  const repair::Repairs& repairs = judged != keys_.end() ? judged->second : shared_.repairer.repair(text);
  std::string repaired;
  repairs.apply(text, repaired);
  const Value& key = *task.value;
  const ByteRange place{offset_ + key.begin, offset_ + key.end};
  const std::optional<ByteRange> kept = key_guard_.add(key.object, key.depth, place, text, repaired);
  if (kept != place && !repairs.empty()) write_patches(window_, key, Scope::all, text, repairs, out);
  if (!kept) return;
  if (kept->begin < offset_) {
    out.duplicate_keys.push_back({key.begin, key.end});
  } else {
    out.withheld.push_back({kept->begin - offset_, kept->end - offset_});
    kept_keys_.push_back(out.withheld.back());
  }
}

}  // namespace charsift::fixing
