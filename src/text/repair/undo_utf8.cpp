// UTF-8 that was read as a single-byte encoding, and what may have happened to its characters since.

#include <algorithm>
#include <bit>

#include "text/repair/reading.hpp"
#include "text/repair/sequence.hpp"

namespace charsift::repair {
namespace {

/// What NFKC makes of the characters of the code pages.
constexpr struct {
  char16_t character;
  std::u32string_view form;
} compatibility_forms[] = {
#include "base/tables/compatibility_forms.inc"
};

/// One way to read a sequence that is not whole.
struct Alternative {
  std::size_t end = 0;
  char32_t character = 0;
  Effects effects = 0;
  int cost = 0;
  bool is_lost = false;
  Remnant remnant;
  int rough_cost = 0;  ///< With no regard to its neighbours.
};

template <typename Visit>
void for_each_trail(std::uint64_t trails, Visit visit) {
  for (; trails != 0; trails &= trails - 1) visit(static_cast<std::uint8_t>(0x80 + std::countr_zero(trails)));
}

char32_t character_of(const std::array<std::uint8_t, surrogate_pair_size>& bytes, std::size_t size) noexcept {
  const Sequence sequence = read_sequence({reinterpret_cast<const char*>(bytes.data()), size});
  return sequence.size == size ? sequence.character : 0;
}

/// Lists the ways in which a lead and the characters behind it can be one sequence.
class AlternativeFinder {
 public:
  AlternativeFinder(std::u32string_view text, const Catalog& catalog, CodecId read, const EffectContext& context)
      : text_(text), catalog_(catalog), page_(catalog[read]), read_(read), context_(context) {
    // What was dropped in one place was dropped in all.
    for (const char32_t c : text) {
      const std::uint8_t own = catalog.bytes_of(c).bytes[read];
      if (!is_trail(own)) continue;
      if ((page_.holes >> (own - 0x80) & 1) != 0) droppable_controls_ = 0;
      if (c == U'\u00AD') droppable_hyphen_ = 0;
    }
  }

  /// `is_among_sequences` says that the word has whole sequences too. `seen` are the effects on the line so far.
  std::vector<Alternative>& find(std::size_t at, bool is_among_sequences, Effects seen) {
    found_.clear();
    is_among_sequences_ = is_among_sequences;
    seen_ = seen | context_.known;
    const std::uint8_t lead = byte(at);
    // Most leads in correct text are small letters among ASCII, which need more than one effect to be a sequence.
    const auto is_plain = [this](std::size_t i) { return is_ascii(peek(i)) && peek(i) != '?'; };
    if (lead >= 0xE0 && !is_among_sequences && seen_ == 0 && is_plain(at + 1) && is_plain(at + 2)) return found_;
    start(lead, {.at = at + 1});
    start(page_.other_case[lead - 0x80], {.at = at + 1, .effects = effect::changed_case, .cost = each_cost()});
    // Where there is a mark for a byte, none was dropped.
    const auto has = [](Effects effects) {
      return [effects](const Alternative& one) { return (one.effects & effects) != 0; };
    };
    if (std::ranges::any_of(found_, has(effect::lost_byte))) std::erase_if(found_, has(effect::dropped_byte));
    return found_;
  }

  /// The byte behind the character at `at`, if that is above 7F; else 0.
  [[nodiscard]] std::uint8_t byte(std::size_t at) const noexcept {
    return at < text_.size() && !is_ascii(text_[at]) ? catalog_.bytes_of(text_[at]).bytes[read_] : 0;
  }

 private:
  struct Partial {
    std::size_t at, size = 1, real_trails = 0;
    Effects effects = 0;
    int cost = 0;
    bool has_question_mark = false;
  };

  [[nodiscard]] int each_cost() const noexcept { return nats(context_.weights.each_effect); }
  [[nodiscard]] char32_t peek(std::size_t at) const noexcept { return at < text_.size() ? text_[at] : '\n'; }

  void start(std::uint8_t lead, const Partial& partial) {
    wanted_ = sequence_size(lead);
    bytes_[0] = lead;
    if (wanted_ != 0) extend(partial);
  }

  void add_byte(Partial partial, std::uint8_t trail, std::size_t characters, Effects effect, int cost) {
    bytes_[partial.size++] = trail;
    partial.at += characters;
    partial.effects |= effect;
    partial.cost += cost;
    partial.real_trails += effect == 0 || effect == effect::compatibility ? 1 : 0;
    extend(partial);
  }

  void extend(Partial partial) {
    // A high surrogate is followed by a low one.
    if (partial.size == 3 && bytes_[0] == 0xED && in_range(bytes_[1], 0xA0, 0xAF) && byte(partial.at) == 0xED) {
      wanted_ = surrogate_pair_size;
      add_byte(partial, 0xED, 1, 0, 0);
      wanted_ = 3;
      return;
    }
    if (partial.size == wanted_) return finish(partial);
    const char32_t c = peek(partial.at);
    const std::uint8_t own = byte(partial.at), other = own != 0 ? page_.other_case[own - 0x80] : 0;
    if (is_trail(own)) add_byte(partial, own, 1, 0, 0);
    if (is_trail(other) && (partial.effects & effect::changed_case) != 0) add_byte(partial, other, 1, 0, 0);
    if (c == replacement_character || c == '?') {
      partial.has_question_mark |= c == '?';
      return add_byte(partial, 0, 1, effect::lost_byte,
                      each_cost() + (c == '?' ? nats(context_.weights.question_mark) : 0));
    }
    if (c == ' ') {
      for_each_trail(page_.no_break_space,
                     [&](std::uint8_t trail) { add_byte(partial, trail, 1, effect::plain_space, each_cost()); });
    }
    if (!is_trail(own)) add_compatibility_forms(partial);
    if ((partial.effects & (effect::dropped_byte | effect::collapsed_space)) == 0 && wanted_ <= 4)
      add_dropped(partial, c);
  }

  void add_compatibility_forms(const Partial& partial) {
    const std::u32string_view rest = text_.substr(std::min(partial.at, text_.size()));
    for (const auto& [character, form] : compatibility_forms) {
      if (rest.empty() || rest[0] != form[0] || !rest.starts_with(form)) continue;
      const std::uint8_t trail = catalog_.bytes_of(character).bytes[read_];
      // The model would pay for one letter less, as if `Ãa` were likelier `ê` than `ía`.
      const bool takes_letter = form.size() == 1 && is_ascii_letter(form[0]) && (seen_ & effect::compatibility) == 0;
      if (is_trail(trail))
        add_byte(partial, trail, form.size(), effect::compatibility, each_cost() + (takes_letter ? nats(4) : 0));
    }
  }

  void add_dropped(const Partial& partial, char32_t next) {
    const bool is_last = partial.size + 1 == wanted_;
    const bool ends_field = is_last && std::u32string_view(U"\n\r\t\"'<").find(next) != std::u32string_view::npos;
    if (ends_field || (is_last && next == ' ' && peek(partial.at + 1) != ' ')) {
      for_each_trail(page_.no_break_space,
                     [&](std::uint8_t trail) { add_byte(partial, trail, 0, effect::collapsed_space, each_cost()); });
    }
    if (!context_.may_guess) return;
    for_each_trail(droppable_controls_,
                   [&](std::uint8_t trail) { add_byte(partial, trail, 0, effect::dropped_control, each_cost()); });
    for_each_trail(droppable_hyphen_,
                   [&](std::uint8_t trail) { add_byte(partial, trail, 0, effect::dropped_hyphen, each_cost()); });
    if (!ends_field || (context_.known & effect::dropped_byte) != 0) return;
    // A field that was cut short lacks any byte, which is not for us to guess.
    const std::size_t first = found_.size();
    for_each_trail(~(page_.holes | page_.soft_hyphen | page_.no_break_space),
                   [&](std::uint8_t trail) { add_byte(partial, trail, 0, effect::dropped_control, 2 * each_cost()); });
    for (std::size_t i = first; i < found_.size(); ++i) found_[i].is_lost = true;
  }

  void finish(const Partial& partial) {
    Alternative alternative{partial.at, 0, partial.effects, partial.cost};
    const auto gaps = std::count(bytes_.begin(), bytes_.begin() + static_cast<std::ptrdiff_t>(wanted_), 0);
    if (gaps > 0 && wanted_ > 4) return;
    if (wanted_ <= 4) std::copy_n(bytes_.begin(), wanted_, alternative.remnant.bytes.begin());
    alternative.is_lost = gaps > 0;
    alternative.character = gaps > 0 ? stand_in(partial, alternative.remnant) : character_of(bytes_, wanted_);
    if (alternative.character == 0 || (gaps > 0 && (partial.effects & effect::dropped_byte) != 0)) return;
    const bool has_sure_mark = gaps > 0 && !partial.has_question_mark && partial.effects == effect::lost_byte;
    if (partial.real_trails == 0 && !has_sure_mark && !may_lack_trails(alternative)) return;
    found_.push_back(alternative);
    // Until the file has shown such losses, each character that it may have been gets its chance in the word.
    if (gaps != 1 || (context_.known & effect::lost_byte) != 0 || !context_.may_guess ||
        std::popcount(alternative.remnant.lost_values) > 8)
      return;
    for (const char32_t c : alternative.remnant.candidates()) {
      if (c != alternative.character) found_.emplace_back(alternative).character = c;
    }
  }

  /// Correct text is full of letters that are leads. Without a trail they are tried only for a likely result.
  [[nodiscard]] bool may_lack_trails(const Alternative& alternative) const noexcept {
    if ((alternative.effects & ~seen_ & effect::changed_case) != 0) return false;
    if (wanted_ > 2 && alternative.effects != effect::lost_byte &&
        !(is_among_sequences_ && (alternative.effects & ~seen_) == 0))
      return false;
    const char32_t c = alternative.character;
    return (is_among_sequences_ || !is_letter(c) || c < 0x180 || (alternative.effects & ~seen_) == 0) &&
           kind(c) != Kind::invalid;
  }

  /// The likeliest character that is left possible.
  char32_t stand_in(const Partial& partial, Remnant& remnant) const {
    auto bytes = bytes_;
    remnant.lost_values = values_of_lost_byte(page_, remnant, partial.has_question_mark);
    if (remnant.lost_values == 0) return 0;
    std::size_t last_gap = 0;
    for (std::size_t i = 1; i < wanted_; ++i) {
      if (bytes[i] != 0) continue;
      last_gap = i;
      bytes[i] =
          static_cast<std::uint8_t>(i == 1 && bytes[0] == 0xF0 ? 0x9F : 0x80 + std::countr_zero(remnant.lost_values));
    }
    char32_t best = 0;
    int lowest = INT32_MAX;
    for_each_trail(remnant.lost_values, [&](std::uint8_t trail) {
      bytes[last_gap] = trail;
      const char32_t c = character_of(bytes, wanted_);
      const int cost = c != 0 ? lowest_cost(c) : INT32_MAX;
      if (cost < lowest) best = c;
      lowest = std::min(lowest, cost);
    });
    return best;
  }

  std::u32string_view text_;
  const Catalog& catalog_;
  const Codec& page_;
  CodecId read_;
  const EffectContext& context_;
  std::uint64_t droppable_controls_ = page_.holes, droppable_hyphen_ = page_.soft_hyphen;
  std::vector<Alternative> found_;
  std::array<std::uint8_t, surrogate_pair_size> bytes_{};
  std::size_t wanted_ = 0;
  bool is_among_sequences_ = false;
  Effects seen_ = 0;
};

class Utf8Undoer {
 public:
  Utf8Undoer(const Garbled& garbled, const Catalog& catalog, CodecId read, const EffectContext& context,
             Reading& reading)
      : text_(garbled.text),
        words_(garbled.words),
        is_cut_(garbled.is_cut),
        catalog_(catalog),
        read_(read),
        context_(context),
        reading_(reading),
        finder_(text_, catalog, read, context) {}

  void run() {
    for (std::size_t word = 0; word < words_.size();) word = words_[word].is_plain ? word + 1 : undo_span(word);
  }

 private:
  /// A piece that has several alternatives, or one that needs the model's word.
  struct Choice {
    std::size_t piece, first, end;
  };

  [[nodiscard]] Sequence whole_sequence(std::size_t at) const noexcept {
    char bytes[surrogate_pair_size] = {static_cast<char>(finder_.byte(at))};
    const std::size_t size =
        bytes[0] == '\xED' ? surrogate_pair_size : sequence_size(static_cast<std::uint8_t>(bytes[0]));
    for (std::size_t i = 1; i < size; ++i) bytes[i] = static_cast<char>(finder_.byte(at + i));
    return size == 0 ? Sequence{} : read_sequence({bytes, size});
  }

  /// So are the words of an alphabet in its own encoding. Trying the effects on each of their letters would take long.
  [[nodiscard]] bool is_mostly_leads(const Span& span) const noexcept {
    std::size_t unfollowed = 0;
    for (std::size_t at = span.begin; at + 1 < span.end; ++at)
      unfollowed += finder_.byte(at) >= 0xC0 && finder_.byte(at + 1) >= 0xC0 ? 1 : 0;
    return unfollowed >= 2 && 2 * unfollowed >= span.end - span.begin;
  }

  /// Whether the sequence before `end` has taken the mark that a correct quotation needs.
  [[nodiscard]] bool takes_closing_quote(std::size_t end) const noexcept {
    return is_in_quotation_ && std::u32string_view(U"”“’‘»«›‹").find(text_[end - 1]) != std::u32string_view::npos &&
           !is_letter(character_at(text_, end));
  }

  /// Returns the next word.
  std::size_t undo_span(std::size_t word) {
    Span span{.begin = words_[word].begin,
              .end = words_[word].end,
              .first_word = word,
              .end_word = word + 1,
              .first_piece = reading_.pieces.size()};
    if (is_mostly_leads(span)) return word + 1;
    std::size_t stray_letters = 0;
    alternatives_.clear();
    choices_.clear();
    for (std::size_t at = span.begin; at < span.end;) {
      const std::size_t end = is_ascii(text_[at]) ? at : undo_sequence(at, span);
      if (end == at && !is_ascii(text_[at]) && text_[at] != replacement_character) {
        if (is_cut_ && text_.size() - at < surrogate_pair_size) break;
        stray_letters += is_letter(text_[at]) ? 1 : 0;
        span.assumed_cost += nats(is_letter(text_[at]) ? context_.weights.stray_letter : context_.weights.stray_sign);
        span.has_stray = true;
        is_in_quotation_ |= kind(text_[at]) == Kind::opening;
      }
      if (end == at + 2 && takes_closing_quote(end)) span.assumed_cost += nats(context_.weights.stray_letter);
      at = std::max(end, at + 1);
      // A piece that has taken the space behind the word joins it to the next.
      if (at <= span.end) continue;
      for (span.end = at; span.end_word < words_.size() && words_[span.end_word].begin <= at; ++span.end_word) {
        span.end = std::max<std::size_t>(at, words_[span.end_word].end);
      }
    }
    span.end_piece = reading_.pieces.size();
    const std::size_t found = span.end_piece - span.first_piece;
    // A word is garbled as a whole, though signs may have been added to it, and a sequence may be cut short.
    if (found == 0 || stray_letters > std::max<std::size_t>(found / 3, 1)) {
      reading_.pieces.resize(span.first_piece);
      return word + 1;
    }
    for (const Choice& choice : choices_) choose(choice, span);
    for (std::size_t i = span.first_piece; i < span.end_piece; ++i) reading_.pieces[i].effects = span.effects;
    seen_ |= span.effects;
    // Correct text hardly ever has the two leads of Latin-1's own characters before a trail of the commonest
    // misreading.
    const auto is_latin1 = [](const Piece& piece) { return piece.character < 0x100; };
    if (read_ != catalog_.commonest().read || !std::ranges::all_of(reading_.pieces_of(span), is_latin1)) {
      span.assumed_cost += cost_of_rare_results(span, reading_.pieces_of(span), context_.weights);
    }
    look_beneath(span);
    reading_.spans.push_back(span);
    return span.end_word;
  }

  /// Returns where the sequence at `at` ends, which is `at` if there is none.
  std::size_t undo_sequence(std::size_t at, const Span& span) {
    if (finder_.byte(at) == 0) return at;
    const Sequence whole = whole_sequence(at);
    // If a trail is left over, the lead may be another in the wrong case.
    if (whole.character != 0 && !is_trail(finder_.byte(at + whole.size))) {
      return add_piece(reading_.pieces, at, at + whole.size, whole.character).end;
    }
    if (is_cut_ && text_.size() - at < surrogate_pair_size) return at;
    const bool follows = reading_.pieces.size() > span.first_piece && reading_.pieces.back().end == at;
    const bool precedes = whole_sequence(at + 1).character != 0 || whole_sequence(at + 2).character != 0;
    std::vector<Alternative>& found = finder_.find(at, follows || precedes, seen_);
    if (found.empty()) return at;
    shorten(found);
    choices_.push_back({reading_.pieces.size(), alternatives_.size(), alternatives_.size() + found.size()});
    alternatives_.insert(alternatives_.end(), found.begin(), found.end());
    add_piece(reading_.pieces, at, found[0].end, found[0].character);
    return std::ranges::max(found, {}, &Alternative::end).end;
  }

  /// Keeps those that are worth scoring, the likeliest first.
  void shorten(std::vector<Alternative>& found) const {
    constexpr std::size_t most = 12;
    const std::size_t farthest = std::ranges::max(found, {}, &Alternative::end).end;
    const auto leaves_more_than_ascii = [&](const Alternative& alternative) {
      return !std::ranges::all_of(text_.substr(alternative.end, farthest - alternative.end), is_ascii);
    };
    std::erase_if(found, [&](const Alternative& alternative) {
      return alternative.effects != 0 && leaves_more_than_ascii(alternative);
    });
    int lowest = INT32_MAX;
    for (Alternative& alternative : found) {
      alternative.rough_cost = full_cost(alternative) + lowest_cost(alternative.character);
      lowest = std::min(lowest, alternative.rough_cost);
    }
    std::erase_if(found,
                  [lowest](const Alternative& alternative) { return alternative.rough_cost >= lowest + nats(9); });
    std::ranges::stable_sort(found, {}, &Alternative::rough_cost);
    found.resize(std::min(found.size(), most));
  }

  [[nodiscard]] int full_cost(const Alternative& alternative) const noexcept {
    const int rarity =
        is_letter(alternative.character) ? 0 : std::clamp(world_cost(alternative.character) - nats(8), 0, nats(4));
    return alternative.cost + rarity +
           cost_of_new_effects(alternative.effects & ~(seen_ | context_.known), context_.weights);
  }

  /// The cost of the characters near a piece, in the language that suits them and the line best.
  int cost_around(const Piece& piece, const Span& span) {
    constexpr std::size_t reach = 8;
    const auto index = static_cast<std::size_t>(&piece - reading_.pieces.data());
    const std::size_t first = index - std::min(index - span.first_piece, reach),
                      end = std::min(index + reach, span.end_piece);
    nearby_.clear();
    append_with_pieces(nearby_, text_, first == span.first_piece ? span.begin : reading_.pieces[first].begin,
                       end == span.end_piece ? span.end : reading_.pieces[end].begin,
                       std::span(reading_.pieces).subspan(first, end - first));
    WordCosts costs;
    context_.work +=
        add_costs(costs, nearby_, ' ', character_at(text_, span.end), Source::utf8_repair, context_.weights);
    LineCosts total = context_.languages;
    total.add(costs);
    return total.by_language[total.best_language()] + (takes_needed_space(piece) ? nats(8) : 0);
  }

  /// Whether a Latin letter has taken the space before something that starts a word. The model knows only letters.
  [[nodiscard]] bool takes_needed_space(const Piece& piece) const noexcept {
    if (text_[piece.end - 1] != ' ' || piece.character >= 0x180 || !is_letter(piece.character)) return false;
    const char32_t next = character_at(text_, piece.end), second = character_at(text_, piece.end + 1);
    const bool opens_quote = (next == '\'' || next == '"') && (is_ascii_letter(second) || second == '%');
    return opens_quote || in_range(next, '0', '9') ||
           std::u32string_view(U"([{%$#`").find(next) != std::u32string_view::npos;
  }

  /// Text is often garbled twice, in the same way or the commonest, and what lies between is no better than what it
  /// became.
  void look_beneath(Span& span) {
    std::u32string& text = nearby_;
    text.clear();
    append_with_pieces(text, text_, span.begin, span.end, reading_.pieces_of(span));
    span.beneath_begin = span.beneath_end = reading_.beneath.size();
    std::string bytes;
    const auto is_utf8_in = [&](CodecId read) { return is_utf8_behind(text, catalog_.page(read), bytes); };
    while (!std::ranges::all_of(text, is_ascii) && (is_utf8_in(read_) || is_utf8_in(catalog_.commonest().read))) {
      text.clear();
      append_text(text, bytes);
      reading_.beneath.resize(span.beneath_begin);
      span.beneath_end = reading_.beneath.append(text).size();
    }
  }

  void choose(const Choice& choice, Span& span) {
    Piece& piece = reading_.pieces[choice.piece];
    const auto alternatives = std::span(alternatives_).subspan(choice.first, choice.end - choice.first);
    const auto put = [&piece](const Alternative& alternative) {
      piece.end = static_cast<std::uint32_t>(alternative.end);
      piece.character = alternative.character;
    };
    std::array<int, 16> costs{};
    for (std::size_t i = 0; alternatives.size() > 1 && i < alternatives.size(); ++i) {
      put(alternatives[i]);
      costs[i] = full_cost(alternatives[i]) + cost_around(piece, span);
    }
    auto best = static_cast<std::size_t>(std::min_element(costs.begin(), costs.begin() + std::ssize(alternatives)) -
                                         costs.begin());
    const int close = costs[best] + nats(context_.weights.lead);
    // A reading with all its bytes goes before one that is not clearly better.
    for (std::size_t i = 0; i < alternatives.size(); ++i) {
      if (costs[i] < close && (alternatives[best].effects & effect::dropped_byte) != 0 &&
          (alternatives[i].effects & (effect::dropped_byte | effect::compatibility)) == 0)
        best = i;
    }
    const Alternative& chosen = alternatives[best];
    put(chosen);
    piece.is_lost = chosen.is_lost;
    piece.remnant = chosen.remnant;
    span.effects |= chosen.effects;
    span.assumed_cost += chosen.cost;
    if ((chosen.effects & effect::dropped_byte) == 0) return;

    // A dropped byte is restored only if no other comes close. Otherwise the rivals are what is left of it.
    for (std::size_t i = 0; i < alternatives.size(); ++i) {
      if (model::to_small(alternatives[i].character) != model::to_small(chosen.character) && costs[i] < close)
        piece.is_lost = true;
    }
    if (!piece.is_lost) return;
    piece.remnant.bytes = {};
    for (std::size_t i = 0; piece.begin + i < piece.end && i < 3; ++i)
      piece.remnant.bytes[i] = finder_.byte(piece.begin + i);
    const std::size_t size = utf8_size(chosen.character);
    piece.remnant.lost_values = ~std::uint64_t{0};
    if (!std::equal(piece.remnant.bytes.begin(), piece.remnant.bytes.begin() + size - 1, chosen.remnant.bytes.begin()))
      piece.remnant = {};
  }

  std::u32string_view text_;
  std::span<const Word> words_;
  bool is_cut_;
  const Catalog& catalog_;
  CodecId read_;
  const EffectContext& context_;
  Reading& reading_;
  AlternativeFinder finder_;
  std::vector<Alternative> alternatives_;
  std::vector<Choice> choices_;
  std::u32string nearby_;
  Effects seen_ = 0;
  bool is_in_quotation_ = false;  // An opening mark stands among the correct characters so far.
};

}  // namespace

int cost_of_rare_results(const Span& span, std::span<const Piece> pieces, const Weights& weights) noexcept {
  const bool is_lone_letter = pieces.size() == 1 && pieces[0].end - pieces[0].begin == span.end - span.begin &&
                              kind(pieces[0].character) < Kind::ideograph;
  // As much as the accented letters and the signs of Western text cost, or the letters that are words.
  const int common = is_lone_letter ? nats(6) : nats(8);
  int rarity = 0;
  for (const Piece& piece : pieces) {
    // Programs write the byte order mark and U+FFFD, and four bytes are no accident.
    if (piece.character < U'\uFEFF') rarity = std::max(rarity, world_cost(piece.character) - common);
  }
  return static_cast<int>(weights.rare_result * std::min(rarity, nats(10)));
}

int cost_of_new_effects(Effects effects, const Weights& weights) noexcept {
  constexpr Effects common = effect::lost_byte | effect::plain_space | effect::collapsed_space;
  // A space is collapsed only after it was made plain.
  int cost = (effects & effect::collapsed_space) != 0 ? nats(1) : 0;
  for (unsigned rest = effects; rest != 0; rest &= rest - 1)
    cost += nats((rest & -rest & common) != 0 ? weights.common_effect : weights.rare_effect);
  return cost;
}

std::uint64_t values_of_lost_byte(const Codec& page, const Remnant& remnant, bool is_question_mark) noexcept {
  constexpr std::uint64_t controls = 0xFFFF'FFFF;
  // Text that was narrowed to Latin-1 has a question mark for each byte from 80 to 9F.
  const bool was_narrowed = is_question_mark && std::ranges::none_of(remnant.bytes, is_c1_control);
  return page.holes | (was_narrowed ? controls : 0);
}

void undo_utf8_as_single_byte(const Garbled& garbled, const Catalog& catalog, CodecId read,
                              const EffectContext& context, Reading& reading) {
  Utf8Undoer(garbled, catalog, read, context, reading).run();
}

}  // namespace charsift::repair
