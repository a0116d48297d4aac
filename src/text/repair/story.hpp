#pragma once

#include <compare>
#include <cstdint>
#include <list>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/encoding.hpp"

// What happened to a piece of text, step by step.
namespace charsift::repair {

/// What happened to garbled text afterwards: a set of the bits below.
using Effects = std::uint8_t;

namespace effect {
inline constexpr Effects lost_byte = 1 << 0;        ///< A byte became `?` or U+FFFD.
inline constexpr Effects dropped_control = 1 << 1;  ///< One that the encoding leaves undefined is gone.
inline constexpr Effects plain_space = 1 << 2;      ///< A no-break space became a space.
inline constexpr Effects collapsed_space = 1 << 3;  ///< It then merged with the next, or was trimmed.
inline constexpr Effects changed_case = 1 << 4;
inline constexpr Effects decomposed = 1 << 5;      ///< NFD.
inline constexpr Effects compatibility = 1 << 6;   ///< NFKC.
inline constexpr Effects dropped_hyphen = 1 << 7;  ///< A soft hyphen is gone.
inline constexpr Effects dropped_byte = dropped_control | dropped_hyphen;
}  // namespace effect

enum class Cause : std::uint8_t {
  misreading,
  not_utf8,  ///< The bytes were still in the encoding `written`.
  surrogates,
  cut_sequence,
  references,
  typography,
  normalization,
};

struct Step {
  Cause cause = Cause::misreading;
  Encoding written = Encoding::utf_8, read_as = Encoding::utf_8;
  Effects effects = 0;

  friend bool operator==(const Step&, const Step&) = default;
};

[[nodiscard]] std::string describe(const Step& step);

/// The number of a chain of steps in `Stories`. 0 is the empty one, and a chain's number is above that of its start.
using Story = std::uint16_t;

/// Keeps each chain once.
class Stories {
 public:
  /// The chain in which `step` was undone after those of `story`.
  [[nodiscard]] Story then(Story story, const Step& step);
  /// The steps in the order in which they happened. The view lasts as long as this object.
  [[nodiscard]] std::string_view tell(Story story) const noexcept { return story == 0 ? "" : chains_[story - 1].text; }
  [[nodiscard]] std::string_view tell(const Step& step) { return tell(then(0, step)); }

 private:
  struct Chain {
    Story before;
    Step step;
    std::string_view text;
  };
  std::vector<Chain> chains_;
  std::list<std::string> texts_;
  Story latest_ = 0;
};

}  // namespace charsift::repair
