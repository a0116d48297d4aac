#include "jobs/sql/unique_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "base/utf8.hpp"
#include "base/whole_text.hpp"
#include "charsift/decoder.hpp"
#include "charsift/normalize.hpp"
#include "text/detect/language_model.hpp"

namespace charsift::sql {
namespace {

constexpr std::size_t most_slots = 1 << 20, most_entries = most_slots / 4 * 3;
/// Rows of ASCII can only collide with the others, so they leave room for those.
constexpr std::size_t most_ascii_entries = most_entries / 2;
/// No longer text is likely to be in a key that is still to be declared.
constexpr std::size_t longest_watched_value = 512;
constexpr std::uint32_t changed_bit = 1U << 31;

std::uint64_t hash_on(std::uint64_t hash, std::uint64_t more) noexcept {
  hash = (hash ^ more) * 0x9E3779B97F4A7C15;
  return hash ^ hash >> 32;
}

/// The small letter without its accents. The collations take й for a letter of its own, and ß for s.
char32_t base_letter(char32_t character) {
  static const std::u16string table = [] {
    std::u16string letters(0x2000, u'\0');
    for (char32_t letter = 0; letter < letters.size(); ++letter) {
      std::string text;
      append_utf8(text, model::to_small(letter));
      const bool has_accents = letter < 0x500 || letter >= 0x1E00;
      if (has_accents && text != "й") text = normalize(text, Form::nfd);
      std::string_view rest = text;
      letters[letter] = static_cast<char16_t>(text == "ß" ? 's' : take_code_point(rest));
    }
    return letters;
  }();
  return character < table.size() ? table[character] : model::to_small(character);
}

/// Writes text that is equal for two values if one of MySQL's collations takes them for equal. For those that follow
/// a language's rules, it knows only of case.
void fold_for_collation(std::string_view text, std::string_view collation, std::string& out) {
  const bool ignores_case = collation.empty() || collation.ends_with("_ci");
  const bool is_general = collation.starts_with("utf8mb4_general");
  const bool joins_astral = is_general || collation == "utf8mb4_unicode_ci";
  const bool ignores_accents = joins_astral || collation.empty() ||
                               is_among(collation, "utf8mb4_unicode_520_ci utf8mb4_0900_ai_ci utf8mb4_uca1400_ai_ci");
  if (collation.find("nopad") == std::string_view::npos && collation.find("0900") == std::string_view::npos) {
    text = trim_end(text, " ");
  }
  if (!ignores_case) {
    out = text;
    return;
  }
  out.clear();
  while (!text.empty()) {
    const char32_t character = take_code_point(text);
    if (is_ascii(character)) {
      out += to_lower(static_cast<char>(character));
    } else if (character > 0xFFFF && joins_astral) {
      append_utf8(out, replacement_character);
    } else {
      append_utf8(out, ignores_accents ? base_letter(character) : model::to_small(character));
    }
  }
}

std::string_view first_characters(std::string_view text, std::size_t count) noexcept {
  std::size_t size = 0;
  for (; size < text.size() && (is_utf8_trail(text[size]) || count-- > 0);) ++size;
  return text.substr(0, size);
}

}  // namespace

void UniqueKeys::add_part(Value& value, const Column& column, std::uint32_t prefix, std::string_view before,
                          std::string_view after, bool is_repaired) {
  const bool has_non_ascii = !is_all_ascii(after);
  const bool has_collation = dialect_ == Dialect::mysql && column.may_be_text();
  std::string_view compared = after;
  if (has_collation && (!has_non_ascii || is_valid_utf8(after))) {
    fold_for_collation(prefix != 0 ? first_characters(after, prefix) : after, column.collation, compared_);
    compared = compared_;
  }
  value.hash = hash_on(value.hash, std::hash<std::string_view>{}(compared));
  value.source = hash_on(value.source, std::hash<std::string_view>{}(before));
  value.has_non_ascii |= has_non_ascii || is_repaired;
  value.is_changed |=
      is_repaired || (has_non_ascii && column.is_converted() && column.charset->kind == Charset::Kind::legacy);
  if (value.parts++ > 0) value.text += ", ";
  value.text += after.size() <= 60 ? after : first_characters(after, 60);
}

void UniqueKeys::add(const Column& column, std::string_view before, std::string_view after, bool is_repaired,
                     std::size_t offset) {
  if (std::exchange(table_, column.table) != column.table && used_ > most_slots / 16) {
    entries_ = {};
    used_ = 0;
  }
  if (column.table->may_gain_keys && column.kind != Column::Kind::binary && after.size() <= longest_watched_value) {
    Value value{nullptr};
    if (is_repaired || !is_all_ascii(after)) add_part(value, column, 0, before, after, is_repaired);
    if (value.parts > 0) check(value, &column, offset);
  }
  if (!column.is_in_unique_key) return;
  for (const Key& key : column.table->keys) {
    const auto part = std::ranges::find(key.parts, &column, &Key::Part::column);
    if (part == key.parts.end() || !key.can_collide_in_rows()) continue;
    auto value = std::ranges::find(row_, &key, &Value::key);
    add_part(value != row_.end() ? *value : row_.emplace_back(Value{&key}), column, part->prefix, before, after,
             is_repaired);
  }
}

void UniqueKeys::end_row(std::size_t offset) {
  for (const Value& value : row_) {
    if (value.parts == value.key->parts.size()) check(value, value.key, offset);
  }
  row_.clear();
}

UniqueKeys::Entry& UniqueKeys::find_slot(std::uint32_t high, std::uint32_t low) noexcept {
  for (std::size_t slot = high;; ++slot) {
    Entry& entry = entries_[slot & (entries_.size() - 1)];
    if (entry.source == 0 || (entry.high == high && entry.low == low)) return entry;
  }
}

void UniqueKeys::check(const Value& value, const void* owner, std::size_t offset) {
  if (used_ >= entries_.size() / 2 && entries_.size() < most_slots) {
    const std::vector<Entry> old =
        std::exchange(entries_, std::vector<Entry>(std::max<std::size_t>(4 * entries_.size(), 1024)));
    for (const Entry& entry : old) {
      if (entry.source != 0) find_slot(entry.high, entry.low) = entry;
    }
  }
  const std::uint64_t hash = hash_on(value.hash, std::hash<const void*>{}(owner));
  const Entry wanted{
      static_cast<std::uint32_t>(hash >> 32), static_cast<std::uint32_t>(hash),
      (static_cast<std::uint32_t>(value.source) & ~changed_bit) | 1U | (value.is_changed ? changed_bit : 0)};
  Entry& entry = find_slot(wanted.high, wanted.low);
  if (entry.source == 0) {
    if (used_ < (value.has_non_ascii ? most_entries : most_ascii_entries)) {
      entry = wanted;
      ++used_;
    } else if (value.is_changed) {
      std::uint64_t& line = collisions_[owner].unchecked_from_line;
      if (line == 0) line = input_.line_at(offset);
    }
    return;
  }
  const bool were_equal = ((entry.source ^ wanted.source) & ~changed_bit) == 0;
  if (were_equal || ((entry.source | wanted.source) & changed_bit) == 0) return;
  Collisions& collisions = collisions_[owner];
  if (collisions.count++ > 0) return;
  collisions.first_line = input_.line_at(offset);
  collisions.first_value = value.text;
}

void UniqueKeys::warn(const Table& table, DumpReport& report) const {
  for (const Key& key : table.keys) {
    if (!key.is_unique) continue;
    std::string columns;
    for (const Key::Part& part : key.parts) columns += (columns.empty() ? "" : ", ") + part.column->name;
    std::vector<const void*> owners = {&key};
    if (key.follows_rows) std::ranges::transform(key.parts, std::back_inserter(owners), &Key::Part::column);
    for (const void* owner : owners) {
      const auto found = collisions_.find(owner);
      if (found == collisions_.end()) continue;
      const auto& [count, first_line, first_value, unchecked_from_line] = found->second;
      const bool is_sure = !key.is_partial && (!key.follows_rows || key.parts.size() == 1);
      if (count > 0) {
        report.warn(first_line, fmt::format("{}: {} row{} {}collide{} with an earlier one in the unique key {} ({}), "
                                            "first at \"{}\"; merge or rename them before loading",
                                            table.name, count, count == 1 ? "" : "s", is_sure ? "" : "may ",
                                            count == 1 && is_sure ? "s" : "", key.name, columns, first_value));
      }
      if (unchecked_from_line != 0) {
        report.warn(unchecked_from_line, fmt::format("{}: from here on, there are too many rows to find every "
                                                     "collision in the unique key {} ({})",
                                                     table.name, key.name, columns));
      }
    }
  }
}

void check_members(const Table& table, DumpReport& report) {
  for (const Column& column : table.columns) {
    if (table.is_system || !column.is_converted()) continue;
    std::unordered_map<std::string, std::string_view> seen;
    for (const std::string& member : column.members) {
      std::string compared;
      fold_for_collation(member, column.collation, compared);
      const std::string_view earlier = seen.emplace(compared, member).first->second;
      if (earlier == member) continue;
      report.warn(table.line,
                  fmt::format("{}.{}: the members \"{}\" and \"{}\" are equal in {}, so the server would store the "
                              "first for both; give the column COLLATE utf8mb4_bin before loading",
                              table.name, column.name, earlier, member, column.collation));
      break;
    }
  }
}

}  // namespace charsift::sql
