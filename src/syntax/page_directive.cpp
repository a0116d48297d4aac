#include "syntax/page_directive.hpp"

#include <algorithm>
#include <string>

#include "base/ascii.hpp"

namespace charsift::markup {

std::optional<std::string_view> PageDirective::find(std::string_view attribute) const {
  for (const auto& [known, value] : attributes) {
    if (equals_any_case(known, attribute)) return value;
  }
  return std::nullopt;
}

PageDirective read_page_directive(std::string_view rest) {
  constexpr std::string_view stops = "\t\n\f\r =%/>";
  PageDirective directive;
  rest = rest.substr(0, TagReader::longest_tag);
  for (std::string_view word; !(word = take_until(rest = trim_start(rest), stops)).empty();) {
    rest = trim_start(rest);
    if (!take_prefix(rest, "=")) {
      if (!directive.name.empty() || !directive.attributes.empty()) break;
      directive.name = word;
      continue;
    }
    rest = trim_start(rest);
    const std::string_view quote = rest.starts_with('"') || rest.starts_with('\'') ? rest.substr(0, 1) : "";
    rest.remove_prefix(quote.size());
    directive.attributes.emplace_back(word, take_until(rest, quote.empty() ? stops : quote));
    take_prefix(rest, quote);
  }
  return directive;
}

// Jakarta Server Pages, "Page Character Encoding". In ASP.NET, unlike in classic ASP, CodePage is only the response's.
std::vector<Label> directive_labels(const PageDirective& directive, std::string_view text, std::uint64_t offset) {
  std::vector<Label> labels;
  const auto add = [&](Label::Kind kind, std::optional<std::string_view> label) {
    if (!label || label->empty()) return;
    const std::uint64_t begin = offset + static_cast<std::uint64_t>(label->data() - text.data());
    labels.push_back({kind, {begin, begin + label->size()}, {}, has_placeholder(*label)});
  };
  for (const auto& [attribute, value] : directive.attributes) {
    if (attribute == "pageEncoding" || (is_any_of(attribute, "codepage") && directive.name.empty())) {
      add(Label::Kind::page_encoding, trim(value));
    } else if (is_any_of(attribute, "codepage", "responseencoding")) {
      add(Label::Kind::code_charset, trim(value));
    } else if (is_any_of(attribute, "contenttype")) {
      const bool is_jsp = attribute == "contentType" && directive.name == "page";
      add(is_jsp ? Label::Kind::page_content_type : Label::Kind::code_charset, content_label(value));
    }
  }
  return labels;
}

std::optional<PageDirective> directive_in(std::string_view block) {
  if (!take_prefix(block, "<%")) return std::nullopt;
  block = trim_start(block);
  if (!take_prefix(block, "@")) return std::nullopt;
  return read_page_directive(block);
}

std::vector<Label> DirectiveReader::add_code(const Piece& piece) {
  if (!reader_) {
    reader_.emplace(ServerCode::percent);
    block_.clear();
    offset_ = piece.offset;
  }
  reader_->take(piece.bytes);
  block_ += piece.bytes.substr(0, TagReader::longest_tag - block_.size());
  if (!reader_->done()) return {};
  reader_.reset();
  const auto directive = block_.size() < TagReader::longest_tag ? directive_in(block_) : std::nullopt;
  return directive ? directive_labels(*directive, block_, offset_) : std::vector<Label>();
}

bool is_code_page(std::string_view label) { return !label.empty() && std::ranges::all_of(label, is_digit); }

std::optional<Encoding> encoding_in_code(std::string_view label) {
  // Those of https://learn.microsoft.com/windows/win32/intl/code-page-identifiers that have no name with their number.
  constexpr std::pair<std::string_view, std::string_view> code_pages[] = {
      {utf8_code_page, "utf-8"}, {"20127", "ascii"},       {"20866", "koi8-r"},       {"21866", "koi8-u"},
      {"20932", "euc-jp"},       {"51932", "euc-jp"},      {"51949", "euc-kr"},       {"54936", "gb18030"},
      {"28603", "iso-8859-13"},  {"28605", "iso-8859-15"}, {"38598", "iso-8859-8-i"}, {"10000", "macintosh"}};
  std::string name(label);
  if (is_code_page(label)) {
    const auto* known = std::ranges::find(code_pages, label, &std::pair<std::string_view, std::string_view>::first);
    name = known != std::end(code_pages)                    ? std::string(known->second)
           : label.size() == 5 && label.starts_with("2859") ? std::string("iso-8859-") + label.back()
                                                            : "cp" + name;
  }
  if (const auto labelled = encoding_for_label(name); labelled && labelled != Encoding::replacement) return labelled;
  const auto named = encoding_for_name(name);
  return named ? std::optional(read_as(*named)) : std::nullopt;
}

}  // namespace charsift::markup
