#include "document/weigh.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/families.hpp"
#include "charsift/decoder.hpp"
#include "document/fallback.hpp"
#include "text/detect/contest.hpp"
#include "text/detect/forms.hpp"
#include "text/detect/hints.hpp"
#include "text/detect/mixture.hpp"

namespace charsift::sniffing {
namespace {

using detection::Claim;
using detection::decoder_of;

// How far a claim is believed, as the cost in nats that the bytes must make up for.
constexpr double deliberate = 18;   // Nobody writes ISO-8859-2 by accident.
constexpr double habitual = 7;      // Servers and templates say ISO-8859-1 of anything.
constexpr double self_evident = 0;  // So they do UTF-8, but UTF-8 shows itself.
constexpr double preferred = 4;     // The user's default.
constexpr double doubtful_guess = 0.9;

bool is_undeclared(const Decision& decision) {
  return decision.source == Source::fallback && !defaults_to_utf8(decision.type);
}

bool can_be_overruled(const Decision& decision) {
  return decision.source > Source::user && is_detectable(decision.encoding);
}

DetectOptions detect_options(const Decision& decision, const SniffOptions& options) {
  // Spreadsheets and consoles still write the DOS pages, but no browser has ever read them.
  return {options.url, options.language, options.candidates, options.samples,
          options.dos && decision.type == DocumentType::text};
}

/// The encoding in force comes first. Weaker declarations follow, and with `Trust::bytes` misspelt ones.
std::vector<Claim> gather_claims(const Decision& decision, const SniffOptions& options) {
  std::vector<Claim> claims;
  const auto add = [&claims](Encoding encoding, double weight) {
    if (std::ranges::count(claims, decoder_of(encoding), [](const Claim& claim) { return decoder_of(claim.encoding); }))
      return;
    if (encoding == Encoding::windows_1252) weight = std::min(weight, habitual);
    claims.push_back({encoding, encoding == Encoding::utf_8 ? self_evident : weight});
  };
  // A page's frames and scripts are often in another encoding than itself.
  if (!is_undeclared(decision)) add(decision.encoding, decision.source == Source::link ? habitual : deliberate);
  for (const Evidence& evidence : decision.evidence) {
    if (evidence.encoding) {
      add(*evidence.encoding, habitual);
    } else if (options.trust == Trust::bytes) {
      const auto meant = encoding_for_name(evidence.label);
      const auto near = meant ? meant : suggest_encoding(evidence.label);
      if (near && detection::allowed_name(*near, detect_options(decision, options))) add(read_as(*near), habitual);
    }
  }
  // Of two that disagree one is wrong, so the stronger keeps only a small lead.
  if (claims.size() > 1) claims[0].weight = std::min(claims[0].weight, habitual + 1);
  return claims;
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

void warn_of_utf32(Decision& decision, Encoding encoding) {
  decision.warnings.push_back(
      fmt::format("the bytes look like {0}, which HTML forbids; name it with --from {0}", name(encoding)));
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
  warn_of_utf32(decision, best);
  return false;
}

std::optional<detection::Mixture> mixture_in(const Window& window, Encoding encoding) {
  const bool is_legacy = is_detectable(encoding) && extends_ascii(encoding) && encoding != Encoding::utf_8 &&
                         encoding != Encoding::iso_2022_jp;
  return is_legacy ? detection::find_mixture(window.bytes, decoder_of(encoding)) : std::nullopt;
}

void warn_of_mixture(Decision& decision, const detection::Mixture& mixture) {
  decision.warnings.push_back(fmt::format("some lines are UTF-8, as at \"{}\", and reading them as {} garbles them",
                                          mixture.sample, name(decision.encoding)));
}

void guess_undeclared(Decision& decision, const Window& window, const SniffOptions& options) {
  std::vector<Claim> claims = gather_claims(decision, options);
  if (options.fallback) claims.push_back({decision.encoding, preferred});
  // Valid UTF-8 needs no declaration, and is not given up for a mere hint.
  const DetectOptions detecting = detect_options(decision, options);
  Detection detection = guess(window, detecting);
  const bool is_utf8 = !detection.binary && detection.candidates.front().encoding == Encoding::utf_8;
  if (!claims.empty() && !is_utf8) detection = guess(window, detecting, claims);
  if (!accept_as_text(decision, detection, window, options)) return;

  const auto mixture = mixture_in(window, detection.candidates.front().encoding);
  if (mixture) {
    // The UTF-8 must have no say in which legacy encoding the rest has.
    Detection rest = guess({mixture->other_lines, false, window.ends_document}, detecting, claims);
    if (!rest.binary && rest.candidates.front().encoding != Encoding::utf_8) detection = std::move(rest);
  }
  adopt(decision, std::move(detection));
  if (mixture) warn_of_mixture(decision, *mixture);
  if (decision.confidence >= doubtful_guess) return;
  const std::string rival = decision.alternatives.empty()
                                ? ""
                                : fmt::format(", and {} would also fit", name(decision.alternatives.front().encoding));
  decision.warnings.push_back(fmt::format(
      "nothing declares the encoding: {} is a guess{}; if the text is garbled, name the right one with --from",
      name(decision.encoding), rival));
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
  if (decision.encoding == Encoding::utf_8 && !is_wide(best.encoding) && best.encoding != Encoding::iso_2022_jp) {
    return detection::measure_fit(window.bytes, Encoding::utf_8).errors > 0;  // A cut end is no evidence.
  }
  // Of the other encodings the detector knows only that they are not UTF-8.
  return is_detectable(decision.encoding) ||
         (best.encoding == Encoding::utf_8 && decision.encoding != Encoding::cesu_8);
}

std::string who_says(const Decision& decision) {
  switch (decision.source) {
    case Source::bom:
      return "the byte order mark says";
    case Source::user:
      return "--from says";
    case Source::fallback:
      return fmt::format("undeclared {} is", name(decision.type));
    default:
      return fmt::format("the {} says", name(decision.source));
  }
}

void check_declared(Decision& decision, Window window, const SniffOptions& options) {
  if (decision.source == Source::bom && window.starts_document)
    window.bytes.remove_prefix(byte_order_mark(decision.encoding).size());
  Detection detection = guess(window, detect_options(decision, options), gather_claims(decision, options));
  if (is_wide(decision.encoding) && may_be_wide(decision, window, detection)) return;
  if (!accept_as_text(decision, detection, window, options)) return;
  const Candidate& best = detection.candidates.front();
  if (!contradicts(detection, decision, window)) {
    if (decoder_of(best.encoding) != decoder_of(decision.encoding)) return;
    detection.candidates.front().encoding = decision.encoding;
    describe(decision, std::move(detection.candidates));
    decision.confidence = 1;
    decision.alternatives.clear();
    if (decision.source != Source::user) return;
    if (const auto mixture = mixture_in(window, decision.encoding)) warn_of_mixture(decision, *mixture);
    return;
  }

  decision.contradicted = true;
  const std::string finding = fmt::format("{} {}, but the bytes look like {}", who_says(decision),
                                          name(decision.encoding), detection.ascii ? "ASCII" : name(best.encoding));
  if (!can_be_overruled(decision) || options.trust == Trust::declared) {
    decision.warnings.push_back(finding + (can_be_overruled(decision) ? "; --trust bytes would follow them" : ""));
    return describe(decision, std::move(detection.candidates));
  }
  decision.warnings.push_back(finding + ", and are read so");
  decision.ascii = detection.ascii;
  adopt(decision, std::move(detection));
  // Served JSON has its UTF-16 mark ignored, until now.
  if (window.starts_document && is_wide(decision.encoding) &&
      window.bytes.starts_with(byte_order_mark(decision.encoding))) {
    decision.source = Source::bom;
  }
}

}  // namespace

bool awaits_weighing(const Decision& decision, const SniffOptions& options) {
  return options.detect && (is_undeclared(decision) || (options.trust == Trust::bytes && can_be_overruled(decision)));
}

void weigh(Decision& decision, const Window& window, const SniffOptions& options) {
  if (is_undeclared(decision)) {
    guess_undeclared(decision, window, options);
  } else if (extends_ascii(decision.encoding) || (is_wide(decision.encoding) && decision.source != Source::bom)) {
    check_declared(decision, window, options);
  } else if (decision.source == Source::bom && decision.encoding == Encoding::utf_16le &&
             decision.type == DocumentType::html && window.bytes.starts_with(byte_order_mark(Encoding::utf_32le))) {
    warn_of_utf32(decision, Encoding::utf_32le);
  } else if (is_wide(decision.encoding)) {
    decision.language = detection::language_of(decode(window.bytes.substr(0, 512), decision.encoding).text, {});
  }
}

}  // namespace charsift::sniffing
