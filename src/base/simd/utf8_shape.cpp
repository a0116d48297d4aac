#include "base/simd/utf8_shape.hpp"

#include <algorithm>

#include "base/simd/vector.hpp"
#include "base/utf8.hpp"

namespace charsift::simd::scalar {
namespace {

Utf8Shape utf8_shape(std::string_view bytes, Utf8Shape shape = {}) noexcept {
  for (const char byte : bytes) {
    shape.characters += is_utf8_trail(byte) ? 0 : 1;
    shape.highest_byte = std::max(shape.highest_byte, static_cast<std::uint8_t>(byte));
  }
  return shape;
}

}  // namespace
}  // namespace charsift::simd::scalar

#if CHARSIFT_VECTORS
HWY_BEFORE_NAMESPACE();
namespace charsift::simd::vector {
namespace {

Utf8Shape utf8_shape(std::string_view bytes) noexcept {
  if (bytes.size() < Block::size) return scalar::utf8_shape(bytes);
  Utf8Shape shape;
  Bytes highest = hn::Zero(u8);
  for (; bytes.size() >= Block::size; bytes.remove_prefix(Block::size)) {
    const Block block = Block::at(bytes.data());
    shape.characters += std::popcount(~block.bits([](Bytes some) HWY_ATTR { return signed_less(some, splat(0xC0)); }));
    for (const Bytes part : block.part) highest = hn::Max(highest, part);
  }
  std::uint8_t lanes[width];
  store(highest, lanes);
  for (const std::uint8_t lane : lanes) shape.highest_byte = std::max(shape.highest_byte, lane);
  return scalar::utf8_shape(bytes, shape);
}

}  // namespace
}  // namespace charsift::simd::vector
HWY_AFTER_NAMESPACE();
#endif

namespace charsift::simd {

Utf8Shape utf8_shape(std::string_view bytes) noexcept { return CHARSIFT_DISPATCH(utf8_shape(bytes)); }

}  // namespace charsift::simd
