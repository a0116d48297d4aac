#pragma once

#include "charsift/sniff.hpp"
#include "cli/parser.hpp"

namespace charsift::cli {

/// The options of every command that reads a document.
void add_source_options(const Parser& command, SniffOptions& options);

}  // namespace charsift::cli
