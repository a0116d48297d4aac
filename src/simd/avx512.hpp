#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/convert.hpp"

// The one step that has a kernel for AVX-512 VBMI2, whose permutes read a whole table of 128 bytes at once.
namespace charsift::simd::avx512 {

/// Decodes the mixed 32-byte vectors of a round, as rounds.hpp describes it, up to the first that has a hole. Sets
/// `base` from 1 on, and returns their number. `to` is UTF-8 or UTF-16LE.
std::size_t decode_mixed(const SingleByteTable& table, Form to, const char* in, std::uint64_t mixed,
                         std::uintptr_t* base) noexcept;

}  // namespace charsift::simd::avx512
