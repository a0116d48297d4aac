#include <stdexcept>
#include <utility>

#include "base/simd/scan.hpp"
#include "charsift/encoder.hpp"
#include "fuzz/target.hpp"
#include "jobs/census/counter.hpp"
#include "jobs/feed/rewrite.hpp"
#include "jobs/mapping/table.hpp"

namespace charsift::test {
namespace {

Encoding any_repertoire(FuzzInput& input) {
  constexpr Encoding repertoires[] = {Encoding::iso_8859_1, Encoding::utf_8, Encoding::us_ascii, Encoding::koi8_r};
  return repertoires[input.number(std::size(repertoires))];
}

article::Bytes at_once(std::string_view document) {
  return [document]() mutable { return std::exchange(document, {}); };
}

// A block is only cut where a kilobyte follows.
std::string padded(std::string_view document) { return std::string(document) + std::string(1100, ' '); }

std::vector<std::string> articles() {
  const std::string article =
      "<?xml version='1.0' encoding='UTF-8'?>\r\n<!DOCTYPE a SYSTEM 'a.dtd' [<!ENTITY b \"<i>“é％</i>\"><!-- c -->"
      "<!ATTLIST a c CDATA '’'>]><?p q?><a b=\"“x’&#10;\" c='\u2028'>It&#146;s &b; &eacute;&nvlt; e&#769; ł\u0323 "
      "&#xD83C;&#xDF89; ‹中› ]]\u200B> cafÃ© <![CDATA[é]]›a\r]]><!--a-b--><d/>&amp;</a>\n";
  return {article, encode("\uFEFF" + article, Encoding::utf_16le).text,
          "<?xml version=\"1.0\" encoding=\"cp1252\"?><a>\x93\xE9\x94</a>",
          "<p>a</p> &zzz; \v<é/><script>&lt;</script>"};
}

std::optional<std::string> fed(std::string_view document, const feed::Options& options, mapping::Mapper& mapper) {
  std::string output;
  const feed::Result result =
      feed::rewrite(at_once(document), options, mapper, [&](std::string_view more) { output += more; });
  require(simd::ascii_prefix(output) == output.size());
  for (const Finding& problem : result.writing.problems.listed()) require(is_utf8(problem.message));
  // A fragment is no document, and is only taken for a fragment without the declaration that it has been given.
  if (result.ok() && result.writing.fragment && output.starts_with("<?xml ")) output.erase(0, output.find("?>") + 2);
  return result.ok() ? std::optional(output) : std::nullopt;
}

void feeding(FuzzInput input) {
  const Encoding repertoire = any_repertoire(input);
  mapping::Mapper mapper(repertoire);
  feed::Options options{.source = {.trust = input.up_to(Trust::bytes)}, .unmapped = feed::Unmapped::escape};
  const std::string document = padded(input.document());
  const auto output = fed(document, options, mapper);
  if (output) {
    // A mapping can put a letter in front of a mark, which a second run would compose.
    const auto again = fed(*output, options, mapper);
    require(again && (repertoire != Encoding::utf_8 || again == output));
  }
  options.block_size = 256 + input.number(256);
  try {
    // A small block may be too small for the prolog.
    if (const auto in_blocks = fed(document, options, mapper)) require(in_blocks == output);
  } catch (const std::length_error&) {
    return;  // Or for a run of marks.
  }
}

void counting(FuzzInput input) {
  const TranscodeOptions options{.source = {.type = input.up_to(DocumentType::text)}, .malformed = Malformed::replace};
  std::vector<census::Counter> counters(1);
  try {
    (void)counters[0].count(at_once(padded(input.document())), options, 0,
                            input.flag() ? article::block_size : 256 + input.number(256));
  } catch (const std::length_error&) {
    return;
  }
  for (const census::Character& character : census::Counter::merge(counters, {""}, Encoding::iso_8859_1).characters) {
    const census::Counts& counts = character.counts;
    require(counts.files == 1 && counts.numeric + counts.named <= counts.total);
    for (const census::Passage& passage : character.passages) require(is_utf8(passage.text) && is_utf8(passage.repair));
  }
}

const std::map<char32_t, std::uint64_t> counts = {{U'’', 3}, {U'“', 2}, {U'•', 2}, {U'中', 1}, {U'＝', 1}, {U'\v', 1}};

std::vector<std::string> tables() {
  mapping::Table table(Encoding::iso_8859_1);
  table.update(counts);
  const std::string edited = table.bytes() + "# Arts\r\n,€,,,,euro,\"a\nb\"\r\nu+2026,,,,,\"{é,\"\"&amp;}\",\r\n";
  return {edited, encode(edited, Encoding::utf_16le).text,
          encode(edited.substr(3), Encoding::macintosh, {OnUnmappable::html}).text,
          "sep=;\nOur map\n\nReplacement;Code point;desk\n{-};0x2011;x\n«;U+2039\n"};
}

// A table that is accepted means the same once it has been written again.
void mapping_table(FuzzInput input) {
  const Encoding repertoire = any_repertoire(input);
  mapping::Table table(repertoire, input.document());
  if (!table.faults().empty()) return;
  const mapping::Replacements edits = table.replacements();
  table.update(counts);
  for (const auto& [character, replacement] : edits) require(table.replacements().at(character) == replacement);
  const mapping::Table again(repertoire, table.bytes());
  require(again.faults().empty() && again.replacements() == table.replacements());
}

}  // namespace

std::vector<FuzzTarget> feed_targets() {
  return {{"feed", feeding, articles()}, {"census", counting, articles()}, {"mapping_table", mapping_table, tables()}};
}

}  // namespace charsift::test
