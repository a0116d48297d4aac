#include <new>
#include <optional>

#include "charsift/charsift.h"
#include "charsift/encoding.hpp"

namespace {

// Every name is a whole string literal, so a NUL follows it.
const char* name_or_null(std::optional<charsift::Encoding> encoding) noexcept {
  return encoding ? name(*encoding).data() : nullptr;
}

}  // namespace

const char* charsift_version() { return CHARSIFT_VERSION; }

const char* charsift_encoding_for_name(const char* name) {
  try {
    return name != nullptr ? name_or_null(charsift::encoding_for_name(name)) : nullptr;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

const char* charsift_encoding_at(size_t index) {
  const auto all = charsift::all_encodings();
  return index < all.size() ? name_or_null(all[index]) : nullptr;
}

const char* charsift_encoding_for_label(const char* label) {
  return label != nullptr ? name_or_null(charsift::encoding_for_label(label)) : nullptr;
}
