#pragma once

#include <string>
#include <string_view>
#include <vector>

// What bears on encodings in a style sheet, found by CSS's own rules for comments, strings, URLs and escapes.
// https://drafts.csswg.org/css-syntax/#tokenization
namespace charsift::markup {

/// All views point into the scanned text.
struct CssOutline {
  struct CharsetRule {
    std::string_view rule;   ///< From the `@` through the `;`, however it is spelt.
    std::string_view label;  ///< Without quotes.
  };
  std::vector<CharsetRule> charset_rules;
  struct Url {
    std::string_view address;  ///< Without quotes, and with its escapes.
    bool is_import;
  };
  std::vector<Url> urls;
  /// The class and id selectors, each with its `.` or `#` and its escapes.
  std::vector<std::string_view> selectors;
};

/// `text` is UTF-8.
[[nodiscard]] CssOutline scan_css(std::string_view text);

/// A name with its escapes read.
[[nodiscard]] std::string unescape_css(std::string_view name);

}  // namespace charsift::markup
