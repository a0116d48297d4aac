#pragma once

#include "base/ascii.hpp"

namespace charsift {

/// Whether `word` is in a list that spaces separate, in any case.
constexpr bool is_among(std::string_view word, std::string_view list) {
  for (std::size_t at = 0; at + word.size() <= list.size();) {
    const std::size_t end = std::min(list.find(' ', at), list.size());
    if (end - at == word.size() && equals_any_case(list.substr(at, end - at), word)) return true;
    at = end + 1;
  }
  return false;
}

}  // namespace charsift
