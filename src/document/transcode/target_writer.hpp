#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "charsift/encoder.hpp"
#include "charsift/transcode.hpp"
#include "document/transcode/known_spellings.hpp"
#include "document/transcode/substitutes.hpp"

namespace charsift::transcoding {

/// Encodes text, dealing with the characters that the target lacks.
class TargetWriter {
 public:
  struct Observer {
    /// Told of such a character, with its offset in the text.
    std::function<void(const Substitute&, char32_t, std::uint64_t)> of_one;
    /// Told how many more had an outcome that `of_one` has been told of.
    std::function<void(Outcome, std::uint64_t)> of_more;
  };

  TargetWriter(const TranscodeOptions& options, DocumentType type, bool type_is_guessed, Transcoder::Sink sink,
               Observer observer);
  TargetWriter(const TargetWriter&) = delete;
  TargetWriter& operator=(const TargetWriter&) = delete;

  /// `text` is whole characters. Returns false at a character that is refused, having ended the output before it.
  bool write(std::string_view text, bool last);

 private:
  bool write_sequences(std::string_view text);
  bool write_odd_sequence(std::string_view sequence, std::size_t first_lacking);
  [[nodiscard]] bool starts_with_known_lacking(std::string_view text) const;
  bool write_known_lacking(std::string_view& text);
  bool substitute(char32_t character, std::uint64_t offset, Substitute& chosen);
  /// Returns how much of `text` was read: all of it, or up to the end of a character that the target lacks.
  std::size_t encode(std::string_view text, bool& lacking, bool last = false);
  bool put(std::string_view text);
  void flush();

  bool composes_;
  bool shifts_;  // The encoder writes an escape sequence on meeting a character that it lacks.
  Encoder encoder_;
  Substitutes::Holds holds_;
  Substitutes substitutes_;
  std::unordered_set<char32_t> known_lacking_;  // Alone, these have no other spelling either.
  std::size_t repeats_ = 0;                     // How often one of those was met.
  std::unique_ptr<KnownSpellings> spellings_;   // Null until that is often.
  std::unordered_map<std::string, std::optional<std::string>> respellings_;
  Transcoder::Sink sink_;
  Observer observer_;
  std::string held_;          // The last combining sequence, which the next chunk may add to.
  std::uint64_t offset_ = 0;  // Of the first byte not yet encoded.
  std::vector<char> buffer_;
  std::size_t used_ = 0;
};

}  // namespace charsift::transcoding
