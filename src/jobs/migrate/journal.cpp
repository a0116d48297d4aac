#include "jobs/migrate/journal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "jobs/migrate/paths.hpp"
#include "os/file_system.hpp"

namespace charsift::migration {
namespace {

constexpr std::string_view signature = "charsift journal ", version = "1\n", last_line = "end\n";
constexpr std::string_view type_names[] = {"root", "replace", "create", "link", "rename", "doubt", "name"};
constexpr std::string_view phase_names[] = {"writing", "contents", "names", "done", "undoing", "conflicts", "undone"};
constexpr std::size_t longest_line = 160;

template <typename Number>
bool parse(std::string_view text, Number& number, int base = 10) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  return error == std::errc() && end == text.data() + text.size();
}

template <typename Enum, std::size_t Size>
bool parse_name(std::string_view text, const std::string_view (&names)[Size], Enum& value) {
  const auto index = static_cast<std::size_t>(std::ranges::find(names, text) - names);
  if (index < Size) value = static_cast<Enum>(index);
  return index < Size;
}

std::uint64_t sum_of(std::string_view fields, const Record& record) {
  return checksum(record.after, checksum(record.before, checksum(record.path, checksum(fields))));
}

// Above all, it does not lead out of the tree.
bool is_sound(const Record& record) {
  const auto is_plain = [](std::string_view path) {
    return !path.empty() && path.find('\0') == std::string_view::npos && resolve("", path) == path;
  };
  std::uint64_t sum = 0;
  switch (record.type) {
    case Record::Type::root:
      return os::is_absolute(record.path);
    case Record::Type::rename:
    case Record::Type::name:
      return is_plain(record.path) && record.before == name_of(record.path) && is_plain(record.after) &&
             record.after == name_of(record.after);
    case Record::Type::doubt:
      return is_plain(record.path) && parse(record.after, sum);
    default:
      return is_plain(record.path);
  }
}

}  // namespace

std::uint64_t checksum(std::string_view bytes, std::uint64_t sum) noexcept {
  for (const char byte : bytes) sum = (sum ^ static_cast<std::uint8_t>(byte)) * 0x100000001B3;
  return sum;
}

void make_journal_folder(const std::string& path) {
  os::make_private_folder(path, "create the journal's folder (--journal names another)");
}

std::vector<RunFile> RunFile::list(const std::string& folder) {
  std::vector<RunFile> runs;
  if (!os::status_of(folder)) return runs;
  for (const auto& [file_name, type] : os::list_folder(folder)) {
    const auto parts = split(file_name, ".");
    unsigned number = 0;
    Phase phase{};
    if (parts.size() == 3 && parts[0] == "run" && parse(parts[1], number) && parse_name(parts[2], phase_names, phase))
      runs.emplace_back(folder, number, phase);
  }
  std::ranges::sort(runs, {}, &RunFile::number);
  return runs;
}

std::string RunFile::path() const {
  return fmt::format("{}/run.{}.{}", folder_, number_, phase_names[static_cast<std::size_t>(phase_)]);
}

void RunFile::move_to(Phase phase) {
  if (phase == phase_) return;
  const std::string next = RunFile(folder_, number_, phase).path();
  if (!os::rename_to_free_name(path(), next)) throw os::Error(next + ": exists already; move it out of the journal");
  phase_ = phase;
  os::sync_folder(folder_);
}

JournalWriter::JournalWriter(RunFile& run, const std::string& root)
    : run_(run), file_(os::File::create_private(run.path())) {
  pending_.append(signature).append(version);
  add({.type = Record::Type::root, .path = root});
}

JournalWriter::~JournalWriter() {
  try {
    if (run_.phase() == Phase::writing) os::remove_file(file_.name());
  } catch (const os::Error&) {
    return;  // The next run removes it.
  }
}

void JournalWriter::add(const Record& record) {
  const std::string fields = fmt::format("{} {} {} {} {:o} {} {} ", type_names[static_cast<std::size_t>(record.type)],
                                         record.path.size(), record.before.size(), record.after.size(), record.mode,
                                         record.modified.seconds, record.modified.nanoseconds);
  pending_ += fmt::format("{}{:016x}\n", fields, sum_of(fields, record));
  for (const std::string* part : {&record.path, &record.before, &record.after}) {
    if (pending_.size() + part->size() < (1 << 18)) {
      pending_ += *part;
    } else {
      file_.write(pending_);
      file_.write(*part);
      pending_.clear();
    }
    pending_ += '\n';
  }
}

void JournalWriter::finish() {
  file_.write(pending_.append(last_line));
  file_.sync();
  file_.close();
  run_.move_to(Phase::contents);
}

JournalReader::JournalReader(const std::string& path) : file_(os::File::open(path)), size_(file_.status().size) {
  const std::string start = bytes_at(0, signature.size() + version.size());
  if (!start.starts_with(signature) || start.ends_with('\r')) refuse(0);
  if (!start.ends_with(version)) throw os::Error(path + ": is of a later version of charsift; use that one");
  first_item_ = start.size();
  Record first = read_next(first_item_);
  if (first.type != Record::Type::root) refuse(start.size());
  root_ = std::move(first.path);
}

std::vector<JournalReader::Item> JournalReader::items() const {
  std::vector<Item> items;
  std::uint64_t offset = first_item_;
  while (offset + last_line.size() < size_) {
    const std::uint64_t start = offset;
    Record record = read_next(offset);
    if (record.type == Record::Type::root) refuse(start);
    items.push_back({record.type, std::move(record.path), start});
  }
  if (bytes_at(offset, last_line.size()) != last_line) refuse(offset);
  return items;
}

Record JournalReader::read(std::uint64_t offset) const { return read_next(offset); }

Record JournalReader::read_next(std::uint64_t& offset) const {
  const std::string start = bytes_at(offset, std::min<std::uint64_t>(longest_line, size_ - offset));
  const std::string_view line = std::string_view(start).substr(0, start.find('\n'));
  const auto fields = split(line, " ");
  Record record;
  std::uint32_t sizes[3] = {};
  std::uint64_t sum = 0;
  if (fields.size() != 8 || !parse_name(fields[0], type_names, record.type) || !parse(fields[1], sizes[0]) ||
      !parse(fields[2], sizes[1]) || !parse(fields[3], sizes[2]) || !parse(fields[4], record.mode, 8) ||
      !parse(fields[5], record.modified.seconds) || !parse(fields[6], record.modified.nanoseconds) ||
      !parse(fields[7], sum, 16)) {
    refuse(offset);
  }
  std::uint64_t next = offset + line.size() + 1;
  const std::uint32_t* size = sizes;
  for (std::string* part : {&record.path, &record.before, &record.after}) {
    *part = bytes_at(next, *size);
    next += std::uint64_t{*size++} + 1;
  }
  if (next > size_ || sum != sum_of(line.substr(0, line.size() - fields[7].size()), record) || !is_sound(record))
    refuse(offset);
  offset = next;
  return record;
}

std::string JournalReader::bytes_at(std::uint64_t offset, std::uint64_t size) const {
  if (offset + size > size_) refuse(offset);
  std::string bytes(size, '\0');
  for (std::size_t have = 0; have < size;) {
    const std::size_t got = file_.read_at(offset + have, std::span(bytes).subspan(have));
    if (got == 0) refuse(offset);
    have += got;
  }
  return bytes;
}

void JournalReader::refuse(std::uint64_t offset) const {
  throw os::Error(
      fmt::format("{}: is damaged at offset {}, so it is not used; restore it, or move it out of the journal",
                  file_.name(), offset));
}

}  // namespace charsift::migration
