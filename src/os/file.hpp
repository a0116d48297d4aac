#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

// The headers of `os` name no system type. `posix/` and `windows/` implement them.
namespace charsift::os {

/// Why the last system call of this thread failed.
[[nodiscard]] std::string last_error_message();

/// Its message names the file, what could not be done, and why.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  /// Takes the reason from the system call that failed last.
  Error(std::string_view path, std::string_view action);
};

enum class NodeType : std::uint8_t { file, folder, link, other };

/// Since the start of 1970.
struct Timestamp {
  std::int64_t seconds = 0, nanoseconds = 0;

  friend bool operator==(const Timestamp&, const Timestamp&) = default;
};

struct FileStatus {
  NodeType type;
  std::uint64_t size;
  Timestamp modified;
  std::uint32_t mode, owner, group;  ///< `mode` has only the permission bits.
  std::uint64_t hard_links;
  std::uint64_t volume, file_number;  ///< Together they tell a file from every other.
};

/// Whether both are known, and are one regular file.
[[nodiscard]] inline bool is_same_file(const std::optional<FileStatus>& left,
                                       const std::optional<FileStatus>& right) noexcept {
  return left && right && left->type == NodeType::file && left->volume == right->volume &&
         left->file_number == right->file_number;
}

#ifdef __linux__
inline constexpr bool syncs_whole_file_systems = true;
#else
inline constexpr bool syncs_whole_file_systems = false;
#endif

/// An open file, pipe or device. Every failure throws `Error`.
class File {
 public:
#ifdef _WIN32
  using Descriptor = std::intptr_t;  ///< A handle.
#else
  using Descriptor = int;
#endif

  /// "-" is standard input.
  static File open(const std::string& path);
  static File standard_output();
  /// For writing to a path that cannot be replaced: "-" or "" for standard output, a device, a pipe, or a name for a
  /// file that the caller has open. Nothing for any other path.
  static std::optional<File> open_if_stream(const std::string& path);
  /// Opens `path` below the folder `root`, following no link on the way and never waiting. Nothing on any failure.
  static std::optional<File> open_below(const std::string& root, std::string_view path, const std::string& name);
  /// For writing, and for its owner alone. The path must be free.
  static File create_private(const std::string& path);
  /// An empty file to write and read, which is gone once it is closed.
  static File create_scratch(const std::string& name);
  /// Takes over a descriptor of the system. Here and above, `name` is for messages.
  File(Descriptor descriptor, std::string name) noexcept : descriptor_(descriptor), name_(std::move(name)) {}
  File(File&& other) noexcept;
  File& operator=(File&&) = delete;
  ~File();

  /// The next bytes, valid until the next call; empty at the end. From a pipe, it returns what has arrived.
  std::string_view read();
  /// The same into the caller's memory; returns how many bytes came.
  std::size_t read_into(std::span<char> room);
  /// The same from `offset`, which several threads may do at once.
  [[nodiscard]] std::size_t read_at(std::uint64_t offset, std::span<char> room) const;
  /// Stops early once it has more than `most` bytes.
  std::string read_all(std::size_t most = SIZE_MAX);
  void rewind();
  /// Frees the memory that `read` uses.
  void release_buffer() noexcept { buffer_.reset(); }
  void write(std::string_view bytes);
  /// Returns once what was written would survive a crash.
  void sync();
  /// The same for the names on its file system, and if `syncs_whole_file_systems` for all contents too.
  void sync_file_system() const;
  /// Reports the write errors that some file systems keep until then.
  void close();

  [[nodiscard]] FileStatus status() const;
  [[nodiscard]] bool is_terminal() const noexcept;
  [[nodiscard]] Descriptor descriptor() const noexcept { return descriptor_; }
  [[nodiscard]] const std::string& name() const noexcept { return name_; }

 private:
  Descriptor descriptor_;
  std::string name_;
  std::unique_ptr<char[]> buffer_;
};

}  // namespace charsift::os
