#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/simd/convert.hpp"
#include "base/simd/text_set.hpp"

// The steps that have a kernel for AVX-512 VBMI2, whose permutes read a whole table of 128 bytes at once.
namespace charsift::simd::avx512 {

/// Decodes the mixed 32-byte vectors of a round, as rounds.hpp describes it, up to the first that has a hole. Sets
/// `base` from 1 on, and returns their number. `to` is UTF-8 or UTF-16LE.
std::size_t decode_mixed(const SingleByteTable& table, Form to, const char* in, std::uint64_t mixed,
                         std::uintptr_t* base) noexcept;

/// For each ASCII byte: what is written for it, or 0 if that takes more than two bytes; and what comes first, or 0.
struct PairTable {
  alignas(64) std::uint8_t second[128], first[128];
};

/// Copies whole blocks of 64 bytes, up to the first that the table cannot spell.
TextRun spell_pairs(std::string_view in, std::span<char> out, const PairTable& table) noexcept;

}  // namespace charsift::simd::avx512
