#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/check.hpp"
#include "jobs/check/page.hpp"

// A rule is one header in rules/, which defines a `Rule` of the file's name. The build finds it there.
namespace charsift::checking {

struct Fault {
  std::string_view where;  ///< In the page's text, or pointing nowhere for the header.
  std::string message, advice;
  /// Text for `where`, only if it keeps what a reader sees or restores what was certainly meant.
  std::optional<std::string> safe_fix;
};

/// What one rule has found: the first few faults, and the number of the rest.
class Report {
 public:
  explicit Report(std::size_t most) noexcept : most_(most) {}

  void add(Fault fault) {
    if (!leaves_out_next()) kept.push_back(std::move(fault));
  }
  /// Counts one more fault if there is no room for it, which spares wording it.
  bool leaves_out_next() noexcept {
    const bool is_full = kept.size() >= most_;
    left_out += is_full ? 1 : 0;
    return is_full;
  }

  std::vector<Fault> kept;
  std::uint64_t left_out = 0;

 private:
  std::size_t most_;
};

struct Example {
  std::string_view content;  ///< `[1 kB]` stands for that much text.
  std::string_view file_name = "page.html";
  std::string_view content_type;
  std::optional<Encoding> saved_as;  ///< With a byte order mark. If not given, `content` is the bytes.

  [[nodiscard]] std::string bytes() const;
};

struct Rule {
  std::string_view name;
  std::string_view w3c;  ///< The same check in the W3C's Internationalization Checker, if it has one.
  Severity severity;
  std::string_view summary;  ///< What it finds, as a phrase.
  std::string_view why;
  std::string_view safe_fix;  ///< What `--fix` does, if anything.
  Example bad, good;          ///< No rule at all finds fault with `good`.
  void (*check)(const Page&, Report&);
};

/// Sorted by name.
[[nodiscard]] std::span<const Rule> all_rules() noexcept;

/// By its own name or the W3C's, in any case. Throws `std::invalid_argument`, with suggestions, if there is none.
[[nodiscard]] const Rule& find_rule(std::string_view name);

}  // namespace charsift::checking
