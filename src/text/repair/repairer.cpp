#include <algorithm>
#include <map>
#include <stdexcept>

#include "base/drain.hpp"
#include "base/simd/scan.hpp"
#include "charsift/backlog.hpp"
#include "charsift/decoder.hpp"
#include "charsift/repair.hpp"
#include "text/detect/forms.hpp"
#include "text/repair/mender.hpp"
#include "text/repair/serialized.hpp"

namespace charsift {
namespace {

RepairOptions checked(RepairOptions options) {
  if (!options.legacy) return options;
  const Encoding given = *std::exchange(options.legacy, read_as(*options.legacy));
  if (repair::is_legacy_extension_of_ascii(*options.legacy)) return options;
  throw std::invalid_argument(std::string(name(given)) + " is not a legacy encoding that can be mixed with UTF-8");
}

std::optional<Encoding> marked_wide_form(std::string_view bytes) noexcept {
  for (const Encoding encoding : {Encoding::utf_32le, Encoding::utf_32be, Encoding::utf_16le, Encoding::utf_16be}) {
    if (bytes.starts_with(byte_order_mark(encoding))) return encoding;
  }
  return std::nullopt;
}

/// Turns offsets in a window, given in order, into line numbers.
class Lines {
 public:
  Lines(std::string_view window, std::uint64_t first) noexcept : window_(window), line_(first) {}

  std::uint64_t at(std::size_t offset) noexcept {
    line_ += simd::count_byte(window_.substr(seen_, offset - seen_), '\n');
    seen_ = offset;
    return line_;
  }

 private:
  std::string_view window_;
  std::uint64_t line_;
  std::size_t seen_ = 0;
};

}  // namespace

class Repairer::State {
 public:
  State(const RepairOptions& options, Listener on_change) : mender_(options), on_change_(std::move(on_change)) {}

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
    const auto wide = marked_wide_form(held_);
    if (!wide) {
      const std::string_view window = std::string_view(held_).substr(0, repair::window_size);
      report.binary = detection::is_binary(window) && !repair::starts_as_dump(window);
      return false;
    }
    const std::string bytes = std::exchange(held_, {});
    std::string_view rest = bytes;
    run_appending(decoder_.emplace(*wide), rest, held_, ends);
    note(story_of(repair::Story{}.then(repair::left_in(*wide))).places, 0, Lines({}, 1));
    return true;
  }

  void take_window() {
    if (report.binary) return backlog_.bytes.swap(held_);
    const std::string_view window = std::string_view(held_).substr(0, repair::window_size);
    const repair::Mended& mended = mender_.mend(window, window.size() == held_.size());
    Lines lines(window, line_);
    std::size_t copied = 0;
    for (const repair::Patch& patch : mended.patches) {
      const std::string_view before = window.substr(patch.begin, patch.end - patch.begin);
      const std::string_view after = mended.replacement(patch);
      backlog_.bytes.append(window.substr(copied, patch.begin - copied)).append(after);
      copied = patch.end;
      RepairReport::Story& story = story_of(patch.story);
      note(story.places, patch.begin, lines);
      if (before.size() != after.size() && serialized_.is_inside(window, patch.begin)) {
        note(report.resized, patch.begin, lines);
      }
      if (on_change_) {
        on_change_({{offset_ + patch.begin, offset_ + patch.end}, lines.at(patch.begin), before, after, story.text});
      }
    }
    for (const ByteRange& range : mended.lost) {
      note(report.lost, range.begin, Lines(window, line_));
      faults.add({offset_ + range.begin, offset_ + range.end});
    }
    for (const ByteRange& range : mended.blobs) note(report.blobs, range.begin, Lines(window, line_));
    serialized_.end_window(window, mended.size);
    line_ = lines.at(mended.size);
    offset_ += mended.size;
    if (mended.patches.empty()) {
      // Spares clean text a copy.
      backlog_.bytes.swap(held_);
      held_.assign(backlog_.bytes, mended.size);
      backlog_.bytes.resize(mended.size);
    } else {
      backlog_.bytes.append(window.substr(copied, mended.size - copied));
      held_.erase(0, mended.size);
    }
  }

  void note(Places& places, std::size_t offset, Lines lines) const noexcept {
    if (places.count++ > 0) return;
    places.first_offset = offset_ + offset;
    places.first_line = lines.at(offset);
  }

  RepairReport::Story& story_of(repair::Story story) {
    if (latest_story_ == story_numbers_.end() || latest_story_->first != story) {
      latest_story_ = story_numbers_.try_emplace(story, report.stories.size()).first;
      if (latest_story_->second == report.stories.size()) report.stories.push_back({story.tell()});
    }
    return report.stories[latest_story_->second];
  }

  repair::Mender mender_;
  Listener on_change_;
  std::optional<Decoder> decoder_;
  bool started_ = false;
  std::string held_;
  std::uint64_t offset_ = 0, line_ = 1;  // Of the start of `held_`.
  detail::Backlog backlog_;
  repair::SerializedStrings serialized_;
  std::map<repair::Story, std::size_t> story_numbers_;
  std::map<repair::Story, std::size_t>::iterator latest_story_ = story_numbers_.end();
};

Repairer::Repairer(RepairOptions options, Listener on_change)
    : state_(std::make_unique<State>(checked(options), std::move(on_change))) {}
Repairer::Repairer(Repairer&&) noexcept = default;
Repairer& Repairer::operator=(Repairer&&) noexcept = default;
Repairer::~Repairer() = default;

Progress Repairer::run(std::string_view in, std::span<char> out, bool last) { return state_->run(in, out, last); }
Faults Repairer::faults() const noexcept { return state_->faults; }
const RepairReport& Repairer::report() const noexcept { return state_->report; }

Result fix(std::string_view bytes, const RepairOptions& options) { return run_all(Repairer(options), bytes); }

}  // namespace charsift
