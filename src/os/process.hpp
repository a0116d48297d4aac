#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace charsift::os {

/// A program starts at `int CHARSIFT_MAIN(int count, os::ArgumentCharacter** values)`. On Windows, `main` would get
/// only the characters of one code page.
#ifdef _WIN32
#define CHARSIFT_MAIN wmain
using ArgumentCharacter = wchar_t;
#else
#define CHARSIFT_MAIN main
using ArgumentCharacter = char;
#endif
/// Those after the program's name.
[[nodiscard]] std::vector<std::string> arguments(int count, ArgumentCharacter** values);

/// For `main`: a closed pipe ends the program quietly, and a file size limit is a write error like any other.
void prepare_process() noexcept;
/// From now on a closed pipe is a write error too.
void report_closed_pipes() noexcept;
/// For UTF-8, in one piece. A failure has nowhere to be reported.
void write_standard_error(std::string_view text) noexcept;
[[nodiscard]] bool standard_error_is_terminal() noexcept;
/// The real path of the file that standard output goes to, where the system tells.
[[nodiscard]] std::optional<std::string> standard_output_path();
/// How many cores this process may use.
[[nodiscard]] std::size_t cores() noexcept;
/// Where the user's programs keep their state. Nothing if the user has no home.
[[nodiscard]] std::optional<std::string> state_folder();

}  // namespace charsift::os
