#include "jobs/migrate/kind.hpp"

#include <utility>

#include "document/document_type.hpp"
#include "jobs/migrate/paths.hpp"
#include "syntax/server_code.hpp"

namespace charsift::migration {
namespace {

constexpr std::pair<Kind, std::string_view> more_extensions[] = {
    {Kind::page_template, "tpl tmpl tt tt2 twig mustache hbs handlebars j2 jinja jinja2 liquid vm ftl dwt lbi cfm"},
    {Kind::xml, "wml kml gpx"},
    {Kind::css, "less scss"},
    {Kind::script, "vbs"},
    {Kind::text, "ini lng lang vtt"},
    {Kind::apache, "htaccess conf"},
    {Kind::nginx, "nginx"},
    {Kind::binary,
     "7z avi avif bin bmp br bz2 class db dbf dll doc docx eot eps exe flv gif gz ico jar jpeg jpg mdb mid mo mov mp3 "
     "mp4 odt ogg otf pdf phar png ppt pptx ps psd rar rtf so sqlite swf tar tgz tif tiff ttf wasm wav webm webp wmv "
     "woff woff2 xls xlsx xz zip zst"},
};

Kind kind_by_last_extension(std::string_view file_name) {
  const std::string_view extension = file_name.substr(file_name.rfind('.') + 1);
  for (const auto& [kind, list] : more_extensions) {
    if (is_among(extension, list)) return kind;
  }
  const markup::ServerCode code = markup::server_code_of(file_name);
  if (code == markup::ServerCode::php) return Kind::php;
  if (code != markup::ServerCode::none) return code == markup::ServerCode::ssi ? Kind::html : Kind::page_template;
  const auto type = sniffing::type_for_file_name(file_name);
  if (!type) return Kind::unknown;
  constexpr Kind kinds[] = {Kind::html, Kind::xml, Kind::css, Kind::script, Kind::script, Kind::text};
  return kinds[static_cast<std::size_t>(*type)];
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
  std::string_view file_name = name_of(path);
  if (is_among(file_name, "php.ini php5.ini .user.ini")) return Kind::php_ini;
  if (name_of(folder_of(path)).starts_with("sites-") && file_name.find('.') == std::string_view::npos)
    return Kind::apache;
  // A dump names its own encoding to the database, and a log is still being written.
  if (is_among(file_name.substr(file_name.rfind('.') + 1), "sql log")) return Kind::unknown;
  for (bool is_last = true; file_name.find('.') != std::string_view::npos; is_last = false) {
    const Kind kind = kind_by_last_extension(file_name);
    // `.htaccess.bak` configures nothing.
    if (kind != Kind::unknown) return !is_last && is_config(kind) ? Kind::unknown : kind;
    file_name = file_name.substr(0, file_name.rfind('.'));
  }
  return Kind::unknown;
}

Kind kind_by_content(Kind by_name, std::string_view path, std::string_view text) {
  const auto holds = [text](std::string_view word) { return text.find(word) != std::string_view::npos; };
  if (by_name == Kind::apache && name_of(path) != ".htaccess" && looks_like_nginx(text)) return Kind::nginx;
  const bool holds_php = (is_page(by_name) || by_name == Kind::unknown) && (holds("<?php") || holds("<?="));
  if (by_name != Kind::unknown) return holds_php ? Kind::php : by_name;
  switch (sniffing::type_for_content(text.substr(0, 1024))) {
    case DocumentType::html:
      return holds_php ? Kind::php : Kind::html;
    case DocumentType::xml:
      return Kind::xml;
    default:
      return name_of(path).find('.') == std::string_view::npos && !text.starts_with("#!") ? Kind::text : Kind::unknown;
  }
}

}  // namespace charsift::migration
