#include "os/file.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <mutex>

#include "base/ascii.hpp"
#include "os/file_system.hpp"
#include "os/windows/system.hpp"

namespace charsift::os {
namespace {

// The sizes of system calls have 32 bits, and network drives refuse very large ones.
DWORD transfer_size(std::size_t size) noexcept { return static_cast<DWORD>(std::min<std::size_t>(size, 1 << 24)); }

File checked(File file, std::string_view action) {
  if (!is_open(file)) throw Error(file.name(), action);
  return file;
}

File duplicate(DWORD stream, const std::string& name) {
  HANDLE copy = nullptr, process = GetCurrentProcess();
  if (DuplicateHandle(process, GetStdHandle(stream), process, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS) == 0)
    throw Error(name, "open");
  return adopt(copy, name);
}

// ReFS has numbers of 128 bits, and some network drives give every file the number 0.
std::uint64_t number_of(const File& file, const BY_HANDLE_FILE_INFORMATION& information) {
  std::uint64_t halves[2] = {std::uint64_t{information.nFileIndexHigh} << 32 | information.nFileIndexLow, 0};
  if (FILE_ID_INFO id{}; GetFileInformationByHandleEx(handle_of(file), FileIdInfo, &id, sizeof id) != 0)
    std::memcpy(halves, &id.FileId, sizeof halves);
  if (halves[0] != 0 || halves[1] != 0) return halves[0] ^ halves[1] * 0x9E3779B97F4A7C15;
  const std::string path = final_path(file);
  return std::hash<std::string>()(comparable_name(path.empty() ? full_path(file.name()) : path));
}

// The one call fails where a file system cannot answer a part that we do not need. Wine, for one, knows no name for a
// file that a Unix shell has redirected to.
bool get_information(HANDLE handle, BY_HANDLE_FILE_INFORMATION& information) noexcept {
  if (GetFileInformationByHandle(handle, &information) != 0) return true;
  FILE_BASIC_INFO basics{};
  FILE_STANDARD_INFO standard{};
  if (GetFileInformationByHandleEx(handle, FileBasicInfo, &basics, sizeof basics) == 0 ||
      GetFileInformationByHandleEx(handle, FileStandardInfo, &standard, sizeof standard) == 0) {
    return false;
  }
  FILE_ID_INFO id{};
  GetFileInformationByHandleEx(handle, FileIdInfo, &id, sizeof id);
  information = {.dwFileAttributes = basics.FileAttributes,
                 .ftLastWriteTime = {basics.LastWriteTime.LowPart, static_cast<DWORD>(basics.LastWriteTime.HighPart)},
                 .dwVolumeSerialNumber = static_cast<DWORD>(id.VolumeSerialNumber),
                 .nFileSizeHigh = static_cast<DWORD>(standard.EndOfFile.HighPart),
                 .nFileSizeLow = standard.EndOfFile.LowPart,
                 .nNumberOfLinks = standard.NumberOfLinks};
  return true;
}

// Other reparse points, such as OneDrive's placeholders, are ordinary files and folders.
bool is_link(HANDLE handle) noexcept {
  FILE_ATTRIBUTE_TAG_INFO tag{};
  return GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &tag, sizeof tag) != 0 &&
         IsReparseTagNameSurrogate(tag.ReparseTag);
}

}  // namespace

std::string last_error_message() { return error_message(GetLastError()); }

File File::open(const std::string& path) {
  if (path == "-" || path == "/dev/stdin") return duplicate(STD_INPUT_HANDLE, "standard input");
  return checked(open_shared(path, GENERIC_READ), "open");
}

File File::standard_output() { return duplicate(STD_OUTPUT_HANDLE, "standard output"); }

std::optional<File> File::open_if_stream(const std::string& path) {
  if (path.empty() || path == "-" || path == "/dev/stdout") return standard_output();
  if (path == "/dev/stderr") return duplicate(STD_ERROR_HANDLE, path);
  // Devices and pipes are known by their names. A look at a pipe would use up one of its connections.
  if (system_path(path).starts_with(LR"(\\?\)")) return std::nullopt;
  return checked(open_shared(path, GENERIC_WRITE), "write");
}

std::optional<File> File::open_below(const std::string& root, std::string_view path, const std::string& name) {
  // A colon would name a stream within a file.
  if (path.find_first_of(":\\") != std::string_view::npos) return std::nullopt;
  const std::string wanted = full_path(root + '/' + std::string(path));
  File file = open_shared(wanted, GENERIC_READ);
  if (!is_open(file) || comparable_name(full_path(final_path(file))) != comparable_name(wanted)) return std::nullopt;
  file.name_ = name;
  return file;
}

File File::create_private(const std::string& path) {
  return checked(open_shared(path, GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, private_permissions()), "create");
}

File File::create_scratch(const std::string& name) {
  wchar_t folder[MAX_PATH + 1];
  const std::string path = to_utf8({folder, GetTempPathW(MAX_PATH + 1, folder)}) + "charsift-" + random_digits();
  File file = open_shared(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                          FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, private_permissions());
  if (!is_open(file)) throw Error(name, "make the temporary file " + path);
  file.name_ = name;
  return file;
}

// The caller may still need the reason of an earlier failure.
File::~File() {
  const DWORD error = GetLastError();
  if (is_open(*this)) CloseHandle(handle_of(*this));
  SetLastError(error);
}

std::size_t File::read_into(std::span<char> room) {
  if (is_terminal()) {
    if (const auto size = read_console(handle_of(*this), room)) return *size;
    throw Error(name_, "read");
  }
  while (true) {
    DWORD size = 0;
    if (ReadFile(handle_of(*this), room.data(), transfer_size(room.size()), &size, nullptr) != 0) {
      // A pipe passes an empty write on, which is not its end.
      if (size == 0 && !room.empty() && PeekNamedPipe(handle_of(*this), nullptr, 0, nullptr, nullptr, nullptr) != 0)
        continue;
      return size;
    }
    const DWORD error = GetLastError();
    if (error == ERROR_BROKEN_PIPE || error == ERROR_HANDLE_EOF || error == ERROR_MORE_DATA) return size;
    SetLastError(status().type == NodeType::folder ? error_is_folder : error);
    throw Error(name_, "read");
  }
}

// Reading at an offset also moves the file's position, which has to be put back.
std::size_t File::read_at(std::uint64_t offset, std::span<char> room) const {
  static std::array<std::mutex, 16> mutexes;
  const std::lock_guard lock(mutexes[static_cast<std::size_t>(descriptor_) / 4 % mutexes.size()]);
  LARGE_INTEGER position{};
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  DWORD size = 0;
  HANDLE handle = handle_of(*this);
  const bool is_read = SetFilePointerEx(handle, {}, &position, FILE_CURRENT) != 0 &&
                       (ReadFile(handle, room.data(), transfer_size(room.size()), &size, &place) != 0 ||
                        GetLastError() == ERROR_HANDLE_EOF);
  if (!is_read || SetFilePointerEx(handle, position, nullptr, FILE_BEGIN) == 0) throw Error(name_, "read");
  return size;
}

void File::rewind() {
  // On a pipe, the result of seeking is undefined.
  SetLastError(ERROR_SEEK_ON_DEVICE);
  if (GetFileType(handle_of(*this)) != FILE_TYPE_DISK ||
      SetFilePointerEx(handle_of(*this), {}, nullptr, FILE_BEGIN) == 0) {
    throw Error(name_, "read again");
  }
}

void File::write(std::string_view bytes) {
  if (is_terminal()) {
    if (!write_console(handle_of(*this), bytes)) throw Error(name_, "write");
    return;
  }
  for (DWORD size = 0; !bytes.empty(); bytes.remove_prefix(size)) {
    if (WriteFile(handle_of(*this), bytes.data(), transfer_size(bytes.size()), &size, nullptr) != 0) continue;
    const DWORD error = GetLastError();
    if (error == ERROR_NO_DATA || error == ERROR_BROKEN_PIPE || error == ERROR_PIPE_NOT_CONNECTED) on_closed_pipe();
    throw Error(name_, "write");
  }
}

void File::sync() {
  if (FlushFileBuffers(handle_of(*this)) == 0) throw Error(name_, "write");
}

// Only an administrator may flush a volume, so every change here is written through by the call that makes it.
void File::sync_file_system() const {}

void File::close() {
  if (!is_open(*this)) return;
  const bool is_closed = CloseHandle(handle_of(*this)) != 0;
  descriptor_ = -1;
  if (!is_closed) throw Error(name_, "write");
}

FileStatus File::status() const {
  if (GetFileType(handle_of(*this)) != FILE_TYPE_DISK) return {.type = NodeType::other};
  BY_HANDLE_FILE_INFORMATION information{};
  if (!get_information(handle_of(*this), information)) throw Error(name_, "examine");
  const auto has = [&information](DWORD attribute) { return (information.dwFileAttributes & attribute) != 0; };
  const FILETIME& written = information.ftLastWriteTime;
  const std::int64_t ticks = std::int64_t{written.dwHighDateTime} << 32 | written.dwLowDateTime;
  return {.type = has(FILE_ATTRIBUTE_REPARSE_POINT) && is_link(handle_of(*this)) ? NodeType::link
                  : has(FILE_ATTRIBUTE_DIRECTORY)                                ? NodeType::folder
                                                                                 : NodeType::file,
          .size = std::uint64_t{information.nFileSizeHigh} << 32 | information.nFileSizeLow,
          .modified = {ticks / ticks_per_second - seconds_before_1970, ticks % ticks_per_second * 100},
          .mode = has(FILE_ATTRIBUTE_READONLY) ? 0444U : 0666U,
          .hard_links = information.nNumberOfLinks,
          .volume = information.dwVolumeSerialNumber,
          .file_number = number_of(*this, information)};
}

bool File::is_terminal() const noexcept { return is_console(handle_of(*this)); }

}  // namespace charsift::os
