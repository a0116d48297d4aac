#include "document/warnings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/quote.hpp"

namespace charsift::loading {
namespace {

// The arguments are the source, the document's type, the encoding that it names, and what the bytes look like.
std::string word_contradiction(const std::vector<std::string>& arguments, const Vocabulary& vocabulary) {
  const std::string& source = arguments[0];
  const std::string who_says = source == name(Source::bom)        ? "the byte order mark says"
                               : source == name(Source::user)     ? fmt::format("{} says", vocabulary.from)
                               : source == name(Source::fallback) ? fmt::format("undeclared {} is", arguments[1])
                                                                  : fmt::format("the {} says", source);
  return fmt::format("{} {}, but the bytes look like {}", who_says, arguments[2], arguments[3]);
}

bool can_be_overruled(const std::vector<std::string>& arguments) {
  const bool is_final = arguments[0] == name(Source::bom) || arguments[0] == name(Source::user);
  return !is_final && is_detectable(*encoding_for_name(arguments[2]));
}

std::string word(const WarningCode& warning, const Vocabulary& vocabulary) {
  using namespace warning;
  const auto& [code, arguments] = warning;
  if (code == bad_content_type) {
    return fmt::format("the Content-Type {} is ignored: it is not of the form text/html; charset=utf-8",
                       quote_bytes(arguments[0]));
  }
  if (code == bom_overrides_choice) return fmt::format("a {} byte order mark overrides {}", arguments[0], arguments[1]);
  if (code == contradicted) {
    return word_contradiction(arguments, vocabulary) +
           (can_be_overruled(arguments) ? fmt::format("; {} would follow them", vocabulary.trust_bytes) : "");
  }
  if (code == overruled) return word_contradiction(arguments, vocabulary) + ", and are read so";
  if (code == ignored_label || code == refused_label) {
    const std::string fate = code == ignored_label ? "is ignored: " + arguments[3]
                                                   : "is one that browsers refuse, so the whole text becomes U+FFFD";
    const std::string advice =
        arguments[2].empty() ? "" : fmt::format("; if it is true, name {} with {}", arguments[2], vocabulary.from);
    return fmt::format("the {} label {} {}{}", arguments[0], quote_bytes(arguments[1]), fate, advice);
  }
  if (code == mixed_encodings) {
    return fmt::format("some lines are UTF-8, as at \"{}\", and reading them as {} garbles them", arguments[1],
                       arguments[0]);
  }
  if (code == no_encoding_fits) {
    return fmt::format("no known encoding fits the bytes: {} is only the nearest; name the right one with {}",
                       arguments[0], vocabulary.from);
  }
  if (code == uncertain_guess) {
    return fmt::format(
        "nothing declares the encoding: {} is a guess{}; if the text is garbled, name the right one with {}",
        arguments[0], arguments[1].empty() ? "" : fmt::format(", and {} would also fit", arguments[1]),
        vocabulary.from);
  }
  if (code == utf32_in_html) {
    return fmt::format("the bytes look like {0}, which HTML forbids; name it with {1} {0}", arguments[0],
                       vocabulary.from);
  }
  return "white space comes before the XML declaration, which XML parsers refuse";
}

}  // namespace

void warn(Decision& decision, std::string_view code, std::initializer_list<std::string_view> arguments) {
  decision.warning_codes.push_back({code, {arguments.begin(), arguments.end()}});
  decision.warnings.push_back(word(decision.warning_codes.back(), cpp_vocabulary));
}

bool has_warning(const Decision& decision, std::string_view code) {
  return std::ranges::count(decision.warning_codes, code, &WarningCode::name) > 0;
}

std::vector<std::string> word_warnings(const Decision& decision, const Vocabulary& vocabulary) {
  std::vector<std::string> sentences;
  sentences.reserve(decision.warning_codes.size());
  for (const WarningCode& warning : decision.warning_codes) sentences.push_back(word(warning, vocabulary));
  return sentences;
}

}  // namespace charsift::loading
