#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

namespace charsift::os {

/// Bytes that are written in place. Unlike a string's, its room is not filled first, and costs nothing until used.
class Buffer {
 public:
  /// Space for `size` more bytes. `commit` those that were written.
  [[nodiscard]] std::span<char> room(std::size_t size) {
    if (capacity_ - end_ < size) make_room(size);
    return {bytes_.get() + end_, size};
  }
  void commit(std::size_t size) noexcept { end_ += size; }
  void append(std::string_view bytes) { commit(bytes.copy(room(bytes.size()).data(), bytes.size())); }

  void drop_front(std::size_t size) noexcept {
    begin_ += size;
    if (begin_ == end_) clear();
  }
  void shorten_to(std::size_t size) noexcept { end_ = begin_ + std::min(size, end_ - begin_); }
  void clear() noexcept { begin_ = end_ = 0; }
  /// Clears it, and gives its memory back if it has room for more than `size` bytes.
  void clear_and_limit(std::size_t size) noexcept {
    clear();
    if (capacity_ > size) *this = {};
  }

  [[nodiscard]] std::string_view view() const noexcept { return {bytes_.get() + begin_, size()}; }
  [[nodiscard]] std::size_t size() const noexcept { return end_ - begin_; }

 private:
  void make_room(std::size_t more) {
    const std::string_view held = view();
    if (begin_ >= held.size() && capacity_ - held.size() >= more) {
      held.copy(bytes_.get(), held.size());
    } else {
      const std::size_t capacity = held.size() + std::max(held.size(), more);
      auto larger = std::make_unique_for_overwrite<char[]>(capacity);
      held.copy(larger.get(), held.size());
      bytes_ = std::move(larger);
      capacity_ = capacity;
    }
    begin_ = 0;
    end_ = held.size();
  }

  std::unique_ptr<char[]> bytes_;
  std::size_t begin_ = 0, end_ = 0, capacity_ = 0;
};

}  // namespace charsift::os
