#include "charsift/accept_charset.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "base/ascii.hpp"
#include "base/families.hpp"
#include "syntax/http/token.hpp"

namespace charsift {
namespace {

constexpr std::string_view blanks = " \t";

// https://www.rfc-editor.org/rfc/rfc9110#section-12.4.2
std::optional<int> parse_weight(std::string_view text) {
  if (!starts_with_any_case(text, "q=")) return std::nullopt;
  text.remove_prefix(2);
  // Java's client has always written `q=.2`.
  if (text.empty() || text == ".") return std::nullopt;
  int quality = take_prefix(text, "1") ? 1000 : 0;
  if (quality == 0) take_prefix(text, "0");
  if (!text.empty() && (!take_prefix(text, ".") || text.size() > 3)) return std::nullopt;
  for (int unit = 100; const char digit : text) {
    if (!is_digit(digit)) return std::nullopt;
    quality += (digit - '0') * unit;
    unit /= 10;
  }
  return quality <= 1000 ? std::optional(quality) : std::nullopt;
}

}  // namespace

std::vector<AcceptedCharset> parse_accept_charset(std::string_view header) {
  std::vector<AcceptedCharset> members;
  do {
    std::string_view member = take_until(header, ",");
    const std::string_view name = trim(take_until(member, ";"), blanks);
    const auto quality = take_prefix(member, ";") ? parse_weight(trim(member, blanks)) : 1000;
    if (quality && is_token(name)) members.push_back({lowercase(name), *quality});
  } while (take_prefix(header, ","));
  return members;
}

std::vector<Encoding> negotiate_charset(std::string_view header, std::span<const Encoding> offered) {
  const std::vector<AcceptedCharset> members = parse_accept_charset(header);
  std::array<std::optional<int>, encoding_count> listed;
  std::optional<int> others;
  const auto list = [&](Encoding encoding, int quality) {
    if (auto& entry = listed[static_cast<std::size_t>(encoding)]; !entry) entry = quality;
  };
  for (const auto& [name, quality] : members) {
    if (name == "*") {
      others = others.value_or(quality);
    } else if (name == "utf-16") {
      list(Encoding::utf_16be, quality);
      list(Encoding::utf_16le, quality);
    } else if (const auto encoding = encoding_for_name(name)) {
      list(*encoding, quality);
    }
  }
  const auto quality_of = [&](Encoding encoding) {
    return members.empty() ? 1000 : listed[static_cast<std::size_t>(encoding)].value_or(others.value_or(0));
  };
  std::vector<Encoding> accepted(offered.begin(), offered.end());
  std::erase_if(accepted, [&](Encoding encoding) { return quality_of(encoding) == 0; });
  std::ranges::stable_sort(accepted, std::ranges::greater{}, quality_of);
  return accepted;
}

}  // namespace charsift
