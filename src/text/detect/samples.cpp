#include "text/detect/samples.hpp"

#include <algorithm>

#include "base/utf8.hpp"
#include "text/detect/language_model.hpp"
#include "text/detect/tables.hpp"

namespace charsift::detection {
namespace {

constexpr int characters_before = 16, characters_in_all = 48;

std::size_t first_difference(std::string_view left, std::string_view right) {
  return static_cast<std::size_t>(std::ranges::mismatch(left, right).in1 - left.begin());
}

/// Stays within the line and between tags, and shows no control character to the terminal.
std::string excerpt(std::string_view text, std::size_t at) {
  at = std::min(at, text.size());
  while (at > 0 && at < text.size() && is_utf8_trail(text[at])) --at;
  std::size_t start = at;
  for (int count = 0; count < characters_before && start > 0 && text[start - 1] != '\n' && text[start - 1] != '>';) {
    count += is_utf8_trail(text[--start]) ? 0 : 1;
  }
  std::string sample;
  std::string_view rest = text.substr(start);
  for (int count = 0; count < characters_in_all && !rest.empty(); ++count) {
    const bool is_past = text.size() - rest.size() > at;
    const char32_t character = take_code_point(rest);
    if (is_past && (character == '\n' || character == '<')) break;
    const model::Kind kind = model::kind_of(character);
    append_utf8(sample, kind == model::Kind::blank     ? ' '
                        : kind == model::Kind::invalid ? replacement_character
                                                       : character);
  }
  return std::string(trim(sample));
}

}  // namespace

void add_samples(std::string_view bytes, std::span<Candidate> candidates) {
  if (candidates.empty()) return;
  const std::string best = text_of(bytes, candidates[0].encoding);
  const auto high = std::ranges::find_if(best, [](char byte) { return (byte & 0x80) != 0; });
  candidates[0].sample = excerpt(best, high == best.end() ? 0 : static_cast<std::size_t>(high - best.begin()));
  for (std::size_t i = 1; i < candidates.size(); ++i) {
    const std::string other = text_of(bytes, candidates[i].encoding);
    const std::size_t at = first_difference(other, best);
    candidates[i].sample = excerpt(other, at);
    if (i == 1) candidates[0].sample = excerpt(best, at);
  }
}

}  // namespace charsift::detection
