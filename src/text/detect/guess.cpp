#include "text/detect/guess.hpp"

#include "base/simd/scan.hpp"
#include "charsift/decoder.hpp"
#include "text/codec/bom.hpp"
#include "text/detect/contest.hpp"
#include "text/detect/forms.hpp"
#include "text/detect/hints.hpp"
#include "text/detect/samples.hpp"
#include "text/detect/survey.hpp"

namespace charsift::detection {
namespace {

constexpr double poor_cost_per_byte = 5.5;

Detection only(Candidate candidate) {
  Detection detection;
  detection.candidates.push_back(std::move(candidate));
  return detection;
}

Detection only(const WideReading& wide) {
  return only({.encoding = wide.encoding, .confidence = 0.99, .language = wide.language});
}

Detection ascii(Window window, const DetectOptions& options) {
  Encoding encoding = Encoding::windows_1252;
  if (!allowed_name(encoding, options)) encoding = read_as(*std::ranges::find_if(options.candidates, is_detectable));
  Detection detection = only({.encoding = encoding, .confidence = 1});
  detection.ascii = window.ends_document;
  return detection;
}

/// Other encodings seldom form valid UTF-8, and less often with each character.
Detection utf8(Window window, const DetectOptions& options, bool malformed) {
  const bool is_short = window.bytes.size() < 32;
  return only({.encoding = Encoding::utf_8,
               .confidence = malformed || is_short ? 0.99 : 1,
               .language = window.wants_language ? language_of(window.bytes, options) : "",
               .malformed = malformed});
}

Detection rank(Window window, const DetectOptions& options, Claims claims) {
  const std::string_view bytes = window.bytes;
  if (const auto marked = codec::sniff_bom(bytes, true); marked && allowed_name(*marked, options)) {
    const std::string text = decode(bytes.substr(0, 512), *marked, {.bom = Bom::strip}).text;
    return only({.encoding = *marked, .confidence = 1, .language = language_of(text, options)});
  }
  const bool controls = has_controls(bytes);

  if (controls && allowed_name(Encoding::iso_2022_jp, options) && is_iso_2022_jp(bytes)) {
    return only({.encoding = Encoding::iso_2022_jp, .confidence = 1, .language = "ja"});
  }
  if (const auto wide = controls && window.starts_document ? read_as_wide(bytes, options) : std::nullopt)
    return only(*wide);
  if (is_binary(bytes)) return {.binary = true};
  const std::size_t first_high = simd::ascii_prefix(bytes);
  if (first_high == bytes.size()) return ascii(window, options);

  std::optional<Fit> utf8_fit;
  const bool utf8_is_claimed = std::ranges::count(claims, Encoding::utf_8, &Claim::encoding) > 0;
  if (utf8_is_claimed || allowed_name(Encoding::utf_8, options)) {
    // A few characters can be valid by chance, as in NESTLÉ®, so a claim to the contrary gets a hearing.
    const bool is_unopposed = claims.empty() || (utf8_is_claimed && claims.size() == 1);
    const std::string_view rest = bytes.substr(first_high);
    if (is_unopposed && valid_utf8_prefix(rest).size() == rest.size()) return utf8(window, options, false);
    const Fit fit = measure_fit(rest, Encoding::utf_8);
    if (is_unopposed && fit.characters > 0 && fit.errors == 0) return utf8(window, options, false);
    if (fit.is_convincing()) return utf8(window, options, fit.errors > 0);
    // A last byte that is the only one above 7F is no sign of UTF-8.
    if (2 * fit.characters + (utf8_is_claimed ? 1 : 0) >= fit.errors && (utf8_is_claimed || rest.size() > 1))
      utf8_fit = fit;
  }

  Ranking ranking = rank_encodings(window, options, claims, utf8_fit);
  // East Asian UTF-16 may have no control character at all.
  if (!controls && window.starts_document && ranking.cost_per_byte > poor_cost_per_byte && bytes.size() >= 8) {
    const auto wide = read_as_wide(bytes, options);
    if (wide && wide->cost_per_byte + 1 < ranking.cost_per_byte) return only(*wide);
  }
  if (controls && ranking.is_nonsense && claims.empty()) return {.binary = true};
  if (ranking.candidates.empty()) {
    const Encoding allowed = read_as(*std::ranges::find_if(options.candidates, is_detectable));
    return only({.encoding = allowed, .malformed = decode(bytes, allowed).faults.count > 0});
  }
  return {.candidates = std::move(ranking.candidates)};
}

}  // namespace

bool tells_anything(Window window) {
  const std::size_t plain = simd::plain_ascii_prefix(window.bytes);
  if (plain == window.bytes.size()) return is_binary(window.bytes);
  window.ends_document = true;
  return plain + simd::ascii_prefix(window.bytes.substr(plain)) < window.bytes.size() || !rank(window, {}, {}).ascii;
}

Detection guess(Window window, const DetectOptions& options, Claims claims) {
  Detection detection = rank(window, options, claims);
  if (options.samples) add_samples(window.bytes, detection.candidates);
  return detection;
}

}  // namespace charsift::detection
