#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "charsift/stage.hpp"

// What a job has to say about one place in a document.
namespace charsift {

/// A place in the source document.
struct Place {
  std::uint64_t offset = 0;  ///< In bytes, from 0.
  std::uint64_t line = 1;
  std::string bytes;       ///< The source's bytes there.
  char32_t character = 0;  ///< What they spell, unless they are malformed.
};

enum class Severity : std::uint8_t { info, warning, error };

[[nodiscard]] std::string_view name(Severity severity) noexcept;

/// The text around a fault, from its line and cut to a readable length. Empty for a fault in the header.
struct Excerpt {
  std::string before, fault, after;
};

/// All strings but `replacement` are UTF-8.
struct Finding {
  std::string_view rule;  ///< In static storage.
  Severity severity = Severity::error;
  ByteRange range;
  std::uint64_t line = 1;    ///< LF, CR LF and CR each end a line.
  std::uint64_t column = 1;  ///< In code points.
  std::string message;
  std::string advice;  ///< What to do.
  /// The bytes to put in place of `range`, if that is certain to be right.
  std::optional<std::string> replacement;
  Excerpt excerpt;
};

}  // namespace charsift
