#include "document/byte_check.hpp"

#include <algorithm>

#include "base/families.hpp"
#include "charsift/decoder.hpp"
#include "document/fallback.hpp"
#include "document/warnings.hpp"
#include "text/detect/forms.hpp"
#include "text/detect/hints.hpp"
#include "text/detect/language_of.hpp"
#include "text/detect/mixture.hpp"
#include "text/detect/survey.hpp"

namespace charsift::loading {
namespace {

using detection::decoder_of;

constexpr double doubtful_guess = 0.9;

bool is_undeclared(const Decision& decision) {
  return decision.source == Source::fallback && !defaults_to_utf8(decision.type);
}

bool is_declared_only_as_utf8(const Decision& decision) {
  const auto says_utf8 = [](const Evidence& evidence) { return evidence.encoding == Encoding::utf_8; };
  return decision.encoding == Encoding::utf_8 && !is_undeclared(decision) &&
         std::ranges::all_of(decision.evidence, says_utf8);
}

bool can_be_overruled(const Decision& decision) {
  return decision.source > Source::user && is_detectable(decision.encoding);
}

DetectOptions detect_options(const Decision& decision, const SniffOptions& options) {
  // Spreadsheets and consoles still write the DOS pages and the like, but no browser reads them. A document
  // that is declared in one of them is not meant for a browser.
  const bool dos = (options.dos && decision.type == DocumentType::text) ||
                   (!is_undeclared(decision) && is_beyond_web(decision.encoding));
  return {options.url, options.language, options.candidates, options.samples, dos};
}

/// The encoding in force comes first. Weaker declarations follow, and with `Trust::bytes` misspelt ones.
std::vector<detection::Claim> gather_claims(const Decision& decision, const SniffOptions& options,
                                            std::span<const Claim> others) {
  // A page's frames and scripts are often in another encoding than itself.
  const auto claimant = [](Source source) { return source == Source::link ? Claimant::hint : Claimant::declaration; };
  std::vector<Claim> claims;
  claims.reserve(decision.evidence.size() + others.size() + 1);
  if (!is_undeclared(decision)) claims.push_back({decision.encoding, claimant(decision.source)});
  for (const Evidence& evidence : decision.evidence) {
    if (evidence.encoding) {
      claims.push_back({*evidence.encoding, claimant(evidence.source)});
    } else if (options.trust == Trust::bytes) {
      const auto meant = encoding_for_name(evidence.label);
      const auto near = meant ? meant : suggest_encoding(evidence.label);
      if (near && detection::allowed_name(*near, detect_options(decision, options)))
        claims.push_back({read_as(*near), Claimant::hint});
    }
  }
  claims.insert(claims.end(), others.begin(), others.end());
  if (is_undeclared(decision) && options.fallback) claims.push_back({decision.encoding, Claimant::preference});
  return weigh_claims(claims);
}

/// Takes the language and sample from the candidate that has the decision's encoding; the others are alternatives.
void describe(Decision& decision, std::vector<Candidate> candidates) {
  const auto own = std::ranges::find(candidates, decision.encoding, &Candidate::encoding);
  decision.confidence = own == candidates.end() ? 0 : own->confidence;
  if (own != candidates.end()) {
    decision.language = own->language;
    decision.sample = std::move(own->sample);
    candidates.erase(own);
  }
  decision.alternatives = std::move(candidates);
}

void adopt(Decision& decision, Detection detection) {
  decision.encoding = detection.candidates.front().encoding;
  decision.source = Source::detected;
  describe(decision, std::move(detection.candidates));
}

/// Whoever decodes binary data anyway, as with names that end in NUL, must not get its UTF-8 garbled.
bool holds_utf8(const Decision& decision, const Window& window, const SniffOptions& options) {
  if (!detection::allowed_name(Encoding::utf_8, detect_options(decision, options))) return false;
  const detection::Fit fit = detection::measure_fit(window.bytes, Encoding::utf_8);
  if (fit.characters > 0 || fit.errors > 0) return fit.errors == 0 || fit.is_convincing();
  // What is not ASCII is still to come. If it is not UTF-8, the decoder will say so; windows-1252 never would.
  return !window.ends_document && is_undeclared(decision) && !options.fallback;
}

/// Returns whether `detection` has a candidate that the decision can be about.
bool accept_as_text(Decision& decision, Detection& detection, const Window& window, const SniffOptions& options) {
  decision.binary = detection.binary;
  if (detection.binary) {
    if (!holds_utf8(decision, window, options)) return false;
    detection.candidates.push_back({.encoding = Encoding::utf_8, .confidence = 1});
  }
  const Encoding best = detection.candidates.front().encoding;
  if (decision.type != DocumentType::html || !is_utf32(best)) return true;
  warn(decision, warning::utf32_in_html, {name(best)});
  return false;
}

void guess_undeclared(Decision& decision, const Window& window, const SniffOptions& options, detection::Claims claims) {
  const DetectOptions detecting = detect_options(decision, options);
  // Valid UTF-8 needs no declaration, and is not given up for a mere hint.
  const bool may_be_utf8 =
      claims.empty() || window.is_utf8 || detection::measure_fit(window.bytes, Encoding::utf_8).errors == 0;
  Detection detection = guess(window, detecting, may_be_utf8 ? detection::Claims() : claims);
  const bool is_utf8 = !detection.binary && detection.candidates.front().encoding == Encoding::utf_8;
  if (may_be_utf8 && !claims.empty() && !is_utf8) detection = guess(window, detecting, claims);
  if (!accept_as_text(decision, detection, window, options)) return;

  const auto mixture = detection::find_mixture(window.bytes, detection.candidates.front().encoding);
  if (mixture) {
    Detection rest = guess({detection::without_utf8(window.bytes), false, window.ends_document}, detecting, claims);
    if (!rest.binary && rest.candidates.front().encoding != Encoding::utf_8) detection = std::move(rest);
  }
  const bool unrecognized = detection.unrecognized;
  adopt(decision, std::move(detection));
  if (mixture) warn(decision, warning::mixed_encodings, {name(decision.encoding), mixture->sample});
  if (unrecognized) return warn(decision, warning::no_encoding_fits, {name(decision.encoding)});
  if (decision.confidence >= doubtful_guess) return;
  warn(decision, warning::uncertain_guess,
       {name(decision.encoding), decision.alternatives.empty() ? "" : name(decision.alternatives.front().encoding)});
}

/// Short East Asian text in UTF-16 can pass for anything, so only a good deal of other text contradicts it.
bool may_be_wide(const Decision& decision, const Window& window, const Detection& detection) {
  if (!window.starts_document || (!detection.binary && is_wide(detection.candidates.front().encoding))) return false;
  return window.bytes.size() < 32 || window.bytes.find('\0') != std::string_view::npos ||
         detection::read_as_wide(window.bytes, {.candidates = {decision.encoding}});
}

bool contradicts(const Detection& detection, const Decision& decision, const Window& window) {
  const Candidate& best = detection.candidates.front();
  if (decoder_of(best.encoding) == decoder_of(decision.encoding)) return false;
  if (decision.encoding == Encoding::utf_8 && !is_wide(best.encoding) && !is_stateful(best.encoding)) {
    return detection::measure_fit(window.bytes, Encoding::utf_8).errors > 0;  // A cut end is no evidence.
  }
  // An unsure reading is no reason to leave a declared one that is not far behind.
  const auto own = std::ranges::find(detection.candidates, decision.encoding, &Candidate::encoding);
  if (best.confidence < 0.5 && own != detection.candidates.end() && own->confidence > best.confidence / 3) {
    return false;
  }
  // Of the other encodings the detector knows only that they are not UTF-8.
  return is_detectable(decision.encoding) ||
         (best.encoding == Encoding::utf_8 && decision.encoding != Encoding::cesu_8);
}

void check_declared(Decision& decision, Window window, const SniffOptions& options, detection::Claims claims) {
  window.doubts_utf8 = false;
  window.checks_claim = true;
  if (decision.source == Source::bom && window.starts_document)
    window.bytes.remove_prefix(byte_order_mark(decision.encoding).size());
  Detection detection = guess(window, detect_options(decision, options), claims);
  if (is_wide(decision.encoding) && may_be_wide(decision, window, detection)) return;
  if (!accept_as_text(decision, detection, window, options)) return;
  const Candidate& best = detection.candidates.front();
  if (!contradicts(detection, decision, window)) {
    if (decoder_of(best.encoding) != decoder_of(decision.encoding)) return;
    detection.candidates.front().encoding = decision.encoding;
    describe(decision, std::move(detection.candidates));
    decision.confidence = 1;
    decision.alternatives.clear();
    if (const auto mixture = detection::find_mixture(window.bytes, decision.encoding))
      warn(decision, warning::mixed_encodings, {name(decision.encoding), mixture->sample});
    return;
  }

  // Only UTF-8 can be proved wrong without a better reading, and `contradicts` has done that.
  const bool unrecognized = detection.unrecognized;
  // Servers say ISO-8859-1 of anything, so it also gives way to odd text, such as verse, though not to nonsense.
  constexpr double nonsense = 1e-12;
  const bool gives_way = decision.encoding == Encoding::utf_8 ||
                         (decision.encoding == Encoding::windows_1252 && best.confidence > nonsense);
  if (unrecognized && !gives_way) {
    if (decision.source > Source::user) warn(decision, warning::no_encoding_fits, {name(decision.encoding)});
    return;
  }

  decision.contradicted = true;
  const bool overrules = can_be_overruled(decision) && options.trust == Trust::bytes;
  warn(decision, overrules ? warning::overruled : warning::contradicted,
       {name(decision.source), name(decision.type), name(decision.encoding),
        detection.ascii ? "ASCII" : name(best.encoding)});
  if (!overrules) return describe(decision, std::move(detection.candidates));
  decision.ascii = detection.ascii;
  adopt(decision, std::move(detection));
  if (unrecognized) warn(decision, warning::no_encoding_fits, {name(decision.encoding)});
  // Served JSON has its UTF-16 mark ignored, until now.
  if (window.starts_document && is_wide(decision.encoding) &&
      window.bytes.starts_with(byte_order_mark(decision.encoding))) {
    decision.source = Source::bom;
  }
}

}  // namespace

bool depends_on_bytes(const Decision& decision, const SniffOptions& options) {
  return options.detect && (is_undeclared(decision) || (options.trust == Trust::bytes && can_be_overruled(decision)));
}

void check_bytes(Decision& decision, const Window& window, const SniffOptions& options,
                 std::span<const Claim> other_claims) {
  // Most of the web. The way below gives the same, but takes as long as validating the page did.
  if (other_claims.empty() && !options.samples && is_declared_only_as_utf8(decision) &&
      detection::is_plainly_utf8(window)) {
    if (window.wants_language)
      decision.language = detection::language_of(window.bytes, detect_options(decision, options));
    return;
  }
  const std::vector<detection::Claim> claims = gather_claims(decision, options, other_claims);
  if (is_undeclared(decision)) {
    guess_undeclared(decision, window, options, claims);
  } else if (extends_ascii(decision.encoding) || (is_wide(decision.encoding) && decision.source != Source::bom)) {
    check_declared(decision, window, options, claims);
  } else if (decision.source == Source::bom && decision.encoding == Encoding::utf_16le &&
             decision.type == DocumentType::html && window.bytes.starts_with(byte_order_mark(Encoding::utf_32le))) {
    warn(decision, warning::utf32_in_html, {name(Encoding::utf_32le)});
  } else if (is_wide(decision.encoding) && window.wants_language) {
    decision.language = detection::language_of(decode(window.bytes.substr(0, 512), decision.encoding).text, {});
  }
}

}  // namespace charsift::loading
