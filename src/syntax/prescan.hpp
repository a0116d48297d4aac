#pragma once

#include <functional>
#include <string_view>

#include "syntax/tag_reader.hpp"

namespace charsift::markup {

/// Gives `settles` each whole meta tag that HTML's prescan sees in the first `prescan_limit` bytes, until it returns
/// true. Unlike the tokenizer, the prescan also looks inside scripts, styles and titles.
/// https://html.spec.whatwg.org/#prescan-a-byte-stream-to-determine-its-encoding
///
/// Returns true only if a tag settled it, and the tokenizer would have come to that tag by way of the same ones.
bool prescan_metas(std::string_view document, const std::function<bool(const Tag&)>& settles);

/// False only if no meta tag that opens before `until` can name an encoding, whatever surrounds it. That takes a
/// hundredth of the time of tokenizing. A tag is not seen unless `bytes` has its first six bytes.
[[nodiscard]] bool may_have_declaring_meta(std::string_view bytes, std::size_t until);

}  // namespace charsift::markup
