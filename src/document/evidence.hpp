#pragma once

#include <string_view>
#include <vector>

#include "charsift/sniff.hpp"
#include "document/claims.hpp"
#include "syntax/declarations.hpp"

// Gathering what a document and its surroundings declare. None of this looks at the text itself.
namespace charsift::loading {

/// The code that a server would run in an HTML document, by its name or its first bytes. What a server has sent holds
/// none.
[[nodiscard]] markup::ServerCode server_code_in(std::string_view head, const SniffOptions& options);

struct Head {
  markup::ServerCode server_code = markup::ServerCode::none;
  bool has_real_meta = false;  ///< The first meta element that names an encoding is the one that the prescan found.
};

/// Gives a fresh `decision` the document's type, and the evidence in `options` and the first `markup::prescan_limit`
/// bytes.
[[nodiscard]] Head read_head(std::string_view head, const SniffOptions& options, Decision& decision);

/// Adds what a real meta element declares, ahead of what the prescan saw. Returns whether that settles the encoding.
/// https://html.spec.whatwg.org/#parsing-main-inhead
bool read_meta_element(const markup::Tag& meta, bool allow_replacement, Decision& decision);

/// Adds what a directive of JSP or ASP says of its own file, ahead of all else. Returns whether that settles the
/// encoding.
bool read_directive(const markup::Label& label, std::string_view written, Decision& decision);
/// A meta element then speaks only of the server's output.
[[nodiscard]] bool has_directive(const Decision& decision);

/// What server code says of its output. That need not be the file's own encoding, so it only steers detection.
[[nodiscard]] std::vector<Claim> claims_in_code(std::string_view code, markup::ServerCode language);

/// Sets `encoding` and `source` from the strongest evidence, or to the fallback.
void follow_evidence(Decision& decision, const SniffOptions& options);

/// Warns of declarations that count for nothing although the user may expect them to.
void warn_of_labels(Decision& decision);

}  // namespace charsift::loading
