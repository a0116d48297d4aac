#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "charsift/transcode.hpp"

namespace charsift::transcoding {

/// How much of the output's start `declaration_warning` has use for.
inline constexpr std::size_t declaration_reach = 65536;

/// Why the next reader would take a converted document for another encoding than its own, or nothing.
/// `declare_option` is what the front end calls `TranscodeOptions::declare`.
[[nodiscard]] std::string declaration_warning(std::string_view output_head, const TranscodeReport& report,
                                              const TranscodeOptions& options, std::string_view declare_option);

}  // namespace charsift::transcoding
