#include "text/codec/flat_tables.hpp"

#include "base/families.hpp"
#include "text/codec/handlers.hpp"
#include "text/codec/lazy_tables.hpp"

namespace charsift::codec {
namespace {

// Calls `action` with each sequence of one or two bytes that reads as one character from U+0080 to U+FFFF.
template <typename Handler, typename Action>
void for_each_short_form(Handler handler, Action action) {
  for (unsigned lead = 0x80; lead <= 0xFF; ++lead) {
    for (unsigned trail = 0x40; trail <= 0xFF; ++trail) {
      const char bytes[] = {static_cast<char>(lead), static_cast<char>(trail)};
      const Step step = handler.decode({bytes, 2}, false);
      if (step.kind != Step::Kind::emit || step.mark != 0 || !in_range(step.code_point, 0x80, 0xFFFF)) continue;
      action(lead << 8 | trail, step);
      if (step.size == 1) break;
    }
  }
}

void fill_single_byte(simd::SingleByteTable& table, Encoding encoding) { table.fill(index::single_byte(encoding)); }

void fill_decoding(simd::FlatTable& table, Encoding encoding) {
  with_handler(encoding, 0, [&table](auto handler) {
    for_each_short_form(handler, [&table](unsigned pair, const Step& step) {
      if (step.size == 2) table[pair] = static_cast<std::uint16_t>(step.code_point);
    });
  });
  if (encoding != Encoding::euc_jp) return;
  for (unsigned pair = 0xA1A1; pair <= 0xFEFE; ++pair) {
    const char bytes[] = {'\x8F', static_cast<char>(pair >> 8), static_cast<char>(pair)};
    table[pair ^ 0x8000] = static_cast<std::uint16_t>(EucJp::decode({bytes, 3}, true).code_point);
  }
}

void fill_long_forms(simd::FlatTable& table, Encoding /*encoding*/) {
  for (unsigned pointer = 0; pointer < 4 * 12600; ++pointer) {
    const char bytes[] = {static_cast<char>(0x81 + pointer / 12600), static_cast<char>('0' + pointer / 1260 % 10),
                          static_cast<char>(0x81 + pointer / 10 % 126), static_cast<char>('0' + pointer % 10)};
    table[pointer] = static_cast<std::uint16_t>(Gb18030::decode({bytes, 4}, true).code_point);
  }
}

void fill_encoding(simd::FlatTable& table, Encoding encoding) {
  with_handler(encoding, 0, [&table](auto handler) {
    for_each_short_form(handler, [&](unsigned /*pair*/, const Step& step) {
      const Encoded encoded = handler.encode(step.code_point);
      if (!encoded.mappable || encoded.one_way || encoded.size > 2) return;
      const std::string_view bytes(encoded.bytes.data(), 2);
      table[step.code_point] = static_cast<std::uint16_t>(byte_at(bytes, 0) | byte_at(bytes, 1) << 8);
    });
  });
}

}  // namespace

const simd::SingleByteTable& single_byte_table(Encoding encoding) noexcept {
  return LazyTables<simd::SingleByteTable, Encoding::ibm866, Encoding::tis_620, fill_single_byte>()[encoding];
}

const simd::FlatTable& decoding_table(Encoding encoding) noexcept {
  return LazyTables<simd::FlatTable, Encoding::gb18030, Encoding::euc_kr, fill_decoding>()[encoding];
}

const simd::FlatTable& gb18030_long_forms() noexcept {
  return LazyTables<simd::FlatTable, Encoding::gb18030, Encoding::gb18030, fill_long_forms>()[Encoding::gb18030];
}

const simd::FlatTable& encoding_table(Encoding encoding) noexcept {
  return LazyTables<simd::FlatTable, Encoding::ibm866, Encoding::tis_620, fill_encoding>()[encoding];
}

}  // namespace charsift::codec
