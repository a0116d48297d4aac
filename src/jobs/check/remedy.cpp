#include "jobs/check/remedy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/families.hpp"
#include "document/passage_check.hpp"
#include "jobs/check/byte_evidence.hpp"
#include "text/detect/hints.hpp"

namespace charsift::checking {
namespace {

// Scripts and style sheets take their encoding from the page, and server code prints other files.
bool shares_its_encoding(const Page& page) {
  const auto inherits = [&](const markup::Link& link) {
    const std::string_view url = markup::slice(page.text, link.target);
    return link.role == markup::Link::Role::resource && !link.charset && url.find("//") == std::string_view::npos;
  };
  return !page.outline.server_code.empty() || std::ranges::any_of(page.outline.links, inherits);
}

bool sends_other_charset(const Page& page) {
  const Declaration* header = page.find(Source::header);
  return header != nullptr && header->encoding() != Encoding::utf_8;
}

// What a guess lacks of certainty may go to no other encoding, but to the chance that none fits.
bool has_rival(double confidence, const Candidate& next) { return confidence < 0.5 || next.confidence >= 0.05; }

std::string comparison_advice(Encoding one, Encoding other) {
  return fmt::format(
      "it may be {} or {}: see which reads well with `decode --from`, and name that one to `convert --declare "
      "--in-place --from`",
      name(one), name(other));
}

}  // namespace

std::string conversion_advice(const Page& page, std::optional<Encoding> from) {
  // What a misread page lends to other files is its label, and they may well be in that encoding.
  if (!from && shares_its_encoding(page)) return "convert it together with the files that it uses: charsift migrate";
  return fmt::format("{}convert the file: charsift convert --declare --in-place{}{}",
                     sends_other_charset(page) ? "send charset=utf-8, and " : "", from ? " --from " : "",
                     from ? name(*from) : "");
}

std::string guessed_conversion_advice(const Page& page) {
  const Decision& decision = page.decision;
  if (decision.confidence >= loading::PassageCheck::sure || decision.alternatives.empty())
    return conversion_advice(page);
  if (!has_rival(decision.confidence, decision.alternatives.front()))
    return conversion_advice(page, shares_its_encoding(page) ? std::nullopt : std::optional(page.encoding));
  return comparison_advice(page.encoding, decision.alternatives.front().encoding);
}

std::string misreading_remedy(const Page& page) {
  const auto real = real_encoding(page);
  const bool is_mixed = !real && (has_legacy_in_utf8(page) || !first_utf8_in_legacy(page).empty());
  if (is_mixed) {
    const bool is_labelled_otherwise = std::ranges::any_of(
        page.declarations, [](const Declaration& one) { return one.encoding() != Encoding::utf_8; });
    return fmt::format("{}bring all of it to UTF-8: charsift fix --in-place",
                       is_labelled_otherwise ? "declare \"utf-8\", and " : "");
  }
  if (!real) return {};
  if (real == Encoding::utf_8)
    return sends_other_charset(page) ? "send charset=utf-8, and declare \"utf-8\"" : "declare \"utf-8\"";
  // No option outranks a mark.
  if (page.has_utf8_bom()) return "remove the mark, since the file is not UTF-8: charsift bom strip --in-place";
  const auto& candidates = page.decision.alternatives;
  if (candidates.size() > 1 && has_rival(candidates[0].confidence, candidates[1]))
    return comparison_advice(*real, candidates[1].encoding);
  // Once converted it would still be read as the page that links to it is, which is not known.
  if (page.is(DocumentType::css) && page.declarations.empty() && !is_wide(*real))
    return fmt::format("start it with @charset \"{}\";", name(*real));
  return conversion_advice(page, real);
}

std::string declaration_remedy(const Page& page) {
  std::string remedy = misreading_remedy(page);
  if (!remedy.empty() || page.decision.source != Source::detected || page.declarations.empty()) return remedy;
  const auto meant = page.declarations.front().meant();
  if (meant &&
      (!is_detectable(read_as(*meant)) ||
       detection::decoder_of(read_as(*meant)) == detection::decoder_of(page.encoding)) &&
      (page.encoding != Encoding::utf_8 || meant == Encoding::utf_8))
    return {};
  return page.encoding == Encoding::utf_8 ? "declare \"utf-8\"" : guessed_conversion_advice(page);
}

}  // namespace charsift::checking
