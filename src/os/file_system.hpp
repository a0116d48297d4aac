#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/file.hpp"

// What can be asked of a path, and done to it, short of reading or replacing a file. Failures throw `Error`.
namespace charsift::os {

/// Without following a link in the last part. Nothing if there is no such name.
[[nodiscard]] std::optional<FileStatus> status_of(const std::string& path);
/// With every link followed. Nothing on any failure.
[[nodiscard]] std::optional<FileStatus> target_status(const std::string& path) noexcept;
/// These four follow links. "-" stands for a stream, and is no folder.
[[nodiscard]] bool is_folder(const std::string& path) noexcept;
[[nodiscard]] bool is_readable_file(const std::string& path) noexcept;
[[nodiscard]] bool can_write(const std::string& path) noexcept;
/// Also if there is no file there yet.
[[nodiscard]] bool is_same_path(const std::string& left, const std::string& right);
/// Whether this process could give a new file that owner and group.
[[nodiscard]] bool can_keep_owner(const FileStatus& status) noexcept;

/// How Windows and macOS set their file systems up by default.
#if defined(_WIN32) || defined(__APPLE__)
inline constexpr bool names_ignore_case = true;
#else
inline constexpr bool names_ignore_case = false;
#endif
/// Equal for two names or paths that the file system takes for one.
[[nodiscard]] std::string comparable_name(std::string_view name);
/// For a name that nobody else will choose.
[[nodiscard]] std::string random_digits();

/// The paths that these functions give have forward slashes. On Windows they start as `C:/` or `//server/share/`.
[[nodiscard]] bool is_absolute(std::string_view path);
/// It follows no link, and need not exist.
[[nodiscard]] std::string absolute_path(const std::string& path);
/// Absolute, with every link followed. Nothing if it does not exist.
[[nodiscard]] std::optional<std::string> real_path(const std::string& path);
/// The same for a path whose last parts need not exist yet.
[[nodiscard]] std::string future_real_path(const std::string& path);
[[nodiscard]] std::string link_target(const std::string& path);
/// In bytes.
inline constexpr std::size_t longest_name = 255;
/// Each name, with what it is. Links are not followed.
[[nodiscard]] std::vector<std::pair<std::string, NodeType>> list_folder(const std::string& folder);

/// With its parents, unless it exists.
void make_folder(const std::string& path);
/// With its parents, for the owner alone, and durably. `action` is for the message of a failure.
void make_private_folder(const std::string& path, std::string_view action);
void remove_file(const std::string& path);
/// Never replaces anything: returns false if `to` exists.
[[nodiscard]] bool rename_to_free_name(const std::string& from, const std::string& to);
/// Points a link at `target` in one step, keeping its owner. The new link is made at `temporary`.
void replace_link(const std::string& path, const std::string& target, const std::string& temporary);
void sync_folder(const std::string& path);
void sync_file_system(const std::string& path);

/// Keeps other runs out of a tree, and out of any tree that holds it or lies in it, until the files are closed.
/// Nothing is written, and a kill leaves no stale lock.
[[nodiscard]] std::vector<File> lock_tree(const std::string& real_root, bool exclusive);
/// Creates it if need be.
[[nodiscard]] File lock_file(const std::string& path);

}  // namespace charsift::os
