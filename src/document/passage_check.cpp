#include "document/passage_check.hpp"

#include <algorithm>
#include <utility>

#include "base/ascii.hpp"
#include "base/families.hpp"
#include "base/simd/scan.hpp"
#include "document/loader.hpp"
#include "text/detect/mixture.hpp"

namespace charsift::loading {
namespace {

// No encoding that extends ASCII has one of these inside a character.
constexpr bool separates(char byte) { return static_cast<std::uint8_t>(byte) < '0' || byte == '<' || byte == '>'; }

std::size_t next_separator(std::string_view bytes, std::size_t from) {
  while (from < bytes.size() && !separates(bytes[from])) ++from;
  return std::min(from, bytes.size());
}

// Just behind the last separator in front of `at`.
std::size_t word_start(std::string_view bytes, std::size_t at) {
  while (at > 0 && !separates(bytes[at - 1])) --at;
  return at;
}

// How much of `bytes`, which start with a character, surely ends with one.
std::size_t whole_characters(std::string_view bytes, Encoding encoding) {
  constexpr std::size_t longest_word = 1 << 14, longest_character = 4;
  const std::size_t words = word_start(bytes, bytes.size());
  if (bytes.size() - words < longest_word) return words;
  for (std::size_t end = bytes.size(); end > bytes.size() - longest_character; --end) {
    if (decode(bytes.substr(words, end - words), encoding, {OnError::fail, Bom::keep}).ok()) return end;
  }
  return bytes.size();
}

// Languages in Latin letters hardly ever have four bytes in a row that are not ASCII.
bool has_foreign_word(std::string_view text) {
  const auto is_high = [](char byte, bool) { return !is_ascii(static_cast<std::uint8_t>(byte)); };
  return !std::ranges::search_n(text, 4, true, is_high).empty();
}

}  // namespace

bool PassageCheck::feed(std::string_view chunk, bool last) {
  constexpr std::size_t context = 48;
  if (!extends_ascii(encoding_) || is_stateful(encoding_)) return false;
  pending_ += chunk;
  const std::size_t whole = last ? pending_.size() : whole_characters(pending_, encoding_);
  const std::string_view ready = std::string_view(pending_).substr(0, whole);
  for (std::size_t at = simd::ascii_prefix(ready); at < ready.size() && !objection_;) {
    const std::size_t begin = word_start(ready, at), end = next_separator(ready, at + context);
    add(ready.substr(begin, end - begin), pending_offset_ + begin);
    at = end + simd::ascii_prefix(ready.substr(end));
  }
  pending_.erase(0, whole);
  pending_offset_ += whole;
  const bool is_one_passage = judged_ == 0 && (words_.text.empty() || accents_.text.empty());
  if (last && !(is_settled_ && is_one_passage)) {
    judge(words_);
    judge(accents_);
  }
  return !objection_;
}

void PassageCheck::add(std::string_view text, std::uint64_t offset) {
  // Short passages notice a few foreign lines; long ones keep a huge file quick. Text behind a long gap is apart.
  constexpr std::size_t short_passages = 1024, longest_gap = 16384;
  const std::size_t full_size = judged_ < short_passages ? 2048 : 32768;
  Passage& open = encoding_ == Encoding::utf_8 || has_foreign_word(text) ? words_ : accents_;
  if (open.text.size() >= full_size || offset - open.end > longest_gap) judge(open);
  if (open.text.empty()) open.offset = offset;
  if (!open.text.empty() && offset > open.end) open.text += ' ';
  open.text += text;
  open.end = offset + text.size();
}

void PassageCheck::judge(Passage& open) {
  constexpr std::size_t confirming_passages = 8;
  if (open.text.empty() || objection_) return;
  const std::string passage = std::exchange(open.text, {}) + '\n';
  const bool is_utf8 = encoding_ == Encoding::utf_8, is_valid = valid_utf8_prefix(passage).size() == passage.size();
  if (is_utf8 && is_valid) {
    confirms_ = true;
    return;
  }
  const auto decide = [&](std::optional<Encoding> claimed) {
    return LoadedDocument(passage, {.type = DocumentType::text, .from = claimed}, {.wants_language = false}).decision;
  };
  if (judged_++ < confirming_passages && !confirms_ && !is_settled_) {
    const Decision alone = decide(std::nullopt);
    confirms_ = alone.encoding == encoding_ && alone.confidence >= sure;
  }
  const Decision decision = decide(encoding_);
  if (decision.contradicted && !decision.alternatives.empty()) {
    const Candidate& other = decision.alternatives.front();
    const bool is_mixture = other.encoding == Encoding::utf_8 ||
                            (is_utf8 && (confirms_ || detection::find_mixture(passage, other.encoding)));
    if (is_utf8 || is_mixture || other.confidence >= sure) objection_ = {open.offset, other.encoding, is_mixture};
  } else if (detection::find_mixture(passage, is_utf8 ? Encoding::windows_1252 : encoding_)) {
    objection_ = {open.offset, Encoding::utf_8, true};
  }
}

}  // namespace charsift::loading
