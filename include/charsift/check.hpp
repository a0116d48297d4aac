#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/finding.hpp"
#include "charsift/sniff.hpp"
#include "charsift/stage.hpp"

// Finds the encoding faults of one document. Part of the full library, not of `charsift::core`.
namespace charsift {

struct CheckOptions {
  SniffOptions source;
  /// Names of rules, or of the W3C checker's checks. If `select` is empty, all run but those in `ignore`.
  std::vector<std::string> select, ignore;
  /// A rule reports at most this many findings, of which the last says how many more there are.
  std::size_t most_per_rule = 50;
  /// Gives the bytes of a linked style sheet, by its `href`. Without it, only the page's own styles are seen.
  std::function<std::optional<std::string>(std::string_view href)> load_style_sheet;
};

struct Checked {
  std::vector<Finding> findings;  ///< In the order of the document.
  bool binary = false;            ///< It is not text, so it has no findings.
};

/// Throws `std::invalid_argument` for an unknown rule.
[[nodiscard]] Checked check(std::string_view bytes, const CheckOptions& options = {});

struct Corrected {
  std::string bytes;
  std::size_t count = 0;  ///< Of the replacements made.
};

/// Makes every `replacement` that `check` offers, including those that only appear once others are made.
[[nodiscard]] Corrected apply_safe_fixes(std::string_view bytes, const CheckOptions& options = {});

}  // namespace charsift
