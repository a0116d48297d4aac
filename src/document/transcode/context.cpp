#include "document/transcode/context.hpp"

#include <algorithm>

#include "base/ascii.hpp"

namespace charsift::transcoding {
namespace {

using markup::Part;

// Longer than the longest name of a reference.
constexpr std::size_t tail_size = 40;

// Other scripts are templates and data blocks, in languages of their own.
bool holds_javascript_or_json(const markup::Tag& script) {
  const markup::Attribute* attribute = script.find("type");
  const std::string type = attribute != nullptr ? lowercase(trim(attribute->value)) : "";
  const auto has = [&](std::string_view word) { return type.find(word) != std::string::npos; };
  return type.empty() || type == "module" || type == "importmap" || type == "speculationrules" || has("javascript") ||
         has("ecmascript") || has("jscript") || has("json");
}

Syntax context_of(Part part, bool script_is_code) {
  switch (part) {
    case Part::text:
    case Part::attribute_value:
      return Syntax::references;
    case Part::script:
      return script_is_code ? Syntax::script : Syntax::verbatim;
    case Part::style:
      return Syntax::css;
    case Part::cdata:
      return Syntax::cdata;
    case Part::comment:
      return Syntax::comment;
    case Part::raw_text:
    case Part::instruction:
    case Part::declaration:
      return Syntax::verbatim;
    default:
      return Syntax::name;
  }
}

}  // namespace

void ContextTracker::read(std::string_view text) {
  if (!scanner_) return;
  while (const auto piece = scanner_->next(text, false)) {
    const markup::Tag* tag = tags_.add(*piece);
    if (tag != nullptr && markup::is_any_of(tag->name, "script")) script_is_code_ = holds_javascript_or_json(*tag);
    part_ = piece->part;
  }
  context_ = context_of(part_, script_is_code_);
}

void ContextTracker::wrote(std::string_view text) {
  const std::size_t backslashes = text.size() - (text.find_last_not_of('\\') + 1);
  after_backslash_ = (backslashes % 2 == 1) != (backslashes == text.size() && after_backslash_);
  tail_ += text.substr(text.size() - std::min(text.size(), tail_size));
  tail_.erase(0, tail_.size() - std::min(tail_.size(), tail_size));
}

std::string_view ContextTracker::obstacle() const noexcept {
  switch (part_) {
    case Part::comment:
      return "in a comment";
    case Part::script:
      return "in a script that is neither JavaScript nor JSON";
    case Part::raw_text:
      return "in an element whose text is taken as it stands";
    case Part::instruction:
      return "in a processing instruction";
    case Part::declaration:
      return "in a document type declaration";
    default:
      return "in the name of a tag or attribute";
  }
}

bool ContextTracker::after_unfinished_syntax() const noexcept {
  const auto ends_in = [this](std::string_view set) { return !tail_.empty() && set.find(tail_.back()) != set.npos; };
  if (context_ == Syntax::cdata) return ends_in("]");
  if (context_ == Syntax::comment) return ends_in("-!");
  if (context_ == Syntax::verbatim && ends_in("?-")) return true;
  if ((context_ == Syntax::script || context_ == Syntax::css) && (after_backslash_ || ends_in("*/$"))) return true;
  if (is_xml() && tail_.ends_with("]]")) return true;
  std::string_view rest = tail_;
  while (!rest.empty() && (is_alnum(rest.back()) || rest.back() == '[')) rest.remove_suffix(1);
  return std::ranges::any_of(std::initializer_list<std::string_view>{"<", "</", "<!", "&", "&#"},
                             [rest](std::string_view opener) { return rest.ends_with(opener); });
}

}  // namespace charsift::transcoding
