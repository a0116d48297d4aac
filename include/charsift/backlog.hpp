#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "charsift/stage.hpp"

// Not for callers: members of several public stages.
namespace charsift::detail {

/// Output that is made but has not yet fitted into the caller's buffer.
struct Backlog {
  std::string bytes;
  std::size_t sent = 0;

  /// Moves what fits to `out` at `written`, and returns whether that was all.
  bool drain(std::span<char> out, std::size_t& written) {
    const std::size_t size = written < out.size() ? bytes.copy(&out[written], out.size() - written, sent) : 0;
    written += size;
    sent += size;
    if (sent < bytes.size()) return false;
    bytes.clear();
    sent = 0;
    return true;
  }
};

/// What a stage that rewrites text keeps between calls.
struct Rewriting {
  std::string carry;         // Input whose meaning depends on what follows.
  std::uint64_t elided = 0;  // How much longer `carry` was in the input.
  std::uint64_t offset = 0;  // Of the first byte not yet rewritten.
  Backlog backlog;
  Faults faults;
};

}  // namespace charsift::detail
