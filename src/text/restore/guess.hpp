#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace charsift::restore {

/// No guess is made that is less likely than this to be right.
inline constexpr float least_confidence = 0.6F;
inline constexpr std::size_t most_alternatives = 3;
inline constexpr float least_alternative_confidence = 0.01F;

inline constexpr std::string_view guessed_story = "lost, and guessed";

struct Choice {
  std::u32string text;
  float confidence;
};

/// For the characters of a passage from `begin` to `end`: one word or one symbol.
struct Guess {
  std::size_t begin, end;
  Choice choice;
  std::vector<Choice> alternatives;  ///< The best first.
};

}  // namespace charsift::restore
