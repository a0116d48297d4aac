#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>
#include <vector>

#include "os/file.hpp"

// The few system calls that a migration needs beyond reading and replacing files. Failures throw `os::Error`.
namespace charsift::migration {

/// Without following a link in the last part. Nothing if there is no such name.
[[nodiscard]] std::optional<struct stat> status_of(const std::string& path);
/// Absolute, with every link followed. Nothing if it does not exist.
[[nodiscard]] std::optional<std::string> real_path(const std::string& path);
/// The same for a path whose last parts need not exist yet.
[[nodiscard]] std::string future_real_path(const std::string& path);
[[nodiscard]] std::string link_target(const std::string& path);
[[nodiscard]] std::vector<std::string> names_in(const std::string& folder);

/// With its parents, for the owner alone.
void make_private_folder(const std::string& path);
void remove_file(const std::string& path);
/// Never replaces anything: returns false if `to` exists.
[[nodiscard]] bool rename_to_free_name(const std::string& from, const std::string& to);
void sync_folder(const std::string& path);
void sync_file_system(const std::string& path);

/// Keeps other runs out of a tree, and out of any tree that holds it or lies in it, until the files are closed.
/// The folders themselves are locked, so nothing is written, and a kill leaves no stale lock.
[[nodiscard]] std::vector<os::File> lock_tree(const std::string& real_root, bool exclusive);
/// Creates it if need be.
[[nodiscard]] os::File lock_file(const std::string& path);

}  // namespace charsift::migration
