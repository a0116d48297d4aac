#pragma once

#include "charsift/sniff.hpp"

namespace charsift::loading {

/// Whether the format itself makes an undeclared document UTF-8.
constexpr bool defaults_to_utf8(DocumentType type) noexcept {
  return type == DocumentType::xml || type == DocumentType::css || type == DocumentType::json;
}

/// The encoding of a document that gives no sign.
[[nodiscard]] Encoding fallback_encoding(DocumentType type, const SniffOptions& options);

}  // namespace charsift::loading
