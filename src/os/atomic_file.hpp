#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/file.hpp"

namespace charsift::os {

/// Replacing a file parts it from its other hard links, so that has to be asked for.
enum class HardLinks : bool { refuse, split };
/// A file without write permission can still be replaced, where its folder has it.
enum class ReadOnly : bool { refuse, replace };

/// The start of a temporary file's name. Digits follow.
inline constexpr std::string_view temporary_prefix = ".charsift-";
[[nodiscard]] bool is_temporary_name(std::string_view name) noexcept;

/// Whether both describe one regular file, with no write in between.
[[nodiscard]] bool is_unchanged(const FileStatus& before, const FileStatus& now) noexcept;

/// New contents for a path, which is wholly old or wholly new after any kill, crash or write failure. The mode, owner
/// and extended attributes survive, and a symbolic link is written through. Every failure throws `Error`.
/// Close the old file before `commit`: Windows often cannot replace one that is open.
class AtomicFile {
 public:
  AtomicFile(const std::string& path, HardLinks hard_links, ReadOnly read_only = ReadOnly::refuse);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  /// Without `commit`, nothing has changed.
  ~AtomicFile();

  void write(std::string_view bytes) { file_.write(bytes); }

  /// Puts the new contents in place.
  void commit();
  /// The same, but if they equal the old ones it leaves the file untouched and returns false.
  bool commit_if_changed();
  /// Whether the path holds what has been written. Write no more afterwards.
  [[nodiscard]] bool equals_old();

  /// The file that is to be replaced, as it was found.
  [[nodiscard]] const std::optional<FileStatus>& old() const noexcept { return old_; }
  /// Gives the new file this time of modification. Write no more afterwards.
  void set_modified(Timestamp time);
  /// Gives the new file these permission bits instead of the old ones.
  void set_mode(std::uint32_t mode) noexcept { mode_ = mode; }

 private:
  friend class AtomicBatch;

  static constexpr int most_links = 40;

  /// One by one, so that a link whose target does not exist yet is also written through. The result has a slash.
  static std::string follow_links(const std::string& name);
  static std::string unused_name_in(const std::string& folder);
  [[nodiscard]] std::string folder() const;
  File create();
  void check_unchanged() const;
  void put_in_place(const std::string& staging_folder);
  void copy_metadata();

  std::string name_;
  HardLinks hard_links_;
  std::string target_;
  std::optional<FileStatus> old_;
  std::optional<std::uint32_t> mode_;
  std::string temporary_;  // Empty while the new file has no name.
  File file_;
};

/// Commits very many files with the same promise, but syncs once for hundreds of them. Several threads may add to it.
class AtomicBatch {
 public:
  /// A file that cannot be put in place stays as it was and goes to `on_error`, which is called by one thread at a
  /// time. A new file needs a temporary name for an instant: it gets that in `staging_folder`, if one is given and the
  /// file system allows, and else beside its target.
  explicit AtomicBatch(std::function<void(const Error&)> on_error, std::string staging_folder = {});

  /// Takes a file that is fully written. It is put in place by this call, a later one, or `commit`.
  void add(std::unique_ptr<AtomicFile> file);
  /// Puts the remaining files in place and makes all of them durable. Without it, the remaining ones stay old.
  void commit();

 private:
  static std::size_t most_waiting();
  void flush(std::unique_lock<std::mutex> adding);
  void sync_file_systems();

  std::function<void(const Error&)> on_error_;
  std::string staging_folder_;
  std::size_t capacity_;
  std::mutex adding_, flushing_;
  std::vector<std::unique_ptr<AtomicFile>> waiting_;
  std::vector<std::pair<std::uint64_t, File>> file_systems_;  // A folder on each one that has been written to.
};

}  // namespace charsift::os
