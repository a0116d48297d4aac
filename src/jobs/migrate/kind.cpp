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
      {FileFormat::apache_config, Kind::apache},
      {FileFormat::nginx_config, Kind::nginx},
      {FileFormat::binary, Kind::binary},
  };
  for (const auto& [format, kind] : kinds) {
    if (format == type.format) return kind;
  }
  return Kind::unknown;  // Also a dump, which names its own encoding to the database, and a log, which still grows.
}

// nginx writes its directives in lower case and ends them with semicolons, which in Apache only a value can do.
bool looks_like_nginx(std::string_view text) {
  for (std::string_view line : split(text, "\n")) {
    line = trim(take_until(line, "#"));
    if (line.starts_with('<') || (!line.empty() && in_range(byte_at(line, 0), 'A', 'Z'))) return false;
    if (line.ends_with(';') || line.ends_with('{') || (line.ends_with('}') && line.find(';') != std::string_view::npos))
      return true;
  }
  return false;
}

}  // namespace

Kind kind_by_name(std::string_view path) {
  const std::string_view file_name = name_of(path);
  if (is_among(file_name, "php.ini php5.ini .user.ini")) return Kind::php_ini;
  if (name_of(folder_of(path)).starts_with("sites-") && file_name.find('.') == std::string_view::npos)
    return Kind::apache;
  const Kind kind = kind_of(last_file_type(file_name, [](const FileType& type) {
    return type.format != FileFormat::unknown || type.server_code != markup::ServerCode::none;
  }));
  // `.htaccess.bak` configures nothing.
  return is_config(kind) && kind != kind_of(file_type_of(file_name)) ? Kind::unknown : kind;
}

Kind kind_by_content(Kind by_name, std::string_view path, std::string_view text) {
  const auto holds = [text](std::string_view word) { return text.find(word) != std::string_view::npos; };
  if (by_name == Kind::apache && name_of(path) != ".htaccess" && looks_like_nginx(text)) return Kind::nginx;
  const bool holds_php = (is_page(by_name) || by_name == Kind::unknown) && (holds("<?php") || holds("<?="));
  if (by_name != Kind::unknown) return holds_php ? Kind::php : by_name;
  switch (loading::type_for_content(text.substr(0, 1024))) {
    case DocumentType::html:
      return holds_php ? Kind::php : Kind::html;
    case DocumentType::xml:
      return Kind::xml;
    default:
      return name_of(path).find('.') == std::string_view::npos && !text.starts_with("#!") ? Kind::text : Kind::unknown;
  }
}

}  // namespace charsift::migration
