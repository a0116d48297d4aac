#pragma once

#include <optional>
#include <string_view>

#include "charsift/detect.hpp"

// What is told by its structure: UTF-16 and UTF-32, and data that is not text.
namespace charsift::detection {

struct WideReading {
  Encoding encoding;
  double cost_per_byte;  ///< In nats.
  std::string_view language;
};

/// Whether the start of `bytes` has control characters, as nearly all UTF-16 and binary data has.
[[nodiscard]] bool has_controls(std::string_view bytes) noexcept;

/// Of a format that may go a long way without a control character.
[[nodiscard]] bool has_binary_signature(std::string_view bytes) noexcept;

/// The form of UTF-16 or UTF-32 in which the start of `bytes` reads best, if it reads as text in any.
[[nodiscard]] std::optional<WideReading> read_as_wide(std::string_view bytes, const DetectOptions& options);

/// For bytes that are not UTF-16 or UTF-32. Text may hold stray or regular control characters, and end in padding.
[[nodiscard]] bool is_binary(std::string_view bytes) noexcept;

/// Whether data that `is_binary` is only text with runs of NUL, as records of fixed size and preallocated logs have.
[[nodiscard]] bool is_padded_text(std::string_view bytes) noexcept;

}  // namespace charsift::detection
