#include "sniff/weigh.hpp"

#include "charsift/decoder.hpp"
#include "codec/utf.hpp"
#include "core/families.hpp"
#include "simd/scan.hpp"
#include "sniff/fallback.hpp"

namespace charsift::sniffing {
namespace {

// A cut last character changes no verdict, but is no evidence either.
bool is_utf8_beyond_ascii(std::string_view bytes) {
  const std::string_view valid = valid_utf8_prefix(bytes), rest = bytes.substr(valid.size());
  return simd::ascii_prefix(valid) < valid.size() &&
         (rest.empty() || codec::Utf8::decode(rest, false).kind == codec::Step::Kind::need_more);
}

}  // namespace

bool awaits_weighing(const Decision& decision, const SniffOptions& options) {
  return options.detect && decision.source == Source::fallback && !defaults_to_utf8(decision.type);
}

bool tells_anything(std::string_view window) {
  return simd::ascii_prefix(window) < window.size() || window.find('\0') != std::string_view::npos ||
         window.find("\x1B$") != std::string_view::npos;
}

void weigh(Decision& decision, const Window& window, const SniffOptions& options) {
  if (!extends_ascii(decision.encoding)) return;
  decision.binary = window.bytes.find('\0') != std::string_view::npos;
  const bool utf8 = is_utf8_beyond_ascii(window.bytes);
  if (!awaits_weighing(decision, options)) {
    if (utf8 && decision.encoding != Encoding::utf_8) {
      decision.warnings.push_back("the bytes are valid UTF-8, but are read as " + std::string(name(decision.encoding)) +
                                  "; if the text is garbled, name UTF-8 with --from");
    }
  } else if (utf8) {
    decision.encoding = Encoding::utf_8;
    decision.source = Source::detected;
  } else if (!decision.binary) {
    decision.confidence = 0.5;
    decision.warnings.push_back("nothing declares the encoding, so " + std::string(name(decision.encoding)) +
                                " is a guess; if the text is garbled, name the right one with --from");
  }
}

}  // namespace charsift::sniffing
