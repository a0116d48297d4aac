#pragma once

#include <functional>
#include <optional>
#include <string>

namespace charsift::unicode {

/// The closest spelling of `character`, in UTF-8, that uses only what the target holds; the same in every locale.
/// It is empty for a stray combining mark or an invisible character. Han characters have none, because their reading
/// depends on the language. The spelling may hold markup characters such as `<` and `"`.
[[nodiscard]] std::optional<std::string> approximate(char32_t character,
                                                     const std::function<bool(char32_t)>& target_holds);

}  // namespace charsift::unicode
