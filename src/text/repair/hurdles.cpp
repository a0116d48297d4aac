// By how much a passage must read better before the judge believes in a misreading.

#include <algorithm>

#include "text/detect/languages.hpp"
#include "text/repair/judge.hpp"
#include "text/repair/plausibility.hpp"

namespace charsift::repair {
namespace {

/// A line with this many letters is no longer short.
constexpr double letters_of_long_line = 30;

/// Text is often read by the programs of those who speak its language.
int reader_cost(const Codec& read, model::Language language) noexcept {
  return std::min<int>(read.share_cost, read.language_costs.by_language[language] + nats(1));
}

bool is_cyrillic_letter(char32_t c) noexcept { return is_letter(c) && model::script_of(c) == model::Script::cyrillic; }

/// For two characters that the commonest misreading explains, which needs less proof than others: whether correct text
/// has that letter before that sign.
bool may_follow_word(std::u32string_view text, const Piece& piece) noexcept {
  const Kind sign = kind(text[piece.end - 1]);
  const bool ends_capitals = kind(character_before(text, piece.begin)) == Kind::capital;
  // The leads of Latin-1 end few words but Portuguese ones, and those of Greek and Cyrillic are no symbols.
  if (piece.character < 0x100) return ends_capitals && sign == Kind::closing;
  if (!ends_capitals && in_range(piece.character, 0x370, 0x4FF)) return false;
  return text[piece.end - 1] == U'±' || sign == Kind::closing || sign == Kind::apostrophe || sign == Kind::suffix ||
         text[piece.end - 1] == U'–';
}

}  // namespace

/// UTF-8 read as windows-1252, and that read as ISO-8859-1, are far commoner than the others, so that they turn up in
/// otherwise correct files all the time.
bool Judge::is_everyday(Misreading misreading) const noexcept {
  const CodecId western = catalog_.commonest().read;
  return misreading == catalog_.commonest() || misreading == Misreading{western, western};
}

/// Of the encodings that give the passage the same bytes as the misreading's reader, the search tries only one.
CodecId Judge::likeliest_reader(Misreading misreading, model::Language language) const noexcept {
  CodecId likeliest = misreading.read;
  if (likeliest >= catalog_.single_byte_count()) return likeliest;
  // As bytes, for vector code.
  std::array<std::uint8_t, most_single_byte> differences{};
  for (const char32_t c : garbled_.text) {
    if (is_ascii(c)) continue;
    const auto bytes = catalog_.bytes_of(c).bytes;
    const std::uint8_t own = bytes[misreading.read];
    for (std::size_t id = 0; id < most_single_byte; ++id) differences[id] |= static_cast<std::uint8_t>(bytes[id] ^ own);
  }
  for (std::size_t number = 0; number < catalog_.single_byte_count(); ++number) {
    const auto id = static_cast<CodecId>(number);
    if (differences[id] == 0 && reader_cost(catalog_[id], language) < reader_cost(catalog_[likeliest], language) &&
        space_.may_have_read(id) && id != misreading.written)
      likeliest = id;
  }
  return likeliest;
}

/// The hurdle of a misreading that the file has not shown, without the cost of the encoding that was written.
int Judge::hurdle_alone(Misreading misreading, model::Language language) const noexcept {
  const int protection = trial_->evidence.protection();

  if (is_everyday(misreading)) return nats(weights_.commonest_margin) + protection / 4;
  const Codec &read = catalog_[misreading.read], &written = catalog_[misreading.written];
  const int reader = space_.named_read ? 0
                     : read.family == Family::utf16
                         ? nats(weights_.utf16_margin)
                         : static_cast<int>(weights_.read_share * reader_cost(read, language));
  if (space_.is_named()) return reader;
  if (written.family == Family::utf8) {
    // Once it is plain that UTF-8 was misread, only the readers' shares tell which of them it was.
    const auto commonest = std::ranges::find(rivals_, catalog_.commonest(), &Rival::misreading);
    const bool is_plain = commonest != rivals_.end() && commonest->total < scorer_.cost();
    if (misreading == trial_->outer) return nats(weights_.commonest_margin);
    return reader + (is_plain ? nats(weights_.commonest_margin + weights_.twin_reader) + protection / 4
                              : nats(weights_.utf8_margin) + protection);
  }
  const double shortness = std::max(1 - static_cast<double>(scorer_.letter_count()) / letters_of_long_line, 0.0);
  return reader +
         nats(weights_.legacy_margin + shortness * weights_.short_margin +
              (is_spelled_as_usual_ ? weights_.usual_spelling : 0)) +
         protection;
}

bool Judge::gives_usual_spelling(const ScoredReading& scored) {
  result_.clear();
  append_with_pieces(result_, garbled_.text, 0, garbled_.text.size(), scored.reading.pieces);
  return is_spelled_as_usual(result_, scored.language);
}

/// For a reading that only joins signs with what stands before them in a word or number: `Ø±0.1`, `HYVÄ…`, `2×½`.
int Judge::hurdle_for_trailing_signs(Misreading misreading, const ScoredReading& scored) {
  const std::u32string_view text = garbled_.text;
  bool is_latin1 = true, is_in_words = true;
  std::u32string different;
  for (const Piece& piece : scored.reading.pieces) {
    const Kind before = kind(character_before(text, piece.begin));
    const char32_t sign = text[piece.end - 1];
    if (piece.end != piece.begin + 2 || !(is_letter(text[piece.begin]) || before == Kind::digit) || is_letter(sign) ||
        is_c1_control(sign) || before == Kind::small || is_letter(character_at(text, piece.end)))
      return 0;
    const bool is_commonest = misreading == catalog_.commonest();
    if (is_commonest && !may_follow_word(text, piece)) return 0;
    const bool is_everyday_lead = is_commonest && piece.character < 0x100;
    is_latin1 &= is_everyday_lead;
    is_in_words &= model::is_letter(before);
    if (different.find(piece.character) == different.npos) different += piece.character;
  }
  // Polish has `SÄ…`, where the plain words or the file say that it is Polish.
  const LineCosts& languages = scorer_.languages();
  if (is_in_words && scored.language < model::language_count &&
      languages.by_language[scored.language] <= languages.by_language[languages.best_language()] + nats(2.5) &&
      (model::is_in_latin_script(scored.language) || trial_->languages.entries()[0].count > 0) &&
      gives_usual_spelling(scored))
    return 0;
  return static_cast<int>(different.size()) * nats(weights_.letter_and_sign) / (is_latin1 ? 2 : 1);
}

/// What the language model misses of a reading that correct text gives easily.
int Judge::hurdle_for_shape(Misreading misreading, const ScoredReading& scored) {
  if (misreading == catalog_.commonest() || misreading == trial_->outer || space_.is_named()) return 0;
  const std::vector<Piece>& pieces = scored.reading.pieces;
  const char32_t first = pieces[0].character;
  if (catalog_[misreading.written].family >= Family::utf8) {
    return pieces.size() == 1 && utf8_size(first) == 2 && !is_letter(first) ? nats(weights_.single_sign) : 0;
  }
  const bool is_usual = gives_usual_spelling(scored);
  if (is_everyday(misreading)) {
    // DOS and the Mac have their commonest letters there.
    const auto is_in_place = [this](const Piece& piece) {
      return is_letter(piece.character) || kind(piece.character) == Kind::joiner ||
             is_usual_punctuation(result_, piece.begin) ||
             !(is_letter(character_before(result_, piece.begin)) || is_letter(character_at(result_, piece.end)));
    };
    return std::ranges::any_of(pieces, is_in_place) ? 0 : nats(weights_.odd_punctuation);
  }
  // To the model, a word gets much cheaper when its one rare letter turns into a sign beside it.
  const bool trims_words = !is_letter(first) && std::ranges::all_of(pieces, [&](const Piece& piece) {
    return piece.character == first && kind(character_at(garbled_.text, piece.begin)) == Kind::small &&
           is_letter(character_before(garbled_.text, piece.begin)) != is_letter(character_at(garbled_.text, piece.end));
  });
  // So it does when it falls into two.
  const bool splits_words =
      std::ranges::all_of(pieces, [](const Piece& piece) { return piece.character == U'\u00A0'; });
  return (trims_words || splits_words ? nats(weights_.letter_to_sign) : 0) +
         (is_usual ? 0 : nats(weights_.unusual_result));
}

/// Code and formulas use some odd character again and again, as in `x×y`, and the model charges for it each time. So a
/// reading that changes one or two gains only once for each, unless it gives just what the plain words' language has.
/// This is for the winner only, so that it helps no worse reading to win.
int Judge::hurdle_for_few_characters() const {
  const ScoredReading& scored = best_.scored;
  if (best_.known != nullptr || catalog_[best_.misreading.written].family >= Family::utf8 ||
      is_everyday(best_.misreading) || space_.is_named())
    return 0;
  // What a character costs that the language lacks, and what an odd sign saves by standing among ASCII signs.
  constexpr int gain_per_character = nats(14), in_code = nats(10);
  const std::u32string_view text = garbled_.text;
  std::u32string changed;
  const bool is_code = text.find_first_of(U"={}[]<>_$#\\/*+|\t") != text.npos;
  bool is_native = is_spelled_as_usual(result_, scored.language), is_in_word = false, is_cyrillic = false;
  for (const Piece& piece : pieces_) {
    if (piece.begin < piece.end && changed.find(text[piece.begin]) == changed.npos) changed += text[piece.begin];
    if (changed.size() > 2) return 0;
    const Kind own = kind(piece.character);
    const bool is_punctuation = own >= Kind::opening && own <= Kind::joiner;
    is_native &= piece.character != U'\u00A0' && (model::is_letter(own) || is_punctuation || !is_code);
    // The model lacks many languages that add a letter or two to Cyrillic, so these are as doubtful as signs in code.
    is_cyrillic |= is_cyrillic_letter(character_at(text, piece.begin)) && is_cyrillic_letter(piece.character);
    is_in_word |= is_letter(character_before(text, piece.begin)) || is_letter(character_at(text, piece.end));
  }
  const LineCosts& plain = scorer_.languages();
  if (is_native && !is_cyrillic && (is_in_word || !is_code) &&
      plain.by_language[scored.language] < plain.by_language[plain.best_language()] + nats(5))
    return 0;
  const int gain = scorer_.cost() - scored.cost + scored.encoding_cost;
  return std::max(gain - static_cast<int>(changed.size()) * gain_per_character, 0) +
         (is_code || is_cyrillic ? in_code : 0);
}

}  // namespace charsift::repair
