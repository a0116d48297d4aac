#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "charsift/encoding.hpp"
#include "text/repair/passage.hpp"

namespace charsift::repair {

/// Reads lines that are not all UTF-8: legacy text, surrogates, and sequences that were cut short.
class StrayReader {
 public:
  explicit StrayReader(std::optional<Encoding> legacy) noexcept : given_(legacy) {}

  /// Learns the legacy encoding from a window that is not well-formed.
  void survey(std::string_view window);
  /// Whether so little of that window is UTF-8 that a well-formed line may be so by accident.
  [[nodiscard]] bool is_mostly_legacy() const noexcept { return mostly_legacy_; }

  /// `bytes` starts at `offset`.
  void read(std::string_view bytes, std::size_t offset, Passage& passage) const;

 private:
  void survey_backslashes();
  int read_as(Encoding legacy, std::string_view bytes, std::size_t offset, Passage& passage) const;

  std::optional<Encoding> given_;
  Encoding detected_ = Encoding::windows_1252;
  bool mostly_legacy_ = false;
  std::string sample_;
  // A program that took a dump's bytes for Latin-1 has escaped each second byte that looks like a backslash.
  bool is_dump_ = false, has_single_backslash_ = false, has_doubled_backslash_ = false;
};

}  // namespace charsift::repair
