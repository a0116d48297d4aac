#pragma once

#include <cstddef>
#include <span>
#include <string>

// Not for callers: a member of several public stages.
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

}  // namespace charsift::detail
