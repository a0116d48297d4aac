#include "jobs/migrate/kind.hpp"

#include <utility>

#include "document/document_type.hpp"
#include "jobs/migrate/paths.hpp"
#include "syntax/file_types.hpp"

namespace charsift::migration {
namespace {

Kind kind_of(const FileType& type) {
  if (type.server_code == markup::ServerCode::php) return Kind::php;
  constexpr std::pair<FileFormat, Kind> kinds[] = {
      {FileFormat::html, Kind::html},
      {FileFormat::page_template, Kind::page_template},
      {FileFormat::xml, Kind::xml},
      {FileFormat::css, Kind::css},
      {FileFormat::script, Kind::script},
      {FileFormat::json, Kind::script},
      {FileFormat::text, Kind::text},
      {FileFormat::program, Kind::code},
      {FileFormat::apache_config, Kind::apache},
      {FileFormat::nginx_config, Kind::nginx},
      {FileFormat::binary, Kind::binary},
  };
  for (const auto& [format, kind] : kinds) {
    if (format == type.format) return kind;
  }
  return Kind::unknown;  // Also a dump, which names its own encoding to the database, and a log, which still grows.
}

FileType known_type(std::string_view file_name) {
  return last_file_type(file_name, [](const FileType& type) {
    return type.format != FileFormat::unknown || type.server_code != markup::ServerCode::none;
  });
}

// nginx writes its directives in lower case and ends them with semicolons, which in Apache only a value can do.
bool looks_like_nginx(std::string_view text) {
  for (std::string_view line : split_lines(text)) {
    line = trim(take_until(line, "#"));
    if (line.starts_with('<') || (!line.empty() && in_range(byte_at(line, 0), 'A', 'Z'))) return false;
    if (line.ends_with(';') || line.ends_with('{') || (line.ends_with('}') && line.find(';') != std::string_view::npos))
      return true;
  }
  return false;
}

std::string_view first_statement(std::string_view text) {
  while ((text = trim_start(text)).starts_with('#')) take_until(text, "\r\n");
  return take_until(text, "\r\n");
}

bool looks_like_perl(std::string_view text) {
  std::string_view line = first_statement(text);
  if (line.find_first_of(";({") == std::string_view::npos) return false;
  return line.find_first_of("$%@") == 0 || is_among(take_until(line, " \t"), "use package my our sub require");
}

// `name = value` and `[section]` are no server's syntax.
bool looks_like_ini(std::string_view text) {
  std::string_view line = first_statement(text);
  if (line.starts_with('[')) return true;
  take_until(line, " \t=");
  return trim_start(line).starts_with('=');
}

}  // namespace

Kind kind_by_name(std::string_view path) {
  const std::string_view file_name = name_of(path), folder = name_of(folder_of(path));
  if (is_among(file_name, "php.ini php5.ini .user.ini")) return Kind::php_ini;
  if (is_among(file_name, "web.config")) return Kind::iis_config;
  if (file_name == "web.xml" && folder == "WEB-INF") return Kind::java_config;
  // These files are named after domains, whose endings are no extensions.
  if (is_among(folder, "sites-available sites-enabled")) return Kind::apache;
  if (folder.starts_with("sites-") && file_name.find('.') == std::string_view::npos) return Kind::apache;
  const Kind kind = kind_of(known_type(file_name));
  if (kind == Kind::code) {
    // `index.html.pl` is a page in Polish.
    const Kind earlier = kind_of(known_type(file_name.substr(0, file_name.rfind('.'))));
    if (earlier == Kind::html || earlier == Kind::text) return earlier;
  }
  // `.htaccess.bak` configures nothing.
  return (is_config(kind) || kind == Kind::code) && kind != kind_of(file_type_of(file_name)) ? Kind::unknown : kind;
}

Kind kind_by_content(Kind by_name, std::string_view path, std::string_view text) {
  const auto holds = [text](std::string_view word) { return text.find(word) != std::string_view::npos; };
  if (by_name == Kind::apache && name_of(path) != ".htaccess") {
    if (looks_like_perl(text)) return Kind::code;
    if (looks_like_ini(text)) return Kind::unknown;
    if (looks_like_nginx(text)) return Kind::nginx;
  }
  const bool runs_otherwise = decodes_sources(file_type_of(name_of(path)).platform);
  const bool holds_php =
      (is_page(by_name) || by_name == Kind::unknown) && !runs_otherwise && (holds("<?php") || holds("<?="));
  if (by_name != Kind::unknown) return holds_php ? Kind::php : by_name;
  if (text.starts_with("#!")) return holds_php ? Kind::php : Kind::code;
  const std::string_view extension = extension_of(path);
  if (is_among(extension, "asa") || (is_among(extension, "cgi") && looks_like_perl(text))) return Kind::code;
  if (known_type(name_of(path)).format == FileFormat::unknown && !name_of(path).ends_with('~')) {
    const std::string_view first = first_statement(text);
    if (starts_with_any_case(first, "<VirtualHost")) return Kind::apache;
    if (first.starts_with("server") && holds("listen ") && looks_like_nginx(text)) return Kind::nginx;
  }
  switch (loading::type_for_content(text.substr(0, 1024))) {
    case DocumentType::html:
      return holds_php ? Kind::php : Kind::html;
    case DocumentType::xml:
      return Kind::xml;
    default:
      return name_of(path).find('.') == std::string_view::npos ? Kind::text : Kind::unknown;
  }
}

Platform platform_of(Kind kind, std::string_view path, std::string_view text) {
  if (kind == Kind::php) return text.find("<?") != std::string_view::npos ? Platform::php : Platform::none;
  const Platform named = file_type_of(name_of(path)).platform;
  if (kind == Kind::code && text.starts_with("#!"))
    return take_until(text, "\r\n").find("perl") != std::string_view::npos ? Platform::perl : Platform::other;
  if (kind == Kind::code && named == Platform::none) return looks_like_perl(text) ? Platform::perl : Platform::other;
  // Other tools have these extensions too.
  if (is_among(extension_of(path), "tag") && path.find("-INF/") == std::string_view::npos) return Platform::none;
  if (is_among(extension_of(path), "master") && text.find("<%@") == std::string_view::npos) return Platform::none;
  return kind == Kind::code || kind == Kind::page_template || kind == Kind::xml ? named : Platform::none;
}

}  // namespace charsift::migration
