#include "text/repair/story.hpp"

namespace charsift::repair {
namespace {

std::string describe(Cause cause) {
  const int number = static_cast<int>(cause);
  if (cause >= Cause::first_legacy) {
    const auto encoding = static_cast<Encoding>(number - static_cast<int>(Cause::first_legacy));
    return std::string(name(encoding)) + " in place of UTF-8";
  }
  if (cause < Cause::controls) {
    const Misreading& misreading = misreadings[number - 1];
    return std::string(name(misreading.written)) + " read as " + std::string(name(misreading.read_as));
  }
  constexpr std::string_view others[] = {
      "windows-1252 read as ISO-8859-1",
      "UTF-16 surrogates written as UTF-8 (CESU-8)",
      "UTF-8 that lost a byte",
      "escaped as a character reference",
      "typographic form",
      "not normalized",
  };
  return std::string(others[number - static_cast<int>(Cause::controls)]);
}

}  // namespace

std::string Story::tell() const {
  std::string text;
  for (std::uint64_t rest = causes; rest != 0;) {
    const std::uint64_t cause = rest & 0xFF;
    int times = 0;
    for (; (rest & 0xFF) == cause; rest >>= 8) ++times;
    if (!text.empty()) text += ", then ";
    text += describe(static_cast<Cause>(cause));
    if (times > 1) text += times == 2 ? ", twice" : ", " + std::to_string(times) + " times";
  }
  return text;
}

}  // namespace charsift::repair
