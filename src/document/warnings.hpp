#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "base/vocabulary.hpp"
#include "charsift/sniff.hpp"

// The warnings of a decision. docs/decoding.md lists each code with its arguments.
namespace charsift::loading {

namespace warning {
inline constexpr std::string_view bad_content_type = "bad-content-type";
inline constexpr std::string_view bom_overrides_choice = "bom-overrides-choice";
inline constexpr std::string_view contradicted = "contradicted";
inline constexpr std::string_view ignored_label = "ignored-label";
inline constexpr std::string_view misplaced_xml_declaration = "misplaced-xml-declaration";
inline constexpr std::string_view mixed_encodings = "mixed-encodings";
inline constexpr std::string_view no_encoding_fits = "no-encoding-fits";
inline constexpr std::string_view overruled = "overruled";
inline constexpr std::string_view refused_label = "refused-label";
inline constexpr std::string_view uncertain_guess = "uncertain-guess";
inline constexpr std::string_view utf32_in_html = "utf32-in-html";
}  // namespace warning

/// Adds the code, and its sentence for C++ callers.
void warn(Decision& decision, std::string_view code, std::initializer_list<std::string_view> arguments = {});

[[nodiscard]] bool has_warning(const Decision& decision, std::string_view code);

/// The decision's warnings as sentences for one front end's users.
[[nodiscard]] std::vector<std::string> word_warnings(const Decision& decision, const Vocabulary& vocabulary);

}  // namespace charsift::loading
