#include "os/file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace charsift::os {
namespace {

// Small enough to stay in the second-level cache together with its output.
constexpr std::size_t read_size = 65536;

std::string describe(std::string_view path, std::string_view action, int error) {
  return std::string(path) + ": cannot " + std::string(action) + ": " + std::generic_category().message(error);
}

File duplicate(int descriptor, const std::string& name) {
  const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 3);
  if (copy < 0) throw Error(name, "open");
  return {copy, name};
}

}  // namespace

Error::Error(std::string_view path, std::string_view action) : runtime_error(describe(path, action, errno)) {}

File File::open(const std::string& path) {
  if (path == "-") return duplicate(STDIN_FILENO, "standard input");
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY);
  if (descriptor < 0) throw Error(path, "open");
  return {descriptor, path};
}

File File::standard_output() { return duplicate(STDOUT_FILENO, "standard output"); }

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)),
      name_(std::move(other.name_)),
      buffer_(std::move(other.buffer_)) {}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::string_view File::read() {
  if (!buffer_) buffer_ = std::make_unique_for_overwrite<char[]>(read_size);
  return {buffer_.get(), read_into({buffer_.get(), read_size})};
}

std::size_t File::read_into(std::span<char> room) {
  while (true) {
    const ssize_t size = ::read(descriptor_, room.data(), room.size());
    if (size >= 0) return static_cast<std::size_t>(size);
    if (errno != EINTR) throw Error(name_, "read");
  }
}

std::string File::read_all() {
  std::string bytes;
  for (std::string_view chunk = read(); !chunk.empty(); chunk = read()) bytes += chunk;
  return bytes;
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

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) throw Error(name_, "write");
}

struct stat File::status() const {
  struct stat result{};
  if (fstat(descriptor_, &result) != 0) throw Error(name_, "examine");
  return result;
}

bool File::is_terminal() const noexcept { return isatty(descriptor_) == 1; }

bool is_same_path(const std::string& left, const std::string& right) {
  if (left.empty() || right.empty()) return false;
  std::error_code ignored;
  const auto resolved = [&ignored](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  };
  return std::filesystem::equivalent(left, right, ignored) || (resolved(left) == resolved(right) && !ignored);
}

bool is_same_file(const struct stat& left, const struct stat& right) noexcept {
  return S_ISREG(left.st_mode) && left.st_dev == right.st_dev && left.st_ino == right.st_ino;
}

}  // namespace charsift::os
