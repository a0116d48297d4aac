#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "charsift/repair.hpp"
#include "charsift/stage.hpp"
#include "document/fix/value_finder.hpp"
#include "text/repair/repairs.hpp"

namespace charsift::fixing {

/// A change to a document, as it is to be written there.
struct Replacement {
  ByteRange range;
  std::string bytes;
  std::string_view story;
  std::uint64_t line = 0;
};

/// What was found in the values of a window. The lists are in no order.
struct WindowRepairs {
  std::vector<Replacement> replacements;
  std::vector<ByteRange> lost, resized;
  std::vector<repair::LostCharacter> remnants;  ///< Those of `lost` of which some bytes are known.
  std::vector<ByteRange> withheld;              ///< Repairs that would change the structure, and are not made.
  std::vector<ByteRange> duplicate_keys;        ///< Keys that equal one whose repair has already been written.
  std::vector<std::pair<ByteRange, RepairReport::Suspicion>> suspicions;  ///< Without their `places`.
};

/// Which of a value's repairs count.
enum class Scope : std::uint8_t {
  all,
  escapes,  ///< Those that involve an escape. The others are left to the repairer of plain text.
};

/// Turns the `repairs` of a value's `text` into replacements of its raw bytes in `window`.
void write_patches(std::string_view window, const Value& value, Scope scope, std::string_view text,
                   const repair::Repairs& repairs, WindowRepairs& out);

}  // namespace charsift::fixing
