// ReplaceFileW keeps a file's attributes, but takes two renames, between which the path has no file. So the attributes
// are copied here, and one rename does the rest.

#include "os/atomic_file.hpp"

#include <cstring>
#include <vector>

#include "os/file_system.hpp"
#include "os/windows/system.hpp"
// They need windows.h first.
#include <aclapi.h>
#include <winioctl.h>

namespace charsift::os {
namespace {

constexpr DWORD kept_attributes =
    FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM | FILE_ATTRIBUTE_NOT_CONTENT_INDEXED;

// A file that is marked so cannot be opened by others, and goes when its handle closes, also after a kill.
bool mark_for_removal(const File& file, bool is_marked) noexcept {
  FILE_DISPOSITION_INFO disposition{is_marked};
  return SetFileInformationByHandle(handle_of(file), FileDispositionInfo, &disposition, sizeof disposition) != 0;
}

bool get_basics(const File& file, FILE_BASIC_INFO& basics) noexcept {
  return GetFileInformationByHandleEx(handle_of(file), FileBasicInfo, &basics, sizeof basics) != 0;
}

// What is 0 stays as it is.
bool set_basics(const File& file, FILE_BASIC_INFO basics) noexcept {
  return SetFileInformationByHandle(handle_of(file), FileBasicInfo, &basics, sizeof basics) != 0;
}

// Such as the mark that says that a file came from the internet.
void copy_alternate_streams(const std::string& from, const std::string& to) {
  WIN32_FIND_STREAM_DATA stream;
  HANDLE search = FindFirstStreamW(system_path(from).c_str(), FindStreamInfoStandard, &stream, 0);
  if (search == INVALID_HANDLE_VALUE) return;  // The file system has none.
  const std::unique_ptr<void, decltype(&FindClose)> closer(search, FindClose);
  do {
    const std::string name = to_utf8(stream.cStreamName);
    if (name == "::$DATA") continue;
    File source = File::open(from + name), copy = open_shared(to + name, GENERIC_WRITE, CREATE_ALWAYS, 0);
    if (!is_open(copy)) throw Error(from, "keep its alternate streams");
    for (std::string_view chunk = source.read(); !chunk.empty(); chunk = source.read()) copy.write(chunk);
    copy.sync();
  } while (FindNextStreamW(search, &stream) != 0);
}

struct Security {
  explicit Security(const std::string& file) : path(system_path(file)) {
    PSECURITY_DESCRIPTOR whole = nullptr;
    error = GetNamedSecurityInfoW(path.data(), SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
                                  &owner, nullptr, &access_list, nullptr, &whole);
    descriptor.reset(whole);
    SECURITY_DESCRIPTOR_CONTROL control = 0;
    if (DWORD revision = 0; whole != nullptr) GetSecurityDescriptorControl(whole, &control, &revision);
    inherits = (control & SE_DACL_PROTECTED) == 0;
  }

  [[nodiscard]] std::string_view entries() const noexcept {
    return {reinterpret_cast<const char*>(access_list), access_list != nullptr ? access_list->AclSize : 0U};
  }

  std::wstring path;
  DWORD error;
  PSID owner = nullptr;
  PACL access_list = nullptr;
  bool inherits;
  std::unique_ptr<void, LocalDeleter> descriptor;  // The owner and the list lie in it.
};

// Most files have what their folder gives every new one, and need no change, which a network share might refuse.
DWORD copy_security(const std::string& from, const std::string& to) {
  const Security old(from);
  if (old.error == ERROR_NOT_SUPPORTED || old.error == ERROR_INVALID_FUNCTION) return ERROR_SUCCESS;
  if (old.error != ERROR_SUCCESS) return old.error;
  Security fresh(to);
  const auto set = [&](SECURITY_INFORMATION parts) {
    return SetNamedSecurityInfoW(fresh.path.data(), SE_FILE_OBJECT, parts, old.owner, nullptr, old.access_list,
                                 nullptr);
  };
  if (fresh.entries() != old.entries() || fresh.inherits != old.inherits) {
    const auto inheritance = old.inherits ? UNPROTECTED_DACL_SECURITY_INFORMATION : PROTECTED_DACL_SECURITY_INFORMATION;
    if (const DWORD error = set(DACL_SECURITY_INFORMATION | inheritance); error != ERROR_SUCCESS) return error;
  }
  // Giving a file away takes a privilege. Without it the writer becomes the owner, as with ReplaceFileW.
  if (old.owner != nullptr && fresh.owner != nullptr && EqualSid(old.owner, fresh.owner) == 0)
    set(OWNER_SECURITY_INFORMATION);
  return ERROR_SUCCESS;
}

// https://learn.microsoft.com/en-us/windows-hardware/drivers/ddi/ntifs/ns-ntifs-_file_rename_information
bool rename_over(const File& file, const std::wstring& target) {
  constexpr auto extended_rename = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);  // FileRenameInfoEx
  constexpr DWORD replace = 1, even_if_open = 2;
  const std::size_t name_size = target.size() * sizeof(wchar_t);
  std::vector<char> request(sizeof(FILE_RENAME_INFO) + name_size);
  reinterpret_cast<FILE_RENAME_INFO*>(request.data())->FileNameLength = static_cast<DWORD>(name_size);
  std::memcpy(request.data() + offsetof(FILE_RENAME_INFO, FileName), target.data(), name_size);
  const auto rename = [&](FILE_INFO_BY_HANDLE_CLASS kind, DWORD flags) {
    std::memcpy(request.data(), &flags, sizeof flags);
    return SetFileInformationByHandle(handle_of(file), kind, request.data(), static_cast<DWORD>(request.size())) != 0;
  };
  // Only NTFS can replace a file that a program has open, and only if that program allows its removal.
  return retry_while_busy(
      [&] { return rename(extended_rename, replace | even_if_open) || rename(FileRenameInfo, replace); });
}

// A rename says "access denied" both without the permission and when the target is open.
DWORD reason_for_refusal(const std::wstring& target, DWORD error) {
  if (error != ERROR_ACCESS_DENIED) return error;
  const File alone = adopt(CreateFileW(target.c_str(), DELETE, 0, nullptr, OPEN_EXISTING, 0, nullptr), {});
  return !is_open(alone) && GetLastError() == ERROR_SHARING_VIOLATION ? DWORD{ERROR_SHARING_VIOLATION} : error;
}

}  // namespace

std::string AtomicFile::follow_links(const std::string& name) {
  std::string path = full_path(name);
  for (int links = 0; links < most_links; ++links) {
    const auto status = status_of(path);
    if (!status || status->type != NodeType::link) return future_real_path(path);
    const std::string next = link_target(path);
    path = full_path(root_size(next) > 0 || next.starts_with('/') ? next : path.append("/../").append(next));
  }
  SetLastError(ERROR_CANT_RESOLVE_FILENAME);
  throw Error(name, "write");
}

AtomicFile::~AtomicFile() {
  if (temporary_.empty()) return;
  set_basics(file_, {.FileAttributes = FILE_ATTRIBUTE_NORMAL});  // A read-only file cannot be removed.
  mark_for_removal(file_, true);
}

File AtomicFile::create() {
  const DWORD old_attributes = old_ ? GetFileAttributesW(system_path(target_).c_str()) : 0;
  if (old_attributes == INVALID_FILE_ATTRIBUTES) throw Error(name_, "examine");
  temporary_ = unused_name_in(folder());
  HANDLE handle = CreateFileW(system_path(temporary_).c_str(), GENERIC_READ | GENERIC_WRITE | DELETE,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, CREATE_NEW,
                              FILE_ATTRIBUTE_ARCHIVE | (old_attributes & FILE_ATTRIBUTE_ENCRYPTED), nullptr);
  if (handle == INVALID_HANDLE_VALUE) throw Error(name_, "create a file in its folder");
  File file = adopt(handle, name_);
  if ((old_attributes & FILE_ATTRIBUTE_COMPRESSED) != 0) {
    USHORT format = COMPRESSION_FORMAT_DEFAULT;
    DWORD size = 0;
    DeviceIoControl(handle, FSCTL_SET_COMPRESSION, &format, sizeof format, nullptr, 0, &size, nullptr);
  }
  if (!mark_for_removal(file, true)) throw Error(name_, "create a file in its folder");
  return file;
}

void AtomicFile::set_modified(Timestamp time) {
  FILE_BASIC_INFO basics{};
  basics.LastWriteTime.QuadPart = (time.seconds + seconds_before_1970) * ticks_per_second + time.nanoseconds / 100;
  if (!set_basics(file_, basics)) throw Error(name_, "set its time");
}

// The new file cannot get streams or an access list while it is marked for removal, so `put_in_place` does this.
void AtomicFile::copy_metadata() {}

void AtomicFile::put_in_place(const std::string& /*staging_folder*/) {
  check_unchanged();
  FILE_BASIC_INFO own{}, old{};
  if (!get_basics(file_, own) || !mark_for_removal(file_, false)) throw Error(name_, "write");
  if (old_) {
    if (!get_basics(open_shared(target_, FILE_READ_ATTRIBUTES), old)) throw Error(name_, "examine");
    copy_alternate_streams(target_, temporary_);
    if (const DWORD error = copy_security(target_, temporary_); error != ERROR_SUCCESS)
      throw Error(name_ + ": cannot keep its access list: " + error_message(error));
  }
  DWORD attributes = FILE_ATTRIBUTE_ARCHIVE | (old.FileAttributes & kept_attributes);
  if (mode_)
    attributes = (attributes & ~FILE_ATTRIBUTE_READONLY) | ((*mode_ & 0200) == 0 ? FILE_ATTRIBUTE_READONLY : 0);
  if (!set_basics(
          file_,
          {.CreationTime = old.CreationTime, .LastWriteTime = own.LastWriteTime, .FileAttributes = attributes})) {
    throw Error(name_, "keep its attributes");
  }

  const std::wstring target = system_path(target_);
  const bool is_read_only = (old.FileAttributes & FILE_ATTRIBUTE_READONLY) != 0;
  if (is_read_only) SetFileAttributesW(target.c_str(), old.FileAttributes & ~FILE_ATTRIBUTE_READONLY);
  if (!rename_over(file_, target)) {
    const DWORD error = reason_for_refusal(target, GetLastError());
    if (is_read_only) SetFileAttributesW(target.c_str(), old.FileAttributes);
    throw Error(name_ + ": cannot replace: " + error_message(error));
  }
  temporary_.clear();
  file_.sync();  // Now for the new name.
  file_.close();
}

// Each waiting file shows in its folder.
std::size_t AtomicBatch::most_waiting() { return 64; }

}  // namespace charsift::os
