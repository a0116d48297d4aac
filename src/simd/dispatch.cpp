#include "simd/dispatch.hpp"

namespace charsift::simd {

std::string_view name(Target target) noexcept {
  constexpr std::string_view names[] = {"scalar", "avx2", "avx512", "neon"};
  return names[static_cast<std::size_t>(target)];
}

std::vector<Target> available_targets() { return {Target::scalar}; }

Target active_target() noexcept { return Target::scalar; }

void force_target(Target /*target*/) noexcept {}

}  // namespace charsift::simd
