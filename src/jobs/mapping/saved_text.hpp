#pragma once

#include <string>
#include <string_view>

#include "jobs/mapping/repertoire.hpp"

// A table has too little beyond ASCII for a guess at its encoding. Instead its header holds a probe: known letters,
// whose bytes show which encoding a spreadsheet chose.
namespace charsift::mapping {

inline constexpr std::string_view probe = "éñþž€ж";

struct SavedText {
  std::string text;
  bool certain = true;  ///< Characters beyond ASCII are those that the editor saw.
  bool lossy = false;   ///< A character of the repertoire may have been saved as `?`.
  bool intact = false;  ///< The whole probe is there, so no character has been exchanged for a similar one.
};

[[nodiscard]] SavedText read_saved_text(std::string_view bytes, const Repertoire& repertoire);

}  // namespace charsift::mapping
