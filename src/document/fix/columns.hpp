#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "document/fix/key_guard.hpp"
#include "document/fix/patch_writer.hpp"
#include "document/fix/value_finder.hpp"
#include "text/repair/values.hpp"

namespace charsift::fixing {

/// Repairs the values of a document, with each column or key as its own body of evidence. Columns with too few values
/// to be evidence share one body. Legacy bytes, and markup's text outside references, are left to the repairer of
/// plain text, which sees whole lines of the whole document.
class ColumnRepairer {
 public:
  /// `options` must outlive it.
  explicit ColumnRepairer(const FinderOptions& options);

  /// `window` starts at `offset` in the document. `rest` is a copy of it, in which this blanks out with tabs all that
  /// the repairer of plain text must leave alone.
  WindowRepairs repair(std::string_view window, std::uint64_t offset, std::span<const Value> values, std::string& rest);

 private:
  /// A value to be repaired here.
  struct Task {
    const Value* value;
    Scope scope;
    bool is_legacy;
    std::size_t text_begin, text_end;  // In `texts_`.
  };
  struct Body {
    repair::ValueRepairer repairer;
    std::size_t sampled = 0;
    std::vector<const Task*> tasks;  // Of this window.
  };

  void make_tasks(std::span<const Value> values, std::string& rest);
  void assign_tasks();
  void learn(Body& body, std::span<const Task* const> tasks) const;
  /// Returns how many values it changed.
  std::size_t repair_tasks(Body& body, WindowRepairs& out);
  void repair_key(const Task& task, WindowRepairs& out);
  [[nodiscard]] std::string_view text_of(const Task& task) const noexcept {
    return std::string_view(texts_).substr(task.text_begin, task.text_end - task.text_begin);
  }

  const FinderOptions& options_;
  std::unordered_map<std::size_t, Body> columns_;
  Body shared_, escapes_;  // The second serves `Scope::escapes`.
  bool has_shared_all_ = false;
  /// Each key is judged once, so that it is the same in every object.
  std::unordered_map<std::string, repair::Repairs> keys_;
  KeyGuard key_guard_;

  std::string_view window_;
  std::uint64_t offset_ = 0;
  std::vector<Task> tasks_;
  std::string texts_;
  std::vector<ByteRange> kept_keys_;  // Whose repairs are taken back.
};

}  // namespace charsift::fixing
