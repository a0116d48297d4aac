#include "cli/source_options.hpp"

#include <fmt/core.h>

#include "core/ascii.hpp"

namespace charsift::cli {
namespace {

void add_candidates(std::string_view list, std::vector<Encoding>& candidates) {
  if (trim(list, ", ").empty()) throw UsageError("--candidates needs names, such as utf-8,koi8-r");
  while (!(list = trim_start(list, ", ")).empty()) {
    const Encoding encoding = parse_encoding(trim(take_until(list, ",")));
    if (!is_detectable(encoding)) {
      throw UsageError(fmt::format("{} cannot be detected; if a file has it, name it with --from", name(encoding)));
    }
    candidates.push_back(encoding);
  }
}

}  // namespace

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
  source.choice<Trust>("--trust", "What wins when the bytes contradict a declaration", options.trust,
                       {{"declared", Trust::declared}, {"bytes", Trust::bytes}});
  source.option("--link-charset", "LABEL", "The charset that the linking page gives or has", options.link_charset);
  source.option("--hint-language", "TAG", "The likely language, such as ru or zh-TW", options.language);
  source.option("--hint-url", "URL", "Where the document came from; its top-level domain steers detection",
                options.url);
  source.option("--candidates", "NAME,...", "The only encodings that detection may choose",
                [&](const std::string& list) { add_candidates(list, options.candidates); });
  source.option("--default", "NAME", "For HTML and text that give no sign (windows-1252, or the language's)",
                [&](const std::string& typed) { options.fallback = parse_encoding(typed); });
}

}  // namespace charsift::cli
