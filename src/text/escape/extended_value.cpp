#include <algorithm>
#include <stdexcept>

#include "base/hex.hpp"
#include "charsift/decoder.hpp"
#include "charsift/url.hpp"

namespace charsift {
namespace {

constexpr bool is_attr_char(char c) noexcept {
  return is_alnum(c) || std::string_view("!#$&+-.^_`|~").find(c) != std::string_view::npos;
}

bool is_language(std::string_view tag) noexcept {
  return std::ranges::all_of(tag, [](char c) { return is_alnum(c) || c == '-'; });
}

}  // namespace

std::optional<ExtendedValue> parse_extended_value(std::string_view value) {
  value = trim(value);
  const std::optional<Encoding> encoding = encoding_for_label(take_until(value, "'"));
  if (!encoding || !take_prefix(value, "'")) return std::nullopt;
  const std::string_view language = take_until(value, "'");
  if (!is_language(language) || !take_prefix(value, "'")) return std::nullopt;
  for (std::size_t at = 0; at < value.size(); ++at) {
    // Many servers use `encodeURIComponent`, which leaves these four.
    const bool tolerated = std::string_view("'()*").find(value[at]) != std::string_view::npos;
    if (!is_attr_char(value[at]) && !tolerated && !starts_with_escape(value.substr(at))) return std::nullopt;
  }
  Result text = decode(percent_decode(value), *encoding, {.on_error = OnError::fail, .bom = Bom::keep});
  if (!text.ok()) return std::nullopt;
  return ExtendedValue{std::move(text.text), std::string(language)};
}

std::string serialize_extended_value(const ExtendedValue& value) {
  if (!is_language(value.language))
    throw std::invalid_argument("a language tag holds only letters, digits and hyphens");
  std::string result = "UTF-8'" + value.language + "'";
  for (const char& c : value.text)
    result += is_attr_char(c) ? std::string(1, c) : percent_encode({&c, 1}, {PercentSet::strict});
  return result;
}

}  // namespace charsift
