#include "text/detect/chance_utf8.hpp"

#include <algorithm>
#include <cmath>

#include "base/ascii.hpp"
#include "text/detect/hints.hpp"
#include "text/detect/reading.hpp"

namespace charsift::detection {
namespace {

using model::nats;

constexpr std::size_t judged_runs = 12;

/// Whether the first runs of bytes above 7F are pairs of A1 to FE, and one of them is longer than one pair.
/// Nearly all real UTF-8 fails within a few characters.
bool may_be_double_byte(std::string_view bytes) noexcept {
  constexpr std::size_t longest_run = 24;
  bool has_word = false;
  std::size_t at = next_high_byte(bytes, 0);
  for (std::size_t runs = 0; at < bytes.size() && runs < judged_runs; ++runs) {
    const std::size_t start = at;
    for (; at < bytes.size() && !is_ascii(byte_at(bytes, at)); ++at) {
      if (byte_at(bytes, at) < 0xA1 || at - start == longest_run) return false;
    }
    if ((at - start) % 2 != 0) return false;
    has_word = has_word || at - start > 2;
    at = next_high_byte(bytes, at);
  }
  return has_word;
}

struct SampleCost {
  int cost = 0, characters = 0;  // Those beyond ASCII.
};

/// Of the first different pieces. `score` gives the cost of one.
template <typename Score>
SampleCost sample_cost(const Window& window, std::size_t index, Score score) {
  Reading reading(index, nullptr, nullptr);
  SeenPieces seen;
  SampleCost total;
  for (std::size_t from = 0, count = 0; count < judged_runs; ++count) {
    const std::size_t high = next_high_byte(window.bytes, from);
    if (high == window.bytes.size()) break;
    const Piece piece = piece_at(window.bytes, high, from);
    from = piece.end;
    const PieceText text = reading.read(window, piece);
    if (!seen.insert(fingerprint(window.bytes, piece))) continue;
    total.cost += score(text.view(), piece);
    total.characters += static_cast<int>(std::ranges::count_if(text.view(), [](char32_t c) { return !is_ascii(c); }));
  }
  return total;
}

}  // namespace

std::optional<Candidate> rival_of_utf8(const Window& window, const DetectOptions& options) {
  if (!may_be_double_byte(window.bytes)) return std::nullopt;
  // Phonetics, formulas and lists of letters are nonsense to the model, but their writers choose among some 20,000
  // characters at worst, which costs 10 nats each. With their place in a word, 12.
  constexpr int most_for_character = nats(12);
  // Common words cost up to 8 nats a character, and characters drawn at random 11 and more.
  constexpr int most_for_ideograph = nats(8.5);
  // Undeclared text is UTF-8 some 30 times as often as it is anything else, and overruling it must be 30 times safer.
  constexpr int utf8_lead = nats(7);

  SampleCost utf8 = sample_cost(window, model::legacy_count, [](std::u32string_view text, const Piece& piece) {
    return model::wide_piece_costs(text, piece.before, piece.after).best();
  });
  utf8.cost = std::min(utf8.cost, most_for_character * utf8.characters);

  std::optional<Candidate> best;
  int best_cost = utf8.cost - utf8_lead;
  for (const Encoding encoding : {Encoding::gbk, Encoding::big5, Encoding::euc_jp, Encoding::euc_kr}) {
    const auto name = allowed_name(encoding, options);
    const auto index = static_cast<std::size_t>(std::ranges::find(model::encodings, encoding) - model::encodings);
    const auto& priors = model::charsift_model.priors[index];
    const auto language = static_cast<model::Language>(std::ranges::min_element(priors) - priors);
    const SampleCost own = sample_cost(window, index, [language](std::u32string_view text, const Piece& piece) {
      return model::piece_costs(text, piece.before, piece.after).by_language[language];
    });
    const int cost = own.cost + priors[language] - nats(2);  // Relative to GBK's prior.
    if (!name || cost >= best_cost || own.cost > most_for_ideograph * own.characters ||
        measure_fit(window.bytes, encoding).errors > 0) {
      continue;
    }
    best_cost = cost;
    const double odds = std::exp((utf8.cost - utf8_lead - cost) / (temperature * nats(1)));
    // Valid UTF-8 is never overruled without a warning, which a confidence below 0.9 brings.
    best = Candidate{
        .encoding = *name, .confidence = std::min(odds / (1 + odds), 0.85), .language = model::language_tags[language]};
  }
  return best;
}

}  // namespace charsift::detection
