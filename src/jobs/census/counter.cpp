#include "jobs/census/counter.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/simd/scan.hpp"
#include "base/utf8.hpp"
#include "text/unicode/segments.hpp"

namespace charsift::census {
namespace {

constexpr auto none = std::string_view::npos;

// A passage's start is enough to know it by.
std::string shortened(std::string_view text) {
  constexpr std::size_t longest = 80;
  if (text.size() <= longest) return std::string(text);
  std::size_t size = longest;
  while (is_utf8_trail(text[size])) --size;
  return std::string(text.substr(0, size)) + "…";
}

// As far as the same text or value goes, in whole words where there is room for them.
std::string words_around(std::string_view before, std::string_view after) {
  constexpr std::size_t reach = 36;
  constexpr std::string_view stops("<>\"\r\n\0", 6);
  if (before.size() > reach) {
    before.remove_prefix(before.size() - reach);
    if (const std::size_t space = before.find(' '); space != none) before.remove_prefix(space + 1);
    while (!before.empty() && is_utf8_trail(before[0])) before.remove_prefix(1);
  }
  if (after.size() > reach) {
    std::size_t size = std::min(after.rfind(' ', reach), reach);
    while (is_utf8_trail(after[size])) --size;
    after = after.substr(0, size);
  }
  before.remove_prefix(before.find_last_of(stops) + 1);
  return std::string(before).append(1, '\0').append(take_until(after, stops));
}

char32_t first_beyond_ascii(std::string_view text) {
  char32_t character = 0;
  while (!text.empty() && is_ascii(character)) character = take_code_point(text);
  return character;
}

}  // namespace

template <typename Locate>
Passage& Counter::add_passage(Suspicion suspicion, char32_t character, std::string_view text, std::string_view repair,
                              Locate locate_it) {
  PassageKey key{suspicion, character, shortened(text)};
  auto entry = passages_.find(key);
  if (entry == passages_.end() && passages_.size() >= max_passages) {
    std::get<std::string>(key).clear();
    repair = {};
    entry = passages_.find(key);
  }
  if (entry == passages_.end()) {
    const Passage passage{suspicion, character, std::get<std::string>(key), shortened(repair), 0, locate_it()};
    entry = passages_.emplace(std::move(key), passage).first;
  }
  ++entry->second.count;
  return entry->second;
}

TranscodeReport Counter::count(const article::Bytes& bytes, const TranscodeOptions& options, std::size_t file,
                               std::size_t block_size) {
  file_ = file;
  repairer_.reset();
  std::optional<article::Walker> walker;
  const auto take = [&](const article::Block& block) {
    const Decision& decision = block.report.decision;
    if (block.first) {
      if (decision.binary) return false;
      ++files_;
      walker.emplace(decision.type == DocumentType::html ? markup::Dialect::html : markup::Dialect::xml);
    }
    count_block(block, *walker);
    return true;
  };
  return article::read_blocks(bytes, options, take, block_size);
}

void Counter::count_block(const article::Block& block, article::Walker& walker) {
  locator_ = &block.locator;
  copied_ = block.text.data();
  resolved_.clear();
  alignments_.assign(1, {0, copied_});

  const DocumentType type = block.report.decision.type;
  if (type == DocumentType::text) {
    count_references({markup::Part::text, block.text}, walker);
  } else if (type == DocumentType::html || type == DocumentType::xml) {
    const auto ampersand_from = [&](const char* from) {
      return block.text.data() + std::min(block.text.find('&', from - block.text.data()), block.text.size());
    };
    const char* next = ampersand_from(block.text.data());
    // Markup matters only for the references that are still to come.
    if (!block.last || next != block.text.end()) {
      walker.walk(block.text, [&](const article::Run& run) {
        if (run.text.end() <= next) return;
        if (run.has_references() || run.holds_html) count_references(run, walker);
        next = ampersand_from(run.text.end());
      });
    }
  }
  std::string_view text = block.text;
  if (alignments_.size() > 1) text = resolved_.append(copied_, block.text.end());
  count_characters(text);
  count_mojibake(text);
  count_decomposed(text);
}

void Counter::count_references(const article::Run& run, const article::Walker& walker) {
  for (std::size_t at = run.text.find('&'); at != none; at = run.text.find('&', at)) {
    escaping::Reference reference = article::Walker::inner_reference(run.text.substr(at), run);
    if (!reference.resolved && run.has_references()) reference = walker.reference(run.text.substr(at), run.part);
    const std::string_view spelt = run.text.substr(at, reference.size);
    at += reference.size;
    if (reference.error == escaping::ReferenceError::unknown_name) {
      add_passage(Suspicion::unknown_entity, '&', spelt, {},
                  [&] { return Location{file_, locator_->at(spelt.data())}; });
    }
    if (!reference.resolved) continue;

    resolved_.append(copied_, static_cast<std::size_t>(spelt.data() - copied_));
    const auto count_one = [&](char32_t character) {
      Counts& counts = entries_[character].counts;
      ++(reference.spelling == escaping::Spelling::named ? counts.named : counts.numeric);
      append_utf8(resolved_, character);
    };
    count_one(reference.first);
    if (reference.second != 0) {
      alignments_.push_back({resolved_.size(), spelt.data()});
      count_one(reference.second);
    }
    copied_ = spelt.end();
    alignments_.push_back({resolved_.size(), copied_});
  }
}

void Counter::count_characters(std::string_view text) {
  // Two tables, so that a doubled letter does not wait for its own count.
  std::uint32_t bytes[2][256] = {};
  std::size_t at = 0;
  for (; at + 4 <= text.size(); at += 4) {
    ++bytes[0][byte_at(text, at)];
    ++bytes[1][byte_at(text, at + 1)];
    ++bytes[0][byte_at(text, at + 2)];
    ++bytes[1][byte_at(text, at + 3)];
  }
  for (; at < text.size(); ++at) ++bytes[0][byte_at(text, at)];
  for (char32_t character = 0; is_ascii(character); ++character) {
    const std::uint32_t count = bytes[0][character] + bytes[1][character];
    if (count == 0) continue;
    if (Counts* counts = add(character, count)) counts->first = locate(text.find(static_cast<char>(character)));
  }

  for (std::string_view rest = text; !rest.empty();) {
    if (is_ascii(byte_at(rest, 0))) {
      rest.remove_prefix(simd::ascii_prefix(rest));
      continue;
    }
    const std::size_t offset = text.size() - rest.size();
    if (Counts* counts = add(take_code_point(rest), 1)) {
      counts->first = locate(offset);
      counts->words_around = words_around(text.substr(0, offset), rest);
    }
  }
}

// Returns the counts of a character that has not been met before.
Counts* Counter::add(char32_t character, std::uint64_t count) {
  Entry& entry = entries_[character];
  const bool is_new = entry.counts.total == 0;
  entry.counts.total += count;
  entry.counts.files += std::exchange(entry.files_seen, file_ + 1) == file_ + 1 ? 0 : 1;
  return is_new ? &entry.counts : nullptr;
}

void Counter::count_mojibake(std::string_view text) {
  if (simd::ascii_prefix(text) == text.size()) return;
  if (!repairer_) repairer_ = std::make_unique<repair::WindowRepairer>(repair::Settings{});
  for (std::size_t offset = 0; offset < text.size();) {
    const std::string_view window = text.substr(offset, repair::window_size);
    const repair::WindowRepairs& repairs = repairer_->repair(window, offset + window.size() == text.size());
    for (const repair::Patch& patch : repairs.patches) {
      const std::string_view passage = window.substr(patch.begin, patch.end - patch.begin);
      add_passage(Suspicion::mojibake, first_beyond_ascii(passage), passage, repairs.replacement(patch),
                  [&] { return locate(offset + patch.begin); });
    }
    offset += repairs.size;
  }
}

void Counter::count_decomposed(std::string_view text) {
  // So soon after a segment that is not in NFC, the next is likelier to be found by looking than by the quick check.
  constexpr std::size_t near = 64;
  for (std::size_t at = 0; (at += normalized_prefix(text.substr(at), Form::nfc).size()) < text.size();) {
    for (std::size_t until = at + 1; at < std::min(until, text.size());) {
      const bool is_plain = at + 1 < text.size() && is_ascii(byte_at(text, at) | byte_at(text, at + 1));
      const std::size_t end = is_plain ? at + 1 : unicode::next_boundary(text, at + 1, Form::nfc);
      if (!is_plain && !count_segment(text.substr(at, end - at), at)) until = end + near;
      at = end;
    }
  }
}

bool Counter::count_segment(std::string_view segment, std::size_t offset) {
  constexpr unsigned hash_bits = 12;
  if (segment.size() == 1) return true;
  if (compositions_.empty()) compositions_.resize(std::size_t{1} << hash_bits);
  std::uint32_t hash = 0;
  for (const char byte : segment) hash = hash * 131 + static_cast<std::uint8_t>(byte);
  Composition& composition = compositions_[hash * 0x9E3779B9U >> (32 - hash_bits)];
  if (composition.segment == segment) {
    if (composition.passage != nullptr) ++composition.passage->count;
  } else {
    constexpr std::size_t longest_remembered = 15;
    composition = {std::string(segment.size() <= longest_remembered ? segment : "")};
    const std::string normal = normalize(segment, Form::nfc);
    if (normal == segment) return true;
    // The last is the combining mark, where there is one.
    char32_t last = 0;
    for (std::string_view rest = segment; !rest.empty();) last = take_code_point(rest);
    composition.passage = &add_passage(Suspicion::not_nfc, last, segment, normal, [&] { return locate(offset); });
    for (std::string_view rest = normal; !rest.empty();) composition.characters += take_code_point(rest);
  }
  for (const char32_t character : composition.characters) ++entries_[character].composed;
  if (composition.segment.empty()) std::u32string().swap(composition.characters);  // It may be long.
  return composition.passage == nullptr;
}

Location Counter::locate(std::size_t resolved_offset) const {
  const Alignment& nearest =
      *std::prev(std::ranges::upper_bound(alignments_, resolved_offset, {}, &Alignment::resolved));
  return {file_, locator_->at(nearest.source + (resolved_offset - nearest.resolved))};
}

}  // namespace charsift::census
