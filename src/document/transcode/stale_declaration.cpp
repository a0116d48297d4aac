#include "document/transcode/stale_declaration.hpp"

#include <fmt/format.h>

#include <optional>

#include <algorithm>
#include "base/ascii.hpp"
#include "base/families.hpp"
#include "base/position.hpp"
#include "charsift/decoder.hpp"
#include "document/evidence.hpp"
#include "syntax/file_types.hpp"
#include "syntax/outline.hpp"
#include "syntax/page_directive.hpp"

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
std::optional<std::string> label_in_output(std::string_view head, DocumentType type, const TranscodeOptions& options) {
  const Encoding target = options.to;
  std::string text;
  if (!extends_ascii(target)) {
    const SniffOptions as_written{.type = DocumentType::text, .from = target, .detect = false};
    head = text = transcode(head, {.source = as_written, .malformed = Malformed::replace}).bytes;
  }
  take_prefix(head, "\uFEFF");
  return own_label(sniff(head, {.type = type, .file_name = options.source.file_name, .detect = false}));
}

bool fits_output(std::string_view label, Encoding target, bool is_all_ascii) {
  if (markup::encoding_in_code(label) == read_as(target)) return true;
  const auto named = encoding_for_name(label);
  if (!named) return false;
  if (is_wide(target)) return is_wide(*named) && is_utf16(*named) == is_utf16(target);
  return read_as(*named) == read_as(target) || (is_all_ascii && extends_ascii(*named));
}

// Code may recode what it prints, so only its author can tell whether such a label has to change.
std::string code_warning(std::string_view head, const TranscodeOptions& options, bool is_all_ascii) {
  const markup::ServerCode code = loading::server_code_in(head.substr(0, markup::prescan_limit), options.source);
  if (!extends_ascii(options.to)) return {};
  markup::Outline outline = markup::outline_markup(head, {.server_code = code});
  const bool is_marked =
      options.bom == WriteBom::add || std::ranges::any_of(outline.labels, &markup::Label::names_source);
  if (decodes_sources(file_type_of(options.source.file_name).platform) && !is_marked && !is_all_ascii)
    return "nothing in the page tells its server how to read it now; `charsift migrate` sees to that";
  for (const markup::Label& label : outline.labels) {
    if (label.is_computed) return fmt::format("the page computes its charset; see that it is {}", name(options.to));
    if (label.is_in_code()) outline.printed_labels.push_back(label.range);
  }
  for (const ByteRange range : outline.printed_labels) {
    const std::string_view label = markup::slice(head, range);
    const auto named = markup::encoding_in_code(label);
    if (named && !fits_output(name(*named), options.to, is_all_ascii))
      return fmt::format("the code in line {} still sends {}; change that by hand", line_at(head, range.begin), label);
  }
  return {};
}

}  // namespace

std::string declaration_warning(std::string_view output_head, const TranscodeReport& report,
                                const TranscodeOptions& options, std::string_view declare_option) {
  using enum DocumentType;
  const Decision& source = report.decision;
  if (source.type != html && source.type != xml && source.type != css) return {};
  const Encoding target = options.to;
  const bool is_all_ascii =
      extends_ascii(target) && ((source.ascii && report.unescaped == 0) || target == Encoding::us_ascii);
  if (std::string warning = source.type == html ? code_warning(output_head, options, is_all_ascii) : "";
      !warning.empty())
    return warning;
  if (options.declare) {
    const Encoding in_browser = encoding_for_label(name(target)).value_or(Encoding::replacement);
    if (source.type == xml || in_browser != Encoding::replacement) return {};
    return fmt::format("browsers do not read {}, whatever the document declares", name(target));
  }

  auto label = own_label(source);
  if (!label) label = label_in_output(output_head, source.type, options);
  if (label) {
    if (fits_output(*label, target, is_all_ascii)) return {};
    return fmt::format("the document still declares {}; {} rewrites that", *label, declare_option);
  }
  const std::string_view mark = byte_order_mark(target);
  if (is_all_ascii || (!mark.empty() && output_head.starts_with(mark))) return {};
  if (source.type == html) {
    if (report.unescaped > 0)
      return fmt::format("nothing declares the encoding of its new characters; {} adds a meta", declare_option);
    return source.source == Source::bom
               ? fmt::format("only its byte order mark declared the encoding; {} adds a meta", declare_option)
               : "";
  }
  if (target == Encoding::utf_8) return {};
  return fmt::format("with no declaration of {}, it will be read as UTF-8; {} adds one", name(target), declare_option);
}

}  // namespace charsift::transcoding
