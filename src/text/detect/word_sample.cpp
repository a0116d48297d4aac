#include "text/detect/word_sample.hpp"

#include <cmath>

#include "base/ascii.hpp"

namespace charsift::detection {
namespace {

constexpr std::size_t first_words = 20, most_sampled = 48, tries_for_each_suspect = 8;

/// Whether the byte at `at` is a letter in a word that is not a name, or a symbol that has no business in a word.
bool is_in_common_word(std::string_view bytes, std::size_t at, const index::SingleByte& table) noexcept {
  const auto kind_at = [&](std::size_t place) {
    return place < bytes.size() ? model::kind_of(character_of(table, byte_at(bytes, place))) : model::Kind::blank;
  };
  const model::Kind kind = kind_at(at);
  const bool left = model::is_letter(kind_at(at - 1)), right = model::is_letter(kind_at(at + 1));
  const bool may_touch_word = kind >= model::Kind::opening && kind <= model::Kind::suffix;
  const bool may_join_words = kind >= model::Kind::apostrophe && kind <= model::Kind::hyphen;
  if (!model::is_letter(kind)) return !may_join_words && (may_touch_word ? left && right : left || right);
  std::size_t start = at;
  while (at - start < Piece::longest && model::is_letter(kind_at(start - 1))) --start;
  const bool is_out_of_case = left && kind == model::Kind::capital && kind_at(at - 1) == model::Kind::small;
  return start == at || is_out_of_case || kind_at(start) != model::Kind::capital ||
         kind_at(start + 1) == model::Kind::capital;
}

}  // namespace

std::string suspect_bytes(std::string_view bytes, const HighBytes& present, const index::SingleByte& table,
                          model::Language language) {
  constexpr int common_letter = model::nats(7);
  // The surprise of one letter that the language lacks, in a few lines.
  constexpr double enough_surprise = 5.5;
  std::string suspects;
  double total = 0;
  for (const std::uint8_t byte : present) {
    const char32_t character = character_of(table, byte);
    const model::Kind kind = model::kind_of(character);
    // Inside a word, any symbol is as rare as a letter that the language lacks.
    const int cost = model::is_letter(kind) ? model::frequency_cost(character, language) : model::nats(13.5);
    if (cost < common_letter) continue;
    std::size_t places = 0, at = 0;
    for (std::size_t tries = 0; tries < tries_for_each_suspect && at < bytes.size(); ++tries, ++at) {
      at = std::min(bytes.find(static_cast<char>(byte), at), bytes.size());
      places += at < bytes.size() && is_in_common_word(bytes, at, table) ? 1 : 0;
    }
    if (places == 0) continue;
    // Minus the logarithm of the Poisson chance of so many places in `at` letters, by Stirling's formula.
    const auto count = static_cast<double>(places);
    const double surprise =
        count * (cost / static_cast<double>(model::nats(1)) - std::log(static_cast<double>(at) / count) - 1);
    if (surprise <= 2) continue;
    suspects += static_cast<char>(byte);
    total += surprise;
  }
  return total >= enough_surprise ? suspects : std::string();
}

std::vector<SampleWord> sample_words(const Window& window, Reading reading, std::string_view suspects) {
  const std::string_view bytes = window.bytes;
  std::vector<SampleWord> words;
  words.reserve(first_words);
  SeenPieces seen;
  const auto add = [&](const Piece& piece, bool is_picked) {
    const PieceText text = reading.read(window, piece);
    if (text.size > 0 && seen.insert(text.hash))
      words.push_back({std::u32string(text.view()), piece.before, piece.after, is_picked});
  };
  reading.restart();
  std::size_t from = 0;
  for (std::size_t visited = 0, lone = 0; words.size() < first_words && visited < most_visited_pieces; ++visited) {
    const std::size_t high = next_high_byte(bytes, from);
    if (high == bytes.size()) return words;
    const Piece piece = piece_at(bytes, high, from);
    from = piece.end;
    if (!piece.is_lone_byte() || ++lone <= most_lone_bytes) add(piece, false);
  }
  for (const char suspect : suspects) {
    std::size_t at = bytes.find(suspect, from);
    for (std::size_t tries = 0; at != bytes.npos && tries < tries_for_each_suspect && words.size() < most_sampled;
         ++tries) {
      const Piece piece = piece_around(bytes, at);
      add(piece, true);
      at = bytes.find(suspect, piece.end);
    }
  }
  return words;
}

}  // namespace charsift::detection
