#include "os/file_system.hpp"

#include <cstring>

#include "base/ascii.hpp"
#include "os/windows/system.hpp"
// It needs windows.h first.
#include <winioctl.h>

namespace charsift::os {
namespace {

constexpr DWORD without_following = FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT;
constexpr std::string_view busy = ": another run is at work here; wait until it has ended";

// `full` is no root.
std::string parent_of(const std::string& full) { return full.substr(0, std::max(full.rfind('/'), root_size(full))); }
bool is_root(const std::string& full) noexcept { return full.size() <= root_size(full) || root_size(full) == 0; }

// A file that another program holds has the permission all the same.
bool is_permitted(const std::string& path, DWORD access) noexcept {
  return is_open(open_shared(path, access)) || GetLastError() == ERROR_SHARING_VIOLATION;
}

// Windows cannot lock a folder, so the locks are named events, which end with their process. A run that shares a folder
// makes one, and a run that needs it alone makes another; each then looks for the other kind.
File lock_folder(const FileStatus& status, const std::string& folder, bool exclusive) {
  const auto name = [&status](bool is_exclusive) {
    return L"Global\\charsift-" + std::to_wstring(status.volume) + L'-' + std::to_wstring(status.file_number) +
           (is_exclusive ? L"-exclusive" : L"-shared");
  };
  // Everybody may open it, so that other users can share it.
  SECURITY_DESCRIPTOR open_to_all;
  InitializeSecurityDescriptor(&open_to_all, SECURITY_DESCRIPTOR_REVISION);
  SetSecurityDescriptorDacl(&open_to_all, TRUE, nullptr, FALSE);
  SECURITY_ATTRIBUTES permissions{sizeof permissions, &open_to_all, FALSE};
  const std::wstring own_name = name(exclusive);
  HANDLE own = CreateEventExW(&permissions, own_name.c_str(), 0, SYNCHRONIZE);
  const bool existed = GetLastError() == ERROR_ALREADY_EXISTS;
  if (own == nullptr) throw Error(folder, "lock");
  File lock = adopt(own, folder);
  HANDLE other = OpenEventW(SYNCHRONIZE, FALSE, name(!exclusive).c_str());
  if (other != nullptr) CloseHandle(other);
  if (other != nullptr || (exclusive && existed)) throw Error(folder + std::string(busy));
  return lock;
}

}  // namespace

std::optional<FileStatus> status_of(const std::string& path) {
  const File file = open_shared(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, without_following);
  if (is_open(file)) return file.status();
  if (is_missing(GetLastError())) return std::nullopt;
  throw Error(path, "examine");
}

std::optional<FileStatus> target_status(const std::string& path) noexcept {
  try {
    // A look at a pipe would use up one of its connections.
    if (!path.empty() && !system_path(path).starts_with(LR"(\\?\)")) return FileStatus{.type = NodeType::other};
    const File file = open_shared(path, FILE_READ_ATTRIBUTES);
    return is_open(file) ? std::optional(file.status()) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool is_readable_file(const std::string& path) noexcept {
  const auto status = target_status(path);
  return status && status->type == NodeType::file && is_permitted(path, FILE_READ_DATA);
}

// For a folder, the same bit means adding a file.
bool can_write(const std::string& path) noexcept { return is_permitted(path, FILE_WRITE_DATA); }

// Access follows the access list, which is always kept, and not the owner.
bool can_keep_owner(const FileStatus& /*status*/) noexcept { return true; }

bool is_absolute(std::string_view path) { return root_size(plain_path(std::string(path))) > 0; }

std::optional<std::string> real_path(const std::string& path) {
  const File file = open_shared(path, FILE_READ_ATTRIBUTES);
  if (!is_open(file)) return std::nullopt;
  // As on other systems, such an end asks for a folder. Windows would drop it.
  if ((path.ends_with('/') || path.ends_with("/.")) && file.status().type != NodeType::folder) {
    SetLastError(ERROR_DIRECTORY);
    return std::nullopt;
  }
  // Some file systems cannot tell, and a wrong answer would have another file replaced.
  const std::string full = full_path(path), real = final_path(file);
  const auto found = real.empty() || real == full ? std::nullopt : target_status(real);
  return found && found->file_number == file.status().file_number ? full_path(real) : full;
}

std::string absolute_path(const std::string& path) { return full_path(path); }

std::string future_real_path(const std::string& path) {
  const std::string full = full_path(path);
  if (auto real = real_path(full)) return *real;
  if (is_root(full) || !is_missing(GetLastError())) throw Error(path, "examine");
  return full_path(future_real_path(parent_of(full)) + full.substr(full.rfind('/')));
}

// https://learn.microsoft.com/en-us/windows-hardware/drivers/ddi/ntifs/ns-ntifs-_reparse_data_buffer
std::string link_target(const std::string& path) {
  struct ReparseData {
    DWORD tag;
    WORD size, reserved, name_offset, name_size, shown_offset, shown_size;
    wchar_t names[MAXIMUM_REPARSE_DATA_BUFFER_SIZE / sizeof(wchar_t)];
  } data{};
  const File link = open_shared(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, without_following);
  DWORD size = 0;
  if (!is_open(link) ||
      DeviceIoControl(handle_of(link), FSCTL_GET_REPARSE_POINT, nullptr, 0, &data, sizeof data, &size, nullptr) == 0) {
    throw Error(path, "read the link");
  }
  if (data.tag != IO_REPARSE_TAG_SYMLINK && data.tag != IO_REPARSE_TAG_MOUNT_POINT)
    throw Error(path + ": cannot read the link: Windows does not follow its kind");
  // A symbolic link has four bytes of flags before its names, and a junction has none.
  const std::size_t start = (data.name_offset + (data.tag == IO_REPARSE_TAG_SYMLINK ? 4U : 0U)) / sizeof(wchar_t);
  const std::wstring_view names(data.names, std::size(data.names));
  std::string target = to_utf8(names.substr(start, data.name_size / sizeof(wchar_t)));
  if (target.starts_with(R"(\??\)")) target[1] = '\\';
  return plain_path(target);
}

std::vector<std::pair<std::string, NodeType>> list_folder(const std::string& folder) {
  WIN32_FIND_DATAW entry;
  HANDLE search = FindFirstFileExW(system_path(full_path(folder) + "/*").c_str(), FindExInfoBasic, &entry,
                                   FindExSearchNameMatch, nullptr, FIND_FIRST_EX_LARGE_FETCH);
  // Only the root of an empty drive has no entry at all.
  if (search == INVALID_HANDLE_VALUE && GetLastError() == ERROR_FILE_NOT_FOUND) return {};
  if (search == INVALID_HANDLE_VALUE) throw Error(folder, "list");
  const std::unique_ptr<void, decltype(&FindClose)> closer(search, FindClose);
  std::vector<std::pair<std::string, NodeType>> entries;
  do {
    const std::wstring_view name = entry.cFileName;
    if (name == L"." || name == L"..") continue;
    const auto has = [&entry](DWORD attribute) { return (entry.dwFileAttributes & attribute) != 0; };
    const bool is_link = has(FILE_ATTRIBUTE_REPARSE_POINT) && IsReparseTagNameSurrogate(entry.dwReserved0);
    entries.emplace_back(to_utf8(name), is_link                         ? NodeType::link
                                        : has(FILE_ATTRIBUTE_DIRECTORY) ? NodeType::folder
                                                                        : NodeType::file);
  } while (FindNextFileW(search, &entry) != 0);
  if (GetLastError() != ERROR_NO_MORE_FILES) throw Error(folder, "list");
  return entries;
}

namespace {

void make_with_parents(const std::string& path, SECURITY_ATTRIBUTES* permissions, std::string_view action) {
  if (is_folder(path)) return;
  const std::string full = full_path(path);
  if (!is_root(full)) make_with_parents(parent_of(full), permissions, action);
  if (CreateDirectoryW(system_path(full).c_str(), permissions) != 0) return;
  const DWORD error = GetLastError();
  if (is_folder(path)) return;
  SetLastError(error == ERROR_ALREADY_EXISTS ? DWORD{ERROR_DIRECTORY} : error);
  throw Error(path, action);
}

}  // namespace

void make_folder(const std::string& path) { make_with_parents(path, nullptr, "make the folder"); }

void make_private_folder(const std::string& path, std::string_view action) {
  make_with_parents(path, private_permissions(), action);
}

void remove_file(const std::string& path) {
  const std::wstring name = system_path(path);
  const DWORD attributes = GetFileAttributesW(name.c_str());
  if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY) != 0)
    SetFileAttributesW(name.c_str(), FILE_ATTRIBUTE_NORMAL);
  if (!retry_while_busy([&] { return DeleteFileW(name.c_str()) != 0; }) && !is_missing(GetLastError()))
    throw Error(path, "remove");
}

// A name that differs only in case from another file's is taken; one that differs so from the file's own is free.
bool rename_to_free_name(const std::string& from, const std::string& to) {
  const std::wstring old_name = system_path(from), new_name = system_path(to);
  if (retry_while_busy([&] { return MoveFileExW(old_name.c_str(), new_name.c_str(), MOVEFILE_WRITE_THROUGH) != 0; }))
    return true;
  if (GetLastError() == ERROR_ALREADY_EXISTS || GetLastError() == ERROR_FILE_EXISTS) return false;
  throw Error(from, "rename");
}

// A link to a folder is a folder to Windows, which cannot replace one: then this fails, and changes nothing.
void replace_link(const std::string& path, const std::string& target, const std::string& temporary) {
  constexpr DWORD without_privilege = 2;  // SYMBOLIC_LINK_FLAG_ALLOW_UNPRIVILEGED_CREATE
  const std::wstring link = system_path(temporary);
  std::wstring native_target = to_utf16(target);
  std::ranges::replace(native_target, L'/', L'\\');
  if (CreateSymbolicLinkW(link.c_str(), native_target.c_str(), without_privilege) == 0 ||
      MoveFileExW(link.c_str(), system_path(path).c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) == 0) {
    const DWORD cause = GetLastError();
    DeleteFileW(link.c_str());
    SetLastError(cause);
    throw Error(path, "change the link");
  }
}

// Renames are written through.
void sync_folder(const std::string& /*path*/) {}

std::vector<File> lock_tree(const std::string& real_root, bool exclusive) {
  std::vector<File> locks;
  for (std::string folder = real_root;; folder = parent_of(folder)) {
    const auto status = target_status(folder);
    if (!status && folder == real_root) throw Error(folder, "open");
    if (status) locks.push_back(lock_folder(*status, folder, exclusive && folder == real_root));
    if (is_root(folder)) return locks;
  }
}

File lock_file(const std::string& path) {
  File file = open_shared(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL);
  OVERLAPPED start{};
  constexpr DWORD at_once = LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY;
  if (is_open(file) && LockFileEx(handle_of(file), at_once, 0, 1, 0, &start) != 0) return file;
  if (GetLastError() == ERROR_LOCK_VIOLATION) throw Error(path + std::string(busy));
  throw Error(path, "lock");
}

}  // namespace charsift::os
