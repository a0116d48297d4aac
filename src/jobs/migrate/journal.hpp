#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "os/file.hpp"

// Everything that a run is going to do, with the bytes before and after. docs/journal.md gives the format.
namespace charsift::migration {

/// 64-bit FNV-1a, continued from `sum`.
[[nodiscard]] std::uint64_t checksum(std::string_view bytes, std::uint64_t sum = 0xCBF29CE484222325) noexcept;

/// With its parents, for the owner alone.
void make_journal_folder(const std::string& path);

struct Record {
  enum class Type : std::uint8_t { root, replace, create, link, rename, doubt, name };

  Type type = Type::root;
  std::string path, before, after;
  std::uint32_t mode = 0;
  os::Timestamp modified;

  /// It changes nothing, but tells later runs what this one has found.
  [[nodiscard]] bool is_reminder() const noexcept { return type == Type::doubt || type == Type::name; }
};

/// How far a run has got. It names the run's file, so that one rename changes it.
enum class Phase : std::uint8_t {
  writing,   ///< The journal is incomplete, and the site untouched.
  contents,  ///< Each file is old or new, and has its old name.
  names,     ///< Each name is old or new.
  done,
  undoing,    ///< Each name and each file is old or new.
  conflicts,  ///< It is undone, but for what others have changed.
  undone,
};

class RunFile {
 public:
  RunFile(std::string folder, unsigned number, Phase phase)
      : folder_(std::move(folder)), number_(number), phase_(phase) {}

  /// Oldest first.
  [[nodiscard]] static std::vector<RunFile> list(const std::string& folder);

  [[nodiscard]] std::string path() const;
  [[nodiscard]] const std::string& folder() const noexcept { return folder_; }
  [[nodiscard]] unsigned number() const noexcept { return number_; }
  [[nodiscard]] Phase phase() const noexcept { return phase_; }
  [[nodiscard]] bool is_unfinished() const noexcept {
    return phase_ == Phase::contents || phase_ == Phase::names || phase_ == Phase::undoing;
  }
  /// Is durable when it returns.
  void move_to(Phase phase);

 private:
  std::string folder_;
  unsigned number_;
  Phase phase_;
};

class JournalWriter {
 public:
  /// `run` is at `Phase::writing`. Without `finish`, its file is removed again.
  JournalWriter(RunFile& run, const std::string& root);
  JournalWriter(const JournalWriter&) = delete;
  JournalWriter& operator=(const JournalWriter&) = delete;
  ~JournalWriter();

  void add(const Record& record);
  /// Makes the journal durable, and moves the run on.
  void finish();

 private:
  RunFile& run_;
  os::File file_;
  std::string pending_;
};

/// Throws `os::Error` on damage and on a version that it does not know.
class JournalReader {
 public:
  /// Where a record stands.
  struct Item {
    Record::Type type;
    std::string path;
    std::uint64_t offset;
  };

  explicit JournalReader(const std::string& path);

  [[nodiscard]] const std::string& root() const noexcept { return root_; }
  /// Checks every record on the way.
  [[nodiscard]] std::vector<Item> items() const;
  /// May be called by several threads.
  [[nodiscard]] Record read(std::uint64_t offset) const;

 private:
  Record read_next(std::uint64_t& offset) const;
  [[nodiscard]] std::string bytes_at(std::uint64_t offset, std::uint64_t size) const;
  [[noreturn]] void refuse(std::uint64_t offset) const;

  os::File file_;
  std::uint64_t size_, first_item_ = 0;
  std::string root_;
};

}  // namespace charsift::migration
