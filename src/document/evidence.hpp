#pragma once

#include <string_view>
#include <vector>

#include "charsift/sniff.hpp"
#include "syntax/tag_reader.hpp"

// Gathering what a document and its surroundings declare. None of this looks at the text itself.
namespace charsift::sniffing {

/// The document's type, and the evidence in `options` and the first `markup::prescan_limit` bytes.
[[nodiscard]] Decision read_head(std::string_view head, const SniffOptions& options);

/// Adds what a real meta element declares, ahead of what the prescan saw. Returns whether that settles the encoding.
/// https://html.spec.whatwg.org/#parsing-main-inhead
bool read_meta_element(const markup::Tag& meta, bool allow_replacement, Decision& decision);

/// Sets `encoding` and `source` from the strongest evidence, or to the fallback.
void follow_evidence(Decision& decision, const SniffOptions& options);

/// Warns of declarations that count for nothing although the user may expect them to.
void warn_of_labels(Decision& decision);

}  // namespace charsift::sniffing
