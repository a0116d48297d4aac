#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "text/repair/misreadings.hpp"

namespace charsift::repair {

/// Undoes the commonest damage without the language model: a line that is UTF-8 from end to end once it is written in a
/// single-byte encoding. It does so only where that is no accident: the line gives many different characters, or ones
/// that earlier repairs gave.
class Shortcut {
 public:
  struct Run {
    std::size_t begin, end;            ///< In the line.
    std::size_t text_begin, text_end;  ///< In `text()`.
  };

  /// For well-formed `line`. Returns false if it is for the judge to decide.
  bool undo(std::string_view line);

  // After `undo` has returned true.
  [[nodiscard]] std::string_view text() const noexcept { return text_; }
  [[nodiscard]] const std::vector<Run>& runs() const noexcept { return runs_; }
  /// The misreadings, outermost first.
  [[nodiscard]] const std::vector<std::size_t>& layers() const noexcept { return layers_; }

  /// Notes that undoing a misreading surely gave `character`.
  void learn(std::size_t misreading, char32_t character) noexcept;
  [[nodiscard]] bool is_familiar(std::size_t misreading, char32_t character) const noexcept;

 private:
  enum class Outcome : std::uint8_t { impossible, doubtful, sure };
  /// Unless that is impossible, leaves the result in `undone_`.
  Outcome undo_layer(std::size_t misreading);
  /// `text_` as the misreading got it, in `buffer`; empty unless that is UTF-8 with more than ASCII.
  std::string_view write_back(std::size_t misreading, std::string& buffer) const;
  [[nodiscard]] bool is_no_accident(std::size_t misreading) const noexcept;
  bool has_rival(std::size_t misreading);
  void find_runs(std::string_view line);

  std::array<std::bitset<4096>, single_byte_count> familiar_{};
  std::size_t latest_ = 0;
  bool is_settled_ = false;  // On `latest_`, by a line that had no other reading.
  std::string_view text_, undone_;
  std::array<std::string, 2> buffers_;  // Layers take turns.
  std::vector<Run> runs_;
  std::vector<std::size_t> layers_;
};

}  // namespace charsift::repair
