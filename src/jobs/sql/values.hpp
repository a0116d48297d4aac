#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "jobs/sql/statement.hpp"
#include "syntax/php_serialized.hpp"
#include "text/repair/values.hpp"

namespace charsift::sql {

/// What happened to one value. `ColumnReport` explains the fields.
struct ValueOutcome {
  std::optional<Encoding> decoded_from;
  std::vector<std::string_view> stories;  ///< Of the repairs. They live as long as the converter.
  bool is_recounted = false, is_doubtful = false, has_lost = false, is_binary = false;
  bool has_stale_lengths = false, has_equal_keys = false;
};

/// The size of the first piece of a text that is too long to be repaired at once; else the size of the text. The cut is
/// safe in any encoding that extends ASCII, and also in the escaped form of the text.
[[nodiscard]] std::size_t first_piece_size(std::string_view text) noexcept;

/// Whether a value may be serialized or JSON, which must be converted whole.
[[nodiscard]] bool may_have_structure(std::string_view value) noexcept;

/// Converts the values of one column, without their quotes and escapes. It decodes each as its label says, and repairs
/// it. In serialized values and JSON, it does so for each string.
class ValueConverter {
 public:
  struct Settings {
    std::optional<Encoding> claim;   ///< For bytes that neither the label nor UTF-8 can read.
    bool is_latin1 = false;          ///< The column or the dump is labelled so.
    bool undoes_latin1 = false;      ///< A server has read the stored bytes as latin1, and they are not that.
    bool keeps_punctuation = false;  ///< Text has a syntax that a repair must not disturb.
    bool remembers = false;          ///< The same short text always gets the same repair.
    bool may_be_binary = false;      ///< No schema says that the column holds text.
  };

  explicit ValueConverter(const Settings& settings);

  /// Learns from values that are still to be converted. Of a long one, a part is enough.
  void learn(std::span<const std::string> sample, Decoding decoding);

  /// Returns `value` itself if it needs no change, and else a view of `buffer`.
  std::string_view convert(std::string_view value, Decoding decoding, std::string& buffer, ValueOutcome& outcome);

 private:
  struct Remembered {
    std::string text;
    std::vector<std::string_view> stories;
  };

  /// The encoding to decode a value with; empty if it goes to the repair as it is.
  [[nodiscard]] std::optional<Encoding> choose_encoding(std::string_view value, Decoding decoding) const;
  std::string_view stored_bytes(std::string_view value, std::string& buffer) const;
  [[nodiscard]] bool stores_utf8_as_latin1() const noexcept;
  void add_label_story(Encoding label, ValueOutcome& outcome);
  [[nodiscard]] bool is_binary(std::string_view text) const noexcept;

  void append_value(std::string_view value, std::optional<Encoding> encoding, php::Layout layout, int depth,
                    std::string& out, ValueOutcome& outcome);
  bool append_serialized(std::string_view value, std::optional<Encoding> encoding, php::Layout layout, int depth,
                         std::string& out, ValueOutcome& outcome);
  bool append_json(std::string_view value, std::optional<Encoding> encoding, int depth, std::string& out,
                   ValueOutcome& outcome);
  /// Appends nothing and returns false if `bytes` need no change.
  bool append_changed_piece(std::string_view bytes, std::optional<Encoding> encoding, std::string& out,
                            ValueOutcome& outcome);
  bool append_repaired(std::string_view text, std::string& out, ValueOutcome& outcome);

  Settings settings_;
  repair::ValueRepairer repairer_;
  // Of the values that it has learnt from.
  std::size_t sampled_ = 0, not_utf8_ = 0, with_controls_ = 0, utf8_as_latin1_ = 0;
  std::uint32_t controls_ = 0;
  std::unordered_map<std::string, Remembered> remembered_;
  std::map<Encoding, std::array<std::string, 2>> label_stories_;
  bool may_undo_latin1_ = false, has_undone_latin1_ = false;  // In the current value.
  std::string decoded_;
};

}  // namespace charsift::sql
