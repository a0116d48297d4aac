#include "jobs/check/page.hpp"

#include <algorithm>
#include <utility>

#include "base/families.hpp"
#include "base/simd/scan.hpp"
#include "base/utf8.hpp"
#include "charsift/content_type.hpp"
#include "charsift/decoder.hpp"
#include "document/xml_patterns.hpp"
#include "jobs/check/page_lists.hpp"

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
  const std::string start = lowercase(loading::ebcdic_to_ascii(bytes.substr(0, 9)));
  if (start.starts_with("<html") || start.ends_with("doctype")) return Encoding::ibm037;
  return std::nullopt;
}

SniffOptions as_a_browser(SniffOptions source, std::optional<Encoding> signature) {
  if (!source.from) source.from = signature;
  source.trust = Trust::declared;
  return source;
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
      signature(forbidden_signature(document)),
      loaded(document, as_a_browser(options.source, signature), {.wants_language = false}) {
  if (decision.encoding == Encoding::replacement) decision.encoding = Encoding::windows_1252;
  encoding = decision.encoding;
  if (!signature && !options.source.from && web_status(encoding) == WebStatus::forbidden) signature = encoding;
  if (signature) decision.binary = false;
  if (decision.binary) return;
  read_text();
  add_outer_declarations();
  if (is_markup() || is(css)) fill_lists(*this);
}

void Page::read_text() {
  std::vector<std::pair<std::size_t, ByteRange>> faults;
  loaded.keep_mark();
  text = loaded.text(decoded_, [&](ByteRange range, std::size_t offset) {
    if (malformed_count++ < most_faults) faults.emplace_back(offset, range);
  });
  for (const auto& [offset, range] : faults) {
    malformed.push_back({text.substr(offset, 3), bytes.substr(range.begin, range.size())});
  }
  if (signature || text.data() == bytes.data()) return;
  // Where the page is read as UTF-8, or looks like it, the other part has the likeliest legacy encoding.
  const auto legacy =
      std::ranges::find_if(decision.alternatives, [](const Candidate& one) { return one.encoding != Encoding::utf_8; });
  mixture = detection::find_mixture(bytes, encoding != Encoding::utf_8             ? encoding
                                           : legacy != decision.alternatives.end() ? legacy->encoding
                                                                                   : Encoding::windows_1252);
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
