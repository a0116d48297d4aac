#include "document/fix/problems.hpp"

#include <fmt/format.h>

#include "base/quote.hpp"
#include "text/repair/warnings.hpp"

namespace charsift::fixing {
namespace {

std::string word_missing_fields(const Problems& problems, Syntax syntax) {
  std::string names;
  for (const std::string& field : problems.missing_fields) names += (names.empty() ? "\"" : " or \"") + field + '"';
  const std::string_view outcome = problems.has_no_field ? ", so nothing is repaired" : "";
  if (syntax == Syntax::json) return fmt::format("no key is named {}{}", names, outcome);
  if (syntax == Syntax::csv) return fmt::format("no column has the title or number {}{}", names, outcome);
  return fmt::format("this is neither JSON nor CSV and has no field {}{}", names, outcome);
}

}  // namespace

std::vector<RepairWarning> word_problems(const Problems& problems, Syntax syntax) {
  std::vector<RepairWarning> all;
  const auto add = [&all](std::string_view code, const Places& places, std::string_view before,
                          std::string_view after) {
    if (places.count > 0) all.push_back({code, fmt::format("{} in {}; {}", before, repair::describe(places), after)});
  };
  if (!problems.missing_fields.empty()) {
    all.push_back({problems.has_no_field ? no_field_found : "missing-field", word_missing_fields(problems, syntax)});
  }
  if (syntax == Syntax::json) {
    add("malformed-syntax", problems.malformed, "this is not JSON", "escapes and keys are not read there");
  } else {
    add("malformed-syntax", problems.malformed, "quotes do not pair up, or a row has more cells than titles,",
        "the columns may be wrong there");
  }
  add("withheld-repair", problems.withheld, "damage is left",
      "its repair would repeat a key, or needs a character that cannot be written there");
  add("duplicate-key", problems.duplicate_keys, "a key is the same as an earlier, repaired one",
      "parsers keep only one of them");
  add("not-utf8", problems.undecoded, "text outside the fields is left in a legacy encoding",
      "the result is not all UTF-8 until it is repaired without fields");

  const auto& label = problems.false_label;
  const std::string says = label ? fmt::format("line {} still declares {}", label->line, quote_bytes(label->text)) : "";
  if (problems.is_changed_dump) {
    all.push_back({"database-dump", fmt::format("this is a database dump{}; charsift sql also converts its character "
                                                "sets and serialized values, and spares its binary columns",
                                                label ? ", now in UTF-8, but " + says : "")});
  } else if (label) {
    all.push_back({"false-declaration", "the text is now UTF-8, but " + says + "; change that to UTF-8"});
  }
  return all;
}

}  // namespace charsift::fixing
