#include "document/transcode/stale_declaration.hpp"

#include <fmt/format.h>

#include <optional>

#include "base/ascii.hpp"
#include "base/families.hpp"
#include "charsift/decoder.hpp"

namespace charsift::transcoding {
namespace {

// Evidence at offset 0 is a mark or a byte pattern, and no label.
std::optional<std::string> own_label(const Decision& decision) {
  for (const Evidence& evidence : decision.evidence) {
    if (evidence.offset > 0U && (evidence.encoding || encoding_for_name(evidence.label))) return evidence.label;
  }
  return std::nullopt;
}

// Behind a mark, a header or the user's choice, sniffing the source may not have looked for one.
std::optional<std::string> label_in_output(std::string_view head, DocumentType type, Encoding target) {
  std::string text;
  if (!extends_ascii(target)) {
    const SniffOptions as_written{.type = DocumentType::text, .from = target, .detect = false};
    head = text = transcode(head, {.source = as_written, .malformed = Malformed::replace}).bytes;
  }
  take_prefix(head, "\uFEFF");
  return own_label(sniff(head, {.type = type, .detect = false}));
}

bool fits_output(std::string_view label, Encoding target, bool is_all_ascii) {
  if (encoding_for_label(label) == read_as(target)) return true;
  const auto named = encoding_for_name(label);
  if (!named) return false;
  if (is_wide(target)) return is_wide(*named) && is_utf16(*named) == is_utf16(target);
  return read_as(*named) == read_as(target) || (is_all_ascii && extends_ascii(*named));
}

}  // namespace

std::string declaration_warning(std::string_view output_head, const Decision& source, const TranscodeOptions& options) {
  using enum DocumentType;
  if (source.type != html && source.type != xml && source.type != css) return {};
  const Encoding target = options.to;
  const bool is_all_ascii = extends_ascii(target) && (source.ascii || target == Encoding::us_ascii);
  if (options.declare) {
    const Encoding in_browser = encoding_for_label(name(target)).value_or(Encoding::replacement);
    if (source.type == xml || in_browser != Encoding::replacement) return {};
    return fmt::format("browsers do not read {}, whatever the document declares", name(target));
  }

  auto label = own_label(source);
  if (!label) label = label_in_output(output_head, source.type, target);
  if (label) {
    if (fits_output(*label, target, is_all_ascii)) return {};
    return fmt::format("the document still declares {}; --declare rewrites that", *label);
  }
  const std::string_view mark = byte_order_mark(target);
  if (is_all_ascii || (!mark.empty() && output_head.starts_with(mark))) return {};
  if (source.type == html) {
    return source.source == Source::bom ? "only its byte order mark declared the encoding; --declare adds a meta" : "";
  }
  if (target == Encoding::utf_8) return {};
  return fmt::format("with no declaration of {}, it will be read as UTF-8; --declare adds one", name(target));
}

}  // namespace charsift::transcoding
