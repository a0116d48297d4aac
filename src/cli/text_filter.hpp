#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "charsift/escape.hpp"
#include "charsift/stage.hpp"
#include "cli/batch.hpp"

// What the commands that pass text through one stage share.
namespace charsift::cli {

struct TextFilter {
  /// The message for the stage's latest fault, which ends the work.
  std::function<std::string()> failure;
  /// If set, this is written for each such fault instead, and the work goes on; malformed input becomes U+FFFD.
  std::optional<std::string> substitute;
  /// For the warning about faults that did not end the work, such as "character" and "replaced with U+FFFD".
  std::string noun, fate;
  /// Whether the output starts with a byte order mark if the input did.
  bool keeps_mark = false;
  /// Sees all that is written.
  std::function<void(std::string_view)> watch;
};

/// The job's source options. Unless a type or header is given the input is plain text, since a declaration inside text
/// that is being escaped, or was decoded already, says nothing about it.
[[nodiscard]] SniffOptions text_source(const Job& job, SniffOptions options);

/// Decodes the job's input, and writes what `stage` makes of it.
Exit filter_text(Job& job, const SniffOptions& source, Stage& stage, const TextFilter& filter);

/// `--context`, and `--errors`, for `escape` and `unescape`.
void add_reference_options(Parser& command, Context& context, bool& replace);

}  // namespace charsift::cli
