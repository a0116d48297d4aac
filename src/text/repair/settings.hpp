#pragma once

#include <string>
#include <string_view>

#include "charsift/repair.hpp"

namespace charsift::repair {

/// The public options, and what only the library's own callers choose.
struct Settings {
  RepairOptions options;
  /// Serves `options.form`. The core has no normalization, so the full library passes `charsift::normalize` in.
  std::string (*normalize)(std::string_view, Form) = nullptr;
};

/// Throws `std::invalid_argument` for settings that cannot be followed.
[[nodiscard]] Settings checked(Settings settings);

/// Whether text in `encoding` can stand in one file with UTF-8: it has no modes, and ASCII is itself in it.
[[nodiscard]] bool is_legacy_extension_of_ascii(Encoding encoding) noexcept;

}  // namespace charsift::repair
