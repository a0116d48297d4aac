#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "charsift/stage.hpp"

namespace charsift {

/// Replaces a range of a document, which is empty for an insertion.
struct Edit {
  ByteRange range;
  std::string replacement;
};

/// Appends `text`, which starts at `offset` in its document, with the edits made. They are sorted, lie within `text`,
/// and do not overlap.
inline void append_edited(std::string& out, std::string_view text, std::span<const Edit> edits,
                          std::uint64_t offset = 0) {
  std::uint64_t at = offset;
  for (const Edit& edit : edits) {
    out.append(text.substr(at - offset, edit.range.begin - at)).append(edit.replacement);
    at = edit.range.end;
  }
  out += text.substr(at - offset);
}

[[nodiscard]] inline std::string apply_edits(std::string_view text, std::span<const Edit> edits) {
  std::size_t size = text.size();
  for (const Edit& edit : edits) size += edit.replacement.size();
  std::string edited;
  edited.reserve(size);
  append_edited(edited, text, edits);
  return edited;
}

}  // namespace charsift
