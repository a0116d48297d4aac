#include "text/unicode/host_name.hpp"

#include <unicode/uidna.h>

#include <cstdint>

#include "base/whole_text.hpp"

namespace charsift::unicode {

std::string host_in_ascii(std::string_view host) {
  constexpr std::int32_t longest = 1024;
  if (is_all_ascii(host) || host.size() > longest) return std::string(host);
  UErrorCode error = U_ZERO_ERROR;
  UIDNA* const idna = uidna_openUTS46(UIDNA_CHECK_BIDI | UIDNA_CHECK_CONTEXTJ | UIDNA_NONTRANSITIONAL_TO_ASCII, &error);
  UIDNAInfo info = UIDNA_INFO_INITIALIZER;
  char ascii[longest];
  const std::int32_t size =
      uidna_nameToASCII_UTF8(idna, host.data(), static_cast<std::int32_t>(host.size()), ascii, longest, &info, &error);
  uidna_close(idna);
  // Browsers allow hyphens anywhere.
  constexpr std::uint32_t harmless = UIDNA_ERROR_LEADING_HYPHEN | UIDNA_ERROR_TRAILING_HYPHEN | UIDNA_ERROR_HYPHEN_3_4;
  if (U_FAILURE(error) != 0 || (info.errors & ~harmless) != 0) return std::string(host);
  const std::string_view converted(ascii, size);
  // A few characters map to the delimiters of a URL, which would name another host.
  return std::string(converted.find_first_of("/?#@:\\ ") == std::string_view::npos ? converted : host);
}

}  // namespace charsift::unicode
