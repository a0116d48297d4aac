#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/position.hpp"
#include "charsift/encoding.hpp"

// What a census finds.
namespace charsift::census {

enum class Suspicion : std::uint8_t {
  // Of a character wherever it stands.
  c1_control,
  control,
  replacement_character,
  bidi_control,
  invisible,
  private_use,
  noncharacter,
  compatibility,
  // Of a passage.
  mojibake,
  not_nfc,
  unknown_entity,
};

/// As in the reports: `c1-control`.
[[nodiscard]] std::string_view name(Suspicion suspicion) noexcept;

struct Location {
  std::size_t file = 0;  ///< An index into `Census::paths`.
  Position position;

  friend auto operator<=>(const Location&, const Location&) = default;
};

struct Counts {
  std::uint64_t total = 0, numeric = 0, named = 0, files = 0;
  Location first;
  std::string words_around;  ///< At `first`, with a NUL for the character; empty for ASCII.

  [[nodiscard]] std::uint64_t raw() const noexcept { return total - numeric - named; }
};

/// Suspect text, with its references resolved.
struct Passage {
  Suspicion suspicion;
  char32_t character;  ///< The one that it is listed under.
  std::string text;    ///< Empty in the entry that counts all beyond the limit.
  std::string repair;  ///< What was probably meant; empty if that is unknown.
  std::uint64_t count = 0;
  Location first;
};

struct Character {
  char32_t code_point;
  std::string name;
  std::string_view script;
  Counts counts;
  bool in_target;
  std::vector<Suspicion> suspicions;  ///< Its own, and those of the passages under it.
  std::vector<Passage> passages;      ///< The commonest first.
};

struct Census {
  std::vector<std::string> paths;
  std::uint64_t files = 0;  ///< Those that were counted.
  Encoding target;
  std::vector<Character> characters;  ///< By code point.
  /// How often each character occurs, or is made by NFC: all that a mapping can meet.
  std::map<char32_t, std::uint64_t> to_map;
};

}  // namespace charsift::census
