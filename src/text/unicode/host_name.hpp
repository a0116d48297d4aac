#pragma once

#include <string>
#include <string_view>

namespace charsift::unicode {

/// `пример.рф` as `xn--e1afmkfd.xn--p1ai`. A name that has no such form is returned as it is.
/// https://url.spec.whatwg.org/#concept-domain-to-ascii
[[nodiscard]] std::string host_in_ascii(std::string_view host);

}  // namespace charsift::unicode
