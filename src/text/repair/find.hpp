#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/edit.hpp"

namespace charsift::repair {

/// A run of likely mojibake.
struct Mojibake {
  Edit edit;           ///< Where it is, and the repair that `charsift fix` makes.
  std::string story;   ///< Such as "UTF-8 read as windows-1252, twice".
  bool lossy = false;  ///< Bytes were lost, so the repair holds U+FFFD.
};

/// The runs in well-formed UTF-8, in order and without overlap. C1 controls that stand for punctuation are among them.
/// These are the repairs that `fix` makes. Time is linear. The rest of `text` is evidence in weak cases, so pass whole
/// lines, and many at once where you can.
[[nodiscard]] std::vector<Mojibake> find_mojibake(std::string_view text);

}  // namespace charsift::repair
