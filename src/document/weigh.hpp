#pragma once

#include "charsift/sniff.hpp"
#include "text/detect/guess.hpp"

namespace charsift::sniffing {

using detection::Window;

/// Whether `weigh` might change the encoding, so that no text may be decoded before it has run.
[[nodiscard]] bool awaits_weighing(const Decision& decision, const SniffOptions& options);

/// Guesses the encoding of an undeclared document, or checks a declared one against its bytes.
void weigh(Decision& decision, const Window& window, const SniffOptions& options);

}  // namespace charsift::sniffing
