#pragma once

#include <string>
#include <string_view>

#include "charsift/sniff.hpp"

namespace charsift::cli {

/// One line, such as "page.html: windows-1251 (meta)".
[[nodiscard]] std::string summarize(std::string_view file_name, const Decision& decision);

/// The summary, then each piece of evidence and what became of it.
[[nodiscard]] std::string explain(std::string_view file_name, const Decision& decision);

}  // namespace charsift::cli
