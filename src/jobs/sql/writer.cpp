#include "jobs/sql/writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/families.hpp"
#include "base/hex.hpp"
#include "base/quote.hpp"
#include "base/simd/scan.hpp"
#include "base/whole_text.hpp"
#include "charsift/decoder.hpp"

namespace charsift::sql {
namespace {

constexpr std::size_t write_size = 1 << 17;
constexpr std::size_t sample_values = 400, sample_value_size = 2048;
constexpr std::size_t most_converters = 128;

/// Whether a backslash follows a byte that may start a character, so that it is an escape or not by the encoding.
bool has_backslash_trail(std::string_view bytes, LeadBytes leads) noexcept {
  if (leads == LeadBytes::none) return false;
  for (std::size_t at = bytes.find('\\', 1); at != std::string_view::npos; at = bytes.find('\\', at + 1)) {
    if (is_pair(bytes, at - 1, leads)) return true;
  }
  return false;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = 0; !from.empty() && !to.empty() && (at = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

/// Some whole words of a long value, from a little before the first that is more than ASCII.
std::string_view excerpt(std::string_view value) noexcept {
  if (value.size() <= sample_value_size) return value;
  const std::size_t first = simd::ascii_prefix(value);
  value = value.substr(first - std::min<std::size_t>(first, 64), sample_value_size);
  const std::size_t last = value.find_last_of(" \n.,\"");
  return last != std::string_view::npos && last > 64 ? value.substr(0, last) : valid_utf8_prefix(value);
}

/// The character set of bytes that are labelled `label` and go to `column`; null if nothing names it.
const Charset* written_charset(const Charset* label, const Column& column) noexcept {
  return label != nullptr && label->kind == Charset::Kind::binary ? column.charset : label;
}

}  // namespace

Writer::Writer(const DumpOptions& options, const DumpStreams& streams, Input& input, const Session& session,
               bool is_dialect_guessed, DumpReport& report)
    : options_(options),
      streams_(streams),
      input_(input),
      session_(session),
      is_dialect_guessed_(is_dialect_guessed),
      report_(report),
      unique_keys_(session.dialect(), input) {}

void Writer::add_task(const Task& task) {
  is_sorted_ &= tasks_.empty() || tasks_.back().token.end <= task.token.begin;
  tasks_.push_back(task);
}

void Writer::add_value(const Token& token, const Column& column, const Charset* charset, const LineEndMarks* marks) {
  const std::string_view content = token.content(input_.text());
  const bool is_stored_form = charset != nullptr && charset->kind == Charset::Kind::binary;
  const Charset* written = written_charset(charset, column);
  bool needs_look = token.has_non_ascii || (written != nullptr && written->kind == Charset::Kind::wide);
  if (token.quoting == Quoting::hex) {
    // Only MySQL stores these in text columns, or says what text they are.
    needs_look = session_.dialect() == Dialect::mysql && (!is_stored_form || column.is_text()) &&
                 std::ranges::all_of(content, is_hex_digit);
  } else if (!needs_look && content.size() > 2 && token.kind == TokenKind::string && column.table != nullptr) {
    // ASCII can change too: a serialized length may be wrong, and JSON may spell mojibake with escapes.
    const bool starts_as_json =
        content[0] == '{' || content[0] == '[' || content[0] == '"' || content.starts_with("\\\"");
    needs_look = (column.kind == Column::Kind::text && php::starts_as_serialized(content)) ||
                 (starts_as_json && content.find("\\u") != std::string_view::npos);
  }
  if (column.kind == Column::Kind::binary) {
    if (column.is_in_unique_key) add_task({token, Action::watch_key, 0, &column});
    if (token.quoting == Quoting::mysql && token.has_non_ascii && has_backslash_trail(content, token.leads)) {
      add_task({token, Action::write_hex});
    }
  } else if (needs_look) {
    if (marks != nullptr) marks_.push_back(*marks);
    add_task(
        {token, Action::convert, marks != nullptr ? static_cast<std::uint32_t>(marks_.size()) : 0, &column, charset});
  } else if (column.is_in_unique_key) {
    add_task({token, Action::watch_key, 0, &column});
  }
}

void Writer::end_row(std::size_t offset) {
  const auto at = static_cast<std::uint32_t>(offset);
  add_task({{at, at}, Action::end_row});
}

void Writer::add_edit(Edit edit) {
  const Token range{static_cast<std::uint32_t>(edit.range.begin), static_cast<std::uint32_t>(edit.range.end)};
  add_task({range, Action::edit, static_cast<std::uint32_t>(edits_.size())});
  edits_.push_back(std::move(edit.replacement));
}

// A member of an enumeration must get the very repair that it got in the schema.
const Column& Writer::evidence_for(const Column& column) const noexcept {
  return column.kind == Column::Kind::enumeration || column.kind == Column::Kind::set ? outside_rows_ : column;
}

Decoding Writer::decoding_of(const Task& task) const noexcept {
  return session_.decoding(task.charset, task.column->charset);
}

void Writer::choose_samples() {
  for (const Task& task : tasks_) {
    if (task.action != Action::convert || !(task.token.has_non_ascii || task.token.quoting == Quoting::hex)) continue;
    if (&evidence_for(*task.column) != task.column) continue;
    ColumnState& state = state_of(*task.column);
    if (state.learnt + state.sample.size() < sample_values) state.sample.push_back(&task);
  }
}

ValueConverter& Writer::converter_for(const Task& task) {
  const Column& column = evidence_for(*task.column);
  ColumnState& state = state_of(column);
  if (!state.converter) {
    if (with_converter_.size() >= most_converters) {
      std::erase_if(with_converter_, [&](const Column* other) {
        if (other->table == column.table || other == &outside_rows_) return false;
        state_of(*other).converter.reset();
        state_of(*other).learnt = 0;
        return true;
      });
    }
    const Decoding decoding = decoding_of(task);
    const bool is_overruled = options_.from && options_.from != Encoding::utf_8 && column.charset != nullptr &&
                              column.charset->name == "latin1";
    state.converter = std::make_unique<ValueConverter>(ValueConverter::Settings{
        .claim = decoding.encoding,
        .is_latin1 = decoding.encoding == Encoding::windows_1252 && !options_.from && &column != &outside_rows_,
        .undoes_latin1 = is_overruled && task.charset != nullptr && task.charset->kind == Charset::Kind::utf8,
        .keeps_punctuation = column.kind == Column::Kind::other,
        .remembers = &column == &outside_rows_,
        .may_be_binary = column.kind == Column::Kind::unknown && session_.dialect() == Dialect::mysql});
    with_converter_.push_back(&column);
  }
  // Values under one label are learnt together. In rows, that is all of them as a rule.
  for (auto first = state.sample.begin(); first != state.sample.end();) {
    const Task& leader = **first;
    const auto end =
        std::partition(first, state.sample.end(), [&](const Task* other) { return other->charset == leader.charset; });
    std::vector<std::string> values;
    for (std::string buffer; first != end; ++first) {
      const std::string_view content = (*first)->token.content(input_.text());
      const std::size_t size = std::min(first_piece_size(content), 4 * write_size);
      values.emplace_back(excerpt(Literal((*first)->token).read(content.substr(0, size), buffer)));
    }
    std::erase_if(values, [](const std::string& value) { return is_all_ascii(value); });
    state.converter->learn(values, decoding_of(leader));
  }
  state.learnt += std::exchange(state.sample, {}).size();
  return *state.converter;
}

// Stops where the dump leaves open what a backslash means, since the wrong guess would lose a byte.
void Writer::check_escapes(const Task& task, std::string_view value) {
  const Charset* stored = task.column->charset;
  if (task.charset != nullptr || options_.from || stored == nullptr || task.token.quoting != Quoting::mysql) return;
  if (has_backslash_trail(task.token.content(input_.text()), lead_bytes(stored->encoding)) && !is_valid_utf8(value)) {
    input_.fail(task.token.begin, fmt::format("the dump names no encoding, and in {0} a backslash may be half of a "
                                              "character; pass --from {0}",
                                              stored->name));
  }
}

std::string_view Writer::convert_piece(const Task& task, std::string_view value, Decoding decoding,
                                       ValueOutcome& outcome) {
  ValueConverter& converter = converter_for(task);
  if (task.column->kind == Column::Kind::set && !(decoding.encoding && is_wide(*decoding.encoding))) {
    replaced_.clear();
    for (std::string_view rest = value; !rest.empty();) {
      replaced_ += converter.convert(take_until(rest, ","), decoding, converted_, outcome);
      if (take_prefix(rest, ",")) replaced_ += ',';
    }
    return replaced_ == value ? value : replaced_;
  }
  if (task.index == 0) return converter.convert(value, decoding, converted_, outcome);
  const auto& [line_feed, carriage_return] = marks_[task.index - 1];
  const std::string real = replace_all(replace_all(value, carriage_return, "\r"), line_feed, "\n");
  const std::string_view converted = converter.convert(real, decoding, converted_, outcome);
  if (converted.data() == real.data()) return value;
  return replaced_ = replace_all(replace_all(converted, "\n", line_feed), "\r", carriage_return);
}

// Without a schema it may be a BLOB, and SQLite stores any bytes as text. Elsewhere the column takes only UTF-8.
bool Writer::copies_binary(const Task& task) const noexcept {
  const bool may_be_blob = task.column->kind == Column::Kind::unknown || task.column->table == nullptr;
  return session_.dialect() == Dialect::sqlite ||
         (session_.dialect() == Dialect::mysql && may_be_blob && task.token.kind == TokenKind::string);
}

// Long plain text is converted in pieces, so that it is not held a second time.
bool Writer::can_be_cut(const Task& task) const noexcept {
  const std::string_view content = task.token.content(input_.text());
  return first_piece_size(content) < content.size() && !may_have_structure(content) && task.column->may_be_text() &&
         task.index == 0 && task.token.quoting != Quoting::hex && !copies_binary(task) &&
         !is_wide(decoding_of(task).encoding.value_or(Encoding::utf_8));
}

void Writer::replace(std::string_view content, const Literal& literal, std::string_view value) {
  const auto offset = static_cast<std::size_t>(content.data() - input_.text().data());
  if (is_dialect_guessed_ && literal.has_needless_escape()) {
    input_.fail(offset,
                "what a backslash means here depends on the database, which the dump does not show; "
                "start it with a comment such as -- PostgreSQL dump");
  }
  copy_until(offset);
  for (; !value.empty(); value.remove_prefix(std::min(value.size(), write_size))) {
    literal.write(value.substr(0, write_size), out_);
    if (out_.size() >= write_size) send();
  }
  copied_ += content.size();
}

void Writer::convert_value(const Task& task) {
  const Token& token = task.token;
  const Column& column = *task.column;
  const Charset* written = written_charset(task.charset, column);
  if (written != nullptr && written->kind == Charset::Kind::legacy && !written->encoding) {
    input_.fail(token.begin, fmt::format("the encoding {} cannot be read; take the dump in UTF-8", written->name));
  }
  const std::string_view content = token.content(input_.text());
  const bool is_cut = can_be_cut(task);
  Decoding decoding = decoding_of(task);
  Literal literal(token);
  ValueOutcome outcome;
  bool is_changed = false;
  std::uint64_t new_size = 0;
  for (std::size_t at = 0; at < content.size() || at == 0;) {
    const std::string_view piece = content.substr(at, is_cut ? first_piece_size(content.substr(at)) : content.size());
    const std::string_view before = literal.read(piece, value_);
    check_escapes(task, before);
    if (literal.has_code_points()) decoding.is_binding = false;
    std::string_view after = convert_piece(task, before, decoding, outcome);
    if (outcome.is_binary && copies_binary(task)) {
      after = before;
      outcome = {.is_binary = true};
      if (token.quoting == Quoting::mysql && has_backslash_trail(piece, token.leads)) write_hex(token);
    }
    if (column.table != nullptr && at == 0)
      unique_keys_.add(column, before, after, !outcome.stories.empty(), token.begin);
    // UTF-8 under a false label keeps its bytes, and yet it has been repaired.
    if (after.data() != before.data() || !outcome.stories.empty()) {
      is_changed = true;
      log(task, before, after, outcome);
    }
    if (after.data() != before.data()) replace(piece, literal, after);
    new_size += after.size();
    at += std::max<std::size_t>(piece.size(), 1);
  }
  if (is_changed && column.most_bytes != 0 && new_size > column.most_bytes) {
    input_.fail(token.begin,
                fmt::format("a value of {}.{} grows to {} bytes, and the server would cut it to {}; pass --widen",
                            column.table->name, column.name, new_size, column.most_bytes));
  }
  if (!is_changed) {
    outcome.decoded_from.reset();
  } else if (!outcome.decoded_from && outcome.stories.empty() && !outcome.is_recounted) {
    outcome.decoded_from = Encoding::utf_8;  // With --from, the bytes that a latin1 column stores were read anew.
  }
  if (is_changed || outcome.is_binary || outcome.is_doubtful || outcome.has_lost) count(task, outcome);
}

void Writer::count(const Task& task, const ValueOutcome& outcome) {
  const Column& column = *task.column;
  ColumnReport*& known = state_of(column).report;
  if (known == nullptr) {
    known = &report_.columns.emplace_back(ColumnReport{column.table != nullptr ? column.table->name : "", column.name});
  }
  known->copies_binary = copies_binary(task);
  const auto note = [&](Places& places, bool applies) {
    if (!applies || places.count++ > 0) return;
    places.first_offset = input_.dump_offset(task.token.begin);
    places.first_line = input_.line_at(task.token.begin);
  };
  const auto note_story = [&](std::string_view story) {
    auto found = known->stories.find(story);
    if (found == known->stories.end()) found = known->stories.emplace(story, Places{}).first;
    note(found->second, true);
  };
  const bool is_only_decoded = outcome.decoded_from && outcome.stories.empty();
  note(known->converted, is_only_decoded);
  note(known->repaired, !outcome.stories.empty());
  note(known->recounted, outcome.is_recounted);
  note(known->doubtful, outcome.is_doubtful);
  note(known->lost, outcome.has_lost);
  note(known->binary, outcome.is_binary);
  note(known->stale_lengths, outcome.has_stale_lengths);
  note(known->equal_keys, outcome.has_equal_keys);
  if (is_only_decoded) note_story(std::string("decoded as ").append(name(*outcome.decoded_from)));
  for (const std::string_view story : outcome.stories) note_story(story);
}

void Writer::log(const Task& task, std::string_view before, std::string_view after, const ValueOutcome& outcome) {
  if (!streams_.on_change) return;
  std::vector<std::string> stories(outcome.stories.begin(), outcome.stories.end());
  if (stories.empty() && outcome.decoded_from)
    stories.push_back(fmt::format("decoded as {}", name(*outcome.decoded_from)));
  if (outcome.is_recounted) stories.emplace_back("serialized lengths recomputed");
  std::string story;
  for (const std::string& part : stories) story += (story.empty() ? "" : "; ") + part;
  // A repair starts from the text as the database has shown it.
  const Decoding decoding = decoding_of(task);
  const auto shown_as = decoding.is_binding ? decoding.encoding : outcome.decoded_from;
  const bool shows_reading = shown_as && !outcome.stories.empty();
  const std::string reading = shows_reading ? decode(before, *shown_as, {.bom = Bom::keep}).text : "";
  if (shows_reading) before = reading;
  const ByteRange range{input_.dump_offset(task.token.begin), input_.dump_offset(task.token.end)};
  const Table* table = task.column->table;
  streams_.on_change({table != nullptr ? std::string_view(table->name) : "",
                      task.column->name,
                      {range, input_.line_at(task.token.begin), before, after, story}});
}

// Under UTF-8, the server would take the second byte of a pair for the start of an escape.
void Writer::write_hex(const Token& token) {
  std::string buffer;
  std::string_view bytes = Literal(token).read(token.content(input_.text()), buffer);
  copy_until(token.begin);
  out_ += token.begin > 0 && is_alnum(input_.text()[token.begin - 1]) ? " 0x" : "0x";
  for (; !bytes.empty(); bytes.remove_prefix(std::min(bytes.size(), write_size))) {
    out_ += hex_bytes(bytes.substr(0, write_size), "");
    if (out_.size() >= write_size) send();
  }
  copied_ = token.end;
  if (is_alnum(input_.text().substr(copied_).empty() ? ' ' : input_.text()[copied_])) out_ += ' ';
  ++report_.hex_blobs;
}

void Writer::send() {
  if (out_.empty()) return;
  streams_.write(out_);
  out_.clear();
  has_sent_ = true;
}

void Writer::copy_until(std::size_t offset) {
  const std::string_view unchanged = input_.text().substr(copied_, offset - copied_);
  copied_ = offset;
  if (out_.size() + unchanged.size() >= write_size) send();
  if (unchanged.size() < write_size) {
    out_ += unchanged;
  } else {
    streams_.write(unchanged);
    has_sent_ = true;
  }
}

void Writer::flush() {
  if (!is_sorted_) {
    std::ranges::stable_sort(tasks_, {}, [](const Task& task) { return std::pair(task.token.begin, task.token.end); });
  }
  choose_samples();
  for (const Task& task : tasks_) {
    // An edit replaces a whole name, which then needs nothing else.
    if (task.token.begin < copied_ && task.action != Action::end_row) continue;
    switch (task.action) {
      case Action::convert:
        convert_value(task);
        break;
      case Action::watch_key: {
        const std::string_view value = Literal(task.token).read(task.token.content(input_.text()), value_);
        unique_keys_.add(*task.column, value, value, false, task.token.begin);
        break;
      }
      case Action::write_hex:
        write_hex(task.token);
        break;
      case Action::end_row:
        unique_keys_.end_row(task.token.begin);
        break;
      case Action::edit:
        copy_until(task.token.begin);
        out_ += edits_[task.index];
        copied_ = task.token.end;
    }
  }
  copy_until(input_.position());
  send();
  input_.release();
  copied_ = 0;
  tasks_.clear();
  edits_.clear();
  marks_.clear();
  is_sorted_ = true;
  for (std::string* buffer : {&value_, &converted_, &replaced_}) {
    if (buffer->capacity() > 16 * write_size) std::string().swap(*buffer);
  }
}

void Writer::abort(bool is_in_copy) {
  if (!has_sent_) return;
  streams_.write(std::string(is_in_copy ? "\\.\n" : "\n") + "charsift could not convert the rest of this dump;\n");
}

}  // namespace charsift::sql
