#include "document/transcode/target_writer.hpp"

#include <algorithm>
#include <utility>

#include "base/families.hpp"
#include "base/simd/scan.hpp"
#include "base/utf8.hpp"
#include "document/transcode/respell.hpp"
#include "text/unicode/segments.hpp"

namespace charsift::transcoding {
namespace {

// No target holds a longer sequence in another spelling. Marks beyond this, and marks with no base, each stand alone.
constexpr std::size_t longest_sequence = 64;

std::size_t previous_character(std::string_view text, std::size_t from) {
  while (is_utf8_trail(text[--from])) {
  }
  return from;
}

bool starts_sequence(std::string_view text) { return unicode::starts_segment(take_code_point(text)); }

// A line end takes no marks, so that a line that is typed or piped in comes out at once.
bool is_base(std::string_view text) { return text[0] != '\n' && starts_sequence(text); }

// The start of the sequence that holds the character which ends at `end`.
std::size_t sequence_start(std::string_view text, std::size_t end) {
  const std::size_t own = previous_character(text, end);
  for (std::size_t start = own; end - start <= longest_sequence; start = previous_character(text, start)) {
    if (start == 0 || starts_sequence(text.substr(start))) return is_base(text.substr(start)) ? start : own;
  }
  return own;
}

// The size of the sequence that `text` starts with.
std::size_t sequence_size(std::string_view text) {
  std::string_view rest = text;
  std::size_t size = utf8_size(take_code_point(rest));
  if (!is_base(text)) return size;
  while (!rest.empty() && !unicode::starts_segment(take_code_point(rest)) &&
         text.size() - rest.size() <= longest_sequence) {
    size = text.size() - rest.size();
  }
  return size;
}

}  // namespace

TargetWriter::TargetWriter(const TranscodeOptions& options, DocumentType type, bool type_is_guessed,
                           Transcoder::Sink sink, Observer observer)
    : composes_(options.unmappable == Unmappable::translit),
      shifts_(is_stateful(options.to)),
      encoder_(options.to, {.round_trip = true, .ebcdic_newline = options.source.ebcdic_newline}),
      holds_([to = options.to](char32_t character) { return can_encode(to, character); }),
      substitutes_(options, type, type_is_guessed, holds_),
      sink_(std::move(sink)),
      observer_(std::move(observer)) {}

bool TargetWriter::write(std::string_view text, bool last) {
  bool ok = true;
  if (!held_.empty()) {
    const std::size_t old_size = held_.size();
    held_ += valid_utf8_prefix(text.substr(0, longest_sequence));
    held_.resize(sequence_size(held_));
    text.remove_prefix(held_.size() - old_size);
    if (!text.empty() || last) ok = write_sequences(std::exchange(held_, {}));
  }
  if (ok && !text.empty()) {
    const std::size_t size = last || text.back() == '\n' ? text.size() : sequence_start(text, text.size());
    held_ = text.substr(size);
    ok = write_sequences(text.substr(0, size));
  }
  if (bool lacking = false; last || !ok) encode({}, lacking, true);
  flush();
  return ok;
}

bool TargetWriter::write_sequences(std::string_view text) {
  constexpr std::size_t flush_size = 65536;
  while (!text.empty()) {
    if (used_ >= flush_size) flush();
    if (starts_with_known_lacking(text)) {
      if (!write_known_lacking(text)) return false;
      continue;
    }
    // Between such characters there is mostly a little ASCII, and the encoder need not run into the next of them.
    const std::size_t ascii = known_lacking_.empty() ? 0 : simd::ascii_prefix(text.substr(0, 1024));
    const bool stops_early = ascii > 0 && starts_with_known_lacking(text.substr(ascii));
    const Encoder before = encoder_;
    const std::size_t used_before = used_;
    bool lacking = false;
    const std::size_t read = encode(stops_early ? text.substr(0, ascii) : text, lacking);
    const std::size_t at = lacking ? previous_character(text, read) : read;
    const std::size_t start = lacking ? sequence_start(text, read) : read;
    if (lacking && (start < at || shifts_)) {
      // The sequence may be written in another way, so take back its first characters and any change of mode.
      encoder_ = before;
      used_ = used_before;
      bool again = false;
      encode(text.substr(0, start), again);
    }
    substitutes_.tracker().read(text.substr(0, start));
    substitutes_.tracker().wrote(text.substr(0, start));
    offset_ += start;
    if (!lacking) {
      text.remove_prefix(read);
      continue;
    }

    const std::size_t end = start + sequence_size(text.substr(start));
    if (!write_odd_sequence(text.substr(start, end - start), at - start)) return false;
    offset_ += end - start;
    text.remove_prefix(end);
  }
  return true;
}

bool TargetWriter::write_odd_sequence(std::string_view sequence, std::size_t first_lacking) {
  // Vietnamese and decomposed text bring the same few sequences again and again.
  if (constexpr std::size_t most_remembered = 4096; respellings_.size() == most_remembered) respellings_.clear();
  const auto [known, is_new] = respellings_.try_emplace(std::string(sequence));
  if (is_new) known->second = respell(sequence, holds_);
  if (const auto& spelling = known->second) {
    std::string_view lacking = sequence.substr(first_lacking);
    substitutes_.tracker().read(sequence);
    observer_.of_one({Outcome::recomposed}, take_code_point(lacking), offset_ + first_lacking);
    return put(*spelling);
  }
  // An approximation is better for the whole letter than for its parts; any other substitute keeps the spelling.
  const std::string spelling = composes_ ? compose_keeping_syntax(sequence) : std::string(sequence);
  for (std::string_view rest = spelling; !rest.empty();) {
    const std::size_t at = spelling.size() - rest.size();
    const char32_t character = take_code_point(rest);
    const std::string_view bytes = std::string_view(spelling).substr(at, utf8_size(character));
    substitutes_.tracker().read(bytes);
    if (holds_(character)) {
      put(bytes);
      continue;
    }
    if (bytes == sequence && starts_sequence(bytes)) known_lacking_.insert(character);
    if (Substitute chosen; !substitute(character, offset_ + (spelling == sequence ? at : 0), chosen)) return false;
  }
  return true;
}

// A character that was seen before takes a short cut, unless it has marks.
bool TargetWriter::starts_with_known_lacking(std::string_view text) const {
  if (text.empty() || is_ascii(byte_at(text, 0))) return false;
  return known_lacking_.contains(take_code_point(text)) && (text.empty() || starts_sequence(text));
}

// Takes that character from `text`, and as much behind it as can be spelt from memory.
bool TargetWriter::write_known_lacking(std::string_view& text) {
  constexpr std::size_t worth_remembering = 64;
  if (++repeats_ == worth_remembering) spellings_ = std::make_unique<KnownSpellings>();
  ContextTracker& tracker = substitutes_.tracker();
  const std::string_view start = text;
  const char32_t character = take_code_point(text);
  tracker.read(start.substr(0, utf8_size(character)));
  const bool is_usual = spellings_ && KnownSpellings::applies(tracker);
  Substitute chosen;
  if (!substitute(character, std::exchange(offset_, offset_ + utf8_size(character)), chosen)) return false;
  if (!is_usual || !KnownSpellings::applies(tracker)) return true;

  spellings_->learn(tracker.context(), character, chosen);
  const KnownSpellings::Run run = spellings_->spell(tracker.context(), text, holds_);
  tracker.read(text.substr(0, run.read));
  text.remove_prefix(run.read);
  offset_ += run.read;
  for (std::size_t outcome = 0; outcome < run.counts.size(); ++outcome) {
    if (run.counts[outcome] > 0) observer_.of_more(static_cast<Outcome>(outcome), run.counts[outcome]);
  }
  return put(run.text);
}

bool TargetWriter::substitute(char32_t character, std::uint64_t offset, Substitute& chosen) {
  chosen = substitutes_.choose(character);
  if (chosen.outcome != Outcome::refused && !put(chosen.text)) chosen = {Outcome::refused};
  observer_.of_one(chosen, character, offset);
  return chosen.outcome != Outcome::refused;
}

// Fails only in a target that lacks some of ASCII, such as the backslash of an escape.
bool TargetWriter::put(std::string_view text) {
  bool lacking = false;
  encode(text, lacking);
  substitutes_.tracker().wrote(text);
  return !lacking;
}

std::size_t TargetWriter::encode(std::string_view text, bool& lacking, bool last) {
  for (std::size_t read = 0;;) {
    if (const std::size_t wanted = used_ + (text.size() - read) + 256; buffer_.size() < wanted)
      buffer_.resize(wanted * 2);
    const Progress progress = encoder_.run(text.substr(read), std::span(buffer_).subspan(used_), last);
    read += progress.read;
    used_ += progress.written;
    lacking = progress.status == Status::unmappable;
    if (progress.status != Status::output_full) return read;
  }
}

void TargetWriter::flush() {
  if (used_ > 0) sink_({buffer_.data(), std::exchange(used_, 0)});
}

}  // namespace charsift::transcoding
