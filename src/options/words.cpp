#include "options/words.hpp"

#include <algorithm>
#include <initializer_list>
#include <string>
#include <utility>

#include "core/ascii.hpp"
#include "core/families.hpp"
#include "core/quote.hpp"

namespace charsift::options {
namespace {

template <typename Value>
Value choose(std::string_view option, std::string_view given,
             std::initializer_list<std::pair<std::string_view, Value>> choices) {
  const auto plain = [](char c) { return c == '_' ? '-' : to_lower(c); };
  for (const auto& [word, value] : choices) {
    if (std::ranges::equal(given, word, {}, plain)) return value;
  }
  std::string words;
  for (const auto& choice : choices) words.append(words.empty() ? "" : ", ").append(choice.first);
  throw std::invalid_argument(std::string(option) + " must be one of " + words + "; not " + quote_bytes(given));
}

bool flag(std::string_view option, std::string_view given) {
  return choose<bool>(option, given, {{"true", true}, {"false", false}});
}

void add_candidates(std::string_view list, std::vector<Encoding>& candidates) {
  while (!(list = trim_start(list, ", ")).empty()) {
    const Encoding candidate = encoding(trim(take_until(list, ",")));
    if (!is_detectable(candidate)) throw std::invalid_argument(std::string(name(candidate)) + " cannot be detected");
    candidates.push_back(candidate);
  }
}

}  // namespace

Encoding encoding(std::string_view typed) {
  if (const auto found = encoding_for_name(typed)) return *found;
  const auto near = suggest_encoding(typed);
  throw UnknownEncoding("unknown encoding " + quote_bytes(typed) +
                        (near ? "; did you mean " + std::string(name(*near)) + "?" : ""));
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

Context context(std::string_view word) {
  using enum Context;
  return choose<Context>("context", word,
                         {{"text", text},
                          {"attribute", attribute},
                          {"unquoted", unquoted},
                          {"xml", xml},
                          {"xml-attribute", xml_attribute},
                          {"xhtml", xhtml}});
}

ReferenceStyle style(std::string_view word) {
  using enum ReferenceStyle;
  return choose<ReferenceStyle>("style", word, {{"decimal", decimal}, {"hex", hex}, {"named", named}});
}

PercentSet percent_set(std::string_view word) {
  using enum PercentSet;
  return choose<PercentSet>("set", word,
                            {{"component", component},
                             {"path", path},
                             {"query", query},
                             {"special-query", special_query},
                             {"fragment", fragment},
                             {"userinfo", userinfo},
                             {"form", PercentSet::form},
                             {"mailto", mailto},
                             {"strict", strict}});
}

Form form(std::string_view word) {
  using enum Form;
  return choose<Form>("form", word, {{"nfc", nfc}, {"nfd", nfd}, {"nfkc", nfkc}, {"nfkd", nfkd}});
}

bool set(SniffOptions& options, std::string_view name, std::string_view value) {
  using enum DocumentType;
  if (name == "content_type") {
    options.content_type = value;
  } else if (name == "encoding") {
    options.from = encoding(value);
  } else if (name == "type") {
    options.type = choose<DocumentType>(
        name, value, {{"html", html}, {"xml", xml}, {"css", css}, {"script", script}, {"json", json}, {"text", text}});
  } else if (name == "file_name") {
    options.file_name = value;
  } else if (name == "trust") {
    options.trust = choose<Trust>(name, value, {{"declared", Trust::declared}, {"bytes", Trust::bytes}});
  } else if (name == "link_charset") {
    options.link_charset = value;
  } else if (name == "hint_url") {
    options.url = value;
  } else if (name == "hint_language") {
    options.language = value;
  } else if (name == "candidates") {
    add_candidates(value, options.candidates);
  } else if (name == "default") {
    options.fallback = encoding(value);
  } else {
    return false;
  }
  return true;
}

bool set(TranscodeOptions& options, std::string_view name, std::string_view value) {
  using enum Unmappable;
  if (name == "errors") {
    options.malformed = choose<Malformed>(name, value, {{"fail", Malformed::fail}, {"replace", Malformed::replace}});
  } else if (name == "unmappable") {
    options.unmappable = choose<Unmappable>(name, value,
                                            {{"fail", fail},
                                             {"html", html},
                                             {"xml", xml},
                                             {"css", css},
                                             {"json", json},
                                             {"translit", translit},
                                             {"question", question},
                                             {"skip", skip}});
  } else if (name == "bom") {
    options.bom =
        choose<WriteBom>(name, value, {{"add", WriteBom::add}, {"strip", WriteBom::strip}, {"keep", WriteBom::keep}});
  } else if (name == "declare") {
    options.declare = flag(name, value);
  } else {
    return set(options.source, name, value);
  }
  return true;
}

bool set(RepairOptions& options, std::string_view name, std::string_view value) {
  if (name == "references") {
    options.references = flag(name, value);
  } else if (name == "typography") {
    options.typography = flag(name, value);
  } else {
    return false;
  }
  return true;
}

bool set(EscapeOptions& options, std::string_view name, std::string_view value) {
  if (name == "style") {
    options.style = style(value);
  } else if (name == "ascii") {
    options.ascii = flag(name, value);
  } else {
    return false;
  }
  return true;
}

}  // namespace charsift::options
