#include "os/windows/system.hpp"

#include <sddl.h>

#include <algorithm>
#include <system_error>

#include "base/ascii.hpp"
#include "base/utf8.hpp"
#include "charsift/decoder.hpp"

namespace charsift::os {
namespace {

// For the calls that return the size they need if the buffer is too small, and 0 on a failure.
template <typename Query>
std::string query_path(Query query) {
  std::wstring path(MAX_PATH, L'\0');
  for (std::size_t room = 0; room < path.size();) {
    room = path.size();
    path.resize(query(path.data(), static_cast<DWORD>(room)));
  }
  return plain_path(to_utf8(path));
}

bool has_drive(std::string_view path) noexcept { return path.size() >= 2 && is_alpha(path[0]) && path[1] == ':'; }

std::string user_id() {
  HANDLE token = nullptr;
  if (OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) == 0) throw Error("the user", "examine");
  const File owner = adopt(token, {});
  alignas(TOKEN_USER) char user[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
  DWORD size = 0;
  char* text = nullptr;
  if (GetTokenInformation(token, TokenUser, user, sizeof user, &size) == 0 ||
      ConvertSidToStringSidA(reinterpret_cast<TOKEN_USER*>(user)->User.Sid, &text) == 0) {
    throw Error("the user", "examine");
  }
  return std::unique_ptr<char, LocalDeleter>(text).get();
}

}  // namespace

std::wstring to_utf16(std::string_view text) {
  std::wstring wide;
  while (!text.empty()) {
    std::string_view valid = valid_utf8_prefix(text);
    const bool is_half = text.size() >= 3 && text[0] == '\xED' && is_utf8_trail(text[1]) && is_utf8_trail(text[2]);
    if (valid.empty() && is_half) valid = text.substr(0, 3);
    if (valid.empty()) valid = "?";
    text.remove_prefix(valid.size());
    while (!valid.empty()) {
      const char32_t character = take_code_point(valid);
      if (character > 0xFFFF) wide += lead_surrogate(character);
      wide += static_cast<wchar_t>(character > 0xFFFF ? trail_surrogate(character) : character);
    }
  }
  return wide;
}

std::string to_utf8(std::wstring_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    char32_t character = text[i];
    if (i + 1 < text.size() && IS_SURROGATE_PAIR(text[i], text[i + 1]))
      character = join_surrogates(character, text[++i]);
    append_utf8(bytes, character);
  }
  return bytes;
}

std::string plain_path(std::string path) {
  std::ranges::replace(path, '\\', '/');
  if (starts_with_any_case(path, "//?/UNC/")) return path.erase(2, 6);
  return path.starts_with("//?/") && has_drive(path.substr(4)) ? path.substr(4) : path;
}

std::size_t root_size(std::string_view path) noexcept {
  if (has_drive(path)) return path.substr(2).starts_with('/') ? 3 : 0;
  std::string_view rest = path;
  if (!take_prefix(rest, "//")) return 0;
  for (int part = 0; part < 2; ++part) {
    take_until(rest, "/");
    take_prefix(rest, "/");
  }
  return path.size() - rest.size();
}

// GetFullPathNameW would also drop the dots and spaces that end a name, so it is only asked for the start.
// https://learn.microsoft.com/en-us/dotnet/standard/io/file-path-formats#path-normalization
std::string full_path(const std::string& path) {
  const std::string plain = plain_path(path);
  std::size_t start = root_size(plain);
  std::string full = plain.substr(0, start);
  if (start == 0) {
    start = has_drive(plain) ? 2 : plain.starts_with('/') ? 1 : 0;
    const std::wstring folder = to_utf16(plain.substr(0, start) + '.');
    full = query_path([&](wchar_t* out, DWORD room) { return GetFullPathNameW(folder.c_str(), room, out, nullptr); });
  }
  if (!full.ends_with('/')) full += '/';
  const std::size_t root = root_size(full);
  for (std::string_view rest = std::string_view(plain).substr(start); !(rest = trim_start(rest, "/")).empty();) {
    const std::string_view name = take_until(rest, "/");
    if (name == ".." && full.size() > root) full.resize(full.rfind('/', full.size() - 2) + 1);
    if (name != "." && name != "..") full.append(name) += '/';
  }
  if (full.size() > root) full.pop_back();
  return full;
}

std::wstring system_path(const std::string& path) {
  std::string native = plain_path(path);
  if (native == "/dev/null") native = "NUL";
  const auto is_named = [&native](std::string_view device) { return equals_any_case(native, device); };
  constexpr std::string_view devices[] = {"NUL", "CON", "CONIN$", "CONOUT$"};
  if (!native.empty() && !native.starts_with("//./") && std::ranges::none_of(devices, is_named)) {
    native = full_path(native);
    if (!native.starts_with("//?/")) native = native.starts_with("//") ? "//?/UNC" + native.substr(1) : "//?/" + native;
  }
  std::ranges::replace(native, '/', '\\');
  return to_utf16(native);
}

std::string final_path(const File& file) {
  return query_path([&file](wchar_t* out, DWORD room) {
    return GetFinalPathNameByHandleW(handle_of(file), out, room, FILE_NAME_NORMALIZED | VOLUME_NAME_DOS);
  });
}

File open_shared(const std::string& path, DWORD access, DWORD disposition, DWORD flags, SECURITY_ATTRIBUTES* security) {
  constexpr DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  return adopt(CreateFileW(system_path(path).c_str(), access, sharing, security, disposition, flags, nullptr), path);
}

SECURITY_ATTRIBUTES* private_permissions() {
  static SECURITY_ATTRIBUTES attributes = [] {
    const std::string rules = "D:P(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)(A;OICI;FA;;;" + user_id() + ')';
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    if (ConvertStringSecurityDescriptorToSecurityDescriptorA(rules.c_str(), SDDL_REVISION_1, &descriptor, nullptr) == 0)
      throw Error("the user", "examine");
    return SECURITY_ATTRIBUTES{sizeof(SECURITY_ATTRIBUTES), descriptor, FALSE};
  }();
  return &attributes;
}

// The common causes read as they do on other systems. Windows words the rest, in the user's language.
std::string error_message(DWORD error) {
  const auto worded = [](std::errc cause) { return std::make_error_code(cause).message(); };
  switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
      return worded(std::errc::no_such_file_or_directory);
    case ERROR_ACCESS_DENIED:
      return worded(std::errc::permission_denied);
    case ERROR_DIRECTORY:
      return worded(std::errc::not_a_directory);
    case error_is_folder:
      return worded(std::errc::is_a_directory);
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
      return worded(std::errc::no_space_on_device);
    case ERROR_INVALID_NAME:
      return "no file has such a name, or matches it";
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
      return "another program has it open; close it there and run again";
    default:
      wchar_t text[512];
      const DWORD size = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, error, 0,
                                        text, static_cast<DWORD>(std::size(text)), nullptr);
      return size == 0 ? "error " + std::to_string(error) : std::string(trim_end(to_utf8({text, size}), ".\r\n "));
  }
}

}  // namespace charsift::os
