#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "base/ascii.hpp"

namespace charsift {

/// https://www.rfc-editor.org/rfc/rfc9110#name-tokens
inline bool is_token(std::string_view text) {
  static constexpr auto allowed = [] {
    std::array<bool, 256> all{};
    for (char c = '0'; c <= 'z'; ++c) all[c] = is_alnum(c);
    for (const char c : std::string_view("!#$%&'*+-.^_`|~")) all[c] = true;
    return all;
  }();
  return !text.empty() && std::ranges::all_of(text, [](unsigned char c) { return allowed[c]; });
}

}  // namespace charsift
