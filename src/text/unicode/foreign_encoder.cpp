#include <unicode/ucnv.h>
#include <unicode/uniset.h>

#include <iterator>

#include "base/utf8.hpp"
#include "text/unicode/foreign_codec.hpp"
#include "text/unicode/icu.hpp"

namespace charsift {

struct ForeignEncoder::Repertoire {
  icu::UnicodeSet characters;
};

ForeignEncoder::ForeignEncoder(Encoding encoding) : page_(unicode::load_code_page(encoding)) {
  if (page_) return;
  converter_ = unicode::Converter(encoding);
  auto repertoire = std::make_shared<Repertoire>();
  UErrorCode error = U_ZERO_ERROR;
  ucnv_getUnicodeSet(converter_.get(), repertoire->characters.toUSet(), UCNV_ROUNDTRIP_SET, &error);
  unicode::require(error, name(encoding));
  repertoire->characters.freeze();
  repertoire_ = std::move(repertoire);
}

bool ForeignEncoder::holds(char32_t character) const noexcept {
  if (page_) return page_->holds(character);
  return is_scalar_value(character) && repertoire_->characters.contains(static_cast<UChar32>(character)) != 0;
}

// Gives ICU one character, or the end if `units` is empty. With more at once, SCSU's bytes would depend on the chunks.
bool ForeignEncoder::convert(std::u16string_view units) {
  char bytes[64];
  char* bytes_end = bytes;
  const char16_t* source = units.data();
  UErrorCode error = U_ZERO_ERROR;
  ucnv_fromUnicode(converter_.get(), &bytes_end, std::end(bytes), &source, source + units.size(), nullptr,
                   static_cast<UBool>(units.empty()), &error);
  backlog_.bytes.append(bytes, bytes_end);
  return U_SUCCESS(error) != 0;
}

Progress ForeignEncoder::run(std::string_view in, std::span<char> out, bool last) {
  std::size_t read = 0, written = 0;
  while (true) {
    if (!backlog_.bytes.empty() && !backlog_.drain(out, written)) return {Status::output_full, read, written};
    if (read == in.size() && carry_.empty()) {
      if (page_ || !last || finished_ || offset_ == 0) return {Status::input_empty, read, written};
      finished_ = true;
      convert(u"");
      continue;
    }
    if (written == out.size()) return {Status::output_full, read, written};

    const std::size_t carried = carry_.size();
    std::string_view bytes = in.substr(read, 4);
    if (carried > 0) bytes = carry_.append(bytes);
    const auto [code_point, size] = unicode::first_character(bytes);
    if (code_point < 0 && !last && unicode::unfinished_size(bytes) == bytes.size()) {
      if (carried == 0) carry_ = bytes;
      return {Status::input_empty, in.size(), written};
    }
    carry_.clear();
    read += size - carried;
    offset_ += size;

    const auto character = static_cast<char32_t>(code_point);
    bool mapped = holds(character);
    if (mapped && page_) {
      out[written++] = page_->bytes[character];
    } else if (mapped) {
      const bool astral = character > 0xFFFF;
      const char16_t units[] = {astral ? lead_surrogate(character) : static_cast<char16_t>(character),
                                trail_surrogate(character)};
      mapped = convert({units, astral ? 2U : 1U});
    }
    if (mapped) continue;
    faults_.add({offset_ - size, offset_});
    if (code_point < 0) return {Status::malformed, read, written};
    unmappable_ = character;
    return {Status::unmappable, read, written};
  }
}

}  // namespace charsift
