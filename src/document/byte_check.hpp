#pragma once

#include <span>

#include "charsift/sniff.hpp"
#include "document/claims.hpp"
#include "text/detect/guess.hpp"

namespace charsift::loading {

using detection::Window;

/// Whether `check_bytes` might change the encoding, so that no text may be decoded before it has run.
[[nodiscard]] bool depends_on_bytes(const Decision& decision, const SniffOptions& options);

/// Guesses the encoding of an undeclared document, or checks a declared one against its bytes. `other_claims` are those
/// that are not among the decision's evidence.
void check_bytes(Decision& decision, const Window& window, const SniffOptions& options,
                 std::span<const Claim> other_claims);

}  // namespace charsift::loading
