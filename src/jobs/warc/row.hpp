#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "charsift/sniff.hpp"

namespace charsift::warc {

/// What is known of a page besides its text. The strings are valid UTF-8, and empty if the record has none.
struct Row {
  std::string url, record_id, date, content_type;
  std::uint64_t offset = 0;
  std::optional<std::uint16_t> status;
  Encoding encoding = Encoding::utf_8;
  Source source = Source::fallback;
  std::uint64_t replacements = 0;
  bool contradicted = false, truncated = false;
  std::size_t text_size = 0;
};

}  // namespace charsift::warc
