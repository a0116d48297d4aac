#include "jobs/check/byte_evidence.hpp"

#include <algorithm>

#include "base/families.hpp"
#include "base/simd/scan.hpp"
#include "base/utf8.hpp"
#include "charsift/decoder.hpp"
#include "text/repair/find.hpp"

namespace charsift::checking {
namespace {

// In East Asian encodings a tenth of short runs are UTF-8 by chance, but hardly any of this many bytes.
constexpr std::size_t beyond_chance = 18;

// Takes the next run of bytes beyond ASCII; it is empty at the end.
std::string_view take_run(std::string_view& rest) {
  rest.remove_prefix(simd::ascii_prefix(rest));
  const std::string_view run(rest.begin(), std::ranges::find_if(rest, [](char c) { return (c & 0x80) == 0; }));
  rest.remove_prefix(run.size());
  return run;
}

// Whether a short run that could be UTF-8 also reads as garbage among its neighbours, which `groß“` does not.
bool reads_as_garbage(const Page& page, std::size_t offset, std::size_t size) {
  const std::size_t begin = offset - std::min<std::size_t>(offset, 32);
  const std::string around = decode(page.bytes.substr(begin, size + 64), page.encoding).text;
  return std::ranges::any_of(repair::find_mojibake(around), [&](const repair::Mojibake& found) {
    return found.edit.replacement.find(page.bytes.substr(offset, size)) != std::string::npos;
  });
}

}  // namespace

bool has_legacy_in_utf8(const Page& page) {
  if (page.encoding != Encoding::utf_8 || page.malformed.empty() || !first_cesu8_pair(page).empty()) return false;
  std::size_t valid = 0, invalid = 0, longest_valid = 0;
  for (std::string_view rest = page.bytes.substr(page.mark().size()), run; !(run = take_run(rest)).empty();) {
    const std::size_t size = valid_utf8_prefix(run).size();
    (size == run.size() ? valid : invalid) += run.size();
    longest_valid = std::max(longest_valid, size);
  }
  return valid * 2 >= invalid || longest_valid >= beyond_chance;
}

std::string_view first_utf8_in_legacy(const Page& page) {
  if (page.is_utf8 || page.encoding == Encoding::utf_8 || page.signature || !extends_ascii(page.encoding)) return {};
  int tries_left = is_single_byte(page.encoding) ? 100 : 0;
  for (std::string_view rest = page.bytes, run; !(run = take_run(rest)).empty();) {
    if (run.size() < (tries_left > 0 ? 2 : beyond_chance) || !is_utf8_trail(run[1]) ||
        valid_utf8_prefix(run).size() < run.size())
      continue;
    const auto offset = static_cast<std::size_t>(run.data() - page.bytes.data());
    if (run.size() >= beyond_chance || reads_as_garbage(page, offset, run.size())) {
      const std::string before = decode(page.bytes.substr(0, offset), page.encoding).text;
      return page.first_non_ascii(std::ranges::mismatch(before, page.text).in1 - before.begin());
    }
    --tries_left;
  }
  return {};
}

std::string_view first_cesu8_pair(const Page& page) {
  if (page.encoding != Encoding::utf_8) return {};
  for (const auto& [where, bytes] : page.malformed) {
    const std::string_view six = page.bytes.substr(bytes.data() - page.bytes.data(), 6);
    if (six.size() == 6 && six[0] == '\xED' && (six[1] & 0xF0) == 0xA0 && six[3] == '\xED' && (six[4] & 0xF0) == 0xB0)
      return where;
  }
  return {};
}

std::optional<Encoding> real_encoding(const Page& page) {
  const Decision& decision = page.decision;
  if (!decision.contradicted || decision.alternatives.empty() || page.signature) return std::nullopt;
  if (has_legacy_in_utf8(page) || !first_cesu8_pair(page).empty()) return std::nullopt;
  const Encoding real = decision.alternatives.front().encoding;
  // Converting a mixed file as if it were in one encoding would damage the other part.
  if (real == Encoding::utf_8 && !first_utf8_in_legacy(page).empty()) return std::nullopt;
  return real;
}

std::string_view first_misread(const Page& page) {
  return page.malformed.empty() ? page.first_non_ascii() : page.malformed.front().where;
}

}  // namespace charsift::checking
