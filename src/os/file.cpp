// What all systems share.

#include "os/file.hpp"

namespace charsift::os {
namespace {

// Small enough to stay in the second-level cache together with its output.
constexpr std::size_t read_size = 65536;

std::string describe(std::string_view path, std::string_view action, const std::string& reason) {
  return std::string(path) + ": cannot " + std::string(action) + ": " + reason;
}

}  // namespace

Error::Error(std::string_view path, std::string_view action)
    : runtime_error(describe(path, action, last_error_message())) {}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)),
      name_(std::move(other.name_)),
      buffer_(std::move(other.buffer_)) {}

std::string_view File::read() {
  if (!buffer_) buffer_ = std::make_unique_for_overwrite<char[]>(read_size);
  return {buffer_.get(), read_into({buffer_.get(), read_size})};
}

std::string File::read_all(std::size_t most) {
  std::string bytes;
  for (std::string_view chunk; bytes.size() <= most && !(chunk = read()).empty();) bytes += chunk;
  return bytes;
}

}  // namespace charsift::os
