#pragma once

#include <optional>

#include "charsift/transcode.hpp"
#include "cli/batch.hpp"

// How every command reads a document.
namespace charsift::cli {

struct Reporting {
  bool explain = false;
  /// Leaves out the warnings, but not a failure.
  bool silent = false;
  /// What to advise when malformed bytes stop the work.
  std::string_view malformed_advice = "--errors replace writes U+FFFD instead";
};

struct DocumentOutcome {
  Exit exit;
  TranscodeReport report;
};

/// Streams the job's input through a `Transcoder` into `sink`, then tells the user of all that was doubtful or changed.
DocumentOutcome read_document(Job& job, TranscodeOptions options, const Transcoder::Sink& sink,
                              const Reporting& reporting = {});

/// The telling alone, for a command that reads the document in its own way.
Exit tell_of_reading(Job& job, const TranscodeOptions& options, const TranscodeReport& report,
                     const Reporting& reporting = {});

/// In place, leaves a file alone if converting would destroy it or its encoding is in doubt, and returns the outcome.
std::optional<Exit> guard_original(Job& job, const TranscodeOptions& options);

/// An option that takes a normalization form.
void add_form_option(Parser& command, const std::string& names, const std::string& help, std::optional<Form>& form);

void say_warnings(Job& job, const Decision& decision);

}  // namespace charsift::cli
