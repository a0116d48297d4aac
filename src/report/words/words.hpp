#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "charsift/document_repair.hpp"
#include "charsift/encoding.hpp"
#include "charsift/escape.hpp"
#include "charsift/normalize.hpp"
#include "charsift/percent.hpp"
#include "charsift/transcode.hpp"

// The words for options' values, which are the same in the command, in Python and in C. Every function here throws
// `std::invalid_argument` for a wrong one, with a message that says what is allowed.
namespace charsift::options {

template <typename Value>
using Word = std::pair<std::string_view, Value>;

inline constexpr Word<DocumentType> types[] = {{"html", DocumentType::html}, {"xml", DocumentType::xml},
                                               {"css", DocumentType::css},   {"script", DocumentType::script},
                                               {"json", DocumentType::json}, {"text", DocumentType::text}};
inline constexpr Word<Syntax> syntaxes[] = {{"auto", Syntax::automatic}, {"text", Syntax::text}, {"json", Syntax::json},
                                            {"csv", Syntax::csv},        {"html", Syntax::html}, {"xml", Syntax::xml}};
inline constexpr Word<Trust> trusts[] = {{"declared", Trust::declared}, {"bytes", Trust::bytes}};
inline constexpr Word<EbcdicNewline> ebcdic_newlines[] = {{"nel", EbcdicNewline::nel}, {"lf", EbcdicNewline::lf}};
inline constexpr Word<Malformed> errors[] = {{"fail", Malformed::fail}, {"replace", Malformed::replace}};
inline constexpr Word<Unmappable> unmappables[] = {
    {"fail", Unmappable::fail},         {"html", Unmappable::html}, {"xml", Unmappable::xml},
    {"css", Unmappable::css},           {"json", Unmappable::json}, {"translit", Unmappable::translit},
    {"question", Unmappable::question}, {"skip", Unmappable::skip}};
inline constexpr Word<WriteBom> boms[] = {{"add", WriteBom::add}, {"strip", WriteBom::strip}, {"keep", WriteBom::keep}};
inline constexpr Word<Form> forms[] = {
    {"nfc", Form::nfc}, {"nfd", Form::nfd}, {"nfkc", Form::nfkc}, {"nfkd", Form::nfkd}};
inline constexpr Word<Context> contexts[] = {
    {"text", Context::text}, {"attribute", Context::attribute},         {"unquoted", Context::unquoted},
    {"xml", Context::xml},   {"xml-attribute", Context::xml_attribute}, {"xhtml", Context::xhtml}};
inline constexpr Word<ReferenceStyle> styles[] = {
    {"decimal", ReferenceStyle::decimal}, {"hex", ReferenceStyle::hex}, {"named", ReferenceStyle::named}};
inline constexpr Word<PercentSet> percent_sets[] = {
    {"component", PercentSet::component}, {"path", PercentSet::path},
    {"query", PercentSet::query},         {"special-query", PercentSet::special_query},
    {"fragment", PercentSet::fragment},   {"userinfo", PercentSet::userinfo},
    {"form", PercentSet::form},           {"mailto", PercentSet::mailto},
    {"strict", PercentSet::strict}};

/// Case does not matter in `given`, and `_` stands for `-`.
[[nodiscard]] bool is_word(std::string_view given, std::string_view word);
[[noreturn]] void refuse(std::string_view option, std::string_view given, std::string_view allowed);

template <typename Value, std::size_t Size>
[[nodiscard]] Value choose(std::string_view option, std::string_view given, const Word<Value> (&words)[Size]) {
  for (const auto& [word, value] : words) {
    if (is_word(given, word)) return value;
  }
  std::string allowed;
  for (const auto& word : words) allowed.append(allowed.empty() ? "" : ", ").append(word.first);
  refuse(option, given, allowed);
}

struct UnknownEncoding : std::invalid_argument {
  using invalid_argument::invalid_argument;
};

[[nodiscard]] Encoding encoding(std::string_view typed);
/// The same, unless nothing can be written in it.
[[nodiscard]] Encoding target(std::string_view typed);
/// Whether a target's name asks for a byte order mark: `utf-8-sig` does, and so does `utf-16`, which names no order.
[[nodiscard]] bool implies_bom(std::string_view typed);
/// Adds names that commas separate. For one that cannot be detected, the message advises `naming_option`.
void add_candidates(std::string_view list, std::vector<Encoding>& candidates, std::string_view naming_option);

inline constexpr std::string_view source_names[] = {"content_type", "encoding",     "type",          "file_name",
                                                    "trust",        "link_charset", "hint_url",      "hint_language",
                                                    "candidates",   "default",      "ebcdic_newline"};

/// Sets one of `source_names` and returns true, or returns false for any other name. `candidates` adds to those that
/// there are.
bool set(SniffOptions& options, std::string_view name, std::string_view value);

}  // namespace charsift::options
