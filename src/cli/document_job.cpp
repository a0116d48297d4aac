#include "cli/document_job.hpp"

#include <fmt/format.h>

#include <utility>

#include "cli/explain.hpp"
#include "cli/messages.hpp"
#include "document/warnings.hpp"
#include "jobs/convert/in_place.hpp"
#include "report/words/words.hpp"

namespace charsift::cli {
namespace {

void report_changes(Job& job, const TranscodeOptions& options, const TranscodeReport& report) {
  if (report.malformed.count > 0) {
    job.say(fmt::format("warning: {} in {} {}; the first at {}", counted(report.malformed.count, "malformed sequence"),
                        name(report.decision.encoding),
                        options.malformed == Malformed::skip ? "dropped" : "replaced with U+FFFD",
                        describe(report.malformed.first)));
  }
  const std::pair<const Tally&, std::string_view> tallies[] = {
      {report.recomposed, "written in an equivalent spelling"},
      {report.escaped, "escaped"},
      {report.approximated, "approximated"},
      {report.lost, options.unmappable == Unmappable::skip ? "dropped" : "replaced with ?"},
  };
  for (const auto& [tally, fate] : tallies) {
    if (tally.count == 0) continue;
    job.say(fmt::format("warning: {} that {} lacks {}; the first is {} at {}", counted(tally.count, "character"),
                        name(options.to), fate, describe(tally.first.character), describe(tally.first)));
  }
}

std::string failure_message(const TranscodeFailure& failure, const TranscodeOptions& options, const Decision& decision,
                            const Reporting& reporting) {
  const std::string place = describe(failure.place);
  if (failure.cause == TranscodeFailure::Cause::malformed) {
    return fmt::format("{}: not valid {} ({}); name the right encoding with --from, or {}", place,
                       name(decision.encoding), name(decision.source), reporting.malformed_advice);
  }
  if (failure.cause == TranscodeFailure::Cause::too_many_marks) {
    return fmt::format("{}: a character with more than {} bytes of combining marks cannot be normalized", place,
                       Normalizer::max_sequence);
  }
  const std::string problem =
      fmt::format("{}: {} cannot be written in {}", place, describe(failure.place.character), name(options.to));
  if (!failure.obstacle.empty()) {
    return fmt::format("{}, and nothing can stand for it {}; edit it, or use --unmappable question or skip", problem,
                       failure.obstacle);
  }
  if (failure.place.character == 0xFEFF && failure.place.offset == 0) return problem + "; --bom strip drops it";
  return problem + "; --unmappable html, translit or skip gets past it";
}

}  // namespace

void say_warnings(Job& job, const Decision& decision) {
  for (const std::string& warning : loading::word_warnings(decision, command_vocabulary))
    job.say("warning: " + warning);
}

DocumentOutcome read_document(Job& job, TranscodeOptions options, const Transcoder::Sink& sink,
                              const Reporting& reporting) {
  options.source = job.source(std::move(options.source));
  options.source.samples = reporting.explain;
  Transcoder transcoder(options, sink);
  for (bool last = false; !last;) {
    const std::string_view chunk = job.input().read();
    last = !transcoder.write(chunk, chunk.empty()) || chunk.empty();
    job.flush();
  }

  return {tell_of_reading(job, options, transcoder.report(), reporting), transcoder.report()};
}

Exit tell_of_reading(Job& job, const TranscodeOptions& options, const TranscodeReport& report,
                     const Reporting& reporting) {
  if (reporting.explain) job.say_lines(explain(job.input().name(), report.decision));
  if (!reporting.silent) {
    if (report.decision.binary) job.say("warning: this looks like binary data, not text");
    say_warnings(job, report.decision);
    report_changes(job, options, report);
  }
  if (report.failure) job.say(failure_message(*report.failure, options, report.decision, reporting));
  return report.failure ? Exit::bad_data : Exit::done;
}

std::optional<Exit> guard_original(Job& job, const TranscodeOptions& options) {
  if (!job.batch().in_place) return std::nullopt;
  const SniffOptions source = job.source(options.source);
  if (const auto hazard = transcoding::find_hazard(job.input(), source, options.to)) {
    if (hazard->can_be_forced && job.batch().force) return std::nullopt;
    return job.skip(hazard->reason + (hazard->can_be_forced ? "; --force converts it anyway" : ""));
  }
  const std::string doubt = transcoding::find_doubt(job.input(), source, options);
  if (doubt.empty()) return std::nullopt;
  job.say("left as it is: " + doubt);
  return Exit::bad_data;
}

void add_form_option(Parser& command, const std::string& names, const std::string& help, std::optional<Form>& form) {
  command.choice<Form>(names, help, form, options::forms);
}

}  // namespace charsift::cli
