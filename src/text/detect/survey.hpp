#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "charsift/encoding.hpp"
#include "text/detect/model.hpp"

// Quick passes over a whole window.
namespace charsift::detection {

/// The different bytes above 7F that occur.
class HighBytes {
 public:
  explicit HighBytes(std::string_view bytes) noexcept;

  [[nodiscard]] const std::uint8_t* begin() const noexcept { return bytes_.data(); }
  [[nodiscard]] const std::uint8_t* end() const noexcept { return bytes_.data() + size_; }

 private:
  std::array<std::uint8_t, 129> bytes_{};  // The last is scratch.
  std::size_t size_ = 0;
};

/// How well bytes fit the structure of a multi-byte encoding. A cut last character is neither good nor bad.
struct Fit {
  std::size_t characters = 0;  ///< Beyond ASCII. With no errors it may stop at 1, or in UTF-8 once it convinces.
  std::size_t errors = 0;
  bool has_four_bytes = false;

  /// For UTF-8: no other encoding forms so many characters by chance, so the errors are damage.
  [[nodiscard]] bool is_convincing() const noexcept { return characters >= 8 + 4 * errors; }
};

/// For UTF-8 and the East Asian encodings. Stops early once errors are many.
[[nodiscard]] Fit measure_fit(std::string_view bytes, Encoding encoding) noexcept;

struct Screening {
  using Costs = std::array<std::int16_t, model::screen_lanes>;

  /// A rough and hopeful cost for each legacy encoding of the model. It only rules encodings out.
  Costs costs{};
  /// Two for each byte above 7F, and one for A0 and FF, which many encodings read as a blank. Repeats count in part.
  std::size_t evidence = 0;
  bool has_runs = false;    ///< Of different bytes above 7F.
  bool has_words = false;   ///< Several of those bytes stand beside a letter or each other.
  bool has_frames = false;  ///< There may be lines or blocks of the DOS pages.
};

/// With `skips_frames`, it passes over the bytes that the DOS pages have for frames.
[[nodiscard]] Screening screen(std::string_view bytes, bool skips_frames = false) noexcept;

/// The place of the first byte above 7F from `from` on, or the size.
[[nodiscard]] std::size_t next_high_byte(std::string_view bytes, std::size_t from) noexcept;

}  // namespace charsift::detection
