#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "text/repair/blobs.hpp"
#include "text/repair/text_repairer.hpp"
#include "text/repair/wide_lines.hpp"

namespace charsift::repair {

inline constexpr std::size_t window_size = 256 << 10;

/// The outcome for the start of a window.
struct WindowRepairs : Repairs {
  std::size_t size = 0;          ///< How many bytes it covers. The next window starts there.
  std::vector<ByteRange> blobs;  ///< Those that start here.
};

/// Repairs a stream window by window, and carries the evidence from each to the next. It keeps binary data away from
/// the repair, and decodes the lines of UTF-16 first.
class WindowRepairer {
 public:
  explicit WindowRepairer(const Settings& settings) : text_(settings) {}

  /// `window` has `window_size` bytes unless it is the last. The result is valid until the next call.
  const WindowRepairs& repair(std::string_view window, bool last);

 private:
  void mask(ByteRange range);
  void mask_blobs(bool well_formed);
  void keep_new_blobs();
  void repair_wide_lines(std::string_view window, const WideLines& lines);

  TextRepairer text_;
  SqlBlobs sql_blobs_;
  std::string_view window_;  // With digits in place of what is masked.
  std::string masked_;
  bool starts_in_blob_ = false;
  std::optional<WideLines> open_wide_lines_;  // Those that the last window ended in.
  WindowRepairs repairs_;
};

}  // namespace charsift::repair
