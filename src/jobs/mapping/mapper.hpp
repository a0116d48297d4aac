#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

#include "base/character_map.hpp"
#include "jobs/mapping/repertoire.hpp"

namespace charsift::mapping {

/// What a table says to write for characters. They may be any that XML allows.
using Replacements = std::unordered_map<char32_t, std::u32string>;

enum class Fate : std::uint8_t { unknown, kept, replaced, unmapped, illegal };

struct Rule {
  Fate fate = Fate::unknown;
  bool starts_segment = false;  ///< NFC never joins it to what comes before.
  bool is_nfc = false;          ///< When it stands alone.
  std::u32string replacement;
};

/// Decides what becomes of each character, once. It is for one thread.
class Mapper {
 public:
  /// A table, which must outlive this, is the whole mapping; without one the repertoire's suggestions apply.
  explicit Mapper(Encoding repertoire, const Replacements* table = nullptr) : repertoire_(repertoire), table_(table) {}

  [[nodiscard]] const Rule& rule(char32_t character) {
    Rule& rule = rules_[character];
    if (rule.fate == Fate::unknown) rule = decide(character);
    return rule;
  }
  [[nodiscard]] const Repertoire& repertoire() const noexcept { return repertoire_; }

 private:
  [[nodiscard]] Rule decide(char32_t character) const;

  Repertoire repertoire_;
  const Replacements* table_;
  CharacterMap<Rule> rules_;
};

}  // namespace charsift::mapping
