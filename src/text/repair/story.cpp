#include "text/repair/story.hpp"

#include <algorithm>

namespace charsift::repair {
namespace {

/// Only input that was built for it has more. The rest share one story, so that memory stays bounded.
constexpr std::size_t most_chains = 1024;

/// Text that was read in its own Windows page has met the ISO encoding that the web reads as that page.
Encoding reader_of(const Step& step) noexcept {
  if (step.read_as != step.written) return step.read_as;
  for (const Encoding subset : {Encoding::iso_8859_1, Encoding::iso_8859_9, Encoding::iso_8859_11}) {
    if (read_as(subset) == step.written) return subset;
  }
  return step.read_as;
}

}  // namespace

std::string describe(const Step& step) {
  constexpr std::string_view others[] = {"UTF-16 surrogates written as UTF-8 (CESU-8)", "UTF-8 that lost a byte",
                                         "escaped as a character reference", "typographic form", "not normalized"};
  constexpr std::string_view effects[] = {"bytes lost",        "controls dropped",    "no-break spaces made plain",
                                          "spaces collapsed",  "case changed",        "decomposed (NFD)",
                                          "normalized (NFKC)", "soft hyphens dropped"};
  if (step.cause >= Cause::surrogates) {
    return std::string(others[static_cast<int>(step.cause) - static_cast<int>(Cause::surrogates)]);
  }
  std::string text(name(step.written));
  if (step.cause == Cause::not_utf8) return text + " in place of UTF-8";
  text.append(" read as ").append(name(reader_of(step)));
  for (std::size_t bit = 0; bit < std::size(effects); ++bit) {
    if ((step.effects >> bit & 1) != 0) text.append(", then ").append(effects[bit]);
  }
  return text;
}

Story Stories::then(Story story, const Step& step) {
  const auto is_wanted = [&](const Chain& chain) { return chain.before == story && chain.step == step; };
  if (latest_ != 0 && is_wanted(chains_[latest_ - 1])) return latest_;
  const auto found = std::ranges::find_if(chains_, is_wanted);
  if (found != chains_.end()) return latest_ = static_cast<Story>(found - chains_.begin() + 1);
  if (chains_.size() == most_chains) chains_.push_back({story, step, "damage of yet another kind"});
  if (chains_.size() > most_chains) return static_cast<Story>(chains_.size());

  int times = 1;
  Story later = story;
  for (; later != 0 && chains_[later - 1].step == step; later = chains_[later - 1].before) ++times;
  std::string& text = texts_.emplace_back(describe(step));
  if (times > 1) text += times == 2 ? ", twice" : ", " + std::to_string(times) + " times";
  if (later != 0) text.append(", then ").append(tell(later));
  chains_.push_back({story, step, text});
  return latest_ = static_cast<Story>(chains_.size());
}

}  // namespace charsift::repair
