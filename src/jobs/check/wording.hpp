#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "base/quote.hpp"
#include "base/utf8.hpp"
#include "jobs/check/page.hpp"
#include "jobs/check/remedy.hpp"

// Phrases that several rules use.
namespace charsift::checking {

/// Text from the page in quotes, cut if it is long.
inline std::string in_quotes(std::string_view text) {
  std::size_t size = std::min<std::size_t>(text.size(), 60);
  while (size < text.size() && is_utf8_trail(text[size])) ++size;
  return fmt::format("\"{}{}\"", text.substr(0, size), size < text.size() ? "…" : "");
}

inline std::string code_point(char32_t character) {
  return fmt::format("U+{:04X}", static_cast<std::uint32_t>(character));
}

inline std::string label_of(const Declaration& declaration) { return quote_bytes(declaration.label.substr(0, 64)); }

/// `the meta element says "latin1"`.
inline std::string says(const Declaration& declaration) {
  return fmt::format("{} says {}", declaration.place(), label_of(declaration));
}

/// A name with all beyond ASCII spelt out, since names that differ in normalization look alike.
inline std::string spelt_out(std::string_view name) {
  std::string spelling;
  while (!name.empty() && spelling.size() < 120) {
    const char32_t character = take_code_point(name);
    spelling += is_ascii(character) ? std::string(1, static_cast<char>(character)) : '<' + code_point(character) + '>';
  }
  return name.empty() ? spelling : spelling + "…";
}

}  // namespace charsift::checking
