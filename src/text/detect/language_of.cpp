#include "text/detect/language_of.hpp"

#include "text/detect/hints.hpp"
#include "text/detect/letter_count.hpp"
#include "text/detect/pieces.hpp"
#include "text/detect/reading.hpp"

namespace charsift::detection {

bool has_clear_language(const model::Costs& costs) noexcept {
  const auto limit = static_cast<std::int16_t>(costs.best() + model::nats(8));
  std::int16_t rivals = 0;  // As narrow as the lanes, for vector code.
  for (const std::int16_t cost : costs.by_language) rivals = static_cast<std::int16_t>(rivals + (cost < limit ? 1 : 0));
  return rivals == 1;
}

// Scoring a word takes as long as validating 10 kB, so it stops at the first word that settles the matter.
std::string_view language_of(std::string_view text, const DetectOptions& options) {
  const model::Costs hints = hint_costs(options);
  Reading reading(model::legacy_count, nullptr, nullptr);
  // No rival reading can gain by the plain words, so they count for more than they do in a ranking.
  Surroundings surroundings(text, {.most_for_word = model::nats(6), .knee = model::nats(14)});
  model::Costs context = hints;
  LetterCount letters;
  std::size_t words = 0;
  // One word is never enough: it may be a name, or come from a menu of translations.
  const auto is_settled = [&] {
    return words > 1 && letters.shows_language(surroundings.letters()) &&
           has_clear_language(reading.by_language(context));
  };

  SeenPieces seen;
  bool settled = false;
  for (std::size_t from = 0, scored = 0, visited = 0;
       !settled && scored < most_bytes_for_language && visited < most_visited_pieces; ++visited) {
    const std::size_t high = next_high_byte(text, from);
    if (high == text.size()) break;
    const Piece piece = piece_at(text, high, from);
    from = piece.end;
    if (piece.is_whole() && !seen.insert(fingerprint(text, piece))) continue;
    scored += piece.end - piece.start;
    const PieceText word = reading.read({text}, piece);
    letters.add(word.view());
    words += word.size > 1 ? 1 : 0;
    static_cast<void>(reading.add_piece(model::piece_costs(word.view(), piece.before, piece.after)));
    settled = is_settled();
    if (!settled) surroundings.go_to(piece);
    while (!settled && !surroundings.has_enough() && surroundings.add_word()) {
      ++words;
      context = surroundings.costs();
      context.add(hints);
      settled = is_settled();
    }
  }
  if (!letters.shows_language(surroundings.letters())) return "";
  return model::language_tags[reading.by_language(context).best_language()];
}

}  // namespace charsift::detection
