#include "text/detect/pieces.hpp"

#include "base/ascii.hpp"

namespace charsift::detection {
namespace {

constexpr std::size_t reach = 32;

constexpr bool is_high(char byte) noexcept { return !is_ascii(static_cast<std::uint8_t>(byte)); }

constexpr bool is_prose(char byte) noexcept {
  return byte != '<' && byte != '>' && byte != '=' && byte != '{' && byte != '}' && byte != '&' && byte != '_' &&
         !is_high(byte);
}

/// Whether the byte at `at` belongs with those before it: as a letter, or as the trail of a multi-byte character.
bool continues_word(std::string_view bytes, std::size_t at) noexcept {
  const char byte = bytes[at];
  if (is_high(byte) || is_alpha(byte)) return true;
  if (!is_high(bytes[at - 1])) return false;
  return byte >= '@' || (is_digit(byte) && at + 2 < bytes.size() && is_high(bytes[at + 1]) && is_digit(bytes[at + 2]));
}

}  // namespace

Piece piece_at(std::string_view bytes, std::size_t high, std::size_t from) noexcept {
  std::size_t start = high, end = high + 1;
  while (start > from && high - start < Piece::longest / 2 && is_alpha(bytes[start - 1])) --start;
  while (end < bytes.size() && end - start < Piece::longest && continues_word(bytes, end)) ++end;
  const bool cut_before = start == 0 || is_high(bytes[start - 1]) || is_alpha(bytes[start - 1]);
  const bool cut_after = end == bytes.size() || continues_word(bytes, end);
  return {start, end, cut_before ? model::unknown_neighbour : byte_at(bytes, start - 1),
          cut_after ? model::unknown_neighbour : byte_at(bytes, end)};
}

Piece piece_around(std::string_view bytes, std::size_t high) noexcept {
  std::size_t start = high;
  while (start > 0 && high - start < Piece::longest / 2 && (is_high(bytes[start - 1]) || is_alpha(bytes[start - 1])))
    --start;
  while (!is_high(bytes[start])) ++start;
  const Piece piece = piece_at(bytes, start, 0);
  return piece.end > high ? piece : piece_at(bytes, high, 0);
}

std::uint64_t fingerprint(std::string_view bytes, const Piece& piece) noexcept {
  std::uint64_t hash = 0;
  for (std::size_t at = piece.start; at < piece.end; ++at) hash = (hash + byte_at(bytes, at)) * 0x9E3779B97F4A7C15;
  return hash;
}

void Surroundings::add_around(const Piece& piece) noexcept {
  if (has_enough()) return;
  go_to(piece);
  while (add_word()) continue;
}

void Surroundings::go_to(const Piece& piece) noexcept {
  if (has_enough()) return;
  std::size_t start = piece.start, end = piece.end;
  while (start > end_ && piece.start - start < reach && is_prose(bytes_[start - 1])) --start;
  while (end < bytes_.size() && end - piece.end < reach && is_prose(bytes_[end])) ++end;
  piece_ = piece, at_ = start, end_ = end;
}

bool Surroundings::add_word() noexcept {
  while (at_ < end_) {
    const std::size_t first = at_ == piece_.start ? piece_.end : at_, end = first < piece_.start ? piece_.start : end_;
    char32_t word[reach];
    std::size_t at = first;
    for (; at < end && is_alpha(bytes_[at]); ++at) word[at - first] = byte_at(bytes_, at);
    at_ = std::min(at + 1, end);
    if (at - first < 2) continue;
    const char32_t before = first > 0 ? byte_at(bytes_, first - 1) : model::unknown_neighbour;
    const char32_t after = at < bytes_.size() ? byte_at(bytes_, at) : model::unknown_neighbour;
    if (in_range(before, 0x80, 0xFF) || in_range(after, 0x80, 0xFF)) continue;  // It is part of a piece.
    model::Costs costs = model::piece_costs({word, at - first}, before, after);
    costs.limit_to(costs.best() + weight_.most_for_word);
    costs_.add(costs);
    costs_.add_to_all(-costs_.best());
    letters_ += at - first;
    return true;
  }
  return false;
}

model::Costs Surroundings::costs() const noexcept {
  const auto knee = static_cast<std::int16_t>(weight_.knee);
  model::Costs bounded = costs_;
  for (std::int16_t& cost : bounded.by_language)
    cost = std::min(cost, static_cast<std::int16_t>(knee + static_cast<std::int16_t>(cost - knee) / 8));
  return bounded;
}

}  // namespace charsift::detection
