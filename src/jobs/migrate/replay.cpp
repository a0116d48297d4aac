#include "jobs/migrate/replay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <set>

#include "jobs/migrate/paths.hpp"
#include "jobs/migrate/steps.hpp"
#include "os/atomic_file.hpp"
#include "os/file_system.hpp"

namespace charsift::migration {
namespace {

using Item = JournalReader::Item;

bool changes_contents(const Item& item) {
  return item.type == Record::Type::replace || item.type == Record::Type::create || item.type == Record::Type::link;
}

// A folder may have become a link since the journal was written.
bool is_real_folder(const std::string& path) { return os::real_path(path) == path; }

class Replay {
 public:
  Replay(const RunFile& run, Direction direction, const std::string& root, const Observer& observer, Summary& summary)
      : run_(run),
        reader_(run.path()),
        items_(reader_.items()),
        forward_(direction != Direction::back),
        keeps_times_(direction != Direction::forward),
        root_(root),
        observer_(observer),
        summary_(summary) {}

  void change_contents();
  void change_names();
  [[nodiscard]] std::size_t changes() const { return changes_; }

 private:
  void change_file(const Record& record, os::AtomicBatch& batch);
  void change_link(const Record& record);
  void conflict(const Record& record, std::string_view what);

  const RunFile& run_;
  JournalReader reader_;
  std::vector<Item> items_;
  bool forward_, keeps_times_;
  const std::string& root_;
  const Observer& observer_;
  Summary& summary_;
  std::mutex mutex_;
  std::atomic<std::size_t> changes_ = 0;
};

void Replay::change_contents() {
  std::vector<const Item*> files;
  std::map<std::string_view, bool> folders;
  for (const Item& item : items_) {
    if (!changes_contents(item)) continue;
    files.push_back(&item);
    const auto [folder, is_new] = folders.emplace(folder_of(item.path), false);
    if (is_new) folder->second = is_real_folder(join(root_, folder->first));
  }
  // The journal's folder is not served, so no copy of a source is ever in reach under another name.
  os::AtomicBatch batch([](const os::Error& error) { throw error; }, run_.folder());
  run_step(observer_, forward_ ? "converting" : "restoring", files.size(), [&](std::size_t index) {
    const Record record = reader_.read(files[index]->offset);
    if (!folders.at(folder_of(record.path))) return conflict(record, "its folder has been moved or removed");
    record.type == Record::Type::link ? change_link(record) : change_file(record, batch);
  });
  batch.commit();
  os::sync_file_system(root_);
}

void Replay::change_file(const Record& record, os::AtomicBatch& batch) {
  const std::string path = join(root_, record.path);
  const bool is_created = record.type == Record::Type::create;
  const std::string& from = forward_ ? record.before : record.after;
  const std::string& to = forward_ ? record.after : record.before;

  const auto status = os::status_of(path);
  if (!status && !is_created) return conflict(record, "it has been moved or removed");
  if (!status && !forward_) return;
  if (status) {
    const auto size = static_cast<std::size_t>(status->size);
    if (status->type != os::NodeType::file || (size != from.size() && size != to.size()))
      return conflict(record, "it has been edited");
    const std::string now = os::File::open(path).read_all();
    if (now == to && (forward_ || !is_created)) return;
    if (now != from || (is_created && forward_)) return conflict(record, "it has been edited");
  }
  ++changes_;
  if (is_created && !forward_) return os::remove_file(path);

  auto file = std::make_unique<os::AtomicFile>(path, os::HardLinks::split, os::ReadOnly::replace);
  // From here on, the batch notices an edit.
  if (const auto& old = file->old(); old.has_value() != status.has_value() || (old && !os::is_unchanged(*status, *old)))
    throw os::Error(path + ": left as it is, because it changed meanwhile");
  file->write(to);
  if (!forward_ || is_created) file->set_mode(record.mode);
  // Going forward the time is new, so that caches and mirrors notice the change.
  if (keeps_times_) file->set_modified(record.modified);
  batch.add(std::move(file));
}

void Replay::change_link(const Record& record) {
  const std::string path = join(root_, record.path);
  const std::string& to = forward_ ? record.after : record.before;
  const auto status = os::status_of(path);
  const std::string now = status && status->type == os::NodeType::link ? os::link_target(path) : "";
  if (now == to) return;
  if (now != (forward_ ? record.before : record.after)) return conflict(record, "the link has been changed");

  const std::string temporary = fmt::format("{}/{}{}", folder_of(path), os::temporary_prefix, checksum(path));
  os::replace_link(path, to, temporary);
  ++changes_;
}

// A record gives the old path, so whatever is in a folder is renamed before it, and named back after it.
void Replay::change_names() {
  std::vector<const Item*> renames;
  for (const Item& item : items_) {
    if (item.type == Record::Type::rename) renames.push_back(&item);
  }
  std::ranges::sort(renames, {}, &Item::path);
  if (forward_) std::ranges::reverse(renames);
  for (std::size_t index = 0; index < renames.size(); ++index) {
    const Record record = reader_.read(renames[index]->offset);
    const std::string folder = join(root_, folder_of(record.path));
    const std::string from = join(folder, forward_ ? record.before : record.after);
    const std::string to = join(folder, forward_ ? record.after : record.before);
    if (is_real_folder(folder) && os::status_of(from)) {
      if (os::rename_to_free_name(from, to)) {
        ++changes_;
      } else {
        conflict(record, "its other name has been taken");
      }
    }
    observer_.on_progress("renaming", index + 1, renames.size());
  }
  if (!renames.empty()) os::sync_file_system(root_);
}

void Replay::conflict(const Record& record, std::string_view what) {
  const std::lock_guard lock(mutex_);
  std::string message = fmt::format("{}: left as it is, because {}", record.path, what);
  if (!forward_ && record.type == Record::Type::replace) {
    const std::string copy = fmt::format("{}/originals.{}/{}", run_.folder(), run_.number(), record.path);
    make_journal_folder(std::string(folder_of(copy)));
    os::AtomicFile file(copy, os::HardLinks::split);
    file.write(record.before);
    file.commit();
    message += "; its original is " + copy;
  }
  ++summary_.conflicts;
  observer_.on_message(message);
}

void remove_temporaries_in(const std::string& folder) {
  if (!is_real_folder(folder)) return;
  for (const auto& [file_name, type] : os::list_folder(folder)) {
    if (os::is_temporary_name(file_name)) os::remove_file(join(folder, file_name));
  }
}

}  // namespace

std::size_t replay(RunFile& run, Direction direction, const std::string& root, const Observer& observer,
                   Summary& summary) {
  Replay replay(run, direction, root, observer, summary);
  if (direction != Direction::back) {
    if (run.phase() == Phase::contents) replay.change_contents();
    run.move_to(Phase::names);
    replay.change_names();
    run.move_to(Phase::done);
  } else {
    const std::size_t conflicts = summary.conflicts;
    run.move_to(Phase::undoing);
    replay.change_names();
    replay.change_contents();
    run.move_to(summary.conflicts > conflicts ? Phase::conflicts : Phase::undone);
  }
  return replay.changes();
}

void remove_leftovers(const RunFile& run, const std::string& root) {
  std::set<std::string> folders{run.folder()};
  for (const Item& item : JournalReader(run.path()).items()) {
    if (changes_contents(item)) folders.insert(join(root, folder_of(item.path)));
  }
  for (const std::string& folder : folders) remove_temporaries_in(folder);
}

}  // namespace charsift::migration
