#include "charsift/detect.hpp"

#include <algorithm>
#include <utility>

#include "core/families.hpp"
#include "detect/forms.hpp"
#include "detect/guess.hpp"
#include "detect/hints.hpp"
#include "simd/scan.hpp"

namespace charsift {
namespace {

using detection::Window;

/// Keeps the units of UTF-16 and UTF-32 whole.
std::size_t window_start(std::size_t first_that_matters) noexcept {
  return (first_that_matters - std::min(first_that_matters, Window::lead)) & ~std::size_t{3};
}

/// Whether a full window has turned out to be ASCII with control characters, such as a log in colour.
bool says_nothing(std::string_view window) {
  return simd::ascii_prefix(window) == window.size() && detection::guess({window}, {}).ascii;
}

}  // namespace

Detection detect(std::string_view bytes, const DetectOptions& options) {
  for (std::size_t plain = 0;;) {
    plain += simd::plain_ascii_prefix(bytes.substr(plain));
    const std::size_t start = window_start(plain), end = std::min(plain + Window::reach, bytes.size());
    const Window window{bytes.substr(start, end - start), end == bytes.size()};
    if (window.complete || !says_nothing(window.bytes)) return detection::guess(window, options);
    plain = end;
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
      const std::size_t start = window_start(plain_);
      done_ = !says_nothing(std::string_view(held_).substr(start, plain_ + Window::reach - start));
      if (done_) return;
      plain_ += Window::reach;
    }
    plain_ += simd::plain_ascii_prefix(std::string_view(held_).substr(plain_));
    if (const std::size_t start = window_start(plain_); start >= step) {
      held_.erase(0, start);
      plain_ -= start;
    }
  }
}

Detection Detector::result() const {
  const std::size_t start = window_start(plain_);
  return detection::guess({std::string_view(held_).substr(start, plain_ + Window::reach - start), !done_}, options_);
}

bool is_detectable(Encoding encoding) noexcept {
  return is_wide(encoding) || encoding == Encoding::iso_2022_jp ||
         std::ranges::count(model::encodings, detection::decoder_of(encoding)) > 0;
}

}  // namespace charsift
