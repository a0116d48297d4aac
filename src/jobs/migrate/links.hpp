#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/edit.hpp"
#include "jobs/migrate/outline.hpp"
#include "jobs/migrate/site.hpp"

namespace charsift::migration {

/// A link's parts, as views into the document.
struct Url {
  std::string_view path, query;
  bool is_local = true;  ///< It names neither a scheme nor a host.
  bool is_web = true;    ///< Browsers encode its query as the page is encoded.
};

[[nodiscard]] Url parse_url(std::string_view text, const Outline& outline, const Link& link);

/// The file that `link`, in `from`, leads to.
[[nodiscard]] const Entry* target_of(const Site& site, const Entry& from, const Link& link, const Url& url);

/// The file that a form of `page` is sent to.
[[nodiscard]] const Entry* handler_of(const Site& site, const Entry& page, std::string_view text,
                                      const Outline& outline, const Form& form);

/// Spells out the bytes that browsers have sent for the characters of `query`. One that is written as itself went out
/// in `written`, the encoding of the file, and a reference in `shown`, the encoding that the browser was told.
[[nodiscard]] std::vector<Edit> pin_query(std::string_view text, const Outline& outline, const Link& link,
                                          std::string_view query, Encoding written, Encoding shown);

/// Points the percent-encoded legacy names in `path` at the new ones.
[[nodiscard]] std::vector<Edit> follow_renames(std::string_view text, std::string_view path, const Site& site);

}  // namespace charsift::migration
