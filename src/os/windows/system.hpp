#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <memory>
#include <string>
#include <string_view>

#include "os/file.hpp"

// What the files of this folder share. Everywhere else a path is UTF-8, and those that we make have forward slashes.
namespace charsift::os {

/// A name may hold half of a surrogate pair, which takes three bytes (WTF-8). Other bad bytes become `?`, which no
/// name can hold.
[[nodiscard]] std::wstring to_utf16(std::string_view text);
[[nodiscard]] std::string to_utf8(std::wstring_view text);

/// With forward slashes, and without the prefix `\\?\`.
[[nodiscard]] std::string plain_path(std::string path);
/// The size of `C:/` or `//server/share/` at the start of a plain path; 0 if it has neither.
[[nodiscard]] std::size_t root_size(std::string_view path) noexcept;
/// Plain and absolute, without `.` and `..`. It follows no link.
[[nodiscard]] std::string full_path(const std::string& path);
/// For a system call. With the prefix `\\?\` a path may be longer than 260 characters, and Windows takes its names as
/// they are: `a.` is not `a`, and `pages/aux` is no device.
[[nodiscard]] std::wstring system_path(const std::string& path);
/// Where an open file really is, in the letter case that it has there. Empty if the file system cannot tell.
[[nodiscard]] std::string final_path(const File& file);

// NOLINTNEXTLINE(performance-no-int-to-ptr): a handle is a number.
inline HANDLE handle_of(const File& file) noexcept { return reinterpret_cast<HANDLE>(file.descriptor()); }
inline bool is_open(const File& file) noexcept { return handle_of(file) != INVALID_HANDLE_VALUE; }
inline File adopt(HANDLE handle, std::string name) noexcept {
  return {reinterpret_cast<File::Descriptor>(handle), std::move(name)};
}

/// Opens a file or folder, and leaves other programs free to read, write, rename and remove it. Ask `is_open`.
[[nodiscard]] File open_shared(const std::string& path, DWORD access, DWORD disposition = OPEN_EXISTING,
                               DWORD flags = FILE_FLAG_BACKUP_SEMANTICS, SECURITY_ATTRIBUTES* security = nullptr);

/// Frees what the system has allocated.
struct LocalDeleter {
  void operator()(void* memory) const noexcept { LocalFree(memory); }
};

/// Permissions that admit this user, the system and administrators, whatever the folder above admits.
[[nodiscard]] SECURITY_ATTRIBUTES* private_permissions();

inline constexpr DWORD error_is_folder = 336;  // ERROR_DIRECTORY_NOT_SUPPORTED, which MinGW 10 lacks.
[[nodiscard]] std::string error_message(DWORD error);
[[nodiscard]] inline bool is_missing(DWORD error) noexcept {
  return error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND || error == ERROR_INVALID_NAME ||
         error == ERROR_DIRECTORY;
}

/// Virus scanners and indexers open a file for a moment after it has changed, so a call that another program's open
/// file can make fail is repeated for about a second.
template <typename Call>
bool retry_while_busy(Call call) {
  for (DWORD milliseconds = 1; !call(); milliseconds *= 2) {
    const DWORD error = GetLastError();
    if ((error != ERROR_SHARING_VIOLATION && error != ERROR_ACCESS_DENIED) || milliseconds > 512) return false;
    Sleep(milliseconds);
  }
  return true;
}

/// Windows counts ticks of 100 ns since 1601.
inline constexpr std::int64_t ticks_per_second = 10'000'000, seconds_before_1970 = 11'644'473'600;

/// These three take a console's handle, and UTF-8 that may end anywhere.
[[nodiscard]] bool is_console(HANDLE handle) noexcept;
[[nodiscard]] bool write_console(HANDLE console, std::string_view bytes);
[[nodiscard]] std::optional<std::size_t> read_console(HANDLE console, std::span<char> room);

/// Ends the program, if `prepare_process` has asked for that.
void on_closed_pipe() noexcept;

}  // namespace charsift::os
