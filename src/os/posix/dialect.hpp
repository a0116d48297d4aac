#pragma once

#include <string>

// What POSIX leaves out, and Linux and macOS each do in their own way. A failure gives false, and sets `errno`.
namespace charsift::os {

/// Opens a new file without a name in `folder`. Negative where the system or the file system has none.
[[nodiscard]] int open_unnamed(const std::string& folder, unsigned mode);
/// Gives such a file a name that is free.
[[nodiscard]] bool link_unnamed(int descriptor, const std::string& path);
/// Access lists too.
[[nodiscard]] bool copy_extended_attributes(const std::string& from, int to);
/// Fails with EEXIST if `to` exists, and with ENOTSUP where that cannot be told in the same step.
[[nodiscard]] bool rename_without_replacing(const std::string& from, const std::string& to);
/// These two return once a power cut would lose nothing.
[[nodiscard]] bool flush_file(int descriptor);
[[nodiscard]] bool flush_file_system(int descriptor);

}  // namespace charsift::os
