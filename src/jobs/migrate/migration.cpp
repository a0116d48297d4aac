#include "jobs/migrate/migration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <ranges>

#include "jobs/migrate/journal.hpp"
#include "jobs/migrate/outline.hpp"
#include "jobs/migrate/paths.hpp"
#include "jobs/migrate/planner.hpp"
#include "jobs/migrate/redirects.hpp"
#include "jobs/migrate/remedy.hpp"
#include "jobs/migrate/replay.hpp"
#include "jobs/migrate/steps.hpp"
#include "os/atomic_file.hpp"
#include "os/file_system.hpp"
#include "os/process.hpp"

namespace charsift::migration {
namespace {

// A folder beside the tree could be served as well.
std::string default_journal(const std::string& root) {
  const auto state = os::state_folder();
  if (!state) throw os::Error("there is no home folder for the journal; name a place with --journal");
  std::string label(name_of(root).substr(0, 64));
  std::ranges::replace_if(label, [](char c) { return !is_alnum(c) && c != '.' && c != '-'; }, '_');
  return fmt::format("{}/charsift/{}-{:016x}", *state, label, checksum(root));
}

// The root that a journal was written for, if one of the first files that it changed is in `root` as it left it.
std::optional<std::string> former_root(const std::string& journal, const std::string& root) {
  constexpr std::size_t most_compared = 20;
  try {
    for (const RunFile& run : RunFile::list(journal)) {
      if (run.phase() == Phase::writing || run.phase() == Phase::undone) continue;
      const JournalReader reader(run.path());
      std::size_t compared = 0;
      for (const JournalReader::Item& item : reader.items()) {
        auto file =
            item.type == Record::Type::replace ? os::File::open_below(root, item.path, item.path) : std::nullopt;
        if (file && file->read_all() == reader.read(item.offset).after) return reader.root();
        if (file && ++compared == most_compared) break;
      }
    }
  } catch (const os::Error&) {
    return std::nullopt;  // Another tree's journal that cannot be read is no fault of this run.
  }
  return std::nullopt;
}

void count(const PlannedFile& file, Summary& summary) {
  const FilePlan& plan = file.plan;
  const bool has_name_problem = !plan.name_problem.empty();
  summary.converted += plan.action == Action::convert ? 1 : 0;
  summary.edited += plan.action == Action::edit || plan.action == Action::create ? 1 : 0;
  summary.kept += plan.action == Action::keep && !plan.encoding.empty() ? 1 : 0;
  summary.skipped += plan.action == Action::skip ? 1 : 0;
  summary.doubtful += plan.action == Action::doubtful || has_name_problem ? 1 : 0;
  summary.renamed += std::ranges::count(file.records, Record::Type::rename, &Record::type);
  summary.notes += plan.notes.size();
}

enum class Task : std::uint8_t { plan, apply, undo };

/// One run of the command on a tree, which it keeps locked.
class Migration {
 public:
  Migration(const Options& options, const Observer& observer, Task task);

  Summary plan();
  Summary apply();
  Summary undo();

 private:
  void make_plan(const std::function<void(const Record&)>& on_record);
  void recall_earlier_runs(Site& site) const;
  void check_options(const Site& site) const;
  void clear_interruptions();
  void point_to_journals();
  [[nodiscard]] Direction forward() const {
    return options_.keep_times ? Direction::forward_keeping_times : Direction::forward;
  }

  const Options& options_;
  Task task_;
  std::mutex observing_;
  Observer observer_;
  std::string root_, journal_;
  std::vector<os::File> locks_;
  std::vector<RunFile> runs_;
  std::string nginx_redirects_;
  Summary summary_;
};

Migration::Migration(const Options& options, const Observer& observer, Task task) : options_(options), task_(task) {
  const auto one_at_a_time = [this](const auto& callback) {
    return [this, &callback](const auto&... arguments) {
      const std::lock_guard lock(observing_);
      if (callback) callback(arguments...);
    };
  };
  observer_ = {one_at_a_time(observer.on_file), one_at_a_time(observer.on_progress), one_at_a_time(observer.on_message),
               one_at_a_time(observer.on_planned)};

  const auto root = os::real_path(options.root);
  if (!root) throw os::Error(options.root, "open");
  root_ = *root;
  if (!os::is_folder(root_))
    throw os::Error(options.root + ": is not a folder; for single files, use `charsift convert --declare --in-place`");
  journal_ = os::future_real_path(options.journal.empty() ? default_journal(root_) : options.journal);
  if (is_within(journal_, root_)) {
    throw os::Error(
        journal_ +
        ": the journal holds the site's sources, so it must lie outside the tree; name a place with --journal");
  }
  locks_ = os::lock_tree(root_, task != Task::plan);
  if (task == Task::apply) make_journal_folder(journal_);
  if (task != Task::plan && os::status_of(journal_)) locks_.push_back(os::lock_file(journal_ + "/lock"));
  runs_ = RunFile::list(journal_);
  for (const RunFile& run : runs_) {
    if (run.phase() == Phase::writing || run.phase() == Phase::undone) continue;
    summary_.journal = journal_;
    // A site that has been moved keeps its journal.
    if (const std::string owner = JournalReader(run.path()).root(); owner != root_ && os::status_of(owner))
      throw os::Error(fmt::format("{}: is the journal of {}; name another place with --journal", journal_, owner));
  }
}

Summary Migration::plan() {
  if (std::ranges::any_of(runs_, &RunFile::is_unfinished))
    observer_.on_message("warning: an earlier run is unfinished; --apply finishes it first, and --undo takes it back");
  make_plan([](const Record&) {});
  return summary_;
}

Summary Migration::apply() {
  clear_interruptions();
  for (RunFile& run : runs_) {
    if (!run.is_unfinished()) continue;
    // A plan that the user has begun to take back must not come into force again.
    const bool undoes = run.phase() == Phase::undoing;
    const std::size_t changes = replay(run, undoes ? Direction::back : forward(), root_, observer_, summary_);
    observer_.on_message(
        fmt::format("finished an interrupted {}; changes that were left: {}", undoes ? "--undo" : "--apply", changes));
  }

  // A run that changes nothing leaves no file, so reminders wait for the first change.
  RunFile run(journal_, runs_.empty() ? 1 : runs_.back().number() + 1, Phase::writing);
  std::optional<JournalWriter> writer;
  std::vector<Record> reminders;
  try {
    make_plan([&](const Record& record) {
      if (record.is_reminder()) return reminders.push_back(record);
      if (!writer) writer.emplace(run, root_);
      writer->add(record);
    });
  } catch (const os::Error& error) {
    throw os::Error(fmt::format("{}; none of the plan has been carried out", error.what()));
  }
  if (!writer) return summary_;
  for (const Record& reminder : reminders) writer->add(reminder);
  if (!nginx_redirects_.empty()) {
    const std::string path = fmt::format("{}/redirects.{}.nginx", journal_, run.number());
    os::AtomicFile file(path, os::HardLinks::split);
    file.write(nginx_redirects_);
    file.commit();
    observer_.on_message("redirects for nginx are in " + path);
  }
  writer->finish();
  summary_.journal = journal_;
  observer_.on_message("journal: " + journal_);
  try {
    replay(run, forward(), root_, observer_, summary_);
  } catch (const os::Error& error) {
    throw os::Error(
        fmt::format("{}; every file is whole: --apply finishes the work, and --undo takes it back", error.what()));
  }
  return summary_;
}

Summary Migration::undo() {
  clear_interruptions();
  for (RunFile& run : runs_ | std::views::reverse) {
    if (run.phase() != Phase::undone) summary_.restored += replay(run, Direction::back, root_, observer_, summary_);
  }
  if (summary_.journal.empty()) point_to_journals();
  return summary_;
}

// A journal is named after the place that the tree had when it was migrated.
void Migration::point_to_journals() {
  observer_.on_message(fmt::format("there is nothing to undo in {}", journal_));
  const auto state = os::state_folder();
  if (!runs_.empty() || !state) return;
  const std::string folder = *state + "/charsift";
  auto journals = os::is_folder(folder) ? os::list_folder(folder) : std::vector<std::pair<std::string, os::NodeType>>();
  std::ranges::sort(journals);
  for (const auto& [journal_name, type] : journals) {
    const std::string journal = join(folder, journal_name);
    const auto former = type == Node::folder ? former_root(journal, root_) : std::nullopt;
    if (!former) continue;
    summary_.has_other_journal = true;
    observer_.on_message(
        fmt::format("this tree was migrated as {}; {}to take that back: charsift migrate {} --undo --journal {}",
                    *former, *former != root_ && os::status_of(*former) ? "once nothing is there, " : "",
                    shell_word(options_.root), shell_word(journal)));
  }
  if (!summary_.has_other_journal) {
    observer_.on_message(
        fmt::format("if the tree has been moved, its journal is in {} under its old name, or where --journal put it; "
                    "name it with --journal",
                    folder));
  }
}

void Migration::clear_interruptions() {
  for (const RunFile& run : runs_) {
    if (run.phase() == Phase::writing) os::remove_file(run.path());
    if (run.is_unfinished()) remove_leftovers(run, root_);
  }
  std::erase_if(runs_, [](const RunFile& run) { return run.phase() == Phase::writing; });
}

void Migration::make_plan(const std::function<void(const Record&)>& on_record) {
  Site site = list_site(root_);
  check_options(site);
  recall_earlier_runs(site);
  survey(site, options_, observer_);
  ServerLabels server(site);
  survey_by_platform(site, server, options_);
  find_reaches(site);
  decide(site, server, options_, observer_);
  choose_names(site, options_);
  propagate_holds(site, server, options_);
  nginx_redirects_ = nginx_redirects(site);

  const auto take = [&](const PlannedFile& file) {
    count(file, summary_);
    observer_.on_file(file.plan);
    for (const Record& record : file.records) on_record(record);
  };
  const Planner planner(site, server, options_);
  // Files are planned side by side and taken in order, a few megabytes at a time.
  constexpr std::size_t most_files = 512, most_bytes = 8 << 20;
  for (std::size_t begin = 0, end = 0; begin < site.entries.size(); begin = end) {
    for (std::size_t bytes = 0; end < std::min(begin + most_files, site.entries.size()) && bytes < most_bytes; ++end)
      bytes += site.entries[end].size;
    std::vector<PlannedFile> files(end - begin);
    os::for_each_index(files.size(), [&](std::size_t index, std::size_t /*worker*/) {
      files[index] = planner.plan(site.entries[begin + index]);
    });
    for (std::size_t index = 0; index < files.size(); ++index) {
      const FilePlan& plan = files[index].plan;
      const bool is_plain_folder = site.entries[begin + index].node == Node::folder && plan.action == Action::keep &&
                                   is_valid_utf8(name_of(plan.path));
      if (!is_plain_folder) take(files[index]);
    }
    observer_.on_progress("planning", end, site.entries.size());
  }
  for (const PlannedFile& file : planner.new_files()) take(file);
  observer_.on_planned();
}

void Migration::recall_earlier_runs(Site& site) const {
  for (const RunFile& run : runs_) {
    if (run.phase() != Phase::done) continue;
    const JournalReader reader(run.path());
    for (const JournalReader::Item& item : reader.items()) {
      if (item.type == Record::Type::doubt) site.old_doubts.insert(std::stoull(reader.read(item.offset).after));
      if (item.type == Record::Type::name)
        site.old_readings[std::string(name_of(item.path))] = reader.read(item.offset).after;
    }
  }
}

void Migration::check_options(const Site& site) const {
  const auto check = [&](std::string_view option, const std::string& pattern, bool is_fatal) {
    if (std::ranges::any_of(site.entries, [&](const Entry& entry) { return matches(pattern, entry.path); })) return;
    const std::string message =
        fmt::format("{} {} matches nothing; patterns start below {}", option, pattern, options_.root);
    if (is_fatal) throw os::Error(message);
    observer_.on_message("warning: " + message);
  };
  // A mistyped --skip would convert what it was meant to protect.
  for (const std::string& pattern : options_.skipped) check("--skip", pattern, task_ == Task::apply);
  for (const Assumption& assumption : options_.contents) check("--assume", assumption.pattern, false);
  for (const Assumption& assumption : options_.names) check("--assume-name", assumption.pattern, false);

  const auto served = charset_parameter(options_.source.content_type);
  if (served && encoding_for_label(*served) != Encoding::utf_8)
    observer_.on_message(fmt::format(
        "warning: the server says {}; if that is set outside the tree, change it to UTF-8 yourself", *served));
}

}  // namespace

std::string_view name(Action action) noexcept {
  constexpr std::string_view names[] = {"keep", "convert", "edit", "create", "skip", "doubtful"};
  return names[static_cast<std::size_t>(action)];
}

Summary plan(const Options& options, const Observer& observer) {
  return Migration(options, observer, Task::plan).plan();
}
Summary apply(const Options& options, const Observer& observer) {
  return Migration(options, observer, Task::apply).apply();
}
Summary undo(const Options& options, const Observer& observer) {
  return Migration(options, observer, Task::undo).undo();
}

}  // namespace charsift::migration
