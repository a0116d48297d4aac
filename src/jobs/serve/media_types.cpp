#include "jobs/serve/media_types.hpp"

#include <utility>

#include "base/ascii.hpp"

namespace charsift::net {

std::string_view media_type_of(std::string_view file_name) {
  constexpr std::pair<std::string_view, std::string_view> types[] = {
      {"html", "text/html"},
      {"htm", "text/html"},
      {"shtml", "text/html"},
      {"shtm", "text/html"},
      {"xhtml", "application/xhtml+xml"},
      {"xht", "application/xhtml+xml"},
      {"xml", "application/xml"},
      {"xsl", "application/xml"},
      {"xslt", "application/xml"},
      {"rss", "application/rss+xml"},
      {"atom", "application/atom+xml"},
      {"rdf", "application/rdf+xml"},
      {"svg", "image/svg+xml"},
      {"css", "text/css"},
      {"js", "text/javascript"},
      {"mjs", "text/javascript"},
      {"json", "application/json"},
      {"map", "application/json"},
      {"webmanifest", "application/manifest+json"},
      {"txt", "text/plain"},
      {"csv", "text/csv"},
      {"vtt", "text/vtt"},
      {"png", "image/png"},
      {"gif", "image/gif"},
      {"jpg", "image/jpeg"},
      {"jpeg", "image/jpeg"},
      {"webp", "image/webp"},
      {"avif", "image/avif"},
      {"bmp", "image/bmp"},
      {"ico", "image/vnd.microsoft.icon"},
      {"woff", "font/woff"},
      {"woff2", "font/woff2"},
      {"ttf", "font/ttf"},
      {"otf", "font/otf"},
      {"mp3", "audio/mpeg"},
      {"ogg", "audio/ogg"},
      {"wav", "audio/wav"},
      {"mp4", "video/mp4"},
      {"webm", "video/webm"},
      {"pdf", "application/pdf"},
      {"ps", "application/postscript"},
      {"rtf", "application/rtf"},
      {"wasm", "application/wasm"},
      {"zip", "application/zip"},
      {"gz", "application/gzip"},
  };
  for (std::size_t dot = file_name.rfind('.'); dot != std::string_view::npos; dot = file_name.rfind('.')) {
    for (const auto& [extension, type] : types) {
      if (equals_any_case(file_name.substr(dot + 1), extension)) return type;
    }
    file_name = file_name.substr(0, dot);
  }
  return {};
}

}  // namespace charsift::net
