#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/detect.hpp"
#include "charsift/encoding.hpp"
#include "text/repair/passage.hpp"

namespace charsift::repair {

/// Learns how to read the lines of a file that are not all UTF-8: legacy text, surrogates, and sequences that were cut
/// short.
class StrayReader {
 public:
  explicit StrayReader(std::optional<Encoding> legacy) noexcept : given_(legacy) {}

  /// Learns the legacy encoding from a window or a value that is not well-formed.
  void survey(std::string_view bytes);
  /// For a value that has more than ASCII, and that is not surveyed.
  void count_well_formed() noexcept { ++well_formed_; }
  /// Whether so little of the latest input is UTF-8 that a well-formed line may be so by accident.
  [[nodiscard]] bool is_mostly_legacy() const noexcept { return ill_formed_ > 8 * well_formed_ + 8; }
  /// The same, or the legacy encoding has two bytes, whose short words often are so also among much true UTF-8.
  [[nodiscard]] bool expects_accidents() const noexcept;
  /// Whether well-formed `text` is more likely to be in the legacy encoding.
  [[nodiscard]] bool is_utf8_by_accident(std::string_view text) const;
  [[nodiscard]] Encoding encoding() const noexcept { return given_.value_or(detected_); }

  void read(std::string_view bytes, Passage& passage, Stories& stories) const;
  /// Says of bytes that were decoded that their encoding is unsure, if it is.
  void add_doubt(ByteRange range, Stories& stories, Repairs& repairs) const;

 private:
  bool sample_line(std::string_view line);
  [[nodiscard]] std::vector<Candidate> candidates_for(const std::string& sample) const;
  void detect_encoding(std::string_view bytes);
  void survey_backslashes();

  std::optional<Encoding> given_;
  Encoding detected_ = Encoding::windows_1252;
  std::optional<Encoding> runner_up_;
  bool is_unsure_ = false;
  double well_formed_ = 0, ill_formed_ = 0;  // Recent lines with more than ASCII.
  std::string sample_, utf8_sample_;         // The legacy words with the plain ones around them, and the other words.
  // Sizes of legacy text: all that was seen, and what was seen when the encoding was last detected.
  std::uint64_t seen_ = 0, detected_at_ = 0;
  // A program that took a dump's bytes for Latin-1 has escaped each second byte that looks like a backslash.
  bool is_dump_ = false, has_single_backslash_ = false, has_doubled_backslash_ = false;
};

}  // namespace charsift::repair
