#include "os/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "base/ascii.hpp"
#include "os/file_system.hpp"
#include "os/posix/dialect.hpp"
#include "os/posix/status.hpp"

namespace charsift::os {
namespace {

File checked(int descriptor, const std::string& name, std::string_view action) {
  if (descriptor < 0) throw Error(name, action);
  return {descriptor, name};
}

File duplicate(int descriptor, const std::string& name) {
  return checked(fcntl(descriptor, F_DUPFD_CLOEXEC, 3), name, "open");
}

}  // namespace

std::string last_error_message() { return std::generic_category().message(errno); }

File File::open(const std::string& path) {
  if (path == "-") return duplicate(STDIN_FILENO, "standard input");
  return checked(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY), path, "open");
}

File File::standard_output() { return duplicate(STDOUT_FILENO, "standard output"); }

std::optional<File> File::open_if_stream(const std::string& path) {
  if (path.empty() || path == "-" || path == "/dev/stdout") return standard_output();
  const bool already_open = path == "/dev/stderr" || path.starts_with("/dev/fd/") || path.starts_with("/proc/self/fd/");
  const auto status = target_status(path);
  if (!already_open && (!status || status->type == NodeType::file)) return std::nullopt;
  return checked(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY), path, "write");
}

std::optional<File> File::open_below(const std::string& root, std::string_view path, const std::string& name) {
  std::optional<File> file(std::in_place, ::open(root.c_str(), O_RDONLY | O_CLOEXEC), name);
  while (file->descriptor_ >= 0 && !(path = trim_start(path, "/")).empty()) {
    const std::string part(take_until(path, "/"));
    file.emplace(openat(file->descriptor_, part.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY),
                 name);
  }
  if (file->descriptor_ < 0) return std::nullopt;
  return file;
}

File File::create_private(const std::string& path) {
  return checked(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), path, "create");
}

File File::create_scratch(const std::string& name) {
  const char* folder = std::getenv("TMPDIR");
  std::string path = std::string(folder != nullptr && *folder != '\0' ? folder : "/tmp") + "/charsift-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) throw Error(name, "make the temporary file " + path);
  unlink(path.c_str());
  return {descriptor, name};
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::size_t File::read_into(std::span<char> room) {
  while (true) {
    const ssize_t size = ::read(descriptor_, room.data(), room.size());
    if (size >= 0) return static_cast<std::size_t>(size);
    if (errno != EINTR) throw Error(name_, "read");
  }
}

std::size_t File::read_at(std::uint64_t offset, std::span<char> room) const {
  const ssize_t size = pread(descriptor_, room.data(), room.size(), static_cast<off_t>(offset));
  if (size < 0) throw Error(name_, "read");
  return static_cast<std::size_t>(size);
}

void File::rewind() {
  if (lseek(descriptor_, 0, SEEK_SET) < 0) throw Error(name_, "read again");
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t size = ::write(descriptor_, bytes.data(), bytes.size());
    if (size < 0 && errno != EINTR) throw Error(name_, "write");
    if (size > 0) bytes.remove_prefix(static_cast<std::size_t>(size));
  }
}

void File::sync() {
  if (!flush_file(descriptor_)) throw Error(name_, "write");
}

void File::sync_file_system() const {
  if (!flush_file_system(descriptor_)) throw Error(name_, "write");
}

void File::close() {
  if (descriptor_ >= 0 && ::close(std::exchange(descriptor_, -1)) != 0) throw Error(name_, "write");
}

FileStatus File::status() const {
  struct stat result{};
  if (fstat(descriptor_, &result) != 0) throw Error(name_, "examine");
  return to_file_status(result);
}

bool File::is_terminal() const noexcept { return isatty(descriptor_) == 1; }

}  // namespace charsift::os
