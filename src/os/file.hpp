#pragma once

#include <sys/stat.h>

#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace charsift::os {

/// Its message names the file, what could not be done, and why.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  /// Takes the reason from `errno`.
  Error(std::string_view path, std::string_view action);
};

/// An open file descriptor. Every failure throws `Error`.
class File {
 public:
  /// "-" is standard input.
  static File open(const std::string& path);
  static File standard_output();
  /// Takes over `descriptor`; `name` is for messages.
  File(int descriptor, std::string name) noexcept : descriptor_(descriptor), name_(std::move(name)) {}
  File(File&& other) noexcept;
  File& operator=(File&&) = delete;
  ~File();

  /// The next bytes, valid until the next call; empty at the end. From a pipe, it returns what has arrived.
  std::string_view read();
  /// The same into the caller's memory; returns how many bytes came.
  std::size_t read_into(std::span<char> room);
  std::string read_all();
  void rewind();
  /// Frees the memory that `read` uses.
  void release_buffer() noexcept { buffer_.reset(); }
  void write(std::string_view bytes);
  /// Reports the write errors that some file systems keep until then.
  void close();

  [[nodiscard]] struct stat status() const;
  [[nodiscard]] bool is_terminal() const noexcept;
  [[nodiscard]] int descriptor() const noexcept { return descriptor_; }
  [[nodiscard]] const std::string& name() const noexcept { return name_; }

 private:
  int descriptor_;
  std::string name_;
  std::unique_ptr<char[]> buffer_;
};

/// Whether both are one regular file.
[[nodiscard]] bool is_same_file(const struct stat& left, const struct stat& right) noexcept;
/// Also if there is no file there yet.
[[nodiscard]] bool is_same_path(const std::string& left, const std::string& right);

}  // namespace charsift::os
