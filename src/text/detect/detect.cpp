#include "charsift/detect.hpp"

#include <algorithm>
#include <utility>

#include "base/families.hpp"
#include "text/detect/guess.hpp"
#include "text/detect/hints.hpp"

namespace charsift {
namespace {

using detection::Window;

/// The window whose first byte that matters is at `plain`.
Window window_in(std::string_view bytes, std::size_t plain) noexcept {
  const std::size_t start = plain - std::min(plain, Window::lead), end = std::min(plain + Window::reach, bytes.size());
  return {bytes.substr(start, end - start), start == 0, end == bytes.size()};
}

}  // namespace

Detection detect(std::string_view bytes, const DetectOptions& options) {
  for (std::size_t plain = 0;;) {
    plain += detection::uninformative_prefix(bytes.substr(plain));
    const Window window = window_in(bytes, plain);
    if (window.ends_document || detection::tells_anything(window)) return detection::guess(window, options);
    plain += Window::reach;
  }
}

Detector::Detector(DetectOptions options) : options_(std::move(options)) {}

void Detector::feed(std::string_view chunk) {
  constexpr std::size_t step = 1 << 16;
  while (!chunk.empty() && !done_) {
    // One byte beyond the window shows that the document goes on.
    const std::string_view part = chunk.substr(0, std::min(step, plain_ + Window::reach + 1 - held_.size()));
    chunk.remove_prefix(part.size());
    held_ += part;
    if (held_.size() > plain_ + Window::reach) {
      done_ = detection::tells_anything(window_in(held_, plain_));
      if (done_) return;
      plain_ += Window::reach;
    }
    plain_ += detection::uninformative_prefix(std::string_view(held_).substr(plain_));
    if (plain_ > step) {
      // The extra byte shows that the window does not start the document.
      held_.erase(0, plain_ - Window::lead - 1);
      plain_ = Window::lead + 1;
    }
  }
}

Detection Detector::result() const { return detection::guess(window_in(held_, plain_), options_); }

bool is_detectable(Encoding encoding) noexcept {
  using enum Encoding;
  constexpr Encoding told_by_structure[] = {iso_2022_jp, iso_2022_kr, iso_2022_cn, hz_gb_2312, ibm037, ibm500};
  return is_wide(encoding) || std::ranges::count(told_by_structure, encoding) > 0 ||
         std::ranges::count(model::encodings, detection::decoder_of(encoding)) > 0;
}

}  // namespace charsift
