#include "document/fix/labels.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/position.hpp"
#include "document/document_type.hpp"
#include "document/evidence.hpp"
#include "document/fix/syntax_choice.hpp"
#include "document/loader.hpp"
#include "syntax/outline.hpp"
#include "text/repair/settings.hpp"

namespace charsift::fixing {
namespace {

/// The first in the statements that a dump starts with. Rows may hold the same words.
std::optional<ByteRange> find_dump_label(std::string_view head) {
  const std::string text = lowercase(head);
  const std::string_view statements =
      std::string_view(text).substr(0, std::min(text.find("insert into"), text.find("\ncopy ")));
  std::optional<ByteRange> first;
  for (const std::string_view words : {"set names ", "client_encoding", "charset=", "character set "}) {
    for (std::size_t at = 0; (at = statements.find(words, at)) != statements.npos;) {
      std::string_view rest = trim_start(statements.substr(at += words.size()), " ='\"");
      const std::string_view label = take_until(rest, " \r\n;,'\"*)");
      if (label.empty() || label.starts_with("utf8") || label == "utf-8" || label == "binary") continue;
      if (const ByteRange range = markup::range_in(text, label); !first || range.begin < first->begin) first = range;
      break;
    }
  }
  return first;
}

}  // namespace

std::vector<OwnLabel> find_other_labels(std::string_view head, Syntax syntax, const std::string& file_name) {
  std::vector<OwnLabel> labels;
  PositionFinder positions(head);
  const auto add = [&](ByteRange range, bool can_be_rewritten) {
    labels.push_back(
        {range, std::string(markup::slice(head, range)), positions.at(range.begin).line, can_be_rewritten});
  };
  const auto add_if_other = [&](ByteRange range, bool can_be_rewritten) {
    const std::string_view label = markup::slice(head, range);
    const auto encoding = encoding_for_label(label) ? encoding_for_label(label) : encoding_for_name(label);
    if (encoding && encoding != Encoding::utf_8) add(range, can_be_rewritten);
  };
  const bool is_markup = syntax == Syntax::html || syntax == Syntax::xml;
  const DocumentType type = syntax == Syntax::text  ? loading::type_for_content(head.substr(mark_size(head)))
                            : syntax == Syntax::xml ? DocumentType::xml
                            : is_markup             ? DocumentType::html
                                                    : DocumentType::text;
  if (type == DocumentType::text) {
    if (const auto range = syntax == Syntax::text && is_dump(head) ? find_dump_label(head) : std::nullopt)
      add(*range, false);
    return labels;
  }
  const markup::ServerCode code = loading::server_code_in(head, {.file_name = file_name});
  const markup::Dialect dialect = type == DocumentType::xml ? markup::Dialect::xml : markup::Dialect::html;
  const markup::Outline outline =
      type == DocumentType::css ? markup::outline_css(head) : markup::outline_markup(head, {dialect, code});
  for (const markup::Label& label : outline.labels) add_if_other(label.range, is_markup && outline.server_code.empty());
  for (const ByteRange range : outline.printed_labels) add_if_other(range, false);
  return labels;
}

std::optional<Encoding> confirmed_legacy(std::string_view head, Syntax syntax, const std::string& file_name) {
  const SniffOptions options{.type = syntax == Syntax::xml ? DocumentType::xml : DocumentType::html,
                             .file_name = file_name};
  const Decision decision = loading::LoadedDocument(head, options).decision;
  const bool is_declared = decision.source == Source::meta || decision.source == Source::xml_declaration;
  const Encoding encoding = read_as(decision.encoding);
  if (!is_declared || !decision.warnings.empty() || !repair::is_legacy_extension_of_ascii(encoding))
    return std::nullopt;
  return encoding;
}

}  // namespace charsift::fixing
