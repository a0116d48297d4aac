#include "text/detect/guess.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "base/families.hpp"
#include "base/simd/scan.hpp"
#include "charsift/decoder.hpp"
#include "text/codec/bom.hpp"
#include "text/detect/chance_utf8.hpp"
#include "text/detect/ebcdic.hpp"
#include "text/detect/forms.hpp"
#include "text/detect/hints.hpp"
#include "text/detect/language_of.hpp"
#include "text/detect/ranking.hpp"
#include "text/detect/samples.hpp"
#include "text/detect/separator.hpp"
#include "text/detect/seven_bit.hpp"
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

Detection valid_utf8(Window window, const DetectOptions& options, Claims claims) {
  Detection detection = utf8(window, options, false);
  if (const auto rival = window.doubts_utf8 && claims.empty() ? rival_of_utf8(window, options) : std::nullopt) {
    detection.candidates[0].confidence = 1 - rival->confidence;
    detection.candidates.insert(detection.candidates.begin(), *rival);
  }
  return detection;
}

/// Leaves room among the confidences for "none of these".
Detection with_doubt(Ranking ranking) {
  double unknown = ranking.misfit ? chance_of_unknown_encoding(*ranking.misfit) : 0;
  if (ranking.is_nonsense) unknown = std::max(unknown, 0.5);
  const double share = std::min(1 - unknown, ranking.most_confidence / ranking.candidates[0].confidence);
  for (Candidate& candidate : ranking.candidates) candidate.confidence *= share;
  return {.candidates = std::move(ranking.candidates), .unrecognized = unknown >= 0.5};
}

/// EBCDIC reads as nonsense in the other encodings, at twice the cost of text, and they do in EBCDIC.
std::optional<Detection> ebcdic(Window window, const DetectOptions& options, Claims claims) {
  std::optional<Ranking> ranking = rank_ebcdic(window.bytes, options);
  if (!ranking || ranking->cost_per_byte > poor_cost_per_byte ||
      measure_fit(window.bytes, Encoding::utf_8).errors == 0) {
    return std::nullopt;
  }
  window.checks_claim = false;
  const Ranking others = rank_encodings(window, options, claims, std::nullopt);
  if (!others.candidates.empty()) {
    // One undeclared text in some 20,000 is EBCDIC. The other encodings were judged on about 32 bytes.
    constexpr double prior = 10;
    const auto size = static_cast<double>(std::min<std::size_t>(window.bytes.size(), 32));
    const double lead = (others.cost_per_byte - ranking->cost_per_byte) * size - prior;
    if (lead < 0) return std::nullopt;
    ranking->most_confidence = std::min(1 / (1 + std::exp(-lead / 3)), 0.99);
  }
  return with_doubt(std::move(*ranking));
}

/// Judges a table whose separator is above 7F by its fields. Only a single-byte encoding can have such a separator.
std::optional<Detection> table_with_high_separator(Window window, const DetectOptions& options, Claims claims) {
  const auto separator = find_high_separator(window.bytes);
  const auto is_east_asian = [](const Claim& claim) {
    return claim.encoding != Encoding::utf_8 && !is_single_byte(claim.encoding);
  };
  if (!separator || std::ranges::any_of(claims, is_east_asian)) return std::nullopt;
  std::string fields(window.bytes);
  std::ranges::replace(fields, *separator, '\t');
  window.bytes = fields;
  if (simd::ascii_prefix(fields) == fields.size()) {
    const auto claim = std::ranges::find_if(claims, is_single_byte, &Claim::encoding);
    const auto encoding = claim != claims.end() ? claim->encoding : allowed_name(Encoding::windows_1252, options);
    // The separator is the only evidence, and counts as one byte does.
    return encoding ? std::optional(only({.encoding = *encoding, .confidence = 0.97})) : std::nullopt;
  }
  if (measure_fit(fields, Encoding::utf_8).errors == 0) return std::nullopt;
  Ranking ranking = rank_encodings(window, options, claims, std::nullopt);
  if (ranking.candidates.empty() || !is_single_byte(ranking.candidates[0].encoding)) return std::nullopt;
  return with_doubt(std::move(ranking));
}

Detection rank(Window window, const DetectOptions& options, Claims claims) {
  const std::string_view bytes = window.bytes;
  if (const auto marked = codec::sniff_bom(bytes, true); marked && allowed_name(*marked, options)) {
    const std::string text = decode(bytes.substr(0, 512), *marked, {.bom = Bom::strip}).text;
    return only({.encoding = *marked, .confidence = 1, .language = language_of(text, options)});
  }
  const bool controls = has_controls(bytes);

  if (const auto escaped = controls ? read_as_iso_2022(bytes, options) : std::nullopt) return only(*escaped);
  if (const auto wide = controls && window.starts_document ? read_as_wide(bytes, options) : std::nullopt)
    return only(*wide);
  const std::size_t first_high = simd::ascii_prefix(bytes);
  if (first_high < bytes.size() && window.starts_document && !window.is_utf8) {
    if (auto detection = ebcdic(window, options, claims)) return std::move(*detection);
  }
  if ((controls ? is_binary(bytes) : has_binary_signature(bytes)) && !is_padded_text(bytes)) return {.binary = true};
  if (first_high == bytes.size()) {
    if (!allowed_name(Encoding::hz_gb_2312, options) || !is_hz(bytes)) return ascii(window, options);
    return only({.encoding = Encoding::hz_gb_2312, .confidence = 0.99, .language = "zh-Hans"});
  }

  std::optional<Fit> utf8_fit;
  const bool utf8_is_claimed = std::ranges::count(claims, Encoding::utf_8, &Claim::encoding) > 0;
  if (utf8_is_claimed || allowed_name(Encoding::utf_8, options)) {
    // A few characters can be valid by chance, as in NESTLÉ®, so a claim to the contrary gets a hearing.
    const bool is_unopposed = claims.empty() || (utf8_is_claimed && claims.size() == 1);
    const std::string_view rest = bytes.substr(first_high);
    if (is_unopposed && (window.is_utf8 || valid_utf8_prefix(rest).size() == rest.size()))
      return valid_utf8(window, options, claims);
    const Fit fit = measure_fit(rest, Encoding::utf_8);
    if (is_unopposed && fit.characters > 0 && fit.errors == 0) return utf8(window, options, false);
    if (fit.is_convincing()) return utf8(window, options, fit.errors > 0);
    // A last byte that is the only one above 7F is no sign of UTF-8.
    if (2 * fit.characters + (utf8_is_claimed ? 1 : 0) >= fit.errors && (utf8_is_claimed || rest.size() > 1))
      utf8_fit = fit;
  }

  if (auto table = table_with_high_separator(window, options, claims)) return std::move(*table);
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
  return with_doubt(std::move(ranking));
}

}  // namespace

std::size_t uninformative_prefix(std::string_view bytes, char* copy) noexcept {
  for (std::size_t at = 0;; ++at) {
    const std::string_view rest = bytes.substr(at);
    at += copy != nullptr ? simd::copy_plain_ascii(rest, copy + at) : simd::plain_ascii_before_tilde(rest);
    if (at + 1 >= bytes.size() || bytes[at] != '~' || bytes[at + 1] == '{') return at;
    if (copy != nullptr) copy[at] = '~';
  }
}

bool is_plainly_utf8(const Window& window) noexcept {
  return window.is_utf8 && !has_controls(window.bytes) && !has_binary_signature(window.bytes) &&
         !window.bytes.starts_with("\uFEFF") && simd::ascii_prefix(window.bytes) < window.bytes.size();
}

bool tells_anything(Window window) {
  const std::size_t plain = uninformative_prefix(window.bytes);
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
