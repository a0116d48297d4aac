#include "document/blocks/blocks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "base/utf8.hpp"
#include "charsift/decoder.hpp"
#include "document/loader.hpp"
#include "text/escape/lenient.hpp"
#include "text/unicode/segments.hpp"

namespace charsift::article {
namespace {

constexpr auto none = std::string_view::npos;
constexpr std::size_t longest_reference = escaping::max_name_size + 2;
constexpr std::size_t longest_delimiter = 16;

std::string_view ending(std::string_view text, std::size_t size) {
  return text.substr(text.size() - std::min(text.size(), size));
}

bool can_cut(std::string_view before, std::string_view after) {
  if (after[0] == '<') return true;
  if (is_utf8_trail(after[0]) || ending(before, longest_delimiter).find('<') != none) return false;
  const bool may_close = std::string_view("]-?!").find(before.back()) != none;
  if (may_close && after.substr(0, 3).find('>') != none) return false;
  if (after[0] == '&') {
    const escaping::Reference reference = escaping::read_leniently(after, Context::xhtml);
    return !reference.resolved || (!is_surrogate(reference.number) && unicode::starts_segment(reference.first));
  }
  if (!unicode::starts_segment(take_code_point(after))) return false;
  const std::string_view near = ending(before, longest_reference);
  const std::size_t sign = near.find_last_of("&;");
  return sign == none || near[sign] == ';';
}

// No reference or delimiter goes on after white space, and nothing composes with it.
std::optional<std::size_t> find_cut(std::string_view text, std::size_t size) {
  const std::size_t floor = size - size / 16;
  for (const char space : {'\n', ' '}) {
    if (const std::size_t at = text.substr(floor, size - floor).rfind(space); at != none) return floor + at + 1;
  }
  for (std::size_t at = size - 1; at > floor; --at) {
    if (can_cut(text.substr(0, at), text.substr(at))) return at;
  }
  return std::nullopt;
}

}  // namespace

TranscodeReport read_blocks(const Bytes& bytes, const TranscodeOptions& options,
                            const std::function<bool(const Block&)>& take, std::size_t size) {
  const std::string head(bytes());
  std::string_view chunk = head.empty() ? std::string_view() : bytes();
  // Most articles are short, and UTF-8 already.
  if (chunk.empty() && head.size() <= size && valid_utf8_prefix(head).size() == head.size()) {
    loading::LoadedDocument loaded(head, options.source, {.wants_language = false});
    if (loaded.decision.encoding == Encoding::utf_8 && loaded.decision.source != Source::bom) {
      TranscodeReport report{std::move(loaded.decision)};
      PositionFinder locator(head, {});
      take({head, locator, report, true, true});
      return report;
    }
  }

  std::string held;
  Transcoder transcoder(options, [&held](std::string_view text) { held += text; });
  transcoder.write(head, false);
  Position start;
  for (bool first = true;; chunk = bytes()) {
    const bool last = !transcoder.write(chunk, chunk.empty()) || chunk.empty();
    std::string_view rest = held;
    while (rest.size() >= size + longest_reference) {
      const auto cut = find_cut(rest, size);
      if (!cut) {
        throw std::length_error(fmt::format("line {}: a character has more than {} bytes of combining marks",
                                            PositionFinder(rest, start).at(rest.data() + size).line, size / 16));
      }
      const std::string_view text = rest.substr(0, *cut);
      PositionFinder locator(text, start);
      if (!take({text, locator, transcoder.report(), std::exchange(first, false), false})) return transcoder.report();
      rest.remove_prefix(*cut);
      start = locator.at(rest.data());
    }
    if (last) {
      PositionFinder locator(rest, start);
      take({rest, locator, transcoder.report(), first, true});
      return transcoder.report();
    }
    held.erase(0, held.size() - rest.size());
  }
}

}  // namespace charsift::article
