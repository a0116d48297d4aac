#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/finding.hpp"
#include "charsift/sniff.hpp"

// Moves a whole site to UTF-8. docs/migrate.md is the guide.
namespace charsift::migration {

/// A person's word on the files that a glob matches.
struct Assumption {
  std::string pattern;
  Encoding encoding;
};

struct Options {
  std::string root;
  std::string journal;  ///< The folder. If empty, one for this root in the user's state folder.
  SniffOptions source;
  std::vector<Assumption> contents, names;  ///< Of several that match, the last counts.
  std::vector<std::string> skipped;
  bool rename = false;
  bool unescape = false;    ///< Write needless character references as their characters.
  bool keep_times = false;  ///< Changed files keep their time of modification.
  bool force = false;       ///< Also convert files that are held back only for the sake of others.
};

enum class Action : std::uint8_t {
  keep,      ///< It needs no change.
  convert,   ///< Its text is transcoded, and perhaps edited.
  edit,      ///< Its text is ASCII or UTF-8 already, or cannot be transcoded, but it is edited.
  create,    ///< A configuration file that did not exist.
  skip,      ///< It is binary, a link, or excluded.
  doubtful,  ///< It is left alone until the user has settled it.
};

[[nodiscard]] std::string_view name(Action action) noexcept;

struct Change {
  std::uint64_t line;
  std::string_view kind;
  std::string before, after;
};

/// The file at the start of a chain of files that are left alone, and what to do about it.
struct RootCause {
  std::string path, reason;
  std::string advice, command;
};

struct FilePlan {
  std::string path;  ///< Below the root.
  Action action = Action::keep;
  std::string_view encoding;  ///< Its name, `ASCII` or `binary`; empty if the file was not read.
  double confidence = 1;
  std::string evidence, sample;
  std::string reason;              ///< For `skip` and `doubtful`.
  std::optional<RootCause> cause;  ///< For `doubtful`. It can be this very file.
  std::vector<Change> changes;
  std::vector<Finding> notes;  ///< For a person: an error must be changed, and a warning may need to be.
  std::string new_path;        ///< If it, or a folder above it, is renamed.
  std::string name_problem;    ///< Why `rename` leaves its legacy name.
};

/// Hears of a run as it goes, from one thread at a time.
struct Observer {
  std::function<void(const FilePlan&)> on_file;  ///< In the order of the paths.
  std::function<void(std::string_view step, std::size_t done, std::size_t total)> on_progress;
  std::function<void(const std::string&)> on_message;
  std::function<void()> on_planned;  ///< After the last file, and before any of the plan is carried out.
};

struct Summary {
  std::size_t converted = 0, edited = 0, renamed = 0, kept = 0, skipped = 0, doubtful = 0, notes = 0;
  std::size_t restored = 0;
  std::size_t conflicts = 0;       ///< Files that someone else has changed, and that were therefore not touched.
  std::string journal;             ///< Empty if there is none.
  bool has_other_journal = false;  ///< There was nothing to undo, but a journal elsewhere fits this tree.
};

// All three throw `os::Error`. Every file is then whole, and `apply` or `undo` can go on from there.

/// Changes nothing.
Summary plan(const Options& options, const Observer& observer);
/// Finishes an interrupted run, if there is one, and then carries out the plan.
Summary apply(const Options& options, const Observer& observer);
/// Takes back every run in the journal, the latest first.
Summary undo(const Options& options, const Observer& observer);

}  // namespace charsift::migration
