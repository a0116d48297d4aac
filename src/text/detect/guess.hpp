#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "charsift/detect.hpp"

// The detector as the sniffer sees it.
namespace charsift::detection {

/// The part of a document that is looked at: from a little before the first byte that matters, to a limit after it.
struct Window {
  static constexpr std::size_t lead = 1024, reach = 1 << 20;

  std::string_view bytes;
  bool starts_document = true;
  bool ends_document = true;
  bool wants_language = true;  ///< Of UTF-8, which is otherwise told without the model.
};

/// An encoding that something else speaks for. It is always among the candidates, if it is detectable and the bytes
/// are not plainly ASCII, UTF-8 or another Unicode form. It gives its name to the candidate that reads as it does.
struct Claim {
  Encoding encoding;
  double weight = 0;  ///< Its head start on the commonest encoding, in nats.
};

using Claims = std::span<const Claim>;

/// Whether a window is more than ASCII with a few controls, such as a log in colour. If not, the next one is tried.
[[nodiscard]] bool tells_anything(Window window);

[[nodiscard]] Detection guess(Window window, const DetectOptions& options, Claims claims = {});

}  // namespace charsift::detection
