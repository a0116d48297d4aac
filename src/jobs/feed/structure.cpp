#include "jobs/feed/structure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/ascii.hpp"

namespace charsift::feed {
namespace {

using markup::Part;

// What is beyond ASCII is reported as a character that no reference can stand for.
constexpr bool can_start_name(char c) { return is_alpha(c) || c == '_' || c == ':' || (c & 0x80) != 0; }
constexpr bool can_continue_name(char c) { return can_start_name(c) || is_digit(c) || c == '-' || c == '.'; }

bool is_name(std::string_view text) {
  return !text.empty() && can_start_name(text[0]) && std::ranges::all_of(text, can_continue_name);
}

// Takes ` name="value"` if `text` starts with that, and gives the value.
std::optional<std::string_view> take_setting(std::string_view& text, std::string_view name) {
  std::string_view rest = trim_start(text);
  if (rest.size() == text.size() || !take_prefix(rest, name)) return std::nullopt;
  rest = trim_start(rest);
  if (!take_prefix(rest, "=")) return std::nullopt;
  const std::string_view quote = (rest = trim_start(rest)).substr(0, 1);
  if (!take_prefix(rest, "\"") && !take_prefix(rest, "'")) return std::nullopt;
  const std::string_view value = take_until(rest, quote);
  if (!take_prefix(rest, quote)) return std::nullopt;
  text = rest;
  return value;
}

}  // namespace

bool is_xml_declaration(std::string_view text) {
  if (!take_prefix(text, "<?xml")) return false;
  std::string_view version = take_setting(text, "version").value_or("");
  if (!take_prefix(version, "1.") || version.empty() || !std::ranges::all_of(version, is_digit)) return false;
  if (!is_name(take_setting(text, "encoding").value_or("UTF-8"))) return false;
  const std::string_view standalone = take_setting(text, "standalone").value_or("no");
  return (standalone == "yes" || standalone == "no") && trim_start(text) == "?>";
}

bool Structure::add(const article::Run& run) {
  if (!fault_.empty()) return true;
  check(run);
  return fault_.empty();
}

bool Structure::finish() {
  if (!fault_.empty()) return true;
  if (!closer_.empty()) fail(fmt::format("the document ends before {}", closer_));
  if (tag_ != TagState::outside) fail("the document ends inside a tag");
  if (!open_.empty()) fail(fmt::format("the document ends before </{}>", open_.back()));
  if (!has_root_ && !fragment_) fail("the document has no element");
  return fault_.empty();
}

void Structure::check(const article::Run& run) {
  if (run.in_doctype) {
    has_prolog_ = true;
    return;
  }
  switch (run.part) {
    case Part::text:
      if (run.text[0] == '<') return fail("< starts no tag; write &lt; for the character itself");
      if (open_.empty() && !trim_start(run.text).empty()) meet_outside_root("text");
      return;
    case Part::tag_open:
      end_tag_ = run.text.size() == 2;
      tag_ = TagState::ended_word;
      name_.clear();
      attributes_.clear();
      return;
    case Part::tag_name:
      name_ += run.text;
      return check_name(run.text, run.begins);
    case Part::attribute_name:
      if (run.begins) {
        if (tag_ == TagState::attribute_name) return fail_in_tag("an attribute has no value");
        if (tag_ != TagState::spaced || end_tag_) return fail_in_tag("an attribute is out of place");
        if (attributes_.size() == most_attributes)
          return fail_in_tag(fmt::format("there are more than {} attributes", most_attributes));
        attributes_.emplace_back();
        tag_ = TagState::attribute_name;
      }
      attributes_.back() += run.text;
      return check_name(run.text, run.begins);
    case Part::attribute_value:
      if (tag_ != TagState::value) return fail_in_tag("a value has no quotes");
      if (run.text.find('<') != std::string_view::npos) fail_in_tag("a value holds <, which is written &lt;");
      return;
    case Part::tag_filler:
      return check_filler(run.text[0]);
    case Part::tag_close:
      return close_tag();
    case Part::declaration:
      return fail("this declaration is out of place, has no end, or is longer than 950 kB");
    default:
      return check_delimited(run);
  }
}

void Structure::check_delimited(const article::Run& run) {
  if (closer_.empty()) {
    closer_ = run.part == Part::comment ? "-->" : run.part == Part::cdata ? "]]>" : "?>";
    just_opened_ = true;
    if (run.part == Part::cdata && open_.empty()) meet_outside_root("a CDATA section");
    return;
  }
  // The scanner begins a new piece at each dash of a comment.
  if (run.part == Part::comment && std::exchange(after_dash_, run.text == "-") && run.text[0] == '-') {
    fail("a comment holds --");
  }
  if (std::exchange(just_opened_, false) && run.part == Part::instruction) {
    std::string_view rest = run.text;
    const std::string_view target = take_until(rest, ascii_whitespace);
    if (equals_any_case(target, "xml")) fail("an XML declaration is not at the start, or not in lower case");
    if (!is_name(target)) fail("a processing instruction does not start with a name");
  }
  if (run.text == closer_) closer_ = {};
}

void Structure::check_name(std::string_view piece, bool begins) {
  if ((begins && !can_start_name(piece[0])) || !std::ranges::all_of(piece, can_continue_name)) {
    fail_in_tag("a name is not valid");
  }
}

void Structure::check_filler(char filler) {
  using enum TagState;
  if (tag_ == slash || (filler == '/' && end_tag_)) return fail_in_tag("a / is out of place");
  if (is_space(filler)) {
    if (tag_ == ended_word) tag_ = spaced;
  } else if (filler == '=') {
    tag_ = equals;
  } else if (filler != '/') {
    tag_ = tag_ == equals ? value : ended_word;
  } else if (tag_ == attribute_name) {
    fail_in_tag("an attribute has no value");
  } else {
    tag_ = slash;
  }
}

void Structure::close_tag() {
  const TagState state = std::exchange(tag_, TagState::outside);
  if (state == TagState::attribute_name || state == TagState::equals) return fail_in_tag("an attribute has no value");
  if (end_tag_) {
    if (open_.empty()) return fail(fmt::format("</{}> closes nothing", name_));
    if (open_.back() != name_) return fail(fmt::format("</{}> stands where </{}> is due", name_, open_.back()));
    return open_.pop_back();
  }
  if (attributes_.size() > 1) {
    std::ranges::sort(attributes_);
    if (const auto twice = std::ranges::adjacent_find(attributes_); twice != attributes_.end()) {
      return fail_in_tag(fmt::format("the attribute {} stands twice", *twice));
    }
  }
  if (open_.empty() && std::exchange(has_root_, true)) meet_outside_root("an element");
  if (open_.size() == deepest) return fail(fmt::format("elements are nested more than {} deep", deepest));
  if (state != TagState::slash) open_.push_back(name_);
}

void Structure::meet_outside_root(std::string_view what) {
  if (has_prolog_) fail(fmt::format("{} stands outside the root element", what));
  fragment_ = !has_prolog_;
}

void Structure::fail(std::string fault) {
  if (fault_.empty()) fault_ = std::move(fault);
}

void Structure::fail_in_tag(std::string_view fault) { fail(fmt::format("in the tag {}, {}", name_, fault)); }

}  // namespace charsift::feed
