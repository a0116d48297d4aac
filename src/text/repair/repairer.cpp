#include <algorithm>
#include <map>
#include <utility>

#include "base/drain.hpp"
#include "base/position.hpp"
#include "charsift/backlog.hpp"
#include "charsift/decoder.hpp"
#include "charsift/repair.hpp"
#include "syntax/php_serialized.hpp"
#include "text/codec/bom.hpp"
#include "text/detect/forms.hpp"
#include "text/repair/entry_points.hpp"
#include "text/repair/window_repairer.hpp"
#include "text/restore/restorer.hpp"

namespace charsift {
namespace {

/// Whether all that makes a window look binary is lines of UTF-16.
bool is_text_but_for_wide_lines(std::string_view window, bool last) {
  const std::vector<repair::WideLines> wide = repair::find_wide_lines(window, last);
  if (wide.empty()) return false;
  std::string rest;
  std::size_t at = 0;
  for (const repair::WideLines& lines : wide) {
    rest += window.substr(at, static_cast<std::size_t>(lines.range.begin) - at);
    at = static_cast<std::size_t>(lines.range.end);
  }
  // The window may end inside such a line.
  if (last || window.size() - at > repair::longest_passage) rest += window.substr(at);
  return !detection::is_binary(rest);
}

}  // namespace

class Repairer::State {
 public:
  State(const repair::Settings& settings, Listener on_change)
      : windows_(settings), on_change_(std::move(on_change)), observer_(settings.observer) {}

  Progress run(std::string_view in, std::span<char> out, bool last) {
    std::size_t read = 0, written = 0;
    while (backlog_.drain(out, written)) {
      // One byte more than a window shows that the window is not the last.
      const std::size_t room = repair::window_size + 1 - std::min(held_.size(), repair::window_size + 1);
      std::string_view taken = in.substr(read, room);
      read += taken.size();
      const bool ends = last && read == in.size();
      if (decoder_) {
        run_appending(*decoder_, taken, held_, ends);
      } else {
        held_ += taken;
      }
      if (held_.size() <= repair::window_size && (!ends || held_.empty())) {
        if (read == in.size()) return {Status::input_empty, read, written};
      } else if (std::exchange(started_, true) || !start(ends)) {
        take_window();
      }
    }
    return {Status::output_full, read, written};
  }

  RepairReport report;
  Faults faults;

 private:
  /// Sees what sort of input this is. Returns whether that changed what is held.
  bool start(bool ends) {
    const auto wide = codec::marked_wide_form(held_);
    if (!wide) {
      const std::string_view window = std::string_view(held_).substr(0, repair::window_size);
      report.binary = detection::is_binary(window) && !repair::starts_as_dump(window) &&
                      !is_text_but_for_wide_lines(window, window.size() == held_.size());
      return false;
    }
    const std::string bytes = std::exchange(held_, {});
    std::string_view rest = bytes;
    run_appending(decoder_.emplace(*wide), rest, held_, ends);
    report.stories.push_back({repair::describe(repair::Step{repair::Cause::not_utf8, *wide}), {1, 0, 1}});
    return true;
  }

  void take_window() {
    if (report.binary) return backlog_.bytes.swap(held_);
    const std::string_view window = std::string_view(held_).substr(0, repair::window_size);
    const bool is_last = window.size() == held_.size();
    const repair::WindowRepairs& repairs = windows_.repair(window, is_last);
    // A line end may be cut in two, so the count is taken on from the last window.
    PositionCounter lines = lines_;
    std::size_t counted = 0;
    const auto line_of = [&](std::size_t offset) {
      if (offset < counted) lines = lines_, counted = 0;
      lines.advance(window.substr(counted, offset - counted));
      counted = offset;
      return lines.line();
    };
    const auto note = [&](Places& places, std::size_t offset) {
      if (places.count++ == 0) places = {1, offset_ + offset, line_of(offset)};
    };
    for (const repair::LostCharacter& lost : repairs.lost) {
      if (observer_ == nullptr) break;
      if (lost.remnant.bytes[0] != 0)
        observer_->on_remnant({offset_ + lost.range.begin, offset_ + lost.range.end}, lost.remnant);
    }
    for (const repair::Patch& patch : repairs.patches) {
      RepairReport::Story& story = story_of(patch.story);
      note(story.places, patch.begin);
      const std::size_t size = patch.end - patch.begin;
      if (serialized_.is_inside(window, patch.begin) && size != patch.text_end - patch.text_begin)
        note(report.resized, patch.begin);
      if (!on_change_) continue;
      on_change_({{offset_ + patch.begin, offset_ + patch.end},
                  line_of(patch.begin),
                  window.substr(patch.begin, size),
                  repairs.replacement(patch),
                  story.text});
    }
    for (const repair::LostCharacter& lost : repairs.lost) {
      const ByteRange range = lost.range;
      note(report.lost, range.begin);
      faults.add({offset_ + range.begin, offset_ + range.end});
    }
    for (const repair::Doubt& doubt : repairs.doubts) note(suspicion_of(doubt, window).places, doubt.range.begin);
    for (const ByteRange& range : repairs.blobs) note(report.blobs, range.begin);
    serialized_.end_window(window, repairs.size);
    if (!is_last) line_of(repairs.size);
    lines_ = lines;
    offset_ += repairs.size;
    if (repairs.patches.empty()) {
      // Spares clean text a copy.
      backlog_.bytes.swap(held_);
      held_.assign(backlog_.bytes, repairs.size);
      backlog_.bytes.resize(repairs.size);
    } else {
      repairs.apply(window.substr(0, repairs.size), backlog_.bytes);
      held_.erase(0, repairs.size);
    }
  }

  RepairReport::Suspicion& suspicion_of(const repair::Doubt& doubt, std::string_view window) {
    const auto found = std::ranges::find(report.suspicions, doubt.story, &RepairReport::Suspicion::story);
    if (found != report.suspicions.end()) return *found;
    const std::string_view text = doubt.was_decoded ? "" : window.substr(doubt.range.begin, doubt.range.size());
    return report.suspicions.emplace_back(RepairReport::Suspicion{
        std::string(doubt.story), std::string(doubt.runner_up), doubt.was_decoded, std::string(text), doubt.reading});
  }

  RepairReport::Story& story_of(std::string_view story) {
    if (story.data() != latest_story_) {
      latest_story_ = story.data();
      latest_number_ = story_numbers_.try_emplace(story, report.stories.size()).first->second;
      if (latest_number_ == report.stories.size()) report.stories.push_back({std::string(story)});
    }
    return report.stories[latest_number_];
  }

  repair::WindowRepairer windows_;
  Listener on_change_;
  repair::Observer* observer_;
  std::optional<Decoder> decoder_;
  bool started_ = false;
  std::string held_;
  std::uint64_t offset_ = 0;  // Of the start of `held_`.
  PositionCounter lines_;
  detail::Backlog backlog_;
  php::SerializedStrings serialized_;
  std::map<std::string_view, std::size_t> story_numbers_;
  const char* latest_story_ = "";
  std::size_t latest_number_ = 0;
};

Repairer::Repairer(const repair::Settings& settings, Listener on_change, repair::Access /*tag*/) {
  if (!restore::Restorer::is_needed(settings.options)) {
    state_ = std::make_unique<State>(repair::checked(settings), std::move(on_change));
    return;
  }
  restorer_ = std::make_unique<restore::Restorer>(
      settings, std::move(on_change), [](const repair::Settings& plain, Listener listener) {
        auto repairer = std::make_unique<Repairer>(repair::Access::make(plain, std::move(listener)));
        const RepairReport* report = &repairer->report();
        return restore::Restorer::Middle{std::move(repairer), report};
      });
}
Repairer::Repairer(Repairer&&) noexcept = default;
Repairer& Repairer::operator=(Repairer&&) noexcept = default;
Repairer::~Repairer() = default;

Progress Repairer::run(std::string_view in, std::span<char> out, bool last) {
  return state_ ? state_->run(in, out, last) : restorer_->run(in, out, last);
}
Faults Repairer::faults() const noexcept { return state_ ? state_->faults : restorer_->faults(); }
const RepairReport& Repairer::report() const noexcept { return state_ ? state_->report : restorer_->report(); }

}  // namespace charsift
