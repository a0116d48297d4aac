// What all systems share.

#include "os/atomic_file.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "os/file_system.hpp"

namespace charsift::os {
namespace {

std::optional<FileStatus> examine(const std::string& path, const std::string& name, ReadOnly read_only) {
  const auto status = status_of(path);
  if (!status) return std::nullopt;
  if (status->type != NodeType::file) throw Error(name + ": cannot replace: it is not a regular file");
  if (read_only == ReadOnly::refuse && !can_write(path)) throw Error(name, "write");
  return status;
}

}  // namespace

bool is_temporary_name(std::string_view name) noexcept {
  return take_prefix(name, temporary_prefix) && !name.empty() && std::ranges::all_of(name, is_digit);
}

bool is_unchanged(const FileStatus& before, const FileStatus& now) noexcept {
  return is_same_file(before, now) && before.size == now.size && before.modified == now.modified;
}

AtomicFile::AtomicFile(const std::string& path, HardLinks hard_links, ReadOnly read_only)
    : name_(path),
      hard_links_(hard_links),
      target_(follow_links(path)),
      old_(examine(target_, path, read_only)),
      file_(create()) {}

std::string AtomicFile::folder() const { return target_.substr(0, target_.rfind('/') + 1); }

std::string AtomicFile::unused_name_in(const std::string& folder) {
  return folder + (folder.ends_with('/') ? "" : "/") + std::string(temporary_prefix) + random_digits();
}

void AtomicFile::check_unchanged() const {
  if (!old_) return;
  const auto now = examine(target_, name_, ReadOnly::replace);
  if (!now || !is_unchanged(*old_, *now))
    throw Error(name_ + ": left as it is, because it changed meanwhile; run again");
  if (now->hard_links > 1 && hard_links_ == HardLinks::refuse) {
    throw Error(name_ + ": left as it is, because replacing it would part it from its other hard links; " +
                "--force does so");
  }
}

void AtomicFile::commit() {
  check_unchanged();
  copy_metadata();
  file_.sync();
  put_in_place({});
  sync_folder(folder());
}

bool AtomicFile::commit_if_changed() {
  if (equals_old()) return false;
  commit();
  return true;
}

bool AtomicFile::equals_old() {
  if (!old_ || file_.status().size != old_->size || !is_readable_file(target_)) return false;
  File old = File::open(target_);
  file_.rewind();
  for (std::string_view chunk = old.read(); !chunk.empty(); chunk = old.read()) {
    if (chunk != file_.read()) return false;
  }
  return true;
}

AtomicBatch::AtomicBatch(std::function<void(const Error&)> on_error, std::string staging_folder)
    : on_error_(std::move(on_error)), staging_folder_(std::move(staging_folder)), capacity_(most_waiting()) {}

void AtomicBatch::add(std::unique_ptr<AtomicFile> file) {
  file->copy_metadata();
  if (!syncs_whole_file_systems) file->file_.sync();
  file->file_.release_buffer();
  std::unique_lock adding(adding_);
  waiting_.push_back(std::move(file));
  if (waiting_.size() >= capacity_) flush(std::move(adding));
}

void AtomicBatch::commit() {
  flush(std::unique_lock(adding_));
  const std::lock_guard flushing(flushing_);
  try {
    sync_file_systems();
  } catch (const Error& error) {
    on_error_(error);
  }
}

void AtomicBatch::flush(std::unique_lock<std::mutex> adding) {
  const std::lock_guard flushing(flushing_);
  const auto files = std::exchange(waiting_, {});
  adding.unlock();
  if (files.empty()) return;

  bool synced = true;
  try {
    for (const auto& file : files) {
      const std::uint64_t device = file->file_.status().volume;
      if (std::ranges::any_of(file_systems_, [&](const auto& known) { return known.first == device; })) continue;
      file_systems_.emplace_back(device, File::open(file->folder()));
    }
    sync_file_systems();
  } catch (const Error&) {
    synced = false;  // The fault may be another program's: each file's own sync tells.
  }
  for (const auto& file : files) {
    try {
      if (!synced) file->file_.sync();
      file->put_in_place(staging_folder_);
    } catch (const Error& error) {
      on_error_(error);
    }
  }
}

void AtomicBatch::sync_file_systems() {
  for (const auto& [device, folder] : file_systems_) folder.sync_file_system();
}

}  // namespace charsift::os
