#pragma once

#include <string>
#include <vector>

// A report that is written into a tree is no part of that tree. An empty `output` or "-" is standard output.
namespace charsift::cli {

/// Whether writing to `path` would replace `input`, which may be "-" for a standard input that is that file.
[[nodiscard]] bool is_input_at(const std::string& input, const std::string& path);

/// Throws `UsageError` if `output` is one of the files that the user has named, under any spelling.
void refuse_to_replace_input(const std::vector<std::string>& given, const std::string& output);

/// Removes `output` from the files that a walk has found. Throws `UsageError` if it is among them and holds anything
/// but an earlier report, unless `is_table`: a mapping table is checked by reading it.
void drop_own_output(std::vector<std::string>& found, const std::string& output, bool is_table = false);

}  // namespace charsift::cli
