#pragma once

#include "cli/parser.hpp"

// Each is defined in the file of its name.
namespace charsift::cli {

void add_decode(Parser& root);
void add_detect(Parser& root);
void add_convert(Parser& root);
void add_encodings(Parser& root);
void add_escape(Parser& root);
void add_unescape(Parser& root);
void add_url(Parser& root);
void add_bom(Parser& root);
void add_normalize(Parser& root);
void add_fix(Parser& root);
void add_sql(Parser& root);
void add_check(Parser& root);
void add_serve(Parser& root);
void add_warc(Parser& root);
void add_census(Parser& root);
void add_feed(Parser& root);
void add_migrate(Parser& root);

}  // namespace charsift::cli
