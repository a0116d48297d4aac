#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/repair/passage_repairer.hpp"

namespace charsift::repair {

/// Finds the passages of a text that need a closer look, and has them repaired. When one shows a misreading that is new
/// to the file, it has the passages around it surveyed, and goes back over them with what that showed.
class TextRepairer {
 public:
  explicit TextRepairer(const Settings& settings) : passages_(settings) {}

  struct Text {
    std::string_view bytes;
    std::size_t begin = 0;
    /// Passages start before this. Unless it is the end of the text, it leaves room for the longest.
    std::size_t limit = 0;
    std::size_t valid_size = 0;  ///< How much from `begin` on is known to be well-formed.
    bool has_strays = false;     ///< Some bytes are not UTF-8.
    bool is_value = false;       ///< It stands in no syntax, and more values follow.
    bool is_last = false;        ///< No text follows.
  };
  /// Adds to `out`, and returns where the next text is to start. Call `list_lost_characters` when `out` is whole.
  std::size_t repair(const Text& text, Repairs& out);

  /// Surveys separate values that are still to come.
  void learn(std::span<const std::string_view> values);

  [[nodiscard]] PassageRepairer& passages() noexcept { return passages_; }

 private:
  struct Bounds {
    std::size_t begin, end;
    bool is_cut;
  };
  struct Recent {
    std::string bytes;
    std::size_t begin;  // In the current text; `npos` if it came from an earlier one.
  };

  std::size_t decode_lines_from(std::size_t from, std::size_t size, Repairs& out);
  std::size_t next_trouble(std::size_t from);
  [[nodiscard]] Bounds bounds_of(std::size_t done, std::size_t trouble) const noexcept;
  [[nodiscard]] PassageRepairer::Request request_for(const Bounds& bounds);
  std::size_t survey_around(const Bounds& bounds, bool has_suspect, Repairs& out);

  PassageRepairer passages_;
  Text text_;
  std::size_t valid_end_ = 0;  // Where the well-formed UTF-8 that is being scanned ends.
  std::vector<Recent> recent_;
  std::size_t fields_end_ = 0;     // Up to here, each field of a line is a passage.
  std::size_t legacy_streak_ = 0;  // In bytes.
  std::size_t surveyed_end_ = 0;   // In the current text.
  // Surveys that find nothing get rarer. These count novel passages.
  std::size_t since_survey_ = 0, survey_interval_ = 0;
  std::size_t since_glance_ = 0, glance_interval_ = 0;
  char byte_before_ = '\n';  // The last of the text before.
  bool has_started_ = false, has_plain_start_ = false, is_inside_bare_line_ = false;
};

/// Completes `repairs.lost` with the U+FFFD that `input` had already, and counts their offsets in the repaired text.
void list_lost_characters(std::string_view input, Repairs& repairs);

}  // namespace charsift::repair
