#pragma once

#include <string_view>

#include "charsift/sniff.hpp"
#include "cli/parser.hpp"

namespace charsift::cli {

/// Throws `UsageError`, with a suggestion, for an unknown name.
[[nodiscard]] Encoding parse_encoding(std::string_view typed);

/// The options of every command that reads a document.
void add_source_options(const Parser& command, SniffOptions& options);

}  // namespace charsift::cli
