#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "base/character_map.hpp"
#include "document/blocks/blocks.hpp"
#include "document/blocks/walker.hpp"
#include "jobs/census/census.hpp"
#include "text/repair/window_repairer.hpp"

namespace charsift::census {

/// Counts the characters of documents, markup included. It is for one thread; `merge` joins several.
class Counter {
 public:
  /// How many different passages are told apart.
  static constexpr std::size_t max_passages = 10000;

  /// Counts one document, unless it is binary. `file` must rise from call to call.
  TranscodeReport count(const article::Bytes& bytes, const TranscodeOptions& options, std::size_t file,
                        std::size_t block_size = article::block_size);

  [[nodiscard]] static Census merge(std::span<const Counter> counters, std::vector<std::string> paths, Encoding target);

 private:
  struct Entry {
    Counts counts;
    std::size_t files_seen = 0;  // One more than the latest file that had it.
    std::uint64_t composed = 0;  // How often NFC makes it.
  };
  /// From `resolved` on, the resolved text is the block from `source` on.
  struct Alignment {
    std::size_t resolved;
    const char* source;
  };
  /// What a segment of text comes to in NFC.
  struct Composition {
    std::string segment;
    Passage* passage = nullptr;  // Null if it is in NFC already.
    std::u32string characters;
  };
  using PassageKey = std::tuple<Suspicion, char32_t, std::string>;
  struct PassageHash {
    std::size_t operator()(const PassageKey& key) const noexcept {
      return std::hash<std::string>()(std::get<std::string>(key)) + std::get<char32_t>(key);
    }
  };

  void count_block(const article::Block& block, article::Walker& walker);
  void count_references(const article::Run& run, const article::Walker& walker);
  void count_characters(std::string_view text);
  Counts* add(char32_t character, std::uint64_t count);
  void count_mojibake(std::string_view text);
  void count_decomposed(std::string_view text);
  /// Returns whether the segment is in NFC.
  bool count_segment(std::string_view segment, std::size_t offset);
  /// `locate_it` is called only for a new passage.
  template <typename Locate>
  Passage& add_passage(Suspicion suspicion, char32_t character, std::string_view text, std::string_view repair,
                       Locate locate_it);
  [[nodiscard]] Location locate(std::size_t resolved_offset) const;

  CharacterMap<Entry> entries_;
  std::unordered_map<PassageKey, Passage, PassageHash> passages_;
  std::vector<Composition> compositions_;  // By a hash. Decomposed text has the same few again and again.
  std::uint64_t files_ = 0;

  std::unique_ptr<repair::WindowRepairer> repairer_;  // Has the evidence of the file at hand, once that needs one.

  // Of the block at hand.
  std::size_t file_ = 0;
  PositionFinder* locator_ = nullptr;
  const char* copied_ = nullptr;
  std::string resolved_;
  std::vector<Alignment> alignments_;
};

}  // namespace charsift::census
