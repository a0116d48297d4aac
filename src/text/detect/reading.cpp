#include "text/detect/reading.hpp"

#include <algorithm>
#include <bit>

#include "text/detect/hints.hpp"
#include "text/detect/tables.hpp"

namespace charsift::detection {
namespace {

using model::Costs;
using model::nats;

constexpr int foreign_word = nats(8);  // A word from another language that the encoding can hold.
constexpr int some_errors = nats(8);
constexpr int utf8_error = nats(9);  // Damaged UTF-8 is far commoner than other damaged text.

Costs priors_of(std::size_t index) noexcept { return Costs::of(std::to_array(model::charsift_model.priors[index])); }

}  // namespace

Reading::Reading(std::size_t index, const index::SingleByte* single_byte, const HighBytes* present) noexcept
    : priors(priors_of(index)),
      words(Costs::zero()),
      members(std::uint64_t{1} << index),
      table(single_byte),
      encoding(model::encodings[index]),
      measured(single_byte != nullptr) {
  if (table == nullptr || present == nullptr) return;
  for (const std::uint8_t byte : *present) {
    // A C1 control decodes, but is as bad a sign as a hole.
    const char16_t character = (*table)[byte - 0x80];
    if (character == 0 || in_range(character, 0x80, 0x9F))
      error_cost = std::min(error_cost + some_errors, 4 * some_errors);
    malformed = malformed || character == 0;
  }
}

bool Reading::has_same_bytes(const index::SingleByte& other, const HighBytes& present) const noexcept {
  return table != nullptr &&
         std::ranges::all_of(present, [&](int byte) { return (*table)[byte - 0x80] == other[byte - 0x80]; });
}

void Reading::join(std::size_t index) noexcept {
  members |= std::uint64_t{1} << index;
  const Costs other = priors_of(index);
  for (std::size_t i = 0; i < model::common_language_count; ++i) {
    priors.by_language[i] = std::min(priors.by_language[i], other.by_language[i]);
  }
}

void Reading::support(const Claim& other) noexcept {
  if (claim != nullptr && claim < &other) return;
  claim = &other;
  bonus = nats(other.weight) + priors.best() - priors_of(model::commonest).best();
}

void Reading::take_fit(const Fit& fit) noexcept {
  measured = true;
  malformed = fit.errors > 0;
  if (encoding != Encoding::utf_8) {
    has_four_bytes = fit.has_four_bytes && encoding == Encoding::gbk;
    const std::size_t for_their_share = nats(400) * fit.errors / (fit.errors + fit.characters + 50);
    if (malformed) error_cost = some_errors + static_cast<int>(for_their_share);
    // A lone last byte is no sign of a text that was cut in its first character.
    if (!malformed && fit.characters == 0 && claim == nullptr) {
      malformed = true;
      error_cost = 2 * some_errors;
    }
  } else if (malformed) {
    error_cost = nats(2);
  } else if (fit.characters > 0) {
    bonus += nats(9);  // The model knows few of the characters that UTF-8 holds, and validity is evidence of its own.
  }
}

PieceText Reading::read(const Window& window, const Piece& piece) noexcept {
  PieceText text;
  text.size = text.hash = text.damage = 0;
  const auto add = [&text](char32_t character) {
    text.characters[text.size++] = character;
    text.hash = (text.hash + character + 1) * 0x9E3779B97F4A7C15;
  };
  if (table != nullptr) {
    for (std::size_t at = piece.start; at < piece.end; ++at) add(character_of(*table, byte_at(window.bytes, at)));
    // Mac Arabic and ARMSCII-8 have the space and some punctuation twice, and use the second only beside their letters.
    if (std::ranges::all_of(text.view(), [](char32_t c) { return is_ascii(c); })) text.damage += nats(12);
    return text;
  }
  with_multi_byte_handler(encoding, [&](auto handler) {
    for (resume = std::max(piece.start, resume); resume < piece.end;) {
      const codec::Step step = handler.decode(window.bytes.substr(resume), false);
      if (step.kind == codec::Step::Kind::need_more) {
        text.damage += window.ends_document ? nats(8) : nats(3);
        break;
      }
      if (step.kind == codec::Step::Kind::emit) {
        add(step.code_point);
      } else if (encoding == Encoding::utf_8) {
        text.damage += utf8_error;
      } else {
        add(replacement_character);
        malformed = true;
      }
      resume += step.size;
    }
  });
  return text;
}

int Reading::add_piece(Costs costs) noexcept {
  Costs borrowed = priors;
  borrowed.add(costs);
  costs.limit_to(borrowed.best() - priors.best() + foreign_word);
  const int lowest = costs.best();
  costs.add_to_all(-lowest);
  words.add(costs);
  words.limit_to(INT16_MAX / 2);
  return lowest;
}

void Reading::restart() noexcept {
  words = Costs::zero();
  base = 0;
  characters = resume = 0;
  active = true;
}

Costs Reading::by_language(const Costs& context) const noexcept {
  Costs costs = words;
  costs.add(priors);
  costs.add(context);
  return costs;
}

Encoding Reading::name(model::Language language, const DetectOptions& options) const noexcept {
  if (claim != nullptr) return read_as(claim->encoding);
  const auto& all_priors = model::charsift_model.priors;
  int best = std::countr_zero(members);
  for (std::uint64_t rest = members & (members - 1); rest != 0; rest &= rest - 1) {
    const int member = std::countr_zero(rest);
    if (all_priors[member][language] < all_priors[best][language]) best = member;
  }
  const Encoding likeliest = has_four_bytes ? Encoding::gb18030 : model::encodings[best];
  return options.candidates.empty() ? likeliest : allowed_name(likeliest, options).value_or(likeliest);
}

bool give_same_text(const Reading& left, const Reading& right, std::string_view bytes) {
  if ((left.table != nullptr && right.table != nullptr) || left.first_text != right.first_text) return false;
  const auto agree = [&](std::string_view part) {
    return text_of(part, left.encoding) == text_of(part, right.encoding);
  };
  bytes.remove_prefix(next_high_byte(bytes, 0));
  for (std::size_t size = 64; size < bytes.size(); size *= 4) {
    if (!agree(bytes.substr(0, size))) return false;
  }
  return agree(bytes);
}

}  // namespace charsift::detection
