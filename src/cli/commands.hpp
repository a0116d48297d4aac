#pragma once

#include "cli/parser.hpp"

// Each is defined in the file of its name.
namespace charsift::cli {

void add_decode(Parser& root);
void add_detect(Parser& root);
void add_convert(Parser& root);
void add_encodings(Parser& root);

}  // namespace charsift::cli
