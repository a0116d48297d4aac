#pragma once

#ifdef _WIN32
#include "os/windows/system.hpp"
#elif !defined(__wasm__)
#include <sys/mman.h>
#endif

#include <algorithm>
#include <span>
#include <stdexcept>
#include <string_view>

namespace charsift::test {

/// Memory between two pages that fault when touched.
class Guarded {
 public:
  enum Side { front, back };

#ifdef _WIN32
  Guarded()
      : start_(static_cast<char*>(VirtualAlloc(nullptr, capacity + 2 * page, MEM_RESERVE, PAGE_NOACCESS)) + page) {
    if (VirtualAlloc(start_, capacity, MEM_COMMIT, PAGE_READWRITE) == nullptr) throw std::runtime_error("no memory");
  }
  ~Guarded() { VirtualFree(start_ - page, 0, MEM_RELEASE); }
#elif defined(__wasm__)  // It has no such pages.
  Guarded() : start_(new char[capacity + 2 * page] + page) {}
  ~Guarded() { delete[] (start_ - page); }
#else
  Guarded() {
    void* mapped = mmap(nullptr, capacity + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) throw std::runtime_error("mmap failed");
    start_ = static_cast<char*>(mapped) + page;
    if (mprotect(start_, capacity, PROT_READ | PROT_WRITE) != 0) throw std::runtime_error("mprotect failed");
  }
  ~Guarded() { munmap(start_ - page, capacity + 2 * page); }
#endif
  Guarded(const Guarded&) = delete;
  Guarded& operator=(const Guarded&) = delete;

  /// Room that touches the guard on one side.
  template <typename Unit = char>
  std::span<Unit> room(std::size_t units, Side side) {
    if (units * sizeof(Unit) > capacity) throw std::length_error("too large for guarded memory");
    return {reinterpret_cast<Unit*>(side == front ? start_ : start_ + capacity - units * sizeof(Unit)), units};
  }

  std::string_view copy(std::string_view bytes, Side side) {
    const std::span<char> to = room(bytes.size(), side);
    std::ranges::copy(bytes, to.begin());
    return {to.data(), to.size()};
  }

 private:
  static constexpr std::size_t capacity = std::size_t{1} << 21;
  static constexpr std::size_t page = 65536;  // A multiple of every system's.
  char* start_ = nullptr;
};

}  // namespace charsift::test
