#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/document_repair.hpp"
#include "charsift/stage.hpp"

// What a document says of its own encoding, which a repair can make false. `head` is its start.
namespace charsift::fixing {

struct OwnLabel {
  ByteRange range;
  std::string text;
  std::uint64_t line;
  /// It declares this document's encoding and nothing else. Server code may also print text from elsewhere.
  bool can_be_rewritten;
};

/// The labels in a page, XML document, style sheet or dump that name another encoding than UTF-8.
[[nodiscard]] std::vector<OwnLabel> find_other_labels(std::string_view head, Syntax syntax,
                                                      const std::string& file_name);

/// The legacy encoding that a page or XML document declares, if its bytes agree.
[[nodiscard]] std::optional<Encoding> confirmed_legacy(std::string_view head, Syntax syntax,
                                                       const std::string& file_name);

}  // namespace charsift::fixing
