#include "jobs/check/page.hpp"

#include <algorithm>
#include <utility>

#include "base/drain.hpp"
#include "base/families.hpp"
#include "base/hex.hpp"
#include "base/simd/scan.hpp"
#include "base/utf8.hpp"
#include "charsift/content_type.hpp"
#include "charsift/decoder.hpp"
#include "document/xml_patterns.hpp"
#include "jobs/check/outline.hpp"
#include "syntax/declarations.hpp"

namespace charsift::checking {
namespace {

using namespace std::string_view_literals;
using enum DocumentType;

std::optional<Encoding> forbidden_signature(std::string_view bytes) {
  constexpr std::pair<std::string_view, Encoding> signatures[] = {
      {"\xFF\xFE\0\0"sv, Encoding::utf_32le},
      {"\0\0\xFE\xFF"sv, Encoding::utf_32be},
      {"<\0\0\0!\0\0\0"sv, Encoding::utf_32le},
      {"\0\0\0<\0\0\0!"sv, Encoding::utf_32be},
      {"+/v8", Encoding::utf_7},
      {"+/v9", Encoding::utf_7},
      {"+ADw-!", Encoding::utf_7},
      {"+ADwAIQ", Encoding::utf_7},
      {"\x0E\xFE\xFF", Encoding::scsu},
      {"\xFB\xEE\x28", Encoding::bocu_1},
  };
  for (const auto& [signature, encoding] : signatures) {
    if (bytes.starts_with(signature)) return encoding;
  }
  if (!bytes.starts_with('\x4C')) return std::nullopt;
  // The EBCDIC pages disagree on `!`.
  const std::string start = lowercase(sniffing::ebcdic_to_ascii(bytes.substr(0, 9)));
  if (start.starts_with("<html") || start.ends_with("doctype")) return Encoding::ibm037;
  return std::nullopt;
}

// Most pages are UTF-8 and say so. They are spared the detector, which would only go on to name their language.
Decision decide_encoding(std::string_view bytes, SniffOptions& source, bool is_utf8) {
  if (!is_utf8 || !source.detect || bytes.find('\0') != std::string_view::npos ||
      bytes.find("\x1B$") != std::string_view::npos) {
    return sniff(bytes, source);
  }
  source.detect = false;
  Decision decision = sniff(bytes, source);
  source.detect = true;
  decision.ascii = extends_ascii(decision.encoding) && simd::ascii_prefix(bytes) == bytes.size();
  if (decision.ascii || decision.encoding == Encoding::utf_8) return decision;
  if (decision.source != Source::fallback) return sniff(bytes, source);
  decision.encoding = Encoding::utf_8;
  decision.source = Source::detected;
  return decision;
}

// Whether a template's marker starts in `part`, which is a view into `text`.
bool has_marker(std::string_view text, std::string_view part) noexcept {
  constexpr std::string_view markers[] = {"{{", "{%", "<%", "<?php", "<?=", "<!--#"};
  return std::ranges::any_of(part, [&](const char& c) {
    if (c != '{' && c != '<') return false;
    const std::string_view rest = text.substr(&c - text.data());
    return std::ranges::any_of(markers, [&](std::string_view marker) { return rest.starts_with(marker); });
  });
}

}  // namespace

bool has_placeholder(std::string_view value) noexcept {
  constexpr std::string_view signs[] = {"{", "$", "<?", "<%", "[%", "<!--#", "/>", "@(", "[[", "%(", "*|"};
  if (std::ranges::any_of(signs, [&](std::string_view sign) { return value.find(sign) != std::string_view::npos; }))
    return true;
  if (value.starts_with('@') || value.starts_with("%%") || value == "%s") return true;
  // As in `%PUBLIC_URL%`.
  return value.size() > 3 && value[0] == '%' && is_alpha(value[1]) && !starts_with_escape(value) &&
         value.find('%', 1) != std::string_view::npos;
}

std::string_view Declaration::place() const noexcept {
  switch (source) {
    case Source::bom:
      return "the byte order mark";
    case Source::header:
      return "the Content-Type header";
    case Source::meta:
      return "the meta element";
    case Source::xml_declaration:
      return "the XML declaration";
    default:
      return "@charset";
  }
}

Page::Page(std::string_view document, const CheckOptions& check_options)
    : bytes(document),
      options(check_options),
      is_utf8(valid_utf8_prefix(document).size() == document.size()),
      signature(forbidden_signature(document)) {
  decide();
  if (decision.binary) return;
  read_text();
  add_outer_declarations();
  add_own_declaration();
  if (is_markup()) outline_markup(*this);
  if (is(css)) outline_css(*this, text.substr(mark().size()));
}

void Page::decide() {
  SniffOptions source = options.source;
  if (signature && !source.from) source.from = signature;
  // What a server has sent holds no more code, whatever its address ends in.
  if (source.file_name.find("://") == std::string::npos) server_code = markup::server_code_of(source.file_name);
  source.trust = Trust::declared;
  decision = decide_encoding(bytes, source, is_utf8);
  if (server_code != markup::ServerCode::none && is(DocumentType::text) && !source.type) decision.type = html;
  encoding = decision.encoding;
  if (encoding == Encoding::replacement) encoding = Encoding::windows_1252;
  if (!signature && !source.from && web_status(encoding) == WebStatus::forbidden) signature = encoding;
  if (signature) decision.binary = false;
}

void Page::read_text() {
  const bool as_it_is =
      encoding == Encoding::utf_8 ? is_utf8 : decision.ascii && simd::plain_ascii_prefix(bytes) == bytes.size();
  text = bytes;
  if (as_it_is) return;

  std::vector<std::pair<std::size_t, ByteRange>> faults;
  Decoder decoder(encoding, {OnError::fail, Bom::keep});
  decoded_.reserve(bytes.size() + bytes.size() / 4);
  for (std::string_view rest = bytes; run_appending(decoder, rest, decoded_, true) != Status::input_empty;) {
    if (malformed_count++ < most_faults) faults.emplace_back(decoded_.size(), decoder.faults().last);
    append_utf8(decoded_, replacement_character);
  }
  text = decoded_;
  for (const auto& [offset, range] : faults) {
    malformed.push_back({text.substr(offset, 3), bytes.substr(range.begin, range.size())});
  }
}

void Page::add_outer_declarations() {
  if (const auto mime = parse_content_type(options.source.content_type); mime && !is(json)) {
    if (const auto label = mime->parameter("charset")) {
      declarations.push_back({Source::header, std::string(trim(*label))});
    }
  }
  // The mark of UTF-16 agrees with the label that leaves the byte order to it.
  if (decision.source == Source::bom) {
    const std::string_view label = is_wide(encoding) ? name(encoding).substr(0, 6) : name(encoding);
    declarations.push_back({Source::bom, std::string(label), mark(), mark()});
  }
}

void Page::add_own_declaration() {
  const std::string_view head = text.substr(mark().size(), markup::prescan_limit);
  const std::string_view from = is(xml) ? trim_start(head) : head;
  const auto label = is(css)       ? markup::css_charset_label(from)
                     : is_markup() ? markup::xml_declaration_label(from)
                                   : std::nullopt;
  if (!label) return;
  has_computed_label = has_placeholder(*label);
  if (has_computed_label) return;
  declarations.push_back({is(css) ? Source::css_charset : Source::xml_declaration, std::string(trim(*label)), *label,
                          from.substr(0, from.find(is(css) ? ';' : '>') + 1)});
}

const Declaration* Page::find(Source source) const noexcept {
  const auto found = std::ranges::find(declarations, source, &Declaration::source);
  return found == declarations.end() ? nullptr : &*found;
}

const Declaration* Page::deciding() const noexcept {
  const auto found = std::ranges::find_if(declarations, [&](const Declaration& declaration) {
    return declaration.source == decision.source && declaration.encoding();
  });
  return found == declarations.end() ? nullptr : &*found;
}

std::string_view Page::first_non_ascii(std::size_t text_offset) const noexcept {
  std::string_view rest = text.substr(std::max(text_offset, mark().size()));
  while (!rest.empty() && is_utf8_trail(rest[0])) rest.remove_prefix(1);
  rest.remove_prefix(simd::ascii_prefix(rest));
  std::string_view behind = rest;
  return rest.empty() ? rest : rest.substr(0, utf8_size(take_code_point(behind)));
}

bool Page::is_template(std::size_t text_offset) const {
  using markup::Part;
  if (options.source.file_name.find("://") != std::string::npos) return false;
  if (server_code == markup::ServerCode::none && !has_marker(text, text.substr(0, text_offset))) return false;
  markup::Scanner scanner(is(xml) ? markup::Dialect::xml : markup::Dialect::html, server_code);
  std::string_view rest = text.substr(0, text_offset);

  bool closes = false, in_sample = false;
  while (const auto piece = scanner.next(rest, true)) {
    if (piece->part == Part::server_code) return true;
    if (piece->part == Part::tag_open) closes = piece->bytes.size() == 2;
    if (piece->part == Part::tag_name &&
        (equals_any_case(piece->bytes, "pre") || equals_any_case(piece->bytes, "code"))) {
      in_sample = !closes;
    }
    if (in_sample || piece->part == Part::script || piece->part == Part::style) continue;
    if (has_marker(text, text.substr(piece->offset, piece->bytes.size()))) return true;
  }
  return false;
}

}  // namespace charsift::checking
