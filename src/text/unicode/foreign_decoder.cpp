#include <unicode/ucnv.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/utf8.hpp"
#include "text/unicode/foreign_codec.hpp"

namespace charsift {
namespace {

constexpr std::size_t longest_character = 4;

}  // namespace

ForeignDecoder::ForeignDecoder(Encoding encoding, OnError on_error)
    : page_(unicode::load_code_page(encoding)), on_error_(on_error) {
  if (!page_) converter_ = unicode::Converter(encoding);
}

Progress ForeignDecoder::run_page(std::string_view in, std::span<char> out) {
  std::size_t read = 0, written = 0;
  while (read < in.size()) {
    if (out.size() - written < longest_character) return {Status::output_full, read, written};
    char32_t character = page_->characters[byte_at(in, read++)];
    ++offset_;
    if (character == unicode::CodePage::hole) {
      faults_.add({offset_ - 1, offset_});
      if (on_error_ == OnError::fail) return {Status::malformed, read, written};
      character = replacement_character;
    }
    written += write_utf8(character, &out[written]);
  }
  return {Status::input_empty, read, written};
}

// Gives ICU one byte, or the end if `byte` is empty, and returns how many it took. Its stateful converters place
// faults by where their input ends, so only a fixed step gives the same result for every chunking.
std::size_t ForeignDecoder::convert(std::string_view byte) {
  char16_t units[32];
  char16_t* units_end = units;
  const char* source = byte.data();
  UErrorCode error = U_ZERO_ERROR;
  ucnv_toUnicode(converter_.get(), &units_end, std::end(units), &source, source + byte.size(), nullptr,
                 static_cast<UBool>(byte.empty()), &error);
  const auto taken = static_cast<std::size_t>(source - byte.data());
  offset_ += taken;
  units_.assign(units, units_end);
  if (!units_.empty()) units_source_ = {std::min(units_source_.end, offset_ - 1), offset_};
  if (U_SUCCESS(error)) {
    finished_ = byte.empty();
    // ICU forgets an HZ lead byte at the end. All else that gives no output there comes in pairs.
    const bool cut_pair = ucnv_getType(converter_.get()) == UCNV_HZ && (offset_ - units_source_.end) % 2 != 0;
    if (finished_ && cut_pair) bad_bytes_ = {offset_ - 1, offset_};
    return taken;
  }

  char invalid[32];
  auto size = static_cast<std::int8_t>(std::size(invalid));
  error = U_ZERO_ERROR;
  ucnv_getInvalidChars(converter_.get(), invalid, &size, &error);
  // Bytes that ICU holds after a fault are those it will read again.
  const std::uint64_t end = offset_ - std::max(0, ucnv_toUCountPending(converter_.get(), &error));
  bad_bytes_ = {end - std::min<std::uint64_t>(end, std::max<std::int8_t>(size, 1)), std::max<std::uint64_t>(end, 1)};
  if (units_.empty()) units_source_ = bad_bytes_;
  return taken;
}

Progress ForeignDecoder::run(std::string_view in, std::span<char> out, bool last) {
  if (page_) return run_page(in, out);
  std::size_t read = 0, written = 0;
  while (true) {
    if (units_.empty() && bad_bytes_.size() == 0 && !(finished_ && lead_ != 0)) {
      if (finished_ || (read == in.size() && !last)) return {Status::input_empty, in.size(), written};
      read += convert(read < in.size() ? in.substr(read, 1) : "");
      continue;
    }
    if (out.size() - written < longest_character) return {Status::output_full, read, written};

    // UTF-7, CESU-8, SCSU and BOCU-1 can spell lone surrogates, and ICU lets them through.
    ByteRange fault;
    if (lead_ != 0 && (units_.empty() || !U16_IS_TRAIL(units_[0]))) {
      lead_ = 0;
      fault = lead_source_;
    } else if (units_.empty()) {
      fault = std::exchange(bad_bytes_, {});
    } else {
      const char16_t unit = units_[0];
      units_.erase(0, 1);
      if (lead_ != 0) {
        written += write_utf8(join_surrogates(std::exchange(lead_, 0), unit), &out[written]);
      } else if (U16_IS_LEAD(unit)) {
        lead_ = unit;
        lead_source_ = units_source_;
      } else if (U16_IS_TRAIL(unit)) {
        fault = units_source_;
      } else {
        written += write_utf8(unit, &out[written]);
      }
    }
    if (fault.size() == 0) continue;
    faults_.add(fault);
    if (on_error_ == OnError::fail) return {Status::malformed, read, written};
    written += write_utf8(replacement_character, &out[written]);
  }
}

}  // namespace charsift
