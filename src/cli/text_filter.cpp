#include "cli/text_filter.hpp"
#include "cli/document_job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <memory>
#include <utility>

#include "base/ascii.hpp"
#include "base/families.hpp"
#include "base/position.hpp"
#include "base/whole_text.hpp"
#include "charsift/detect.hpp"
#include "charsift/transcode.hpp"
#include "cli/messages.hpp"
#include "report/words/words.hpp"

namespace charsift::cli {
namespace {

constexpr std::string_view mark = "\uFEFF";

// Pushes text through a stage, and notes where in the text its first fault is.
class Driver {
 public:
  Driver(Job& job, Stage& stage, const TextFilter& filter) : job_(job), stage_(stage), filter_(filter) {}

  void write(std::string_view text, bool last) {
    if (!std::exchange(started_, true) && take_prefix(text, mark)) {
      skipped_ = mark.size();
      if (filter_.keeps_mark && job_.starts_output()) emit(mark);
    }
    for (Status status = Status::output_full; status != Status::input_empty && !failed_;) {
      const Progress progress = stage_.run(text, {buffer_.get(), buffer_size}, last);
      emit({buffer_.get(), progress.written});
      status = progress.status;
      const bool stopped = status == Status::malformed || status == Status::unmappable;
      if (stopped && filter_.substitute) emit(*filter_.substitute);
      failed_ = stopped && !filter_.substitute;
      if (failed_ || !place_) advance(text.substr(0, progress.read));
      text.remove_prefix(progress.read);
    }
    job_.flush();
  }

  [[nodiscard]] bool failed() const noexcept { return failed_; }

  /// In any other encoding than UTF-8, the text's offsets are not the file's.
  [[nodiscard]] std::string where(const Decision& decision) const {
    const bool same = decision.encoding == Encoding::utf_8 || decision.ascii;
    return same ? describe(*place_) : fmt::format("line {}", place_->line);
  }

 private:
  static constexpr std::size_t buffer_size = 131072;

  void emit(std::string_view bytes) {
    if (bytes.empty()) return;
    job_.gather(bytes);
    if (filter_.watch) filter_.watch(bytes);
  }

  void advance(std::string_view read) {
    if (const Faults faults = stage_.faults(); faults.count > 0) {
      const std::uint64_t at = faults.first.begin;
      PositionCounter before_fault = lines_;
      before_fault.advance(read.substr(0, at - std::min(at, offset_)));
      place_ = {at + skipped_, before_fault.line()};
    }
    offset_ += read.size();
    lines_.advance(read);
  }

  Job& job_;
  Stage& stage_;
  const TextFilter& filter_;
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(buffer_size);
  std::uint64_t offset_ = 0, skipped_ = 0;
  PositionCounter lines_;
  std::optional<Place> place_;
  bool started_ = false, failed_ = false;
};

}  // namespace

SniffOptions text_source(const Job& job, SniffOptions options) {
  if (!options.type && options.content_type.empty()) options.type = DocumentType::text;
  // Text with NULs or other controls in it is still UTF-8, not unmarked UTF-16 or the web's default.
  if (!options.fallback && options.type == DocumentType::text) options.fallback = Encoding::utf_8;
  if (options.candidates.empty()) {
    std::ranges::copy_if(all_encodings(), std::back_inserter(options.candidates),
                         [](Encoding encoding) { return is_detectable(encoding) && !is_wide(encoding); });
  }
  return job.source(std::move(options));
}

Exit filter_text(Job& job, const SniffOptions& source, Stage& stage, const TextFilter& filter) {
  Driver driver(job, stage, filter);
  bool ascii = true;
  const TranscodeOptions options{.source = text_source(job, source),
                                 .malformed = filter.substitute ? Malformed::replace : Malformed::fail,
                                 .bom = WriteBom::keep};
  Transcoder reader(options, [&](std::string_view text) {
    ascii = ascii && is_all_ascii(text);
    driver.write(text, false);
  });
  for (bool last = false; !last && !driver.failed();) {
    const std::string_view chunk = job.input().read();
    last = !reader.write(chunk, chunk.empty()) || chunk.empty();
  }
  const TranscodeReport& report = reader.report();
  const Decision& decision = report.decision;
  driver.write({}, true);  // Also after malformed bytes: the stage may still hold good text.

  if (decision.binary) job.say("warning: this looks like binary data, not text");
  say_warnings(job, decision);
  if (driver.failed()) {
    job.say(driver.where(decision) + ": " + filter.failure());
    return Exit::bad_data;
  }
  if (report.failure) {
    job.say(
        fmt::format("{}: not valid {}; name the right encoding with --from, or pass it through charsift decode first",
                    describe(report.failure->place), name(decision.encoding)));
    return Exit::bad_data;
  }
  if (report.malformed.count > 0) {
    job.say(fmt::format("warning: {} in {} replaced with U+FFFD; the first at {}",
                        counted(report.malformed.count, "malformed sequence"), name(decision.encoding),
                        describe(report.malformed.first)));
  }
  if (decision.source == Source::detected && decision.encoding != Encoding::utf_8 && !ascii &&
      decision.warnings.empty()) {
    job.say(fmt::format("warning: this is not UTF-8, and was read as {}; --from names another encoding",
                        name(decision.encoding)));
  }
  if (const std::uint64_t count = stage.faults().count; count > 0) {
    job.say(fmt::format("warning: {} {}; the first at {}", counted(count, filter.noun), filter.fate,
                        driver.where(decision)));
  }
  return Exit::done;
}

void add_reference_options(Parser& command, Context& context, bool& replace) {
  command.choice<Context>("--context", "Where in a document the text stands (text)", context, options::contexts);
  command.choice<bool>("--errors",
                       "Stop at malformed bytes and what the context forbids (the default), or write U+FFFD", replace,
                       {{"fail", false}, {"replace", true}});
}

}  // namespace charsift::cli
