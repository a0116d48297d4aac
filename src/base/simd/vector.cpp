#include "base/simd/vector.hpp"

#if CHARSIFT_X86 || CHARSIFT_SIMD128
namespace charsift::simd::vector {

constinit const Splats splats = [] {
  Splats all{};
  for (std::size_t i = 0; i < sizeof all.of; ++i) all.of[i / 32][i % 32] = static_cast<std::uint8_t>(i / 32);
  return all;
}();

}  // namespace charsift::simd::vector
#endif
