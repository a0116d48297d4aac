#pragma once

#include <atomic>
#include <cstddef>
#include <mutex>

#include "base/compiler.hpp"
#include "charsift/encoding.hpp"

namespace charsift::codec {

/// A table for each encoding from `first` to `last`, filled on first use, in static storage that costs nothing before.
template <typename Table, Encoding first, Encoding last, void (*fill)(Table&, Encoding)>
class LazyTables {
 public:
  const Table& operator[](Encoding encoding) noexcept {
    const std::size_t slot = static_cast<std::size_t>(encoding) - static_cast<std::size_t>(first);
    return ready_[slot].load(std::memory_order_acquire) ? tables_[slot] : build(slot, encoding);
  }

 private:
  CHARSIFT_NOINLINE const Table& build(std::size_t slot, Encoding encoding) noexcept {
    std::call_once(filled_[slot], fill, tables_[slot], encoding);
    ready_[slot].store(true, std::memory_order_release);
    return tables_[slot];
  }

  static constexpr std::size_t count = static_cast<std::size_t>(last) - static_cast<std::size_t>(first) + 1;
  static inline Table tables_[count];
  static inline std::atomic<bool> ready_[count];
  static inline std::once_flag filled_[count];  // WebAssembly's library has no mutex.
};

}  // namespace charsift::codec
