#pragma once

#include <string_view>
#include <vector>

#include "markup/tag_reader.hpp"

namespace charsift::markup {

/// The whole meta tags that HTML's prescan sees in the first `prescan_limit` bytes. Unlike the tokenizer, the prescan
/// also looks inside scripts, styles and titles.
/// https://html.spec.whatwg.org/#prescan-a-byte-stream-to-determine-its-encoding
[[nodiscard]] std::vector<Tag> prescan_metas(std::string_view document);

}  // namespace charsift::markup
