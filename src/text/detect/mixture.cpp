#include "text/detect/mixture.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "charsift/decoder.hpp"
#include "text/detect/language_model.hpp"
#include "text/detect/survey.hpp"
#include "text/detect/tables.hpp"

namespace charsift::detection {
namespace {

/// Calls `visit` with each line, from its first byte above 7F, that is valid UTF-8. Returns whether there are others.
template <typename Visit>
bool for_each_utf8_line(std::string_view bytes, Visit visit) {
  bool has_others = false;
  for (std::size_t at = next_high_byte(bytes, 0); at < bytes.size();) {
    const std::string_view line = bytes.substr(at, bytes.find('\n', at) - at);
    const bool may_be_utf8 = line.size() > 1 && in_range(byte_at(line, 1), 0x80, 0xBF);
    if (may_be_utf8 && valid_utf8_prefix(line).size() == line.size()) {
      visit(line);
    } else {
      has_others = true;
    }
    at = next_high_byte(bytes, at + line.size());
  }
  return has_others;
}

}  // namespace

std::optional<Mixture> find_mixture(std::string_view bytes, Encoding legacy) {
  constexpr std::size_t scored_size = 96, shown_size = 24, longest_word_start = 12;
  // Short lines are often valid by chance, so only the one with the most to show is judged.
  std::string_view best;
  std::ptrdiff_t most_high = 0;
  const bool has_others = for_each_utf8_line(bytes, [&](std::string_view line) {
    line = valid_utf8_prefix(line.substr(0, scored_size));
    const auto high = std::ranges::count_if(line, [](char byte) { return (byte & 0x80) != 0; });
    if (high <= most_high) return;
    most_high = high;
    best = line;
  });
  if (!has_others || best.empty()) return std::nullopt;

  for (std::size_t i = 0; i < longest_word_start && best.data() != bytes.data() && is_alpha(*(best.data() - 1)); ++i) {
    best = {best.data() - 1, best.size() + 1};
  }
  best = best.substr(0, std::ranges::find_if(best, [](unsigned char byte) { return byte < ' '; }) - best.begin());
  if (model::text_costs(best).best() + model::nats(10) > model::text_costs(text_of(best, legacy)).best()) {
    return std::nullopt;
  }

  Mixture mixture{valid_utf8_prefix(best.substr(0, shown_size)), {}};
  const char* kept = bytes.data();
  for_each_utf8_line(bytes, [&](std::string_view line) {
    mixture.other_lines.append(kept, line.data());
    kept = line.data() + line.size();
  });
  mixture.other_lines.append(kept, bytes.data() + bytes.size());
  return mixture;
}

}  // namespace charsift::detection
