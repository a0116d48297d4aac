#include "document/fix/patch_writer.hpp"

#include <algorithm>
#include <utility>

#include "syntax/outline.hpp"
#include "syntax/php_serialized.hpp"

namespace charsift::fixing {
namespace {

/// From offsets in a value's text to those in its raw bytes.
class RawOffsets {
 public:
  RawOffsets(std::string_view raw, const Escaping& escaping, Scope scope) {
    std::string text;
    unescape(raw, escaping, scope == Scope::escapes, text, &escapes_);
  }

  [[nodiscard]] std::size_t of(std::uint64_t text_offset) const noexcept {
    const auto next = first_behind(text_offset);
    const Escape before = next == escapes_.begin() ? Escape{} : *std::prev(next);
    return before.raw_end + (static_cast<std::size_t>(text_offset) - before.text_end);
  }

  [[nodiscard]] bool has_opaque(std::size_t text_begin, std::size_t text_end) const noexcept {
    return std::ranges::any_of(first_behind(text_begin), first_behind(text_end), &Escape::is_opaque);
  }

 private:
  [[nodiscard]] std::vector<Escape>::const_iterator first_behind(std::uint64_t text_offset) const noexcept {
    return std::ranges::upper_bound(escapes_, text_offset, {},
                                    [](const Escape& escape) { return std::uint64_t{escape.text_end}; });
  }

  std::vector<Escape> escapes_;
};

/// For a plain cell whose repair holds a separator, a quote or a line end.
Replacement quoted_cell(const Value& value, std::string_view text, const repair::Repairs& repairs) {
  const char quote = value.escaping.dialect.quote;
  std::string repaired, cell(1, quote);
  repairs.apply(text, repaired);
  for (const char c : repaired) cell.append(c == quote ? 2 : 1, c);
  return {{value.begin, value.end}, cell + quote, repairs.patches.front().story};
}

}  // namespace

void write_patches(std::string_view window, const Value& value, Scope scope, std::string_view text,
                   const repair::Repairs& repairs, WindowRepairs& out) {
  const std::string_view raw = window.substr(value.begin, value.end - value.begin);
  const RawOffsets offsets(raw, value.escaping, scope);
  const auto raw_of = [&](ByteRange part) {
    return raw.substr(offsets.of(part.begin), offsets.of(part.end) - offsets.of(part.begin));
  };
  const auto place_of = [&](ByteRange part) {
    return ByteRange{value.begin + offsets.of(part.begin), value.begin + offsets.of(part.end)};
  };
  const auto counts = [&](ByteRange part) {
    return scope == Scope::all || has_unicode_escape(raw_of(part), value.escaping);
  };

  const std::size_t first = out.replacements.size();
  const bool can_be_quoted =
      value.escaping.kind == Escaping::Kind::csv_plain && value.escaping.dialect.quote != 0 && !value.is_piece;
  bool needs_quotes = false;
  php::SerializedStrings serialized;
  for (const repair::Patch& patch : repairs.patches) {
    const ByteRange part{patch.begin, patch.end};
    if (!counts(part)) continue;
    const std::string_view after = repairs.replacement(patch);
    auto bytes =
        offsets.has_opaque(patch.begin, patch.end) ? std::nullopt : write_like(after, raw_of(part), value.escaping);
    if (!bytes && !can_be_quoted) {
      out.withheld.push_back(place_of(part));
      continue;
    }
    needs_quotes |= !bytes;
    if (bytes && *bytes != raw_of(part)) out.replacements.push_back({place_of(part), std::move(*bytes), patch.story});
    if (after.size() != part.size() && serialized.is_inside(text, patch.begin)) out.resized.push_back(place_of(part));
  }
  if (needs_quotes) {
    out.replacements.resize(first);
    out.replacements.push_back(quoted_cell(value, text, repairs));
  }
  for (const repair::Doubt& doubt : repairs.doubts) {
    if (!counts(doubt.range)) continue;
    const std::string_view doubted = doubt.was_decoded ? "" : markup::slice(text, doubt.range);
    out.suspicions.push_back({place_of(doubt.range),
                              {std::string(doubt.story), std::string(doubt.runner_up), doubt.was_decoded,
                               std::string(doubted), doubt.reading}});
  }
  for (const repair::LostCharacter& lost : repairs.lost) {
    if (!counts(lost.range)) continue;
    out.lost.push_back(place_of(lost.range));
    if (lost.remnant.bytes[0] != 0) out.remnants.push_back({out.lost.back(), 0, lost.remnant});
  }
}

}  // namespace charsift::fixing
