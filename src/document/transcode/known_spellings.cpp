#include "document/transcode/known_spellings.hpp"

#include <cstring>

#include "base/utf8.hpp"
#include "text/unicode/segments.hpp"

namespace charsift::transcoding {
namespace {

// Whether it could end the context, or start something that a substitute would complete.
bool may_steer(char32_t character, Syntax context) {
  return context != Syntax::plain && std::u32string_view(U"<>&\"'\\]*/$").find(character) != std::u32string_view::npos;
}

// `take_code_point`, with no branch between the letters of an alphabet and the spaces among them.
char32_t take_alphabetic(std::string_view& text) noexcept {
  const std::uint32_t lead = byte_at(text, 0);
  if (lead >= 0xE0 || text.size() < 2) return take_code_point(text);
  const std::uint32_t is_pair = lead >> 7, paired = (lead & 0x1F) << 6 | (byte_at(text, 1) & 0x3FU);
  text.remove_prefix(1 + is_pair);
  return lead ^ ((lead ^ paired) & (0 - is_pair));
}

}  // namespace

bool KnownSpellings::applies(const ContextTracker& tracker) noexcept {
  return tracker.context() == Syntax::plain || (tracker.context() < Syntax::comment && !tracker.in_unquoted_value() &&
                                                !tracker.after_backslash() && !tracker.after_unfinished_syntax());
}

CharacterMap<KnownSpellings::Spelling>& KnownSpellings::spellings_in(Syntax context) {
  auto& spellings = by_context_[static_cast<std::size_t>(context)];
  return spellings ? *spellings : spellings.emplace();
}

void KnownSpellings::learn(Syntax context, char32_t character, const Substitute& substitute) {
  Spelling& spelling = spellings_in(context)[character];
  // One `]` is harmless, but two are not.
  if (substitute.text.size() > spelling.bytes.size() || substitute.text.ends_with(']')) return;
  spelling.size = static_cast<std::uint8_t>(substitute.text.copy(spelling.bytes.data(), spelling.bytes.size()));
  spelling.kind = static_cast<std::uint8_t>(substitute.outcome);
}

KnownSpellings::Run KnownSpellings::spell(Syntax context, std::string_view text, const Substitutes::Holds& holds) {
  // Where it has little to replace, the encoder is quicker.
  constexpr std::size_t longest_gap = 48;
  CharacterMap<Spelling>& spellings = spellings_in(context);
  // A field for each kind, in one word that stays in a register.
  constexpr unsigned count_bits = 12, most_counted = (1U << count_bits) - 1;
  std::uint64_t counts = 0;
  const auto one = [](unsigned kind) { return std::uint64_t{1} << count_bits * kind; };
  std::string_view rest = text;
  std::size_t written = 0, last_size = 0;
  const Spelling* last = nullptr;
  for (std::size_t gap = 0; !rest.empty() && text.size() - rest.size() < most_counted && gap < longest_gap &&
                            buffer_.size() - written >= sizeof(Spelling);) {
    std::string_view after = rest;
    const char32_t character = take_alphabetic(after);
    Spelling& spelling = spellings[character];
    if (spelling.kind > held) [[unlikely]] {
      if (spelling.kind == ends_run || !holds(character)) break;
      spelling.size = static_cast<std::uint8_t>(write_utf8(character, spelling.bytes.data()));
      spelling.kind = may_steer(character, context) || !unicode::starts_segment(character) ? ends_run : held;
      continue;
    }
    std::memcpy(&buffer_[written], &spelling, sizeof spelling);
    written += spelling.size;
    counts += one(spelling.kind);
    gap = (gap + 1) * (spelling.kind / held);
    last = &spelling;
    last_size = rest.size() - after.size();
    rest = after;
  }
  std::size_t read = text.size() - rest.size();
  if (last != nullptr && !rest.empty() && !unicode::starts_segment(take_code_point(rest))) {
    // A mark follows, so the last character may be written in another way.
    read -= last_size;
    written -= last->size;
    counts -= one(last->kind);
  }
  Run run{read, {buffer_.data(), written}};
  for (std::size_t kind = 0; kind < run.counts.size(); ++kind)
    run.counts[kind] = counts >> count_bits * kind & most_counted;
  return run;
}

}  // namespace charsift::transcoding
