#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/encoding.hpp"

// https://www.rfc-editor.org/rfc/rfc9110#section-12.5.2. Join repeated headers with ", ".
namespace charsift {

struct AcceptedCharset {
  std::string name;    ///< In lower case; `*` stands for all that are not listed.
  int quality = 1000;  ///< In thousandths; 0 refuses.

  friend bool operator==(const AcceptedCharset&, const AcceptedCharset&) = default;
};

/// The members of the header, in its order. Malformed ones are left out.
[[nodiscard]] std::vector<AcceptedCharset> parse_accept_charset(std::string_view header);

/// Those of `offered` that the client accepts, best first, and in the order offered where it has no preference. A
/// header with no member accepts all. A name means what it really holds: `iso-8859-1` does not accept windows-1252.
[[nodiscard]] std::vector<Encoding> negotiate_charset(std::string_view header, std::span<const Encoding> offered);

}  // namespace charsift
