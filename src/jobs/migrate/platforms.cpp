#include "jobs/migrate/platforms.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "jobs/migrate/paths.hpp"
#include "syntax/file_types.hpp"
#include "syntax/page_directive.hpp"

namespace charsift::migration {
namespace {

std::string_view compiler_advice(std::string_view extension) {
  constexpr std::pair<std::string_view, std::string_view> advice[] = {
      {"java", "build it with `javac -encoding UTF-8` (in Maven, project.build.sourceEncoding)"},
      {"scala", "build it with `scalac -encoding UTF-8`"},
      {"groovy", "build it with `groovyc --encoding UTF-8`"},
      {"c h cc cpp cxx hpp",
       "build it with -finput-charset=UTF-8 (/source-charset:utf-8 in MSVC); -fexec-charset keeps the bytes of its "
       "strings"},
      {"pas", "build it with `fpc -FcUTF8`"},
  };
  for (const auto& [extensions, words] : advice) {
    if (is_among(extension, extensions)) return words;
  }
  return "its compiler reads only UTF-8, so see how it is built now";
}

}  // namespace

bool is_spreadsheet(const Entry& entry) { return is_among(extension_of(entry.path), "csv tsv"); }

// A mark outranks every setting of JSP and ASP.NET, and it is the only thing that makes Excel read UTF-8.
bool needs_mark(const Entry& entry) {
  const bool is_legacy = entry.content == Content::legacy, is_marked = entry.has_bom && !is_legacy;
  if (is_spreadsheet(entry)) return entry.has_bom || (is_legacy && !entry.may_be_read);
  if (entry.kind == Kind::iis_config || (entry.platform == Platform::asp && !entry.is_included)) return is_marked;
  if (entry.platform == Platform::dotnet) return is_marked || is_legacy;
  return entry.platform == Platform::jsp && entry.kind != Kind::xml &&
         (is_marked || (is_legacy && entry.takes_no_directive));
}

std::optional<Edit> missing_directive(const ServerLabels& server, const Entry& entry, std::string_view text,
                                      const Outline& outline) {
  const bool is_download = is_encoded_download(entry, text);
  const bool has_one = std::ranges::any_of(outline.labels, [&](const Label& label) {
    return label.kind == Label::Kind::page_encoding || (label.names_source() && !is_download);
  });
  if (has_one || !entry.carries_legacy || !is_page(entry.kind) || server.source_of(entry) != nullptr)
    return std::nullopt;

  // Each file of a JSP is read by itself, in ISO-8859-1 unless it says otherwise.
  if (entry.platform == Platform::jsp && !entry.takes_no_directive && !needs_mark(entry))
    return Edit{{0, 0}, fmt::format("<%@ {} pageEncoding=\"UTF-8\" %>", entry.path.ends_with(".tag") ? "tag" : "page")};

  // An ASP page has one directive, at its start, for itself and all that it includes.
  if (entry.platform != Platform::asp || entry.is_included) return std::nullopt;
  for (const ByteRange code : outline.server_code) {
    if (!markup::directive_in(slice(text, code))) continue;
    const std::uint64_t place = code.begin + trim_end(slice(text, code), "%> \t\r\n").size();
    return Edit{{place, place}, " CodePage=65001"};
  }
  return Edit{{0, 0}, "<%@ CodePage=65001 %>"};
}

// The directive is only for literal text: with sessions, what the code writes is in the system's code page.
// https://learn.microsoft.com/previous-versions/iis/6.0-sdk/ms524967(v=vs.90)
std::optional<Edit> missing_response_settings(const Site& site, const Entry& entry, std::string_view text,
                                              const Outline& outline) {
  std::vector<std::string_view> statements{"Response.CodePage = 65001", "Response.CharSet = \"UTF-8\""};
  for (const Label& label : outline.labels) {
    const std::string_view set =
        markup::is_code_page(slice(text, label.range)) ? "Response.CodePage" : "Response.CharSet";
    if (label.kind == Label::Kind::code_charset)
      std::erase_if(statements, [set](std::string_view one) { return one.starts_with(set); });
  }
  const auto option = std::ranges::adjacent_find(outline.tokens, [](const code::Token& one, const code::Token& next) {
    return is_among(one.text, "Option") && is_among(next.text, "Explicit");
  });
  const bool has_option = option != outline.tokens.end();
  if (!has_option && !statements.empty() &&
      site.any_part_of(entry, [](const Entry& part) { return part.facts && part.facts->has_option_explicit; }))
    return std::nullopt;
  const auto directive = std::ranges::find_if(
      outline.server_code, [text](ByteRange code) { return markup::directive_in(slice(text, code)).has_value(); });
  const std::uint64_t place = has_option                               ? range_in(text, option[1].text).end
                              : directive != outline.server_code.end() ? directive->end
                                                                       : 0;
  Edit edit{{place, place}};
  for (const std::string_view statement : statements)
    edit.replacement += has_option ? fmt::format(" : {}", statement) : fmt::format("<% {} %>", statement);
  return edit;
}

bool is_encoded_download(const Entry& entry, std::string_view text) {
  if (entry.platform != Platform::jsp && entry.platform != Platform::dotnet) return false;
  return text.find("text/csv") != std::string_view::npos || text.find("ms-excel") != std::string_view::npos;
}

std::string unknown_reader(const Site& site, const Entry& entry) {
  const std::string_view extension = extension_of(entry.path);
  if (entry.platform == Platform::compiled) return fmt::format("it is source code; {}", compiler_advice(extension));
  if (entry.platform == Platform::other)
    return "it is a script whose own labels and string functions have to be changed by hand";
  if (entry.platform == Platform::perl && !site.has_perl_cgi)
    return "it is Perl, but no CGI script; its `length` and `substr` count bytes, and its readers may expect the old "
           "ones";
  if (is_among(extension, "vm ftl")) {
    return fmt::format("Java decodes this template as it is told; make {} UTF-8",
                       is_among(extension, "vm") ? "Velocity's input.encoding"
                                                 : "FreeMarker's default_encoding, and any <#ftl encoding>,");
  }
  if (file_type_of(name_of(entry.path)).format == FileFormat::sql)
    return "it is a database dump, of a kind that names its own encoding; `charsift sql` converts it";
  if (entry.kind != Kind::unknown || entry.is_included || entry.is_read_as_text) return {};
  return "it is text of a kind that is not known, and its reader may expect the old encoding or count its bytes";
}

}  // namespace charsift::migration
