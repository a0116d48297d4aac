#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace charsift::simd {

enum class Target : std::uint8_t { scalar, avx2, avx512, neon };

[[nodiscard]] std::string_view name(Target target) noexcept;

/// The targets that this machine can run, slowest first.
[[nodiscard]] std::vector<Target> available_targets();

/// The one in use: the best available, unless CHARSIFT_SIMD names another that is available.
[[nodiscard]] Target active_target() noexcept;

/// For tests and benchmarks; `target` must be available.
void force_target(Target target) noexcept;

}  // namespace charsift::simd
