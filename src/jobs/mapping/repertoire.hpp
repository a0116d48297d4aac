#pragma once

#include <optional>
#include <string>

#include "charsift/encoding.hpp"

namespace charsift::mapping {

/// The characters that a receiver takes: those of an encoding.
class Repertoire {
 public:
  explicit Repertoire(Encoding encoding) : encoding_(encoding) {}

  [[nodiscard]] Encoding encoding() const noexcept { return encoding_; }
  /// C1 controls are only in Unicode: in a code page, receivers read their bytes as punctuation or not at all.
  [[nodiscard]] bool holds(char32_t character) const;

  /// The built-in mapping of a character that is not held. It covers punctuation, symbols, spaces and Latin letters;
  /// how to write another script is for an editor to say. A bullet becomes U+2022, to be written as a reference.
  [[nodiscard]] std::optional<std::u32string> suggest(char32_t character) const;

 private:
  Encoding encoding_;
};

}  // namespace charsift::mapping
