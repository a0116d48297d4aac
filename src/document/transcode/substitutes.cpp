#include "document/transcode/substitutes.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/utf8.hpp"
#include "text/escape/reference.hpp"
#include "text/unicode/transliterate.hpp"

namespace charsift::transcoding {
namespace {

using markup::Dialect;

ContextTracker tracker_for(Unmappable policy, DocumentType type, bool type_is_guessed) {
  if (policy == Unmappable::css) return ContextTracker(Syntax::css);
  if (policy == Unmappable::json) return ContextTracker(Syntax::script);
  const bool references = policy == Unmappable::html || policy == Unmappable::xml;
  if (!references && policy != Unmappable::translit) return ContextTracker(Syntax::plain);
  if (policy == Unmappable::xml && (type_is_guessed || type == DocumentType::text)) return ContextTracker(Dialect::xml);
  switch (type) {
    case DocumentType::html:
      return ContextTracker(Dialect::html);
    case DocumentType::xml:
      return ContextTracker(Dialect::xml);
    case DocumentType::css:
      return ContextTracker(Syntax::css);
    case DocumentType::text:
      return references ? ContextTracker(Dialect::html) : ContextTracker(Syntax::plain);
    default:
      return ContextTracker(Syntax::script);
  }
}

// Whether `&#N;` is read as that character. HTML remaps most C1 controls; XML forbids most C0 controls.
bool has_reference(char32_t character, bool xml) {
  if (xml)
    return character >= 0x20 ? character != 0xFFFE && character != 0xFFFF : is_space(static_cast<char>(character));
  return !in_range(character, 0x80, 0x9F) ||
         std::u32string_view(U"\x81\x8D\x8F\x90\x9D").find(character) != std::u32string_view::npos;
}

// After a backslash, which made the character stand for itself, that backslash begins the escape.
std::string spell(char32_t character, Syntax context, bool after_backslash) {
  const auto number = static_cast<std::uint32_t>(character);
  const std::string_view backslash = after_backslash ? "" : "\\";
  if (context == Syntax::references) {
    char spelt[escaping::max_numeric_size];
    return {spelt, escaping::write_numeric(character, false, spelt)};
  }
  if (context == Syntax::cdata) return fmt::format("]]>&#{};<![CDATA[", number);
  if (context == Syntax::css) return fmt::format("{}{:X} ", backslash, number);
  if (character <= 0xFFFF) return fmt::format("{}u{:04x}", backslash, number);
  return fmt::format("{}u{:04x}\\u{:04x}", backslash, std::uint16_t{lead_surrogate(character)},
                     std::uint16_t{trail_surrogate(character)});
}

bool has_escapes(Syntax context) { return context != Syntax::plain && context < Syntax::comment; }

// The ASCII characters that can end or begin something in a context.
bool is_syntax(char32_t character, Syntax context, bool unquoted) {
  if (character < 0x20) return true;
  const auto among = [character](std::string_view set) {
    return is_ascii(character) && set.find(static_cast<char>(character)) != std::string_view::npos;
  };
  switch (context) {
    case Syntax::references:
      return among("<>&\"'") || (unquoted && among(" =`"));
    case Syntax::cdata:
      return among("]>");
    case Syntax::script:
    case Syntax::css:
      return among("<>\"'`\\/*${}") || (context == Syntax::css && among("();"));
    default:
      return among("<>\"'-?[]");
  }
}

}  // namespace

Substitutes::Substitutes(const TranscodeOptions& options, DocumentType type, bool type_is_guessed, Holds holds)
    : policy_(options.unmappable),
      is_prose_(type == DocumentType::text),
      escapes_comments_(options.escape_comments),
      holds_(std::move(holds)),
      tracker_(tracker_for(policy_, type, type_is_guessed)) {}

Substitute Substitutes::choose(char32_t character) {
  switch (policy_) {
    case Unmappable::fail:
      return {Outcome::refused};
    case Unmappable::skip:
      return {Outcome::lost};
    case Unmappable::question:
      return {Outcome::lost, "?"};
    case Unmappable::translit:
      return approximate(character);
    default:
      return escape(character);
  }
}

Substitute Substitutes::escape(char32_t character) const {
  Syntax context = tracker_.context();
  if (!has_escapes(context)) {
    if (!is_prose_ && (context != Syntax::comment || !escapes_comments_))
      return {Outcome::refused, {}, tracker_.obstacle()};
    context = Syntax::references;
  }
  if ((context == Syntax::references || context == Syntax::cdata) && !has_reference(character, tracker_.is_xml())) {
    return {Outcome::refused, {}, "for a control character or noncharacter"};
  }
  return {Outcome::escaped, spell(character, context, tracker_.after_backslash())};
}

Substitute Substitutes::approximate(char32_t character) {
  const auto [entry, is_new] = approximations_.try_emplace(character);
  if (is_new) entry->second = unicode::approximate(character, holds_);
  Substitute result{entry->second ? Outcome::approximated : Outcome::lost, entry->second.value_or("?")};
  const Syntax context = tracker_.context();
  if (context == Syntax::plain) return result;
  // Any other spelling would make it another name.
  if (context == Syntax::name) return {Outcome::refused, {}, tracker_.obstacle()};

  bool completes_syntax = tracker_.after_unfinished_syntax();
  // Dropping the character would let its neighbours meet.
  if (result.text.empty() && completes_syntax && has_escapes(context)) return escape(character);
  const std::string spelling = result.text.empty() && completes_syntax ? "_" : std::exchange(result.text, {});
  for (std::string_view rest = spelling; !rest.empty(); completes_syntax = false) {
    const char32_t next = take_code_point(rest);
    if (!is_syntax(next, context, tracker_.in_unquoted_value()) && !(completes_syntax && is_ascii(next))) {
      append_utf8(result.text, next);
    } else if (has_escapes(context)) {
      result.text += spell(next, context, completes_syntax && tracker_.after_backslash());
    } else {
      result.text += '_';
    }
  }
  return result;
}

}  // namespace charsift::transcoding
