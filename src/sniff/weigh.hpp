#pragma once

#include <string_view>

#include "charsift/sniff.hpp"

namespace charsift::sniffing {

/// The part of a document that is weighed: from a little before its first byte that is not plain ASCII.
struct Window {
  std::string_view bytes;
  bool starts_document;
  bool ends_document;
};

/// Whether `weigh` might change the encoding, so that no text may be decoded before it has run.
[[nodiscard]] bool awaits_weighing(const Decision& decision, const SniffOptions& options);

/// Whether the window tells anything. If not, it is ASCII with a few controls, and the next window is tried.
[[nodiscard]] bool tells_anything(std::string_view window);

/// Guesses the encoding of an undeclared document, or checks a declared one against its bytes.
void weigh(Decision& decision, const Window& window, const SniffOptions& options);

}  // namespace charsift::sniffing
