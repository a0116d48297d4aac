#include "document/transcode/needless_references.hpp"

#include <utility>

#include "base/utf8.hpp"
#include "charsift/encoder.hpp"
#include "text/escape/reference.hpp"
#include "text/unicode/properties.hpp"

namespace charsift::transcoding {

void NeedlessReferences::read(std::string_view text, bool last, const Listener& on_edit) {
  using markup::Part;
  constexpr std::size_t longest_doctype = 512;
  while (const auto piece = scanner_.next(text, last)) {
    const bool has_references = piece->part == Part::text || piece->part == Part::attribute_value;
    if (!has_references) {
      read_pending(true, on_edit);
      in_part_ = false;
      if (piece->part == Part::declaration) doctype_ += piece->bytes.substr(0, longest_doctype - doctype_.size());
      continue;
    }
    if (!std::exchange(in_part_, true)) {
      pending_offset_ = part_offset_ = piece->offset;
      // In XML, only XHTML's DTD gives HTML's names, and an internal subset could give them another meaning.
      const auto says = [this](std::string_view part) { return doctype_.find(part) != std::string::npos; };
      context_ = scanner_.dialect() == markup::Dialect::html
                     ? (piece->part == Part::text ? Context::text : Context::attribute)
                     : (says("//DTD XHTML") && !says("[") ? Context::xhtml : Context::xml);
    }
    pending_ += piece->bytes;
    read_pending(false, on_edit);
  }
  if (last) read_pending(true, on_edit);
}

void NeedlessReferences::read_pending(bool ends_part, const Listener& on_edit) {
  // No name is longer. A number with more zeros in front is left as it is.
  constexpr std::size_t longest_reference = 40;
  const std::string_view text = pending_;
  std::size_t at = text.find('&');
  for (; at != text.npos && (ends_part || text.size() - at >= longest_reference); at = text.find('&', at + 1)) {
    const auto reference = escaping::read_reference(text.substr(at, longest_reference), context_);
    if (!reference.resolved || reference.missing_semicolon || !is_plain(reference.first)) continue;
    if (reference.second != 0 && !is_plain(reference.second)) continue;
    const std::uint64_t offset = pending_offset_ + at;
    // Behind markup, normalizing would join a mark to that: `>` and U+0338 make `≯`.
    if (offset == part_offset_ && unicode::properties(reference.first).mark) continue;
    Edit edit{{offset, offset + reference.size}};
    append_utf8(edit.replacement, reference.first);
    if (reference.second != 0) append_utf8(edit.replacement, reference.second);
    on_edit(std::move(edit));
  }
  at = std::min(at, text.size());
  pending_.erase(0, at);
  pending_offset_ += at;
}

bool NeedlessReferences::is_plain(char32_t character) const {
  if (character <= 0xA0 || character == replacement_character || !can_encode(target_, character)) return false;
  const unicode::Properties properties = unicode::properties(character);
  return !properties.ignorable && !properties.space && !properties.private_use && !properties.noncharacter;
}

}  // namespace charsift::transcoding
