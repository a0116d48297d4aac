#include "cli/explain.hpp"

#include <fmt/format.h>

#include "base/quote.hpp"
#include "cli/messages.hpp"

namespace charsift::cli {
namespace {

std::string row(std::string_view heading, std::string_view text) { return fmt::format("  {:<17}{}\n", heading, text); }

std::string candidate_row(const Candidate& candidate) {
  std::string text =
      fmt::format("{:<15} {:.2f}  {:<7}", name(candidate.encoding), candidate.confidence, candidate.language);
  if (!candidate.sample.empty()) text += fmt::format(" \"{}\"", printable(candidate.sample));
  return candidate.malformed ? text + " (malformed)" : text;
}

std::string evidence_row(const Evidence& evidence, std::string_view fate) {
  std::string text = quote_bytes(evidence.label);
  if (evidence.offset) text += fmt::format(" at offset {}", *evidence.offset);
  if (evidence.encoding) text += fmt::format(" means {}", name(*evidence.encoding));
  if (!evidence.note.empty()) text += fmt::format(" ({})", evidence.note);
  return fmt::format("{}: {}", text, evidence.encoding ? fate : "ignored");
}

}  // namespace

std::string summarize(std::string_view file_name, const Decision& decision) {
  if (decision.binary) return fmt::format("{}: binary\n", printable(file_name));
  std::string detail(name(decision.source));
  if (decision.confidence < 1) detail += fmt::format(", confidence {:.2f}", decision.confidence);
  if (decision.ascii) detail += ", all ASCII";
  return fmt::format("{}: {} ({})\n", printable(file_name), name(decision.encoding), detail);
}

std::string explain(std::string_view file_name, const Decision& decision) {
  std::string text = summarize(file_name, decision) + row("type", name(decision.type));
  bool decided = false;
  for (const Evidence& evidence : decision.evidence) {
    const bool decides = !decided && evidence.source == decision.source && evidence.encoding == decision.encoding;
    decided = decided || decides;
    const bool overruled = decision.source == Source::detected && evidence.encoding != decision.encoding;
    text += row(name(evidence.source), evidence_row(evidence, decides     ? "used"
                                                              : overruled ? "overruled"
                                                                          : "outranked"));
  }
  if (decision.source == Source::fallback) text += row("default", "nothing names an encoding, so the default is used");
  if (decision.source == Source::detected || decision.contradicted) {
    text += row(decision.source == Source::detected ? "detected" : "read as",
                candidate_row({decision.encoding, decision.confidence, decision.language, false, decision.sample}));
  }
  for (const Candidate& other : decision.alternatives) text += row("alternative", candidate_row(other));
  return text;
}

}  // namespace charsift::cli
