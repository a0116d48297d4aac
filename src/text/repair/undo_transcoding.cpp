// Misreadings that are undone by writing words back to bytes, and reading those again.

#include <algorithm>
#include <utility>

#include "text/repair/reading.hpp"
#include "text/repair/syntax.hpp"

namespace charsift::repair {
namespace {

class TranscodingUndoer {
 public:
  TranscodingUndoer(const Garbled& garbled, const Catalog& catalog, Misreading misreading, const Weights& weights,
                    Reading& reading)
      : garbled_(garbled),
        text_(garbled.text),
        catalog_(catalog),
        misreading_(misreading),
        weights_(weights),
        written_(catalog[misreading.written].family),
        read_(catalog[misreading.read].family),
        reading_(reading),
        guard_(text_) {}

  void run() {
    const std::span<const Word> words = garbled_.words;
    for (std::size_t word = 0; word < words.size();) {
      Span span{.begin = words[word].begin,
                .end = words[word].end,
                .first_word = word,
                .first_piece = reading_.pieces.size()};
      if (words[word++].is_plain) continue;
      // A decoder of several bytes gives signs among its ideographs, and takes or leaves the ASCII between them.
      for (; read_ != Family::single_byte && word < words.size() && goes_on(span.end, words[word]); ++word)
        span.end = words[word].end;
      span.end_word = word;
      if (is_long_enough(span) && undo_best(span)) {
        span.end_piece = reading_.pieces.size();
        for (std::size_t i = span.first_piece; i < span.end_piece; ++i) reading_.pieces[i].effects = span.effects;
        if (written_ == Family::utf8)
          span.assumed_cost += cost_of_rare_results(span, reading_.pieces_of(span), weights_);
        if (breaks_word(span)) span.assumed_cost += nats(weights_.broken_word);
        reading_.spans.push_back(span);
      } else {
        reading_.pieces.resize(span.first_piece);
      }
    }
  }

 private:
  /// Whether a small letter after another becomes a sign. The model charges less for the parts than for a rare word.
  [[nodiscard]] bool breaks_word(const Span& span) const noexcept {
    return read_ == Family::single_byte && written_ == Family::single_byte &&
           std::ranges::any_of(reading_.pieces_of(span), [this](const Piece& piece) {
             return !is_letter(piece.character) && kind(piece.character) != Kind::apostrophe &&
                    kind(text_[piece.begin]) == Kind::small && in_range(character_before(text_, piece.begin), 'a', 'z');
           });
  }

  /// Nearly any one character is two of ASCII in UTF-16, so only a run of them says anything.
  [[nodiscard]] bool is_long_enough(const Span& span) const noexcept {
    constexpr std::ptrdiff_t fewest = 4;
    const std::u32string_view own = text_.substr(span.begin, span.end - span.begin);
    return read_ != Family::utf16 || std::ssize(own) - std::ranges::count_if(own, is_ascii) >= fewest;
  }

  [[nodiscard]] bool goes_on(std::size_t end, const Word& next) const noexcept {
    if (next.begin == end) return true;
    return next.begin == end + 1 && !next.is_plain &&
           (written_ == Family::utf16 ? text_[end] > ',' : text_[end] == '?' && written_ == Family::utf8);
  }

  /// Some characters have two codes in the encoding that was read. Tries the second for each in turn.
  bool undo_best(Span& span) {
    const Span start = span;
    const auto cost_with = [&](std::uint32_t second_codes) {
      second_codes_ = second_codes;
      reading_.pieces.resize(start.first_piece);
      span = start;
      if (!undo(span)) return INT32_MAX;
      int cost = 0;
      for (std::size_t i = start.first_piece; choices_ > 0 && i < reading_.pieces.size(); ++i) {
        const char32_t c = reading_.pieces[i].character;
        cost += lowest_cost(c) + (kind(c) == Kind::capital && reading_.pieces[i].end > span.begin + 1 ? nats(5) : 0);
      }
      return cost;
    };
    int lowest = cost_with(0);
    if (choices_ == 0) return lowest != INT32_MAX;
    constexpr std::size_t most_choices = 12;
    std::uint32_t best = 0;
    for (std::size_t i = 0, seen = choices_; i < std::min(seen, most_choices); ++i) {
      const int cost = cost_with(best | 1U << i);
      // Of two failures, the later one is nearer the end.
      if (cost < lowest || (lowest == INT32_MAX && choices_ > seen)) best |= 1U << i;
      lowest = std::min(lowest, cost);
      seen = std::max(seen, choices_);
    }
    return cost_with(best) != INT32_MAX;
  }

  bool undo(Span& span) {
    choices_ = 0;
    held_.clear();
    group_begin_ = span.begin;
    group_first_ = reading_.pieces.size();
    is_after_loss_ = false;
    for (std::size_t at = span.begin; at < span.end || (!held_.empty() && character_at(text_, at) == '?'); ++at) {
      const char32_t c = text_[at];
      if (c == replacement_character || (c == '?' && !held_.empty())) {
        if (!lose(span, at + 1)) return false;
        span.end = std::max(span.end, at + 1);
      } else if (is_ascii(c) && held_.empty() && !is_after_loss_ && written_ != Family::utf16) {
        group_begin_ = at + 1;
      } else if (!add(at, span)) {
        return false;
      }
    }
    if (held_.empty()) return true;
    if (garbled_.is_cut && span.end == text_.size()) {
      reading_.pieces.resize(group_first_);
      return true;
    }
    // A field may have been cut short inside its last character.
    return written_ != Family::utf8 && reading_.pieces.size() >= span.first_piece + 4 && lose(span, span.end);
  }

  /// Takes the bytes behind the character at `at`. Returns false if they are not text.
  bool add(std::size_t& at, Span& span) {
    const char32_t c = text_[at];
    if (is_syntax(c) && !held_.empty()) {
      if (guard_.may_be_syntax(at)) return false;
      // The garbled text was escaped.
      if (guard_.is_doubled_backslash(at)) span.end = std::max(span.end, ++at + 1);
    }
    codec::Encoded encoded =
        is_ascii(c) && written_ != Family::utf16 ? codec::Encoded::of(c) : catalog_.bytes_behind(c, misreading_.read);
    // Text that is read as UTF-16 hardly ever has a pair of surrogates, and emoji have many odd characters between
    // them.
    if (!encoded.mappable || (read_ == Family::utf16 && c > 0xFFFF)) return false;
    if (const auto second = catalog_.second_code(c, encoded, misreading_.read); second && choices_ < 32) {
      if ((second_codes_ >> choices_ & 1) != 0) encoded = *second;
      ++choices_;
    }
    for (const char byte : std::string_view(encoded.bytes.data(), encoded.size)) {
      if (is_after_loss_ && written_ == Family::utf8 && is_utf8_trail(byte)) continue;
      is_after_loss_ = false;
      held_ += byte;
      const codec::Step step = catalog_.decode(held_, misreading_.written);
      if (step.kind == codec::Step::Kind::need_more) continue;
      if (step.kind != codec::Step::Kind::emit || step.mark != 0 || !may_give(step.code_point, c)) return false;
      add_piece(reading_.pieces, 0, 0, step.code_point);
      held_.clear();
    }
    if (held_.empty()) close_group(at + 1);
    return true;
  }

  /// Whether `c` may come of the character `source`.
  [[nodiscard]] bool may_give(char32_t c, char32_t source) const noexcept {
    if (!is_ascii(c) || c == source) return true;
    if (c < ' ' && c != '\t' && c != '\n' && c != '\r') return false;
    const bool is_structure = is_syntax(c) || std::u32string_view(U"\"',;\t\n\r").find(c) != std::u32string_view::npos;
    return c != 0x7F && (!is_structure || (garbled_.may_gain_syntax && read_ == Family::utf16));
  }

  /// The character before `end` stands for bytes that the decoder refused.
  bool lose(Span& span, std::size_t end) {
    // Which bytes belong together is known again only in UTF-8, and where one byte is one character.
    const bool has_text = reading_.pieces.size() >= span.first_piece + 2;
    if (read_ != Family::single_byte && !has_text) return false;
    if (held_.empty() && text_[end - 1] == replacement_character && group_first_ == reading_.pieces.size()) {
      group_begin_ = end;
    } else {
      add_piece(reading_.pieces, 0, 0, replacement_character).is_lost = true;
      span.effects |= effect::lost_byte;
      held_.clear();
      close_group(end);
    }
    span.assumed_cost += nats(weights_.each_effect);
    is_after_loss_ = written_ == Family::utf8;
    return true;
  }

  /// A group of pieces ends wherever both a character that was shown and one that was meant do.
  void close_group(std::size_t end) {
    std::vector<Piece>& pieces = reading_.pieces;
    // All of its bytes belonged to a character that is lost.
    if (group_first_ == pieces.size()) add_piece(pieces, 0, 0, replacement_character).is_lost = true;
    const bool is_same =
        pieces.size() == group_first_ + 1 && end == group_begin_ + 1 && pieces.back().character == text_[group_begin_];
    if (is_same) pieces.pop_back();
    for (; group_first_ < pieces.size(); ++group_first_) {
      pieces[group_first_].begin = static_cast<std::uint32_t>(std::exchange(group_begin_, end));
      pieces[group_first_].end = static_cast<std::uint32_t>(end);
    }
    group_begin_ = end;
  }

  const Garbled& garbled_;
  std::u32string_view text_;
  const Catalog& catalog_;
  Misreading misreading_;
  const Weights& weights_;
  Family written_, read_;
  Reading& reading_;
  SyntaxGuard<char32_t> guard_;
  std::string held_;                               // The bytes of an unfinished character.
  std::size_t group_begin_ = 0, group_first_ = 0;  // Where the open group starts, in the text and among the pieces.
  bool is_after_loss_ = false;
  std::size_t choices_ = 0;         // How many characters with two codes the span has had so far.
  std::uint32_t second_codes_ = 0;  // A bit for each of them that is to take the second.
};

}  // namespace

void undo_by_transcoding(const Garbled& garbled, const Catalog& catalog, Misreading misreading, const Weights& weights,
                         Reading& reading) {
  TranscodingUndoer(garbled, catalog, misreading, weights, reading).run();
}

}  // namespace charsift::repair
