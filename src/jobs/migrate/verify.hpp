#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/edit.hpp"
#include "charsift/encoding.hpp"

namespace charsift::migration {

/// Whether `after` has the text of `before`, apart from `edits` and a byte order mark. It works from the bytes alone,
/// in the opposite direction: it takes the edits out again, and encodes the rest. `encoding` is that of `before`;
/// without one, the bytes are to stay as they are.
[[nodiscard]] bool has_same_text(std::string_view before, std::optional<Encoding> encoding, std::string_view after,
                                 std::span<const Edit> edits, std::span<const std::string> replaced);

}  // namespace charsift::migration
