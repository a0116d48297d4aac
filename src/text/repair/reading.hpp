#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "text/repair/catalog.hpp"
#include "text/repair/passage.hpp"
#include "text/repair/words.hpp"

// What a passage says if a misreading is undone wherever that is possible. Whether it should be is not judged here.
namespace charsift::repair {

/// Whole words that are undone together or not at all. One without pieces reads the same either way.
struct Span {
  std::size_t begin = 0, end = 0;
  std::size_t first_word = 0, end_word = 0;
  std::size_t first_piece = 0, end_piece = 0;
  int assumed_cost = 0;  ///< Of what had to be assumed, such as a lost byte.
  Effects effects = 0;
  /// In `Reading::beneath`: its text with further misreadings of UTF-8 undone, where there are any.
  std::size_t beneath_begin = 0, beneath_end = 0;
  bool has_stray = false;  ///< It has a character that the misreading does not account for.
};

struct Reading {
  std::vector<Span> spans;
  std::vector<Piece> pieces;
  std::u32string beneath;

  void clear() noexcept {
    spans.clear();
    pieces.clear();
    beneath.clear();
  }
  [[nodiscard]] std::span<const Piece> pieces_of(const Span& span) const noexcept {
    return std::span(pieces).subspan(span.first_piece, span.end_piece - span.first_piece);
  }
};

/// What is to be undone.
struct Garbled {
  std::u32string_view text;
  std::span<const Word> words;
  bool is_cut = false;           ///< It goes on, so it may end inside a character.
  bool may_gain_syntax = false;  ///< A repair may add quotes, delimiters and line ends.
};

/// How the side effects of a misreading are weighed.
struct EffectContext {
  const Weights& weights;
  const LineCosts& languages;  ///< What each language costs, given the file and the plain words.
  Effects known;               ///< Those that the file has shown.
  bool may_guess;              ///< Whether there is time to choose among the bytes that may have been dropped.
  std::size_t& work;           ///< Counts the words that are scored.
};

/// What it costs to assume `effects` on a line.
[[nodiscard]] int cost_of_new_effects(Effects effects, const Weights& weights) noexcept;

/// Accidents give any character alike, and writers the common ones. So a word whose sequences give rare characters
/// costs this much more than the model says, which lets any word be foreign at a flat price.
[[nodiscard]] int cost_of_rare_results(const Span& span, std::span<const Piece> pieces,
                                       const Weights& weights) noexcept;

/// `Remnant::lost_values`, for a byte that a reader of `page` has put a mark for.
[[nodiscard]] std::uint64_t values_of_lost_byte(const Codec& page, const Remnant& remnant,
                                                bool is_question_mark) noexcept;

/// For UTF-8 read as a single-byte encoding, where each byte of a sequence has become a character.
void undo_utf8_as_single_byte(const Garbled& garbled, const Catalog& catalog, CodecId read,
                              const EffectContext& context, Reading& reading);

/// For any other misreading: writes each word back to bytes, and reads those again.
void undo_by_transcoding(const Garbled& garbled, const Catalog& catalog, Misreading misreading, const Weights& weights,
                         Reading& reading);

}  // namespace charsift::repair
