#include "jobs/mapping/mapper.hpp"

#include "base/utf8.hpp"
#include "text/escape/reference.hpp"
#include "text/unicode/segments.hpp"

namespace charsift::mapping {

Rule Mapper::decide(char32_t character) const {
  std::string text;
  append_utf8(text, character);
  Rule rule{.starts_segment = unicode::starts_segment(character), .is_nfc = is_normalized(text, Form::nfc)};
  const bool legal = escaping::is_xml_character(character), held = legal && repertoire_.holds(character);

  std::optional<std::u32string> replacement;
  if (table_ != nullptr) {
    if (const auto row = table_->find(character); row != table_->end()) replacement = row->second;
  } else if (legal && !held) {
    replacement = repertoire_.suggest(character);
  }

  if (replacement) {
    rule.fate = *replacement == std::u32string(1, character) ? Fate::kept : Fate::replaced;
    rule.replacement = std::move(*replacement);
  } else {
    rule.fate = held ? Fate::kept : legal ? Fate::unmapped : Fate::illegal;
  }
  return rule;
}

}  // namespace charsift::mapping
