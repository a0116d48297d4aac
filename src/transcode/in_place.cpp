#include "transcode/in_place.hpp"

#include "charsift/decoder.hpp"
#include "core/drain.hpp"
#include "core/families.hpp"
#include "simd/scan.hpp"
#include "sniff/sniffer.hpp"
#include "transcode/any_codec.hpp"

namespace charsift::transcoding {
namespace {

bool is_utf8_beyond_ascii(io::File& file) {
  file.rewind();
  Decoder validator(Encoding::utf_8, {OnError::fail, Bom::keep});
  bool beyond_ascii = false;
  // The end is never announced, because a cut last character changes no verdict.
  for (std::string_view chunk = file.read(); !chunk.empty(); chunk = file.read()) {
    std::string text;
    if (run_appending(validator, chunk, text, false) != Status::input_empty) return false;
    beyond_ascii = beyond_ascii || simd::ascii_prefix(text) < text.size();
  }
  return beyond_ascii;
}

std::optional<Hazard> assess(io::File& file, const SniffOptions& options, Encoding target) {
  const Decision decision = sniff_file(file, options);
  if (decision.source == Source::bom) return std::nullopt;
  file.rewind();
  const Decision bytes_alone = sniff_file(file, {.type = DocumentType::text});
  // Text in these looks like nothing that the detector knows.
  const bool opaque = !is_built_in(decision.encoding) || is_wide(decision.encoding);
  if (bytes_alone.binary) return Hazard{"it is not text", opaque};

  const std::string instead = ", but would be read as " + std::string(name(decision.encoding));
  if (decision.encoding == Encoding::replacement) return Hazard{"its whole text would become U+FFFD", true};
  if (decision.encoding != Encoding::utf_8 && is_utf8_beyond_ascii(file))
    return Hazard{"it is valid UTF-8" + instead, true};
  if (bytes_alone.ascii && (is_wide(decision.encoding) || is_ebcdic(decision.encoding))) {
    return Hazard{"it is ASCII" + instead, true};
  }
  const bool looks_converted = bytes_alone.source == Source::detected && bytes_alone.encoding == read_as(target);
  if (looks_converted && decision.encoding != bytes_alone.encoding && (opaque || decision.confidence < 0.5)) {
    return Hazard{"it looks like " + std::string(name(target)) + " already" + instead, true};
  }
  return std::nullopt;
}

}  // namespace

Decision sniff_file(io::File& file, const SniffOptions& options) {
  sniffing::Sniffer sniffer(with_dos_pages(options));
  while (!sniffer.inquiry().finished()) {
    std::string_view chunk = file.read();
    const bool last = chunk.empty();
    do {
      sniffer.feed(chunk, last);
      while (!sniffer.ready().empty()) sniffer.consume(sniffer.ready().size());
    } while (!chunk.empty() && !sniffer.inquiry().finished());
  }
  return sniffer.inquiry().decision();
}

std::optional<Hazard> find_hazard(io::File& file, const SniffOptions& options, Encoding target) {
  auto hazard = assess(file, options, target);
  file.rewind();
  return hazard;
}

}  // namespace charsift::transcoding
