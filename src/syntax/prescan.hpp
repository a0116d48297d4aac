#pragma once

#include <functional>
#include <string_view>

#include "syntax/tag_reader.hpp"

namespace charsift::markup {

/// Gives `settles` each whole meta tag that HTML's prescan sees in the first `prescan_limit` bytes, until it returns
/// true. Unlike the tokenizer, the prescan also looks inside scripts, styles and titles.
/// https://html.spec.whatwg.org/#prescan-a-byte-stream-to-determine-its-encoding
void prescan_metas(std::string_view document, const std::function<bool(const Tag&)>& settles);

}  // namespace charsift::markup
