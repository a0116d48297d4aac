#include "transcode/target_writer.hpp"

#include <algorithm>
#include <utility>

#include "core/utf8.hpp"
#include "transcode/respell.hpp"
#include "unicode/segments.hpp"

namespace charsift::transcoding {
namespace {

// No target holds a sequence this long in another spelling, so longer ones are taken a character at a time.
constexpr std::size_t longest_sequence = 64;

std::size_t previous_character(std::string_view text, std::size_t from) {
  while (is_utf8_trail(text[--from])) {
  }
  return from;
}

bool starts_sequence(std::string_view text) { return unicode::starts_segment(take_code_point(text)); }

// The start of the combining sequence that holds the character at `at`; `at` itself if that is too far back.
std::size_t sequence_start(std::string_view text, std::size_t at) {
  for (std::size_t start = at; at - start <= longest_sequence; start = previous_character(text, start)) {
    if (start == 0 || starts_sequence(text.substr(start))) return start;
  }
  return at;
}

// The end of the combining sequence that goes on at `from`, or of the character there if that is too far.
std::size_t sequence_end(std::string_view text, std::size_t from) {
  for (std::string_view rest = text.substr(from); text.size() - rest.size() - from <= longest_sequence;
       take_code_point(rest)) {
    if (rest.empty() || starts_sequence(rest)) return text.size() - rest.size();
  }
  return from;
}

}  // namespace

TargetWriter::TargetWriter(const TranscodeOptions& options, DocumentType type, bool type_is_guessed,
                           Transcoder::Sink sink, Observer observer)
    : composes_(options.unmappable == Unmappable::translit),
      encoder_(options.to),
      holds_([this](char32_t character) { return encoder_.holds(character); }),
      substitutes_(options.unmappable, type, type_is_guessed, holds_),
      sink_(std::move(sink)),
      observer_(std::move(observer)) {}

bool TargetWriter::write(std::string_view text, bool last) {
  bool ok = true;
  if (!held_.empty()) {
    const std::size_t joining = sequence_end(text, 0);
    held_ += text.substr(0, joining);
    text.remove_prefix(joining);
    if (!text.empty() || last || held_.size() > longest_sequence) ok = write_sequences(std::exchange(held_, {}));
  }
  if (ok && !text.empty()) {
    // Nothing combines with a line end, so a line that is typed or piped in comes out at once.
    const bool final = last || text.back() == '\n';
    const std::size_t size = final ? text.size() : sequence_start(text, previous_character(text, text.size()));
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
    const AnyEncoder before = encoder_;
    const std::size_t used_before = used_;
    bool lacking = false;
    const std::size_t read = encode(text, lacking);
    const std::size_t at = lacking ? previous_character(text, read) : read;
    const std::size_t start = lacking ? sequence_start(text, at) : read;
    if (lacking && (start < at || encoder_.shifts())) {
      // The sequence may be written in another way, so take back its first characters and any change of mode.
      encoder_ = before;
      used_ = used_before;
      bool again = false;
      encode(text.substr(0, start), again);
    }
    substitutes_.tracker().read(text.substr(0, start));
    substitutes_.tracker().wrote(text.substr(0, start));
    offset_ += start;
    if (!lacking) break;

    const std::size_t end = sequence_end(text, read);
    if (!write_odd_sequence(text.substr(start, end - start), at - start)) return false;
    offset_ += end - start;
    text.remove_prefix(end);
  }
  return true;
}

bool TargetWriter::write_odd_sequence(std::string_view sequence, std::size_t first_lacking) {
  if (auto spelling = respell(sequence, holds_)) {
    std::string_view lacking = sequence.substr(first_lacking);
    substitutes_.tracker().read(sequence);
    observer_({Outcome::recomposed}, take_code_point(lacking), offset_ + first_lacking);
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
    Substitute substitute = substitutes_.choose(character);
    if (substitute.outcome != Outcome::refused && !put(substitute.text)) substitute = {Outcome::refused};
    observer_(substitute, character, offset_ + (spelling == sequence ? at : 0));
    if (substitute.outcome == Outcome::refused) return false;
  }
  return true;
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
