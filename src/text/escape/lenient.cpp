#include "text/escape/lenient.hpp"

#include "base/utf8.hpp"

namespace charsift::escaping {
namespace {

Reference read_number(std::string_view text, Context context) noexcept {
  Reference reference = read_reference(text, Context::text);
  if (context == Context::xhtml && reference.missing_semicolon) reference.resolved = false;
  return reference;
}

}  // namespace

Reference read_leniently(std::string_view text, Context context) noexcept {
  if (!text.starts_with("&#")) return read_reference(text, context);
  Reference reference = read_number(text, context);
  text.remove_prefix(reference.size);
  if (!reference.resolved || !in_range(reference.number, 0xD800, 0xDBFF) || !text.starts_with("&#")) return reference;
  const Reference trail = read_number(text, context);
  if (!trail.resolved || !in_range(trail.number, 0xDC00, 0xDFFF)) return reference;
  reference.size += trail.size;
  reference.first = reference.number = join_surrogates(reference.number, trail.number);
  reference.error = ReferenceError::none;
  return reference;
}

}  // namespace charsift::escaping
