#pragma once

#include <string_view>

namespace charsift::report {

/// Whether a file that starts so is empty, or a report of `check` or `census` in any format. Only such a file may be
/// replaced by a report on the folder that it lies in.
[[nodiscard]] bool starts_as_report(std::string_view head);

}  // namespace charsift::report
