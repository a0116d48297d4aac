#include "jobs/check/byte_evidence.hpp"

#include <algorithm>

#include "charsift/decoder.hpp"

namespace charsift::checking {

bool has_legacy_in_utf8(const Page& page) {
  return page.encoding == Encoding::utf_8 && page.mixture && first_cesu8_pair(page).empty();
}

std::string_view first_utf8_in_legacy(const Page& page) {
  if (page.encoding == Encoding::utf_8 || !page.mixture) return {};
  const std::string before = decode(page.bytes.substr(0, page.mixture->offset), page.encoding).text;
  return page.first_non_ascii(std::ranges::mismatch(before, page.text).in1 - before.begin());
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
  if (real == Encoding::utf_8 && page.mixture) return std::nullopt;
  return real;
}

std::string_view first_misread(const Page& page) {
  return page.malformed.empty() ? page.first_non_ascii() : page.malformed.front().where;
}

}  // namespace charsift::checking
