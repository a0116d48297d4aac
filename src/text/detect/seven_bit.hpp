#pragma once

#include <optional>
#include <string_view>

#include "charsift/detect.hpp"

// The encodings that write East Asian text in ASCII bytes, between marks.
namespace charsift::detection {

/// ISO-2022-JP, ISO-2022-KR or ISO-2022-CN, by their escape sequences.
[[nodiscard]] std::optional<Candidate> read_as_iso_2022(std::string_view bytes, const DetectOptions& options) noexcept;

/// For ASCII bytes: whether what stands between `~{` and `~}` is Chinese in HZ, and not source code.
[[nodiscard]] bool is_hz(std::string_view bytes);

}  // namespace charsift::detection
