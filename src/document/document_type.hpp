#pragma once

#include <optional>
#include <string_view>

#include "charsift/content_type.hpp"
#include "charsift/sniff.hpp"

namespace charsift::loading {

[[nodiscard]] std::optional<DocumentType> type_for_mime(const MimeType& mime);

/// The type that `options` gives outright or in its header.
[[nodiscard]] std::optional<DocumentType> stated_type(const SniffOptions& options);

[[nodiscard]] std::optional<DocumentType> type_for_file_name(std::string_view file_name);

/// From a document's first characters, in an encoding that extends ASCII and without a byte order mark.
[[nodiscard]] DocumentType type_for_content(std::string_view head);

}  // namespace charsift::loading
