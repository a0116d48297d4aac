#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/stage.hpp"
#include "document/fix/escapes.hpp"
#include "syntax/scanner.hpp"
#include "text/repair/settings.hpp"

// Finds the values of a document that may need repair. Offsets count from the start of a window.
namespace charsift::fixing {

/// A string, a cell, an attribute's value or the text between two tags; or a piece of a very long one.
struct Value {
  std::size_t begin, end;  ///< Inside its quotes.
  Escaping escaping;
  std::size_t column = 0;   ///< A hash of its key, or its place in the row.
  bool is_selected = true;  ///< The fields include it, or none were named.
  bool is_piece = false;
  std::uint64_t object = 0;  ///< Of a JSON key, and only then: the number of its object, from 1.
  std::size_t depth = 0;     ///< Of that object.
};

struct Found {
  std::vector<Value> values;         ///< In order. Those that are plain ASCII are left out, as a rule.
  std::vector<ByteRange> malformed;  ///< Where the document breaks its syntax.
  std::vector<ByteRange> cdata;      ///< In order, and only if the options ask for further changes.
};

struct FinderOptions {
  repair::Settings settings;
  std::vector<std::string> fields;

  /// Whether values with question marks are wanted too.
  [[nodiscard]] bool will_guess() const noexcept { return settings.observer != nullptr; }
  /// Whether ASCII can change too, or be the result of a change.
  [[nodiscard]] bool asks_more() const noexcept {
    return settings.options.references || settings.options.typography || settings.options.form;
  }
};

class ValueFinder {
 public:
  ValueFinder() = default;
  ValueFinder(const ValueFinder&) = delete;
  ValueFinder& operator=(const ValueFinder&) = delete;
  virtual ~ValueFinder() = default;

  /// Reads `window` from `at`, and returns where the next one starts: at the end if this is the `last`, else behind
  /// the middle.
  virtual std::size_t find(std::string_view window, std::size_t at, bool last, Found& found) = 0;

  /// Of the fields, those that the document has not had so far.
  [[nodiscard]] virtual std::vector<std::string> missing_fields() const { return {}; }
};

// Each is defined in the file of its syntax. `options` must outlive the finder.
[[nodiscard]] std::unique_ptr<ValueFinder> make_json_finder(const FinderOptions& options);
/// `head` is the start of the table, where its titles are.
[[nodiscard]] std::unique_ptr<ValueFinder> make_csv_finder(const FinderOptions& options, const csv::Dialect& dialect,
                                                           std::string_view head);
[[nodiscard]] std::unique_ptr<ValueFinder> make_markup_finder(const FinderOptions& options, markup::Scanner scanner,
                                                              bool is_xhtml);

}  // namespace charsift::fixing
