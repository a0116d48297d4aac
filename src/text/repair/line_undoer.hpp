#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/simd/convert.hpp"
#include "text/repair/catalog.hpp"
#include "text/repair/repairs.hpp"
#include "text/repair/story.hpp"

namespace charsift::repair {

/// Undoes one misreading on a whole line by table, many times as fast as a search. It fails unless every byte fits, and
/// leaves the judgement to its caller.
class LineUndoer {
 public:
  /// Characters beyond ASCII, with single spaces between them.
  struct Run {
    std::uint32_t begin, end;            ///< In the line.
    std::uint32_t text_begin, text_end;  ///< In `text()`.
    Effects effects = 0;
  };

  // `is_cut` says that the line goes on, so that its last character may be unfinished. That is then left out.

  /// For well-formed `line`, and a misreading in which a single-byte encoding was read. Of `effects`, it can undo
  /// `lost_byte` and `plain_space` in UTF-8.
  bool undo(std::string_view line, bool is_cut, const Catalog& catalog, Misreading misreading, Effects effects = 0);
  /// For bytes that are still in a legacy encoding.
  bool decode(std::string_view line, bool is_cut, Encoding legacy);
  /// After `decode`: keeps only this much of the text, which must not end inside a run.
  void shorten(std::size_t text_size) noexcept;

  [[nodiscard]] std::string_view text() const noexcept { return {text_.data(), text_size_}; }
  [[nodiscard]] const std::vector<Run>& runs() const noexcept { return runs_; }
  /// They count offsets in the line and in `text`.
  [[nodiscard]] const std::vector<LostCharacter>& lost() const noexcept { return lost_; }
  /// How much of the line `text` stands for.
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

 private:
  void start_text(std::size_t byte_count);
  bool read(std::string_view bytes, bool is_cut, Encoding written);
  bool read_utf8(std::string_view bytes, bool is_cut);
  bool read_single_byte(std::string_view bytes, Encoding written);
  bool read_double_byte(std::string_view bytes, bool is_cut, Encoding written);
  bool read_damaged(std::string_view line, std::string_view bytes, bool is_cut, const Codec& page, Effects effects);
  bool pair_runs(std::string_view bytes, bool is_own_text);
  template <typename ReadRun>
  bool read_runs(std::string_view bytes, ReadRun read_run);

  std::u16string units_;
  std::string bytes_, text_;
  std::vector<std::uint16_t> offsets_;  // In the line, for each of `bytes_`.
  std::size_t text_size_ = 0, size_ = 0;
  std::vector<Run> runs_;
  Effects run_effects_ = 0;  // Of the run that is being read.
  std::vector<LostCharacter> lost_;
  std::vector<std::uint32_t> edges_;
  std::optional<Encoding> tabled_;
  std::unique_ptr<simd::SingleByteTable> table_;  // Of `tabled_`, with its controls as holes.
};

}  // namespace charsift::repair
