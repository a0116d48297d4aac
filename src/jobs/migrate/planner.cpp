#include "jobs/migrate/planner.hpp"

#include <algorithm>
#include <stdexcept>

#include "base/families.hpp"
#include "base/utf8.hpp"
#include "jobs/migrate/editor.hpp"
#include "jobs/migrate/paths.hpp"
#include "jobs/migrate/platforms.hpp"
#include "jobs/migrate/redirects.hpp"
#include "jobs/migrate/remedy.hpp"
#include "jobs/migrate/verify.hpp"
#include "os/file_system.hpp"

namespace charsift::migration {
namespace {

// The text from the word with the first non-ASCII character, up to the next tag or line end.
std::string sample_of(std::string_view text) {
  constexpr std::size_t lead = 24, reach = 100;
  const std::size_t first = simd::ascii_prefix(text);
  if (first == text.size()) return {};
  std::size_t begin = first;
  while (begin > 0 && first - begin < lead &&
         std::string_view("\r\n>\"'").find(text[begin - 1]) == std::string_view::npos)
    --begin;
  // A sample that has been cut starts with a whole word.
  if (const std::size_t space = text.substr(0, first).find(' ', begin);
      first - begin == lead && space != std::string_view::npos)
    begin = space;
  std::size_t end =
      std::min({text.substr(0, first + reach).find_first_of("\r\n<\"", first), first + reach, text.size()});
  // The end of a string in code.
  for (const std::string_view stop : {"';", "',", "')"})
    end = first + std::min(text.substr(first, end - first).find(stop), end - first);
  while (end < text.size() && is_utf8_trail(text[end])) --end;
  return std::string(trim(text.substr(begin, end - begin)));
}

void describe(Draft& draft, std::string_view text, FilePlan& plan) {
  PositionFinder edit_lines(text), note_lines(text);
  for (const auto& [edit, kind] : draft.edits)
    plan.changes.push_back(
        {edit_lines.at(edit.range.begin).line, kind, std::string(slice(text, edit.range)), edit.replacement});
  std::ranges::stable_sort(draft.notes, {}, [](const Finding& note) { return note.range.begin; });
  for (Finding& note : draft.notes) {
    note.line = note_lines.at(note.range.begin).line;
    if (plan.notes.empty() || plan.notes.back().line != note.line || plan.notes.back().message != note.message)
      plan.notes.push_back(std::move(note));
  }
}

}  // namespace

Planner::Planner(const Site& site, const ServerLabels& server, const Options& options)
    : site_(site), server_(server), options_(options) {
  for (const auto& [folder, sections] : server.exceptions())
    appendices_[join(folder, ".htaccess")] =
        "# Added by charsift migrate: not all files here have been converted to UTF-8.\n" + sections;
  if (const std::string redirects = apache_redirects(site); !redirects.empty())
    appendices_[".htaccess"] += "# Added by charsift migrate: these names are now in UTF-8.\n" + redirects;
}

PlannedFile Planner::plan(const Entry& entry) const {
  PlannedFile file{{.path = entry.path, .confidence = entry.confidence, .evidence = entry.evidence}};
  FilePlan& plan = file.plan;
  plan.encoding = entry.content == Content::ascii ? "ASCII"
                  : entry.node != Node::file      ? ""
                  : entry.kind == Kind::binary    ? "binary"
                  : entry.encoding                ? name(*entry.encoding)
                                                  : "";
  const bool is_skipped = entry.hold == Hold::skipped || entry.is_spared;
  if (entry.content != Content::unread && !is_skipped) plan_text(entry, file);
  // What needs no change is not held up by anything.
  const bool is_finished =
      plan.action == Action::keep && (entry.hold == Hold::obstacle || entry.hold == Hold::propagated);
  // Nothing has to change in a file that stays with its old encoding.
  if (entry.stays_legacy()) {
    for (Finding& note : plan.notes) note.severity = Severity::warning;
  }
  if (is_skipped || (entry.hold != Hold::none && !is_finished)) {
    plan.action = is_skipped ? Action::skip : Action::doubtful;
    plan.reason = entry.is_spared ? "--skip names it" : entry.reason;
    if (!is_skipped && entry.cause) plan.cause = explain(*entry.cause, options_);
    plan.changes.clear();
    file.records.clear();
    if (entry.hold == Hold::doubt && entry.content == Content::legacy)
      file.records.push_back({Record::Type::doubt, entry.path, {}, std::to_string(entry.sum)});
  }
  if (entry.node == Node::link) plan_link(entry, file);
  plan_name(entry, file);
  return file;
}

void Planner::plan_text(const Entry& entry, PlannedFile& file) const {
  FilePlan& plan = file.plan;
  std::string before = site_.read_again(entry);
  const bool transcodes = entry.content == Content::legacy && !entry.keeps_bytes;
  if (transcodes && !entry.encoding) return;
  std::string decoded = transcodes ? decode(before, *entry.encoding, {.bom = Bom::strip}).text : "";
  const std::string_view text = without_marks(transcodes ? decoded : before);
  if (!entry.keeps_bytes) plan.sample = sample_of(text);

  const auto appendix = appendices_.find(entry.path);
  Draft draft = is_line_config(entry.kind) && transcodes && is_wide(*entry.encoding)
                    ? Draft()
                    : draft_edits(site_, server_, entry, text, appendix == appendices_.end() ? "" : appendix->second);
  const std::string_view mark = needs_mark(entry) ? byte_order_mark(Encoding::utf_8) : "";
  if (mark.empty() ? entry.has_bom : !before.starts_with(mark))
    plan.changes.push_back({1, mark.empty() ? "bom" : "bom-added", "", ""});
  describe(draft, text, plan);
  if (!transcodes && plan.changes.empty()) return;
  plan.action = transcodes ? Action::convert : Action::edit;
  if (entry.hold != Hold::none) return;

  std::vector<Edit> edits;
  std::vector<std::string> replaced;
  for (PlannedEdit& planned : draft.edits) {
    replaced.emplace_back(slice(text, planned.edit.range));
    edits.push_back(std::move(planned.edit));
  }
  std::string after = apply_edits(text, edits);
  std::string().swap(decoded);  // Verifying makes a copy of its own. This ends `text`.
  if (!has_same_text(before, transcodes ? entry.encoding : std::nullopt, after, edits, replaced))
    throw std::runtime_error(
        entry.path +
        ": its new text would not be its old, so nothing has been changed; please report this, and --skip the file");
  after.insert(0, mark);
  const auto status = os::status_of(join(site_.root, entry.path));
  if (!status) throw os::Error(entry.path, "examine");
  file.records.push_back(
      {Record::Type::replace, entry.path, std::move(before), std::move(after), status->mode, status->modified});
}

void Planner::plan_link(const Entry& entry, PlannedFile& file) const {
  if (site_.names.empty()) return;
  const std::string target = os::link_target(join(site_.root, entry.path));
  const bool is_absolute = target.starts_with('/');
  if (is_absolute ? !is_within(target, site_.root) : !resolve(folder_of(entry.path), target)) return;
  const std::size_t fixed = is_absolute ? site_.root.size() : 0;
  const std::string new_target = target.substr(0, fixed) + site_.renamed(target.substr(fixed));
  if (new_target == target) return;
  file.plan.action = Action::edit;
  file.plan.reason.clear();
  file.plan.changes.push_back({1, "symbolic-link", target, new_target});
  file.records.push_back({Record::Type::link, entry.path, target, new_target});
}

void Planner::plan_name(const Entry& entry, PlannedFile& file) const {
  if (site_.names.empty()) return;
  if (std::string new_path = site_.renamed(entry.path); new_path != entry.path)
    file.plan.new_path = std::move(new_path);
  const auto found = site_.names.find(name_of(entry.path));
  if (found == site_.names.end()) return;
  const auto& [bytes, legacy] = *found;
  file.plan.name_problem = legacy.problem;
  if (!legacy.utf8.empty()) return file.records.push_back({Record::Type::rename, entry.path, bytes, legacy.utf8});
  if (legacy.reading.empty()) {
    file.records.push_back({Record::Type::doubt, entry.path, {}, std::to_string(checksum(bytes))});
  } else {
    file.records.push_back({Record::Type::name, entry.path, bytes, legacy.reading});
  }
  if (legacy.problem.empty())
    file.plan.notes.push_back(
        note_at(0, "legacy-name", "its name is not UTF-8; --rename changes that, with the links to it"));
}

std::vector<PlannedFile> Planner::new_files() const {
  std::vector<PlannedFile> files;
  for (const auto& [path, lines] : appendices_) {
    if (site_.find(path) != nullptr) continue;
    FilePlan plan{.path = path, .action = Action::create, .changes = {{1, "server-rules", "", lines}}};
    plan.notes.push_back(note_at(0, "server-override", std::string(override_advice), true));
    files.push_back({std::move(plan), {{Record::Type::create, path, {}, lines, 0644}}});
  }
  return files;
}

}  // namespace charsift::migration
