#pragma once

#include <string_view>

#include "syntax/outline.hpp"

// The last steps of outlining, which read `outline.tokens`.
namespace charsift::markup {

/// The charsets that the code sends.
void add_code_labels(std::string_view text, Platform platform, Outline& outline);

/// The files that the code includes or opens.
void add_file_uses(std::string_view text, Platform platform, code::Syntax syntax, Outline& outline);

/// The files that a shell's command names. It has `*` for each part that is computed.
void add_command_uses(std::uint64_t offset, std::string_view command, Outline& outline);

}  // namespace charsift::markup
