#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "jobs/mapping/repertoire.hpp"

// How the cells of a mapping table are spelt, so that a spreadsheet leaves them as they are.
namespace charsift::mapping {

/// Its message says what is wrong with a row, and what to do.
class RowError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Without the white space around it, no-break spaces included.
[[nodiscard]] std::string_view trim_cell(std::string_view cell) noexcept;

/// As `U+2019`.
[[nodiscard]] std::string code_point_cell(char32_t character);
/// Takes a trimmed cell. Throws `RowError`.
[[nodiscard]] char32_t read_code_point(std::string_view cell);

/// The character in UTF-8; empty if it is invisible, or could disturb the text around it.
[[nodiscard]] std::string character_cell(char32_t character);

/// In braces, and in ASCII, which every encoding that a spreadsheet may choose can save.
[[nodiscard]] std::string replacement_cell(std::u32string_view replacement);
/// Takes a trimmed cell; a blank one means that there is no replacement. Throws `RowError`.
[[nodiscard]] std::optional<std::u32string> read_replacement(std::string_view cell, const Repertoire& repertoire);

}  // namespace charsift::mapping
