#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/position.hpp"
#include "charsift/document_repair.hpp"
#include "document/fix/columns.hpp"
#include "document/fix/problems.hpp"
#include "document/fix/syntax_choice.hpp"

namespace charsift::fixing {

/// The repair of a document whose syntax is known, window by window.
///
/// Its values go to a `ColumnRepairer`. What that leaves goes to a `Repairer` of plain text, with tabs in place of the
/// other bytes, so that both count offsets alike. Nothing escapes repair that way, however malformed the document is.
/// The output is the input with the changes of both.
class StructuredRepair {
 public:
  static constexpr std::size_t window_size = 256 << 10;

  /// `head` is the first window.
  StructuredRepair(FinderOptions options, const SyntaxChoice& choice, const SyntaxOptions& syntax,
                   std::string_view head, Repairer::Listener on_change, Problems& problems);
  StructuredRepair(const StructuredRepair&) = delete;
  StructuredRepair& operator=(const StructuredRepair&) = delete;

  /// For a change in the first window that is known beforehand.
  void add(Replacement replacement);
  /// Takes as much of `window` as ends between two values, and returns the size of that. Appends to `out` what is
  /// final.
  std::size_t take(std::string_view window, bool last, std::string& out);

  /// These two once the last window has been taken.
  [[nodiscard]] RepairReport report() const;
  [[nodiscard]] Faults faults() const noexcept;
  /// Whether a change has put UTF-8 beyond ASCII into the output.
  [[nodiscard]] bool has_written_utf8() const noexcept { return has_written_utf8_; }

 private:
  /// A value that the repairer of plain text may change, if that needs to be known.
  struct OpenValue {
    ByteRange range;
    Escaping escaping;
  };

  void note_repairs(std::string_view window, WindowRepairs repairs);
  void note(Places& places, std::vector<ByteRange>& ranges, std::string_view window) const;
  void start_text();
  void repair_text(std::string_view rest, bool last);
  void take_change(const Change& change);
  void add_text_change(Replacement replacement);
  /// Forgets the values and sections that end before `offset`.
  void close_until(std::uint64_t offset);
  void write_until(std::uint64_t end, std::string& out);
  std::string_view kept_story(std::string_view story);
  [[nodiscard]] std::string_view held(ByteRange range) const noexcept;
  [[nodiscard]] bool is_markup() const noexcept {
    return choice_.syntax == Syntax::html || choice_.syntax == Syntax::xml;
  }

  FinderOptions options_;
  SyntaxChoice choice_;
  bool is_type_given_;
  Repairer::Listener on_change_;
  Problems& problems_;
  std::unique_ptr<ValueFinder> finder_;
  ColumnRepairer columns_{options_};
  Repairer text_;

  Found found_;
  std::string syntax_bytes_, rest_, scratch_;
  std::uint64_t offset_ = 0;  // Of the next window.
  PositionCounter lines_;     // The same.
  bool ends_in_cr_ = false, is_text_started_ = false;
  std::deque<OpenValue> open_values_;
  std::deque<ByteRange> open_cdata_;

  // The input that waits for the repairer of plain text, and the changes to it.
  std::string held_;
  std::uint64_t held_offset_ = 0;
  std::deque<Replacement> value_changes_, text_changes_;
  std::uint64_t text_final_until_ = 0;

  std::map<std::string, std::size_t, std::less<>> story_numbers_;  // From 1, once the story is in `stories_`.
  std::vector<RepairReport::Story> stories_;
  std::vector<RepairReport::Suspicion> suspicions_;
  Places lost_, resized_;
  Faults faults_;
  bool has_written_utf8_ = false;
};

}  // namespace charsift::fixing
