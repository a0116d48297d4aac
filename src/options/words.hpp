#pragma once

#include <stdexcept>
#include <string_view>

#include "charsift/encoding.hpp"
#include "charsift/escape.hpp"
#include "charsift/normalize.hpp"
#include "charsift/percent.hpp"
#include "charsift/repair.hpp"
#include "charsift/transcode.hpp"

// Options from the words that the command takes, for callers in other languages. Case does not matter in a value, and
// `_` stands for `-`. Everything here throws `std::invalid_argument`, with a message that lists what is allowed.
namespace charsift::options {

struct UnknownEncoding : std::invalid_argument {
  using invalid_argument::invalid_argument;
};

[[nodiscard]] Encoding encoding(std::string_view typed);
/// The same, unless nothing can be written in it.
[[nodiscard]] Encoding target(std::string_view typed);
/// Whether a target's name asks for a byte order mark: `utf-8-sig` does, and so does `utf-16`, which names no order.
[[nodiscard]] bool implies_bom(std::string_view typed);

[[nodiscard]] Context context(std::string_view word);
[[nodiscard]] ReferenceStyle style(std::string_view word);
[[nodiscard]] PercentSet percent_set(std::string_view word);
[[nodiscard]] Form form(std::string_view word);

inline constexpr std::string_view source_names[] = {"content_type", "encoding",     "type",     "file_name",
                                                    "trust",        "link_charset", "hint_url", "hint_language",
                                                    "candidates",   "default"};

/// Each sets the option `name` and returns true, or returns false if `options` has none of that name.
/// `candidates` adds to those that there are.
bool set(SniffOptions& options, std::string_view name, std::string_view value);
bool set(TranscodeOptions& options, std::string_view name, std::string_view value);
bool set(RepairOptions& options, std::string_view name, std::string_view value);
bool set(EscapeOptions& options, std::string_view name, std::string_view value);

}  // namespace charsift::options
