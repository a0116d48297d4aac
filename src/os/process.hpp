#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace charsift::os {

/// For `main`: a closed pipe ends the program quietly, and a file size limit is a write error like any other.
void prepare_process() noexcept;
/// From now on a closed pipe is a write error too.
void report_closed_pipes() noexcept;
[[nodiscard]] bool standard_error_is_terminal() noexcept;
/// How many cores this process may use.
[[nodiscard]] std::size_t cores() noexcept;
/// Where the user's programs keep their state. Nothing if the user has no home.
[[nodiscard]] std::optional<std::string> state_folder();

}  // namespace charsift::os
