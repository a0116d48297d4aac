#include "syntax/file_types.hpp"

#include "base/word_list.hpp"

namespace charsift {
namespace file_table {

using enum FileFormat;
using markup::ServerCode;

constexpr FileType server_page(std::string_view extensions, Platform platform) {
  return {extensions,         page_template, "", ServerCode::percent, /*is_program=*/true, /*is_approximate=*/false,
          /*is_table=*/false, platform};
}

constexpr FileType rows[] = {
    {"html htm", html, "text/html"},
    {"shtml shtm", html, "text/html", ServerCode::ssi},
    {.extensions = "stm ssi", .format = html, .server_code = ServerCode::ssi, .is_approximate = true},
    {.extensions = "phtml",
     .format = html,
     .server_code = ServerCode::php,
     .is_program = true,
     .platform = Platform::php},
    {.extensions = "php php3 php4 php5 php7 php8 inc ctp",
     .server_code = ServerCode::php,
     .is_program = true,
     .platform = Platform::php},
    server_page("jsp jspf tag", Platform::jsp),
    server_page("asp", Platform::asp),
    server_page("aspx ascx master", Platform::dotnet),
    server_page("erb rhtml ejs", Platform::none),
    {.extensions = "jspx tagx", .format = xml, .is_program = true, .platform = Platform::jsp},
    {.extensions = "cshtml vbhtml", .format = page_template, .is_program = true, .platform = Platform::dotnet},
    {.extensions = "cfm cfc", .format = page_template, .is_program = true, .platform = Platform::other},
    {.extensions = "asax ashx asmx", .format = program, .is_program = true, .platform = Platform::dotnet},
    {.extensions = "cs vb", .format = program, .platform = Platform::dotnet},
    {.extensions = "pl pm", .format = program, .platform = Platform::perl},
    {.extensions = "py rb sh tcl lua", .format = program, .platform = Platform::other},
    {.extensions = "java scala groovy c h cc cpp cxx hpp pas go kt", .format = program, .platform = Platform::compiled},
    {.extensions = "cgi fcgi asa phps", .is_program = true},
    {"tpl tmpl tt tt2 twig mustache hbs handlebars j2 jinja jinja2 liquid vm ftl dwt lbi", page_template},
    {"xml xsl xslt", xml, "application/xml"},
    {"xhtml xht", xml, "application/xhtml+xml"},
    {"rss", xml, "application/rss+xml"},
    {"atom", xml, "application/atom+xml"},
    {"rdf", xml, "application/rdf+xml"},
    {"svg", xml, "image/svg+xml"},
    {"xsd dtd opml wml kml gpx", xml},
    {"css", css, "text/css"},
    {.extensions = "less scss", .format = css, .is_approximate = true},
    {"js mjs cjs", script, "text/javascript"},
    {.extensions = "vbs", .format = script, .is_approximate = true},
    {"json", json, "application/json"},
    {"webmanifest", json, "application/manifest+json"},
    {"jsonl ndjson", json},
    {"map", unknown, "application/json"},  // A source map; on old sites, an image map.
    {"txt", text, "text/plain"},
    {.extensions = "csv", .format = text, .media_type = "text/csv", .is_table = true},
    {.extensions = "tsv", .format = text, .is_table = true},
    {"vtt", text, "text/vtt"},
    {"text md markdown mdx rst srt", text},
    {.extensions = "ini lng lang", .format = text, .is_approximate = true},
    {"sql", sql},
    {"log", log},
    {"htaccess conf", apache_config},
    {"nginx", nginx_config},
    {"png", binary, "image/png"},
    {"gif", binary, "image/gif"},
    {"jpg jpeg", binary, "image/jpeg"},
    {"webp", binary, "image/webp"},
    {"avif", binary, "image/avif"},
    {"bmp", binary, "image/bmp"},
    {"ico", binary, "image/vnd.microsoft.icon"},
    {"woff", binary, "font/woff"},
    {"woff2", binary, "font/woff2"},
    {"ttf", binary, "font/ttf"},
    {"otf", binary, "font/otf"},
    {"mp3", binary, "audio/mpeg"},
    {"ogg", binary, "audio/ogg"},
    {"wav", binary, "audio/wav"},
    {"mp4", binary, "video/mp4"},
    {"webm", binary, "video/webm"},
    {"pdf", binary, "application/pdf"},
    {"ps", binary, "application/postscript"},
    {"rtf", binary, "application/rtf"},
    {"wasm", binary, "application/wasm"},
    {"zip", binary, "application/zip"},
    {"gz", binary, "application/gzip"},
    {"7z br bz2 jar phar rar tar tgz xz zst bin class dll exe so mo db dbf mdb sqlite", binary},
    {"avi eot eps flv mid mov psd swf tif tiff wmv doc docx odt ppt pptx xls xlsx", binary},
};

}  // namespace file_table

FileType file_type_of(std::string_view file_name) noexcept {
  const std::size_t dot = file_name.rfind('.');
  if (dot == std::string_view::npos) return {};
  for (const FileType& type : file_table::rows) {
    if (is_among(file_name.substr(dot + 1), type.extensions)) return type;
  }
  return {};
}

FileType last_file_type(std::string_view file_name, bool (*counts)(const FileType&)) {
  for (std::size_t dot = 0; (dot = file_name.rfind('.')) != file_name.npos; file_name = file_name.substr(0, dot)) {
    if (const FileType type = file_type_of(file_name); counts(type)) return type;
  }
  return {};
}

}  // namespace charsift
