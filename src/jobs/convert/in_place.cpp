#include "jobs/convert/in_place.hpp"

#include <fmt/format.h>
#include "base/drain.hpp"
#include "base/families.hpp"
#include "base/whole_text.hpp"
#include "charsift/decoder.hpp"
#include "charsift/transcode.hpp"
#include "document/passage_check.hpp"
#include "document/stream_loader.hpp"
#include "document/warnings.hpp"

namespace charsift::transcoding {
namespace {

bool is_utf8_beyond_ascii(os::File& file) {
  file.rewind();
  Decoder validator(Encoding::utf_8, {OnError::fail, Bom::keep});
  bool beyond_ascii = false;
  // The end is never announced, because a cut last character changes no verdict.
  for (std::string_view chunk = file.read(); !chunk.empty(); chunk = file.read()) {
    std::string text;
    if (run_appending(validator, chunk, text, false) != Status::input_empty) return false;
    beyond_ascii = beyond_ascii || !is_all_ascii(text);
  }
  return beyond_ascii;
}

// UTF-7 and HZ are spelt in ASCII, so no detector tells them.
bool spells_more_than_ascii(os::File& file, Encoding encoding) {
  file.rewind();
  bool beyond_ascii = false;
  Transcoder reader({.source = {.type = DocumentType::text, .from = encoding, .detect = false}},
                    [&](std::string_view text) { beyond_ascii = beyond_ascii || !is_all_ascii(text); });
  for (bool last = false; !last;) {
    const std::string_view chunk = file.read();
    last = chunk.empty();
    if (!reader.write(chunk, last)) return false;
  }
  return beyond_ascii;
}

// A named source is believed against all but overwhelming evidence; here it meets the target on equal terms.
bool reads_better_as(os::File& file, Encoding target, Encoding source) {
  constexpr double sure = 0.95;
  if (!is_detectable(source) || !is_detectable(target)) return false;
  file.rewind();
  const Decision duel = sniff_file(file, {.type = DocumentType::text, .candidates = {source, target}});
  if (duel.source != Source::detected || duel.encoding == source || duel.confidence < sure) return false;
  file.rewind();
  Decoder as_source(source, {.bom = Bom::keep}), as_target(target, {.bom = Bom::keep});
  for (std::string_view chunk = file.read(); !chunk.empty(); chunk = file.read()) {
    std::string one, other;
    std::string_view same_chunk = chunk;
    run_appending(as_source, chunk, one, false);
    run_appending(as_target, same_chunk, other, false);
    if (one != other) return true;
  }
  return false;
}

std::optional<Hazard> assess(os::File& file, const SniffOptions& options, Encoding target) {
  const Decision decision = sniff_file(file, options);
  if (decision.source == Source::bom) return std::nullopt;
  file.rewind();
  const Decision bytes_alone = sniff_file(file, {.type = DocumentType::text});
  // Text in these looks like nothing that the detector knows.
  const bool opaque = is_beyond_web(decision.encoding) || is_wide(decision.encoding);
  if (bytes_alone.binary) return Hazard{"it is not text", opaque};

  const std::string instead = ", but would be read as " + std::string(name(decision.encoding));
  if (decision.encoding == Encoding::replacement) return Hazard{"its whole text would become U+FFFD", true};
  if (decision.encoding != Encoding::utf_8 && is_utf8_beyond_ascii(file))
    return Hazard{"it is valid UTF-8" + instead, true};
  if (bytes_alone.ascii && (is_wide(decision.encoding) || is_ebcdic(decision.encoding))) {
    return Hazard{"it is ASCII" + instead, true};
  }
  if (decision.encoding == read_as(target)) return std::nullopt;
  const bool is_detected = bytes_alone.source == Source::detected && bytes_alone.encoding == read_as(target);
  const bool is_spelt_in_ascii = target == Encoding::utf_7 || target == Encoding::hz_gb_2312;
  const bool is_named_legacy = decision.source != Source::detected && !opaque && target != Encoding::utf_8;
  if ((is_detected && (opaque || decision.confidence < 0.5)) ||
      (is_spelt_in_ascii && bytes_alone.ascii && spells_more_than_ascii(file, target)) ||
      (is_named_legacy && decision.encoding != Encoding::utf_8 && reads_better_as(file, target, decision.encoding))) {
    return Hazard{"it looks like " + std::string(name(target)) + " already" + instead, true};
  }
  return std::nullopt;
}

std::string settled_by(Encoding one, std::optional<Encoding> other) {
  return fmt::format("look at it with `charsift decode`, then say --from {}{}", name(one),
                     other ? fmt::format(" or --from {}", name(*other)) : "");
}

std::string judge(os::File& file, const Decision& decision) {
  const Encoding encoding = decision.encoding;
  loading::PassageCheck passages(encoding);
  for (std::string_view chunk = file.read(); passages.feed(chunk, chunk.empty()) && !chunk.empty();)
    chunk = file.read();
  const auto& objection = passages.objection();
  const std::string_view repair = "`charsift fix` repairs that";
  if (objection && objection->is_mixture)
    return fmt::format("it mixes UTF-8 with another encoding near offset {}; {}, or --from names one for all of it",
                       objection->offset, repair);
  if (loading::has_warning(decision, loading::warning::mixed_encodings))
    return fmt::format("it mixes UTF-8 with {}; {}, or --from names one for all of it", name(encoding), repair);

  const auto other = decision.alternatives.empty() ? std::nullopt : std::optional(decision.alternatives[0].encoding);
  if (decision.contradicted && decision.source != Source::detected && other) {
    return fmt::format("it would be read as {} ({}), but its bytes look like {}; {}", name(encoding),
                       name(decision.source), name(*other), settled_by(*other, encoding));
  }
  if (objection) {
    return fmt::format("it starts as {}, but from offset {} its bytes look like {}; {}", name(encoding),
                       objection->offset, name(objection->encoding), settled_by(objection->encoding, encoding));
  }
  if (loading::has_warning(decision, loading::warning::no_encoding_fits))
    return "no known encoding fits its bytes; name the right one with --from";
  // What lies beyond the decision's reach can settle a guess.
  const bool is_guess = decision.source == Source::detected && decision.confidence < loading::PassageCheck::sure;
  if (is_guess && !passages.confirms())
    return fmt::format("{} is only a guess; {}", name(encoding), settled_by(encoding, other));
  return {};
}

}  // namespace

Decision sniff_file(os::File& file, const SniffOptions& options) {
  loading::StreamLoader loader(options, OnError::replace);
  for (std::string_view chunk = file.read(); !loader.decide(chunk, chunk.empty());) chunk = file.read();
  return loader.decider().decision();
}

std::optional<Hazard> find_hazard(os::File& file, const SniffOptions& options, Encoding target) {
  auto hazard = assess(file, options, target);
  file.rewind();
  return hazard;
}

std::string find_doubt(os::File& file, const SniffOptions& options, const TranscodeOptions& writing) {
  if (options.from) return {};
  const Decision decision = sniff_file(file, options);
  file.rewind();
  // Bytes that are written back as they were lose nothing.
  const bool stays =
      decision.encoding == read_as(writing.to) && decision.encoding != Encoding::utf_8 && !writing.declare;
  if (decision.ascii || stays) return {};
  std::string doubt = judge(file, decision);
  file.rewind();
  return doubt;
}

}  // namespace charsift::transcoding
