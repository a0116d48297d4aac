#pragma once

#include <optional>
#include <string>

#include "charsift/transcode.hpp"
#include "os/file.hpp"

namespace charsift::transcoding {

/// Reads as much of `file` as the decision takes.
[[nodiscard]] Decision sniff_file(os::File& file, const SniffOptions& options);

struct Hazard {
  std::string reason;
  bool can_be_forced;
};

/// Why converting `file` to `target` would probably destroy it: it is binary, or has been converted before.
/// Leaves the file at its start.
[[nodiscard]] std::optional<Hazard> find_hazard(os::File& file, const SniffOptions& options, Encoding target);

/// Why `file`, judged as a whole, may not be in the encoding that it would be read in, and what settles that; empty if
/// there is no doubt. Leaves the file at its start.
[[nodiscard]] std::string find_doubt(os::File& file, const SniffOptions& options, const TranscodeOptions& writing);

}  // namespace charsift::transcoding
