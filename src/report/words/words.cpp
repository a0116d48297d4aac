#include "report/words/words.hpp"

#include <algorithm>
#include <string>

#include "base/ascii.hpp"
#include "base/families.hpp"
#include "base/quote.hpp"

namespace charsift::options {

Encoding encoding(std::string_view typed) {
  if (const auto found = encoding_for_name(typed)) return *found;
  const auto near = suggest_encoding(typed);
  throw UnknownEncoding(
      "unknown encoding " + quote_bytes(typed) +
      (near ? "; did you mean " + std::string(name(*near)) + "?" : "; charsift encodings lists them all"));
}

Encoding target(std::string_view typed) {
  const Encoding found = encoding(typed);
  if (found == Encoding::replacement) throw std::invalid_argument("nothing can be written in replacement");
  return found;
}

bool implies_bom(std::string_view typed) {
  const std::string word = lowercase(trim(typed));
  if (word.ends_with("bom") || word.ends_with("sig")) return true;
  return (word.ends_with("16") || word.ends_with("32") || word == "unicode") && is_wide(encoding(typed));
}

void add_candidates(std::string_view list, std::vector<Encoding>& candidates, std::string_view naming_option) {
  while (!(list = trim_start(list, ", ")).empty()) {
    const Encoding candidate = encoding(trim(take_until(list, ",")));
    if (!is_detectable(candidate)) {
      throw std::invalid_argument(std::string(name(candidate)) +
                                  " cannot be detected; if a file has it, name it with " + std::string(naming_option));
    }
    candidates.push_back(candidate);
  }
}

bool is_word(std::string_view given, std::string_view word) {
  return std::ranges::equal(given, word, {}, [](char c) { return c == '_' ? '-' : to_lower(c); });
}

void refuse(std::string_view option, std::string_view given, std::string_view allowed) {
  throw std::invalid_argument(std::string(option) + " must be one of " + std::string(allowed) + "; not " +
                              quote_bytes(given));
}

bool set(SniffOptions& options, std::string_view name, std::string_view value) {
  if (name == "content_type") {
    options.content_type = value;
  } else if (name == "encoding") {
    options.from = encoding(value);
  } else if (name == "type") {
    options.type = choose(name, value, types);
  } else if (name == "file_name") {
    options.file_name = value;
  } else if (name == "trust") {
    options.trust = choose(name, value, trusts);
  } else if (name == "ebcdic_newline") {
    options.ebcdic_newline = choose(name, value, ebcdic_newlines);
  } else if (name == "link_charset") {
    options.link_charset = value;
  } else if (name == "hint_url") {
    options.url = value;
  } else if (name == "hint_language") {
    options.language = value;
  } else if (name == "candidates") {
    add_candidates(value, options.candidates, "the option encoding");
  } else if (name == "default") {
    options.fallback = encoding(value);
  } else {
    return false;
  }
  return true;
}

}  // namespace charsift::options
