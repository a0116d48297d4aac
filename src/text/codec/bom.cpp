#include "text/codec/bom.hpp"

#include <algorithm>
#include <span>

#include "charsift/decoder.hpp"

namespace charsift {
namespace {

// UTF-32 comes first, because its little-endian mark starts with UTF-16's.
constexpr Encoding marked[] = {Encoding::utf_32le, Encoding::utf_32be, Encoding::utf_8, Encoding::utf_16le,
                               Encoding::utf_16be};

std::span<const Encoding> marked_encodings(bool allow_utf32) { return std::span(marked).subspan(allow_utf32 ? 0 : 2); }

}  // namespace

std::string_view byte_order_mark(Encoding encoding) noexcept {
  using namespace std::string_view_literals;
  switch (encoding) {
    case Encoding::utf_8:
      return "\xEF\xBB\xBF";
    case Encoding::utf_16le:
      return "\xFF\xFE";
    case Encoding::utf_16be:
      return "\xFE\xFF";
    case Encoding::utf_32le:
      return "\xFF\xFE\0\0"sv;
    case Encoding::utf_32be:
      return "\0\0\xFE\xFF"sv;
    default:
      return {};
  }
}

std::optional<Encoding> codec::sniff_bom(std::string_view bytes, bool allow_utf32) noexcept {
  if (bytes.empty() || !may_start_bom(bytes[0])) return std::nullopt;
  for (const Encoding encoding : marked_encodings(allow_utf32)) {
    if (bytes.starts_with(byte_order_mark(encoding))) return encoding;
  }
  return std::nullopt;
}

bool codec::bom_is_unfinished(std::string_view bytes, bool allow_utf32) noexcept {
  return std::ranges::any_of(marked_encodings(allow_utf32), [bytes](Encoding encoding) {
    const std::string_view mark = byte_order_mark(encoding);
    return bytes.size() < mark.size() && mark.starts_with(bytes);
  });
}

}  // namespace charsift
