#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/character_map.hpp"
#include "document/transcode/substitutes.hpp"

namespace charsift::transcoding {

/// Text in a script that the target lacks is nearly all faults. This remembers each character's substitute, and spells
/// whole runs of text in which the context cannot change.
class KnownSpellings {
 public:
  struct Run {
    std::size_t read = 0;
    std::string_view text;                  ///< Valid until the next call.
    std::array<std::uint64_t, 4> counts{};  ///< By `Outcome`.
  };

  /// Whether a substitute at this point depends only on the character and the context.
  [[nodiscard]] static bool applies(const ContextTracker& tracker) noexcept;

  /// For a character that stands alone. `applies` must have held both before and after `substitute` was written.
  void learn(Syntax context, char32_t character, const Substitute& substitute);

  /// Takes whole combining sequences from the start of `text`, for as long as substitutes are frequent.
  [[nodiscard]] Run spell(Syntax context, std::string_view text, const Substitutes::Holds& holds);

 private:
  // The first values are those of `Outcome`.
  enum Kind : std::uint8_t { held = 4, ends_run, unknown };
  struct Spelling {
    std::array<char, 22> bytes{};
    std::uint8_t size = 0, kind = unknown;
  };

  CharacterMap<Spelling>& spellings_in(Syntax context);

  std::array<std::optional<CharacterMap<Spelling>>, static_cast<std::size_t>(Syntax::comment)> by_context_;
  std::array<char, 8192> buffer_;
};

}  // namespace charsift::transcoding
