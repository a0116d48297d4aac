#include "text/unicode/transliterate.hpp"

#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utrans.h>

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
  std::u32string_view plain;
};

// Tried in order, before anything that ICU offers: its rules lack these, or give what no editor would.
// clang-format off
constexpr Fold folds[] = {
    {U"‘’‚‛′‵ʹʻʼʽ´", U"'"}, {U"“”„‟″‶ʺ〝〞〟", U"\""}, {U"‹〈⟨", U"<"}, {U"›〉⟩", U">"}, {U"«《≪", U"<<"}, {U"»》≫", U">>"},
    {U"‐‑‒–−⁃﹘﹣", U"-"}, {U"―", U"—"}, {U"—", U"―"}, {U"—―⸺⸻", U"--"},
    {U"‣∙▪●◦■○", U"•"}, {U"•‣∙▪●◦■○★☆∗", U"*"}, {U"・‧⋅", U"·"}, {U"·。", U"."}, {U"、", U","},
    {U"\u2007\u202F", U"\u00A0"}, {U"\u0085\u2028\u2029", U"\n"},
    {U"〜", U"～"}, {U"～", U"〜"}, {U"〜˜∼≈", U"~"}, {U"‖", U"∥"}, {U"ˆ", U"^"}, {U"¨", U"\""}, {U"¯‾", U"-"}, {U"¸", U","},
    {U"⁄∕÷", U"/"}, {U"×", U"x"}, {U"±", U"+/-"}, {U"≤", U"<="}, {U"≥", U">="}, {U"≠", U"!="}, {U"¦", U"|"},
    {U"←", U"<-"}, {U"→", U"->"}, {U"↔", U"<->"}, {U"⇐", U"<="}, {U"⇒", U"=>"}, {U"⇔", U"<=>"},
    {U"©", U"(C)"}, {U"®", U"(R)"}, {U"™", U"(TM)"}, {U"†", U"+"}, {U"‡", U"++"}, {U"‰", U"o/oo"}, {U"°", U"deg"},
    {U"§", U"S"}, {U"¶", U"P"}, {U"¡", U"!"}, {U"¿", U"?"}, {U"µ", U"μ"}, {U"μ", U"µ"}, {U"µ", U"u"},
    {U"€", U"EUR"}, {U"£", U"GBP"}, {U"¥", U"JPY"}, {U"¢", U"c"}, {U"₽", U"RUB"}, {U"₹", U"INR"}, {U"₩", U"KRW"},
    {U"₴", U"UAH"}, {U"₪", U"ILS"}, {U"₫", U"VND"}, {U"₺", U"TRY"},
    {U"ș", U"ş"}, {U"Ș", U"Ş"}, {U"ț", U"ţ"}, {U"Ț", U"Ţ"}, {U"ə", U"e"}, {U"Ə", U"E"},
    // ICU writes these with accents, and without them ж would read as з.
    {U"ж", U"zh"}, {U"Ж", U"Zh"}, {U"х", U"kh"}, {U"Х", U"Kh"}, {U"ц", U"ts"}, {U"Ц", U"Ts"}, {U"ч", U"ch"}, {U"Ч", U"Ch"},
    {U"ш", U"sh"}, {U"Ш", U"Sh"}, {U"щ", U"shch"}, {U"Щ", U"Shch"}, {U"ю", U"yu"}, {U"Ю", U"Yu"}, {U"я", U"ya"}, {U"Я", U"Ya"},
};
// clang-format on

// What ICU's rules make of one character: ASCII for Latin letters and for signs, and Latin letters for other scripts.
std::u32string transliterated(char32_t character, bool is_latin) {
  struct Close {
    void operator()(UTransliterator* rules) const noexcept { utrans_close(rules); }
  };
  // Each takes tens of milliseconds to make, and is not safe to use from two threads.
  static std::mutex mutex;
  static std::unique_ptr<UTransliterator, Close> to_ascii, to_latin;
  const std::scoped_lock lock(mutex);
  UErrorCode error = U_ZERO_ERROR;
  auto& rules = is_latin ? to_ascii : to_latin;
  if (!rules)
    rules.reset(
        utrans_openU(is_latin ? u"Latin-ASCII" : u"Any-Latin", -1, UTRANS_FORWARD, nullptr, 0, nullptr, &error));
  constexpr std::int32_t room = 128;
  char16_t text[room] = {static_cast<char16_t>(character)};
  if (character > 0xFFFF) text[0] = lead_surrogate(character), text[1] = trail_surrogate(character);
  std::int32_t size = character > 0xFFFF ? 2 : 1, limit = size;
  utrans_transUChars(rules.get(), text, &size, room, 0, &limit, &error);
  require(error, "transliteration rules");
  return to_code_points({text, static_cast<std::size_t>(size)});
}

class Speller {
 public:
  explicit Speller(const Holds& holds) : holds_(holds) {}

  [[nodiscard]] std::optional<std::string> spell(char32_t character, int depth) const {
    if (auto same = verbatim({&character, 1})) return same;
    if (depth == 0) return std::nullopt;
    for (const Fold& fold : folds) {
      if (fold.characters.find(character) == std::u32string_view::npos) continue;
      if (auto plain = verbatim(fold.plain)) return plain;
    }
    const auto code_point = static_cast<UChar32>(character);
    const std::uint32_t category = U_GET_GC_MASK(code_point);
    if ((category & U_GC_ZS_MASK) != 0) return verbatim(U" ");
    if (u_hasBinaryProperty(code_point, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0) return "";
    if (auto parts = decomposed(character, depth)) return parts;
    if ((category & U_GC_ND_MASK) != 0) return verbatim(std::u32string(1, U'0' + u_charDigitValue(code_point)));
    if (auto latin = (category & U_GC_C_MASK) == 0 ? romanized(character, depth) : std::nullopt) return latin;
    if ((category & (U_GC_MN_MASK | U_GC_ME_MASK)) != 0) return "";
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::optional<std::string> verbatim(std::u32string_view text) const {
    std::string result;
    for (const char32_t character : text) {
      if (!is_scalar_value(character) || !holds_(character)) return std::nullopt;
      append_utf8(result, character);
    }
    return result;
  }

  [[nodiscard]] std::optional<std::string> spell_each(std::u32string_view text, int depth) const {
    std::string result;
    for (const char32_t character : text) {
      const auto part = spell(character, depth - 1);
      if (!part) return std::nullopt;
      result += *part;
    }
    return result;
  }

  // One level at a time, so that a letter loses only the accents that it must.
  [[nodiscard]] std::optional<std::string> decomposed(char32_t character, int depth) const {
    const UNormalizer2* compatibility = normalizer<Form::nfkc>();
    std::u32string parts = decomposition(unorm2_getRawDecomposition, compatibility, character);
    if (parts.empty()) return std::nullopt;
    // A negated symbol without its stroke would say the opposite.
    if (parts.find(U'\u0338') != std::u32string::npos) return verbatim(parts);
    // Without the space, 1½ would read 11/2.
    if (u_getIntPropertyValue(static_cast<UChar32>(character), UCHAR_DECOMPOSITION_TYPE) == U_DT_FRACTION)
      parts.insert(parts.begin(), U' ');
    // A letter and two accents: the second may fit where the first does not, as the circumflex of ệ does.
    if (parts.size() == 2 && !holds_(parts[0])) {
      std::u32string inner = decomposition(unorm2_getRawDecomposition, compatibility, parts[0]);
      const UChar32 other = inner.empty() ? -1
                                          : unorm2_composePair(compatibility, static_cast<UChar32>(inner[0]),
                                                               static_cast<UChar32>(parts[1]));
      if (other > 0 && holds_(static_cast<char32_t>(other)))
        parts = inner.replace(0, 1, 1, static_cast<char32_t>(other));
    }
    return spell_each(parts, depth);
  }

  [[nodiscard]] std::optional<std::string> romanized(char32_t character, int depth) const {
    UErrorCode error = U_ZERO_ERROR;
    const UScriptCode script = uscript_getScript(static_cast<UChar32>(character), &error);
    if (script == USCRIPT_HAN || script == USCRIPT_INHERITED) return std::nullopt;
    const std::u32string text = transliterated(character, script == USCRIPT_LATIN || script == USCRIPT_COMMON);
    if (text.find(character) != std::u32string::npos) return std::nullopt;
    return spell_each(text, depth);
  }

  const Holds& holds_;
};

}  // namespace

std::optional<std::string> approximate(char32_t character, const Holds& target_holds) {
  constexpr int deepest = 8;  // More than any chain of decompositions and rules needs.
  return Speller(target_holds).spell(character, deepest);
}

}  // namespace charsift::unicode
