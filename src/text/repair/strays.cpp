#include "text/repair/strays.hpp"

#include <algorithm>
#include <array>

#include "base/families.hpp"
#include "base/simd/scan.hpp"
#include "base/whole_text.hpp"
#include "charsift/decoder.hpp"
#include "charsift/detect.hpp"
#include "text/detect/survey.hpp"
#include "text/repair/blobs.hpp"
#include "text/repair/catalog.hpp"
#include "text/repair/characters.hpp"
#include "text/repair/sequence.hpp"
#include "text/repair/settings.hpp"
#include "text/repair/stray_line.hpp"

namespace charsift::repair {
namespace {

constexpr std::size_t sample_limit = 6 << 10, sample_kept = 1 << 10;
/// The encoding is detected again when the legacy text has grown by half, or by this much.
constexpr std::uint64_t detection_interval = 128 << 10;
/// The confidence below which `decode` warns too.
constexpr double sure_confidence = 0.9;

/// Whether all that keeps `word` from being UTF-8 is surrogates, or a last character that was cut short.
bool is_damaged_utf8(std::string_view word) noexcept {
  std::size_t whole = 0;
  while (!word.empty()) {
    const Sequence sequence = is_ascii(byte_at(word, 0)) ? Sequence{1, 1} : read_sequence(word);
    if (sequence.character == 0) {
      return word.starts_with("\xE2\x80") || (sequence.size == word.size() && whole > 5) ||
             (sequence.size == 3 && word.size() == 3 && word[0] == '\xED');
    }
    whole += sequence.size > 1 ? sequence.size : 0;
    word.remove_prefix(sequence.size);
  }
  return true;
}

/// A few legacy words for each byte above 7F that `sample` lacks, each behind a space.
std::string words_with_new_bytes(std::string_view bytes, std::string_view sample) {
  constexpr std::size_t reach = 16, tries_for_each_byte = 3;
  simd::AsciiSet wanted;
  wanted.rows.fill(0xFF);
  for (const std::uint8_t byte : detection::HighBytes(sample)) wanted.remove(byte & 0x7F);
  std::array<std::uint8_t, 128> tries{};
  std::string words;
  for (std::size_t at = 0; (at += simd::find_high_byte(bytes.substr(at), wanted)) < bytes.size(); ++at) {
    const std::uint8_t low_bits = byte_at(bytes, at) & 0x7F;
    if (++tries[low_bits] == tries_for_each_byte) wanted.remove(low_bits);
    std::size_t begin = at;
    while (begin > 0 && at - begin < reach && !is_separator(bytes[begin - 1])) --begin;
    std::string_view rest = bytes.substr(begin, 2 * reach);
    const std::string_view word = take_word(rest);
    // A part of a word might start or end inside a character.
    if (at - begin < reach && !rest.empty() && !is_damaged_utf8(word)) (words += ' ') += word;
  }
  return words;
}

}  // namespace

void StrayReader::survey(std::string_view bytes) {
  // What came before counts as this many lines at most.
  constexpr double remembered_lines = 64;
  const double kept = std::min(remembered_lines / (well_formed_ + ill_formed_ + 1), 1.0);
  well_formed_ *= kept;
  ill_formed_ *= kept;
  is_dump_ = is_dump_ || find_insertion(bytes) != bytes.npos;
  if (sample_.size() > sample_limit && seen_ + bytes.size() >= detected_at_ + detection_interval) {
    sample_.erase(0, std::min(sample_.find(' ', sample_.size() - sample_kept), sample_.size()));
    utf8_sample_.clear();
  }
  for (std::string_view rest = bytes;
       !(rest = rest.substr(rest.substr(0, simd::ascii_prefix(rest)).rfind('\n') + 1)).empty();) {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest.remove_prefix(line.size());
    if (is_all_ascii(line)) continue;
    const bool is_legacy = !is_valid_utf8(line) && (sample_.size() > sample_limit || sample_line(line));
    ++(is_legacy ? ill_formed_ : well_formed_);
    seen_ += is_legacy ? line.size() : 0;
  }
  if (seen_ < detected_at_ + std::min(detected_at_ / 2, detection_interval)) return;
  detected_at_ = seen_;
  if (!given_ && !sample_.empty()) detect_encoding(bytes);
  if (is_dump_) survey_backslashes();
}

bool StrayReader::expects_accidents() const noexcept {
  return is_mostly_legacy() ||
         (ill_formed_ >= 2 && 2 * ill_formed_ >= well_formed_ && family_of(encoding()) == Family::double_byte);
}

bool StrayReader::is_utf8_by_accident(std::string_view text) const {
  if (!expects_accidents()) return false;
  // About one legacy character in seven is a sequence, at most, so that a line of many is no accident.
  constexpr std::size_t most_sequences = 6;
  std::size_t sequences = 0;
  std::uint8_t highest = 0;
  for (const char byte : text) {
    sequences += static_cast<std::uint8_t>(byte) >= 0xC0 ? 1 : 0;
    highest = std::max(highest, static_cast<std::uint8_t>(byte));
  }
  // True UTF-8 and its mojibake have longer sequences, or only those of Latin-1.
  if (sequences > most_sequences || !(is_mostly_legacy() || in_range(highest, 0xC4, 0xDF))) return false;

  // A line that is well-formed throughout was written in one encoding, so it is weighed as a whole.
  const Result legacy = decode(text, encoding(), {.bom = Bom::keep});
  if (legacy.faults.count > 0) return false;
  std::int64_t gain = model::text_costs(text).best() - model::text_costs(legacy.text).best();
  if (is_mostly_legacy()) gain += nats(10);
  while (!text.empty()) gain += rarity_cost(take_code_point(text));
  return gain > 0;
}

/// Adds the plain and the legacy words of a line to the sample. Returns whether it has little else.
bool StrayReader::sample_line(std::string_view line) {
  bool has_legacy = false;
  std::size_t utf8_bytes = 0;
  const std::size_t size_before = sample_.size();
  while (!line.empty() && (sample_.size() <= sample_limit || !has_legacy)) {
    // Of much markup, only what is near the text tells its language.
    constexpr std::size_t longest_plain = 200;
    if (line.size() > longest_plain && is_all_ascii(line.substr(0, longest_plain)))
      line.remove_prefix(simd::ascii_prefix(line) - longest_plain / 2);
    const std::string_view word = take_word(line);
    const bool is_legacy = !is_damaged_utf8(word), is_plain = !is_legacy && is_all_ascii(word);
    has_legacy |= is_legacy;
    if (!is_legacy && !is_plain) utf8_bytes += word.size();
    if (!is_legacy && !is_plain && utf8_sample_.size() < 200 && word.size() < 200 && is_valid_utf8(word))
      utf8_sample_.append(word) += ' ';
    if (is_legacy || (is_plain && sample_.size() <= sample_limit)) sample_ += word.substr(0, sample_limit);
  }
  if (!has_legacy) sample_.resize(size_before);
  return has_legacy && utf8_bytes < 8;
}

std::vector<Candidate> StrayReader::candidates_for(const std::string& sample) const {
  DetectOptions options{.dos = true};
  // The UTF-8 on the same lines is likely to be in the same language.
  if (utf8_sample_.size() >= 12)
    options.language = model::language_tags[model::text_costs(utf8_sample_).best_language()];
  // The line end keeps the detector from forgiving a last character as cut.
  std::vector<Candidate> candidates = detect(sample + '\n', options).candidates;
  std::erase_if(candidates,
                [](const Candidate& candidate) { return !is_legacy_extension_of_ascii(candidate.encoding); });
  return candidates;
}

void StrayReader::detect_encoding(std::string_view bytes) {
  const auto is_unsure = [](const std::vector<Candidate>& found) {
    return found.empty() || found[0].confidence < sure_confidence;
  };
  // Similar encodings differ in a few rare letters, which may come only after the sample is full.
  const bool needs_rare_words = sample_.size() > sample_limit && is_single_byte(detected_);
  const std::string rare_words = needs_rare_words ? words_with_new_bytes(bytes, sample_) : "";
  std::vector<Candidate> candidates = candidates_for(sample_ + rare_words);
  is_unsure_ = is_unsure(candidates);
  if (is_unsure_ && !rare_words.empty()) {
    // So many rare words cast doubt on any reading. They may only choose among those that agree on the rest.
    const std::vector<Candidate> usual = candidates_for(sample_);
    if (candidates.empty() || usual.empty() ||
        decode(sample_, candidates[0].encoding).text != decode(sample_, usual[0].encoding).text)
      candidates = usual;
    is_unsure_ = is_unsure(usual) || candidates[0].encoding != usual[0].encoding;
  }
  if (!candidates.empty()) detected_ = candidates[0].encoding;
  runner_up_ = candidates.size() > 1 ? std::optional(candidates[1].encoding) : std::nullopt;
}

void StrayReader::add_doubt(ByteRange range, Stories& stories, Repairs& repairs) const {
  if (!is_unsure_) return;
  const auto place =
      std::ranges::upper_bound(repairs.doubts, range.begin, {}, [](const Doubt& doubt) { return doubt.range.begin; });
  repairs.doubts.insert(place, {.range = range,
                                .was_decoded = true,
                                .story = stories.tell(Step{Cause::not_utf8, detected_}),
                                .runner_up = runner_up_ ? stories.tell(Step{Cause::not_utf8, *runner_up_}) : ""});
}

void StrayReader::survey_backslashes() {
  for (std::string_view rest = sample_; !(rest = rest.substr(simd::ascii_prefix(rest))).empty();) {
    const std::size_t size = std::max<std::size_t>(decode_one(encoding(), rest).size, 1);
    const bool ends_in_backslash = rest[size - 1] == '\\';
    rest.remove_prefix(size);
    if (ends_in_backslash) (rest.starts_with('\\') ? has_doubled_backslash_ : has_single_backslash_) = true;
  }
}

void StrayReader::read(std::string_view bytes, Passage& passage, Stories& stories) const {
  read_stray_line({.bytes = bytes,
                   .legacy = encoding(),
                   .is_escaped = is_dump_ && has_doubled_backslash_ && !has_single_backslash_,
                   .is_mostly_legacy = is_mostly_legacy(),
                   .may_be_western = !given_ && detected_ != Encoding::windows_1252},
                  passage, stories);
}

}  // namespace charsift::repair
