#include "cli/source_options.hpp"

#include "base/ascii.hpp"
#include "report/words/words.hpp"

namespace charsift::cli {

void add_source_options(const Parser& command, SniffOptions& options) {
  Parser source = command.group("Source options");
  source.option("-f,--from,--from-code", "NAME", "The encoding; only a byte order mark overrides it",
                // iconv allows suffixes such as //IGNORE here, and ignores them.
                [&](const std::string& typed) { options.from = options::encoding(typed.substr(0, typed.find("//"))); });
  source.option(
      "--content-type", "VALUE", "The HTTP Content-Type header; may be repeated",
      [&](const std::string& value) { options.content_type += (options.content_type.empty() ? "" : ", ") + value; });
  source.choice<DocumentType>("--type", "The kind of document; else from the header, the extension or the content",
                              options.type, options::types);
  source.choice<Trust>("--trust", "What wins when the bytes contradict a declaration", options.trust, options::trusts);
  source.choice<EbcdicNewline>("--ebcdic-newline", "Whether EBCDIC's byte 15 is U+0085 (nel) or a line feed",
                               options.ebcdic_newline, options::ebcdic_newlines);
  source.option("--link-charset", "LABEL", "The charset that the linking page gives or has", options.link_charset);
  source.option("--hint-language", "TAG", "The likely language, such as ru or zh-TW", options.language);
  source.option("--hint-url", "URL", "Where the document came from; its top-level domain steers detection",
                options.url);
  source.option("--candidates", "NAME,...", "The only encodings that detection may choose",
                [&](const std::string& list) {
                  if (trim(list, ", ").empty()) throw UsageError("--candidates needs names, such as utf-8,koi8-r");
                  options::add_candidates(list, options.candidates, "--from");
                });
  source.option("--default", "NAME", "For HTML and text that give no sign (windows-1252, or the language's)",
                [&](const std::string& typed) { options.fallback = options::encoding(typed); });
}

}  // namespace charsift::cli
