#include "text/unicode/transliterate.hpp"

#include <unicode/normalizer2.h>
#include <unicode/translit.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <memory>
#include <mutex>
#include <string_view>

#include "base/utf8.hpp"
#include "text/unicode/icu.hpp"

namespace charsift::unicode {
namespace {

using Holds = std::function<bool(char32_t)>;

struct Fold {
  std::u32string_view characters;
  std::u16string_view plain;
};

// Tried in order, before anything that ICU offers: its rules lack these, or give what no editor would.
// clang-format off
constexpr Fold folds[] = {
    {U"‘’‚‛′‵ʹʻʼʽ´", u"'"}, {U"“”„‟″‶ʺ〝〞〟", u"\""}, {U"‹〈⟨", u"<"}, {U"›〉⟩", u">"}, {U"«《≪", u"<<"}, {U"»》≫", u">>"},
    {U"‐‑‒–−⁃﹘﹣", u"-"}, {U"―", u"—"}, {U"—", u"―"}, {U"—―⸺⸻", u"--"},
    {U"‣∙▪●◦■○", u"•"}, {U"•‣∙▪●◦■○★☆∗", u"*"}, {U"・‧⋅", u"·"}, {U"·。", u"."}, {U"、", u","},
    {U"\u2007\u202F", u"\u00A0"}, {U"\u0085\u2028\u2029", u"\n"},
    {U"〜", u"～"}, {U"～", u"〜"}, {U"〜˜∼≈", u"~"}, {U"‖", u"∥"}, {U"ˆ", u"^"}, {U"¨", u"\""}, {U"¯‾", u"-"}, {U"¸", u","},
    {U"⁄∕÷", u"/"}, {U"×", u"x"}, {U"±", u"+/-"}, {U"≤", u"<="}, {U"≥", u">="}, {U"≠", u"!="}, {U"¦", u"|"},
    {U"←", u"<-"}, {U"→", u"->"}, {U"↔", u"<->"}, {U"⇐", u"<="}, {U"⇒", u"=>"}, {U"⇔", u"<=>"},
    {U"©", u"(C)"}, {U"®", u"(R)"}, {U"™", u"(TM)"}, {U"†", u"+"}, {U"‡", u"++"}, {U"‰", u"o/oo"}, {U"°", u"deg"},
    {U"§", u"S"}, {U"¶", u"P"}, {U"¡", u"!"}, {U"¿", u"?"}, {U"µ", u"μ"}, {U"μ", u"µ"}, {U"µ", u"u"},
    {U"€", u"EUR"}, {U"£", u"GBP"}, {U"¥", u"JPY"}, {U"¢", u"c"}, {U"₽", u"RUB"}, {U"₹", u"INR"}, {U"₩", u"KRW"},
    {U"₴", u"UAH"}, {U"₪", u"ILS"}, {U"₫", u"VND"}, {U"₺", u"TRY"},
    {U"ș", u"ş"}, {U"Ș", u"Ş"}, {U"ț", u"ţ"}, {U"Ț", u"Ţ"}, {U"ə", u"e"}, {U"Ə", u"E"},
    // ICU writes these with accents, and without them ж would read as з.
    {U"ж", u"zh"}, {U"Ж", u"Zh"}, {U"х", u"kh"}, {U"Х", u"Kh"}, {U"ц", u"ts"}, {U"Ц", u"Ts"}, {U"ч", u"ch"}, {U"Ч", u"Ch"},
    {U"ш", u"sh"}, {U"Ш", u"Sh"}, {U"щ", u"shch"}, {U"Щ", u"Shch"}, {U"ю", u"yu"}, {U"Ю", u"Yu"}, {U"я", u"ya"}, {U"Я", u"Ya"},
};
// clang-format on

class Speller {
 public:
  explicit Speller(const Holds& holds) : holds_(holds) {}

  std::optional<std::string> spell(UChar32 character, int depth) const {
    if (auto same = verbatim(icu::UnicodeString(character))) return same;
    if (depth == 0) return std::nullopt;
    for (const Fold& fold : folds) {
      if (fold.characters.find(static_cast<char32_t>(character)) == std::u32string_view::npos) continue;
      if (auto plain = verbatim({fold.plain.data(), static_cast<std::int32_t>(fold.plain.size())})) return plain;
    }
    const std::uint32_t category = U_GET_GC_MASK(character);
    if ((category & U_GC_ZS_MASK) != 0) return verbatim(u" ");
    if (u_hasBinaryProperty(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0) return "";
    if (auto parts = decomposed(character, depth)) return parts;
    if ((category & U_GC_ND_MASK) != 0) return verbatim(icu::UnicodeString(u'0' + u_charDigitValue(character)));
    if (auto latin = romanized(character, depth)) return latin;
    if ((category & (U_GC_MN_MASK | U_GC_ME_MASK)) != 0) return "";
    return std::nullopt;
  }

 private:
  std::optional<std::string> verbatim(const icu::UnicodeString& text) const {
    std::string result;
    for (std::int32_t i = 0; i < text.length(); i = text.moveIndex32(i, 1)) {
      const auto character = static_cast<char32_t>(text.char32At(i));
      if (!is_scalar_value(character) || !holds_(character)) return std::nullopt;
      append_utf8(result, character);
    }
    return result;
  }

  std::optional<std::string> spell_each(const icu::UnicodeString& text, int depth) const {
    std::string result;
    for (std::int32_t i = 0; i < text.length(); i = text.moveIndex32(i, 1)) {
      const auto part = spell(text.char32At(i), depth - 1);
      if (!part) return std::nullopt;
      result += *part;
    }
    return result;
  }

  // One level at a time, so that a letter loses only the accents that it must.
  std::optional<std::string> decomposed(UChar32 character, int depth) const {
    const icu::Normalizer2& compatibility = normalizer<icu::Normalizer2::getNFKCInstance>();
    icu::UnicodeString parts;
    if (compatibility.getRawDecomposition(character, parts) == 0) return std::nullopt;
    // A negated symbol without its stroke would say the opposite.
    if (parts.indexOf(u'\u0338') >= 0) return verbatim(parts);
    // Without the space, 1½ would read 11/2.
    if (u_getIntPropertyValue(character, UCHAR_DECOMPOSITION_TYPE) == U_DT_FRACTION) parts.insert(0, u' ');
    // A letter and two accents: the second may fit where the first does not, as the circumflex of ệ does.
    icu::UnicodeString inner;
    if (parts.length() == 2 && !holds_(parts[0]) && compatibility.getRawDecomposition(parts[0], inner) != 0) {
      const UChar32 other = compatibility.composePair(inner[0], parts[1]);
      if (other > 0 && holds_(static_cast<char32_t>(other))) parts = inner.replace(0, 1, other);
    }
    return spell_each(parts, depth);
  }

  std::optional<std::string> romanized(UChar32 character, int depth) const {
    if ((U_GET_GC_MASK(character) & (U_GC_C_MASK)) != 0) return std::nullopt;
    UErrorCode error = U_ZERO_ERROR;
    const UScriptCode script = uscript_getScript(character, &error);
    if (script == USCRIPT_HAN || script == USCRIPT_INHERITED) return std::nullopt;
    icu::UnicodeString text(character);
    {
      // Each takes tens of milliseconds to make, and is not safe to use from two threads.
      static std::mutex mutex;
      static std::unique_ptr<icu::Transliterator> to_ascii, to_latin;
      const std::scoped_lock lock(mutex);
      const bool latin = script == USCRIPT_LATIN || script == USCRIPT_COMMON;
      auto& rules = latin ? to_ascii : to_latin;
      if (!rules)
        rules.reset(icu::Transliterator::createInstance(latin ? "Latin-ASCII" : "Any-Latin", UTRANS_FORWARD, error));
      require(error, "transliteration rules");
      rules->transliterate(text);
    }
    if (text.indexOf(character) >= 0) return std::nullopt;
    return spell_each(text, depth);
  }

  const Holds& holds_;
};

}  // namespace

std::optional<std::string> approximate(char32_t character, const Holds& target_holds) {
  constexpr int deepest = 8;  // More than any chain of decompositions and rules needs.
  return Speller(target_holds).spell(static_cast<UChar32>(character), deepest);
}

}  // namespace charsift::unicode
