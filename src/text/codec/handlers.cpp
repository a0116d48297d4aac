#include "text/codec/handlers.hpp"

#include <stdexcept>
#include <string>

namespace charsift {

bool is_built_in(Encoding encoding) noexcept { return encoding <= Encoding::utf_32le; }

Encoding codec::require_built_in(Encoding encoding) {
  if (is_built_in(encoding)) return encoding;
  throw std::invalid_argument(std::string(name(encoding)) +
                              " is not a web encoding; use charsift::Transcoder, which the full library has");
}

}  // namespace charsift
