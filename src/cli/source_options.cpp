#include "cli/source_options.hpp"

#include <fmt/core.h>

namespace charsift::cli {

Encoding parse_encoding(std::string_view typed) {
  if (const auto encoding = encoding_for_name(typed)) return *encoding;
  const auto near = suggest_encoding(typed);
  throw UsageError(
      fmt::format("unknown encoding \"{}\"; {}", typed,
                  near ? fmt::format("did you mean {}?", name(*near)) : "charsift encodings lists them all"));
}

void add_source_options(const Parser& command, SniffOptions& options) {
  using enum DocumentType;
  Parser source = command.group("Source options");
  source.option("-f,--from,--from-code", "NAME", "The encoding; only a byte order mark overrides it",
                // iconv allows suffixes such as //IGNORE here, and ignores them.
                [&](const std::string& typed) { options.from = parse_encoding(typed.substr(0, typed.find("//"))); });
  source.option(
      "--content-type", "VALUE", "The HTTP Content-Type header; may be repeated",
      [&](const std::string& value) { options.content_type += (options.content_type.empty() ? "" : ", ") + value; });
  source.choice<DocumentType>(
      "--type", "The kind of document; else from the header, the extension or the content", options.type,
      {{"html", html}, {"xml", xml}, {"css", css}, {"script", script}, {"json", json}, {"text", text}});
  source.option("--link-charset", "LABEL", "The charset that the linking page gives or has", options.link_charset);
  source.option("--hint-language", "TAG", "The likely language, such as ru or zh-TW", options.language);
  source.option("--default", "NAME", "For HTML and text that give no sign (windows-1252, or the language's)",
                [&](const std::string& typed) { options.fallback = parse_encoding(typed); });
}

}  // namespace charsift::cli
