#include "text/repair/excerpt.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "text/repair/plausibility.hpp"

namespace charsift::repair {

/// Returns false if the passage has too few witnesses, which may look usual by chance.
bool ExcerptMaker::find_twins(std::u32string_view text) {
  constexpr std::size_t fewest = 3, enough = 12;
  witnesses_.clear();
  std::uint64_t readers = ~std::uint64_t{0};
  for (std::size_t at = 0; at < text.size() && witnesses_.size() < enough; ++at) {
    const char32_t c = text[at];
    if (is_ascii(c) || catalog_.bytes_of(c).held == 0 || witnesses_.find(c) != witnesses_.npos) continue;
    if (std::ranges::any_of(unusual_, [&](std::size_t place) { return text[place] == c; })) continue;
    witnesses_ += c;
    readers &= catalog_.bytes_of(c).held;
  }
  if (witnesses_.size() < fewest) return false;

  twins_.clear();
  for (; readers != 0; readers &= readers - 1) {
    const auto read = static_cast<CodecId>(std::countr_zero(readers));
    for (std::uint64_t writers = catalog_.bytes_of(witnesses_[0]).held; writers != 0; writers &= writers - 1) {
      const auto written = static_cast<CodecId>(std::countr_zero(writers));
      const auto stays = [&](char32_t c) {
        return catalog_.bytes_of(c).bytes[written] == catalog_.bytes_of(c).bytes[read];
      };
      if (written != read && std::ranges::all_of(witnesses_, stays)) twins_.push_back({written, read});
    }
  }
  return true;
}

/// For an unusual character of a passage with enough witnesses.
bool ExcerptMaker::may_be_garbled(std::u32string_view text, std::size_t at) const noexcept {
  const char32_t c = text[at], before = character_before(text, at), after = character_at(text, at + 1);
  const CharacterBytes& own = catalog_.bytes_of(c);
  // UTF-8 may be garbled in a single word, and its Latin leads may have lost their trails.
  if (kind(c) == Kind::invalid || in_range(c, U'Â', U'Å') || (own.leads & catalog_.bytes_of(after).trails) != 0 ||
      (catalog_.bytes_of(before).leads & own.trails) != 0 || after == '?' || after == replacement_character)
    return true;
  // So may a word that was pasted in, or read in an encoding of several bytes.
  if (is_letter(c) && (own.held == 0 || !is_ascii(before) || !is_ascii(after))) return true;
  if (!is_letter(c) && !is_letter(before) && !is_letter(after) && witnesses_.size() > 6) return false;
  return std::ranges::any_of(twins_, [&](Misreading twin) {
    const std::uint8_t byte = own.bytes[twin.read];
    const char32_t meant = byte != 0 ? catalog_[twin.written].characters[byte - 0x80] : 0;
    return meant != 0 && meant != c;
  });
}

std::u32string_view ExcerptMaker::unusual_part(std::u32string_view text, model::Language language) {
  constexpr std::size_t reach = 8, longest_word = 12, most_repeats = 2, most_unusual = 48;
  if (!find_unusual(text, language, unusual_)) return text;
  const bool has_witnesses = !unusual_.empty() && unusual_.size() <= most_unusual && find_twins(text);
  excerpt_.clear();
  std::size_t copied = 0;
  for (const std::size_t at : unusual_) {
    // An encoding of several bytes gives runs of signs, and no other has this one.
    const bool is_foreign_sign = catalog_.bytes_of(text[at]).held == 0 && !is_letter(text[at]) &&
                                 kind(text[at]) != Kind::invalid && is_ascii(character_before(text, at)) &&
                                 is_ascii(character_at(text, at + 1));
    if (at < copied || is_foreign_sign || (has_witnesses && !may_be_garbled(text, at))) continue;
    if (!starts_commonest_garble(text, at) &&
        std::cmp_greater_equal(std::ranges::count(excerpt_, text[at]), most_repeats))
      continue;
    std::size_t begin = std::max(at - std::min(at, reach), copied), end = std::min(at + reach, text.size());
    while (begin > copied && text[begin - 1] != ' ' && at - begin < reach + longest_word) --begin;
    while (end < text.size() && text[end] != ' ' && end - at < reach + longest_word) ++end;
    if (begin > std::exchange(copied, end)) excerpt_ += ' ';
    excerpt_ += text.substr(begin, end - begin);
    if (2 * excerpt_.size() >= text.size()) return text;
  }
  return excerpt_;
}

}  // namespace charsift::repair
