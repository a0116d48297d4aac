#include "document/evidence.hpp"

#include <algorithm>
#include <utility>

#include "base/ascii.hpp"
#include "base/families.hpp"
#include "base/typed_names.hpp"
#include "charsift/content_type.hpp"
#include "charsift/decoder.hpp"
#include "charsift/escape.hpp"
#include "document/document_type.hpp"
#include "document/fallback.hpp"
#include "document/warnings.hpp"
#include "document/xml_patterns.hpp"
#include "syntax/declarations.hpp"
#include "syntax/http/token.hpp"
#include "syntax/outline.hpp"
#include "syntax/page_directive.hpp"
#include "syntax/prescan.hpp"
#include "text/codec/bom.hpp"

namespace charsift {

std::string_view name(Source source) noexcept {
  constexpr std::string_view names[] = {"bom",         "user", "header",   "meta",    "xml-declaration",
                                        "css-charset", "link", "detected", "default", "directive"};
  return names[static_cast<std::size_t>(source)];
}

namespace loading {
namespace {

// A page can repeat a useless meta without end.
constexpr std::size_t most_evidence = 16;

Evidence from_label(Source source, std::string_view label, std::optional<std::uint64_t> offset = std::nullopt) {
  Evidence evidence{source, std::string(label.substr(0, 64)), encoding_for_label(label), offset};
  if (!evidence.encoding) {
    evidence.note = "not a label of the Encoding Standard";
  } else if (offset && is_utf16(*evidence.encoding)) {
    evidence.encoding = Encoding::utf_8;
    evidence.note = "a declaration that can be read as ASCII is not in UTF-16, so it means UTF-8";
  } else if (source == Source::meta && evidence.encoding == Encoding::x_user_defined) {
    evidence.encoding = Encoding::windows_1252;
    evidence.note = "in a meta element this means windows-1252";
  }
  return evidence;
}

Evidence from_encoding(Source source, Encoding encoding, std::optional<std::uint64_t> offset = std::nullopt) {
  return {source, std::string(name(encoding)), read_as(encoding), offset};
}

Evidence ignored(Evidence evidence, std::string_view reason) {
  evidence.encoding.reset();
  evidence.note = reason;
  return evidence;
}

/// `value` is that of `content`, as it is read.
std::optional<Evidence> from_pragma(const markup::Attribute& content, std::string_view value) {
  const auto label = markup::content_label(value);
  if (!label) return std::nullopt;
  return from_label(Source::meta, *label, content.value_offset + (label->data() - value.data()));
}

/// Returns whether the tokenizer is sure to find the same.
bool add_prescanned_metas(std::string_view head, std::vector<Evidence>& found) {
  bool is_usual = true;
  const bool same_tags = markup::prescan_metas(head, [&found, &is_usual](const markup::Tag& meta) {
    std::optional<Evidence> evidence;
    if (const auto* charset = meta.find("charset")) {
      evidence = from_label(Source::meta, charset->value, charset->value_offset);
    } else if (const auto* content = markup::pragma_content(meta)) {
      evidence = from_pragma(*content, content->value);
      // Unlike the prescan, the parser reads references.
      is_usual = is_usual && content->value.find('&') == std::string_view::npos;
    }
    if (!evidence) return false;
    is_usual = is_usual && evidence->encoding;
    return found.emplace_back(std::move(*evidence)).encoding.has_value();
  });
  return same_tags && is_usual;
}

void add_xml_declaration(std::string_view head, Decision& decision) {
  // XML allows nothing before the declaration, but generated feeds often start with a blank line.
  const std::string_view start = decision.type == DocumentType::xml ? trim_start(head) : head;
  const auto label = markup::xml_declaration_label(start);
  if (!label) return;
  Evidence evidence = from_label(Source::xml_declaration, *label, label->data() - head.data());
  // XML parsers know more encodings than browsers do.
  if (decision.type == DocumentType::xml &&
      evidence.encoding.value_or(Encoding::replacement) == Encoding::replacement) {
    if (const auto named = encoding_for_xml_label(*label)) {
      evidence.encoding = named;
      evidence.note.clear();
    }
  }
  decision.evidence.push_back(std::move(evidence));
  if (start.size() < head.size()) warn(decision, warning::misplaced_xml_declaration);
}

void add_declarations(std::string_view head, Decision& decision) {
  if (decision.type == DocumentType::html || decision.type == DocumentType::xml) add_xml_declaration(head, decision);
  if (const auto label = decision.type == DocumentType::css ? markup::css_charset_label(head) : std::nullopt) {
    decision.evidence.push_back(from_label(Source::css_charset, *label, label->data() - head.data()));
  }
}

/// What a Content-Type says.
struct Header {
  bool is_valid = false;
  std::optional<DocumentType> type;
  std::optional<Evidence> charset;
};

Header read_header(std::string_view content_type) {
  if (content_type.empty()) return {};
  // What nearly every document comes with needs no parser.
  constexpr std::pair<std::string_view, DocumentType> usual[] = {
      {"text/html", DocumentType::html}, {"text/plain", DocumentType::text}, {"application/xml", DocumentType::xml}};
  for (const auto& [essence, type] : usual) {
    std::string_view rest = content_type;
    if (!take_prefix(rest, essence)) continue;
    if (rest.empty()) return {true, type};
    if ((take_prefix(rest, "; charset=") || take_prefix(rest, ";charset=")) && is_token(rest))
      return {true, type, from_label(Source::header, rest)};
  }
  const auto mime = parse_content_type(content_type);
  if (!mime) return {};
  const auto label = mime->parameter("charset");
  return {true, type_for_mime(*mime), label ? std::optional(from_label(Source::header, *label)) : std::nullopt};
}

void add_header(std::string_view content_type, Header& header, Decision& decision) {
  if (header.charset) {
    Evidence& evidence = decision.evidence.emplace_back(std::move(*header.charset));
    if (decision.type == DocumentType::json && evidence.encoding != Encoding::utf_8)
      evidence = ignored(evidence, "JSON is always UTF-8");
  } else if (!header.is_valid && !trim(content_type).empty()) {
    warn(decision, warning::bad_content_type, {content_type.substr(0, 64)});
  }
}

void add_link(std::string_view label, Decision& decision) {
  if (label.empty()) return;
  Evidence evidence = from_label(Source::link, label);
  if (decision.type == DocumentType::xml || decision.type == DocumentType::json) {
    evidence = ignored(evidence, "XML and JSON take no encoding from the linking page");
  } else if (evidence.encoding && is_utf16(*evidence.encoding) &&
             (decision.type == DocumentType::html || decision.type == DocumentType::text)) {
    evidence = ignored(evidence, "a frame does not inherit UTF-16");
  }
  decision.evidence.push_back(std::move(evidence));
}

DocumentType type_by_content(std::string_view head, std::optional<Encoding> known) {
  if (known && is_ebcdic(*known)) return type_for_content(ebcdic_to_ascii(head));
  if (known && !byte_order_mark(*known).empty()) return type_for_content(decode(head, *known).text);
  return type_for_content(head);
}

/// Whether the opener at `at` stands in a comment or an element that ends before the code would, as in a page about
/// PHP.
bool is_only_mentioned(std::string_view lowercase_head, std::size_t at) {
  constexpr std::pair<std::string_view, std::string_view> holders[] = {
      {"<!--", "-->"},   {"<title", "</title"}, {"<script", "</script"}, {"<textarea", "</textarea"},
      {"<pre", "</pre"}, {"<code", "</code"}};
  return std::ranges::any_of(holders, [&](const auto& holder) {
    const std::size_t start = lowercase_head.rfind(holder.first, at), end = lowercase_head.find(holder.second, start);
    return end > at && end < lowercase_head.find("?>", at);
  });
}

bool shows_php(std::string_view head) {
  std::string lowercase_head;
  for (std::size_t at = head.find("<?"); at != head.npos; at = head.find("<?", at + 2)) {
    if (!head.substr(at).starts_with("<?php") && !head.substr(at).starts_with("<?=")) continue;
    if (lowercase_head.empty()) lowercase_head = lowercase(head);
    if (!is_only_mentioned(lowercase_head, at)) return true;
  }
  return false;
}

}  // namespace

markup::ServerCode server_code_in(std::string_view head, const SniffOptions& options) {
  if (options.file_name.empty() && !options.content_type.empty()) return markup::ServerCode::none;
  if (options.file_name.find("://") != std::string::npos) return markup::ServerCode::none;
  const markup::ServerCode named = markup::server_code_of(options.file_name);
  const bool may_be_php = named == markup::ServerCode::none && options.content_type.empty();
  return may_be_php && head.find('?') != head.npos && shows_php(head) ? markup::ServerCode::php : named;
}

Head read_head(std::string_view head, const SniffOptions& options, Decision& decision) {
  Header header = read_header(options.content_type);
  const auto stated = options.type ? options.type : header.type;
  const auto given = stated ? stated : type_for_file_name(options.file_name);
  const bool allow_utf32 =
      options.from && is_wide(*options.from) ? is_utf32(*options.from) : given != DocumentType::html;
  auto marked = codec::sniff_bom(head, allow_utf32);
  if (marked == Encoding::utf_8 && options.from == Encoding::cesu_8) marked.reset();  // They share the mark.
  const auto patterned = encoding_from_xml_pattern(head, given);

  decision.evidence.reserve(2);  // A header and a declaration.
  decision.type = given ? *given : type_by_content(head, marked ? marked : options.from ? options.from : patterned);
  // A server page may start with text.
  if (!given && decision.type == DocumentType::text && server_code_in({}, options) != markup::ServerCode::none)
    decision.type = DocumentType::html;
  Head found;
  if (decision.type == DocumentType::html) found.server_code = server_code_in(head, options);
  if (marked) {
    // A browser reads served JSON as UTF-8 whatever it starts with; a file is simply as its editor saved it.
    const bool counts = stated != DocumentType::json || marked == Encoding::utf_8 || options.from;
    const Evidence evidence = from_encoding(Source::bom, *marked, 0);
    decision.evidence.push_back(counts ? evidence : ignored(evidence, "JSON is always UTF-8"));
  }
  if (options.from) decision.evidence.push_back(from_encoding(Source::user, *options.from));
  add_header(options.content_type, header, decision);
  if (patterned) {
    decision.evidence.push_back(from_encoding(Source::xml_declaration, *patterned, 0));
    decision.evidence.back().note = "recognised from the bytes that spell it";
  } else if (!marked) {
    // The prescan would take a meta in a string of code for a real one.
    if (decision.type == DocumentType::html && !markup::find_code_start(found.server_code, head, true).certain)
      found.has_real_meta = add_prescanned_metas(head, decision.evidence);
    add_declarations(head, decision);
  }
  add_link(options.link_charset, decision);
  return found;
}

bool read_meta_element(const markup::Tag& meta, bool allow_replacement, Decision& decision) {
  const auto record = [&](Evidence evidence) {
    if (!allow_replacement && evidence.encoding == Encoding::replacement) {
      evidence = ignored(evidence, "it comes after text that was already passed on");
    }
    const bool settles = evidence.encoding.has_value();
    auto& list = decision.evidence;
    std::erase_if(list, [&](const Evidence& seen) { return seen.offset == evidence.offset; });
    const auto weaker = std::ranges::find_if(list, [](const Evidence& seen) { return seen.encoding.has_value(); });
    if (settles || list.size() < most_evidence) list.insert(weaker, std::move(evidence));
    return settles;
  };
  // Unlike the prescan, the parser reads references.
  const auto value_of = [](const markup::Attribute* raw) { return unescape(raw->value, Context::attribute).text; };
  const auto* charset = meta.find("charset");
  if (charset != nullptr && !charset->has_code &&
      record(from_label(Source::meta, value_of(charset), charset->value_offset)))
    return true;
  const auto* content = markup::pragma_content(meta);
  const auto evidence =
      content != nullptr && !content->has_code ? from_pragma(*content, value_of(content)) : std::nullopt;
  return evidence && record(*evidence);
}

bool read_directive(const markup::Label& label, std::string_view written, Decision& decision) {
  const auto encoding = label.names_source() ? markup::encoding_in_code(written) : std::nullopt;
  if (!encoding || !extends_ascii(*encoding)) return false;
  const bool is_final = label.kind == markup::Label::Kind::page_encoding;
  if (is_final || !has_directive(decision)) {
    decision.evidence.insert(decision.evidence.begin(),
                             {Source::directive, std::string(written.substr(0, 64)), encoding, label.range.begin});
  }
  return is_final;
}

bool has_directive(const Decision& decision) {
  return !decision.evidence.empty() && decision.evidence.front().source == Source::directive;
}

std::vector<Claim> claims_in_code(std::string_view code, markup::ServerCode language) {
  std::vector<Claim> claims;
  if (code.empty()) return claims;
  const auto add = [&](ByteRange label, Claimant claimant) {
    const auto encoding = encoding_for_label(markup::slice(code, label));
    if (encoding && extends_ascii(*encoding)) claims.push_back({*encoding, claimant});
  };
  const markup::Outline outline = markup::outline_markup(code, {.server_code = language});
  for (const markup::Label& label : outline.labels) {
    if (!label.names_source())
      add(label.range, language == markup::ServerCode::php ? Claimant::declaration : Claimant::hint);
  }
  for (const ByteRange label : outline.printed_labels) add(label, Claimant::hint);
  return claims;
}

void follow_evidence(Decision& decision, const SniffOptions& options) {
  const auto winner = std::ranges::find_if(decision.evidence, [](const Evidence& e) { return e.encoding.has_value(); });
  const bool declared = winner != decision.evidence.end();
  decision.encoding = declared ? *winner->encoding : fallback_encoding(decision.type, options);
  decision.source = declared ? winner->source : Source::fallback;
}

void warn_of_labels(Decision& decision) {
  for (const Evidence& evidence : decision.evidence) {
    const bool other_byte_order = is_wide(decision.encoding) && evidence.encoding && is_wide(*evidence.encoding);
    if (evidence.source == Source::user && evidence.encoding != decision.encoding && !other_byte_order) {
      warn(decision, warning::bom_overrides_choice, {name(decision.encoding), evidence.label});
    }
  }
  for (const Evidence& evidence : decision.evidence) {
    if (evidence.encoding && evidence.encoding != Encoding::replacement) return;
    const auto meant = encoding_for_name(evidence.label);
    warn(decision, evidence.encoding ? warning::refused_label : warning::ignored_label,
         {name(evidence.source), evidence.label, meant && read_as(*meant) != decision.encoding ? name(*meant) : "",
          evidence.note});
    if (evidence.encoding) return;
  }
}

}  // namespace loading
}  // namespace charsift
