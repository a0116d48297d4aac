#include "base/simd/text_references.hpp"

#include <algorithm>
#include <utility>

#include "base/compiler.hpp"
#include "base/hex.hpp"
#include "base/simd/text_vector.hpp"
#include "base/utf8.hpp"

namespace charsift::simd::scalar {
namespace {

constexpr std::size_t word = sizeof(Replacement);

TextRun escape_run(std::string_view in, std::span<char> out, const EscapeTable& table, TextRun run = {}) noexcept {
  while (run.read < in.size() && out.size() - run.written >= word) {
    const std::uint8_t byte = byte_at(in, run.read);
    const bool may_pair = in[run.read] == table.pair[0] && !is_ascii(byte);
    if (may_pair && run.read + 1 == in.size()) break;
    const bool paired = may_pair && in[run.read + 1] == table.pair[1];
    if (is_ascii(byte) ? table.plain.has(byte) : table.copies_high && !paired) {
      out[run.written++] = in[run.read++];
      continue;
    }
    const Replacement& replacement = table.replacements[byte];
    if (replacement.size == 0) break;
    std::memcpy(&out[run.written], &replacement, word);
    run = {run.read + replacement.replaced, run.written + replacement.size};
  }
  return run;
}

std::size_t copied_prefix(std::string_view in, const EscapeTable& table, std::size_t at = 0) noexcept {
  for (const std::string_view pair(table.pair.data(), table.pair.size()); at < in.size(); ++at) {
    const std::uint8_t byte = byte_at(in, at);
    if (is_ascii(byte) ? !table.plain.has(byte) : !table.copies_high || in.substr(at).starts_with(pair)) break;
  }
  return at;
}

// `key` holds the bytes behind `&`, up to and including the first `;` if there is one.
CHARSIFT_NOINLINE Replacement read_number(std::uint64_t key) noexcept {
  if ((key & 0xFF) != '#') return {};
  const unsigned base = (key >> 8 & 0xFF) == 'x' ? 16 : 10;
  std::size_t size = base == 16 ? 3 : 2;
  char32_t value = 0;
  for (key >>= 8 * (size - 1); key != ';'; key >>= 8, ++size) {
    const unsigned digit = hex_value(static_cast<char>(key));
    if (digit >= base) return {};
    value = value * base + digit;
  }
  if (value < 0x20 || in_range(value, 0x80, 0x9F) || in_range(value, 0xD800, 0xFFFF)) return {};
  Replacement text;
  text.size = static_cast<std::uint8_t>(write_utf8(value, text.bytes.data()));
  text.replaced = static_cast<std::uint8_t>(size + 1);
  return text;
}

// Reads the reference at `at`, behind which lie eight more bytes, and writes one word. Nothing is read if it is
// unknown.
CHARSIFT_ALWAYS_INLINE inline TextRun read_reference(const char* at, char* to, const NameTable& table) noexcept {
  constexpr std::uint64_t ones = 0x0101010101010101;
  std::uint64_t key = 0;
  std::memcpy(&key, at + 1, sizeof key);
  if constexpr (std::endian::native == std::endian::big) {
    for (int i = 8; i > 0; --i) key = key << 8 | static_cast<std::uint8_t>(at[i]);
  }
  // Subtracting borrows through a zero byte, so the lowest bit of `ends` is the top bit of the first `;`.
  const std::uint64_t others = key ^ ones * ';', ends = (others - ones) & ~others & ones << 7;
  key &= ends ^ (ends - 1);
  const NameTable::Slot& slot = table.slots[NameTable::slot_of(key)];
  if (slot.key == key) [[likely]] {
    std::memcpy(to, &slot.text, word);
    return {slot.text.replaced, slot.text.size};
  }
  const Replacement text = read_number(key);
  std::memcpy(to, &text, word);
  return {text.replaced, text.size};
}

TextRun unescape_run(std::string_view in, std::span<char> out, const NameTable& table, TextRun run = {}) noexcept {
  while (out.size() - run.written >= word) {
    const std::string_view fits = in.substr(run.read, out.size() - run.written - word + 1);
    const std::size_t plain = fits.copy(&out[run.written], fits.find('&'));
    run = {run.read + plain, run.written + plain};
    if (plain == fits.size() || in.size() - run.read <= word) break;
    const TextRun reference = read_reference(&in[run.read], &out[run.written], table);
    if (reference.read == 0) break;
    run = {run.read + reference.read, run.written + reference.written};
  }
  return run;
}

}  // namespace
}  // namespace charsift::simd::scalar

#if CHARSIFT_VECTORS
HWY_BEFORE_NAMESPACE();
namespace charsift::simd::vector {
namespace {

// Copies whole blocks, calling `replace(from, to)` at each bit of `mark(block)` until it reads nothing. Behind each
// replacement 64 bytes are copied, whatever they are: the next one overwrites them, and no branch depends on a length.
// A block grows at most `growth` times, and a replacement that reaches into the next block holds no marked byte there.
template <std::size_t growth, typename Mark, typename Replace>
HWY_INLINE TextRun replace_marked(std::string_view in, std::span<char> out, Mark mark, Replace replace) {
  constexpr std::size_t in_slack = 2 * Block::size + 2 * scalar::word, out_slack = (growth + 2) * Block::size;
  if (in.size() < in_slack || out.size() < out_slack) return {};
  const char *block = in.data(), *from = block;  // What is at `from` belongs at `to`.
  char* to = out.data();
  const char *const last_block = block + in.size() - in_slack, *const last_to = to + out.size() - out_slack;
  const auto progress = [&]() HWY_ATTR {
    return TextRun{static_cast<std::size_t>(from - in.data()), static_cast<std::size_t>(to - out.data())};
  };
  const auto move_to = [&](const char* end) HWY_ATTR { to += end - std::exchange(from, end); };
  while (block <= last_block && to <= last_to) {
    Block::at(from).copy_to(to);
    std::uint64_t marked = mark(block);
    if (marked == 0) {
      // Plain text goes on in a tighter loop.
      move_to(block + Block::size);
      const char* const last = from + std::min(last_block - from, last_to - to);
      for (; from <= last && (marked = mark(from)) == 0; move_to(from + Block::size)) Block::at(from).copy_to(to);
      if (marked == 0) break;
      block = from;
      Block::at(from).copy_to(to);
    }
    for (; marked != 0; marked &= marked - 1) {
      move_to(block + std::countr_zero(marked));
      const TextRun replaced = replace(from, to);
      if (replaced.read == 0) return progress();
      from += replaced.read;
      to += replaced.written;
      Block::at(from).copy_to(to);
    }
    block += Block::size;
    move_to(std::max(from, block));
  }
  return progress();
}

// Calls `use` with a function that gives a top bit to each byte of a vector that `table` does not copy.
template <typename Use>
HWY_INLINE auto with_specials(const EscapeTable& table, Use use) {
  const Bytes first = splat(table.pair[0]), second = splat(table.pair[1]);
  const auto is_paired = [=](const char* at) HWY_ATTR {
    return hn::VecFromMask(u8, hn::And(hn::Eq(load(at), first), hn::Eq(load(at + 1), second)));
  };
  // HTML's special bytes all differ in their low four bits, so one look-up and one comparison find them.
  alignas(16) std::uint8_t specials[16];
  bool distinct = table.copies_high;
  for (std::uint8_t low = 0; low < 16; ++low) {
    const auto columns = static_cast<std::uint8_t>(~table.plain.rows[low]);
    distinct = distinct && std::popcount(columns) <= 1;
    specials[low] = static_cast<std::uint8_t>(columns != 0 ? std::countr_zero(columns) << 4 | low : low ^ 1);
  }
  const Bytes rows = load_table(distinct ? specials : table.plain.rows.data());
  if (distinct) {
    return use([=](const char* at) HWY_ATTR {
      const Bytes bytes = load(at);
      return hn::Or(hn::VecFromMask(u8, hn::Eq(hn::TableLookupBytes(rows, low_halves(bytes)), bytes)), is_paired(at));
    });
  }
  const Bytes copied_high = splat(table.copies_high ? 0x80 : 0);
  return use([=](const char* at) HWY_ATTR {
    const Bytes bytes = load(at);
    return hn::Or(hn::AndNot(hn::And(bytes, copied_high), hn::VecFromMask(u8, is_outside(bytes, rows))), is_paired(at));
  });
}

TextRun escape_run(std::string_view in, std::span<char> out, const EscapeTable& table) noexcept {
  if (in.size() < 2 * Block::size) return scalar::escape_run(in, out, table);
  const auto replace = [&table](const char* at, char* to) HWY_ATTR {
    const Replacement& replacement = table.replacements[static_cast<std::uint8_t>(*at)];
    std::memcpy(to, &replacement, scalar::word);
    return TextRun{replacement.replaced, replacement.size};
  };
  return with_specials(table, [&](auto specials_at) HWY_ATTR {
    const auto mark = [&](const char* block) HWY_ATTR {
      Block marks = Block::at(block);
      for (std::size_t i = 0; i < Block::parts; ++i) marks.part[i] = specials_at(block + i * width);
      return marks.high_bits();
    };
    return scalar::escape_run(in, out, table, replace_marked<6>(in, out, mark, replace));
  });
}

std::size_t copied_prefix(std::string_view in, const EscapeTable& table) noexcept {
  if (in.size() <= 2 * width) return scalar::copied_prefix(in, table);
  return with_specials(table, [&](auto specials_at) HWY_ATTR {
    std::size_t at = 0;
    while (in.size() - at > 2 * width && !any_high(hn::Or(specials_at(&in[at]), specials_at(&in[at + width])))) {
      at += 2 * width;
    }
    return scalar::copied_prefix(in, table, at);
  });
}

TextRun unescape_run(std::string_view in, std::span<char> out, const NameTable& table) noexcept {
  const auto mark = [](const char* block) HWY_ATTR {
    return Block::at(block).bits([](Bytes bytes) HWY_ATTR { return is_byte(bytes, '&'); });
  };
  const auto replace = [&table](const char* at, char* to) HWY_ATTR { return scalar::read_reference(at, to, table); };
  return scalar::unescape_run(in, out, table, replace_marked<2>(in, out, mark, replace));
}

}  // namespace
}  // namespace charsift::simd::vector
HWY_AFTER_NAMESPACE();
#endif

namespace charsift::simd {

TextRun escape_run(std::string_view in, std::span<char> out, const EscapeTable& table) noexcept {
  return CHARSIFT_DISPATCH(escape_run(in, out, table));
}

std::size_t copied_prefix(std::string_view in, const EscapeTable& table) noexcept {
  return CHARSIFT_DISPATCH(copied_prefix(in, table));
}

TextRun unescape_run(std::string_view in, std::span<char> out, const NameTable& table) noexcept {
  return CHARSIFT_DISPATCH(unescape_run(in, out, table));
}

}  // namespace charsift::simd
