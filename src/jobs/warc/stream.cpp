#include "jobs/warc/stream.hpp"

#include <algorithm>

namespace charsift::warc {
namespace {

constexpr std::size_t step_size = 256 << 10, history_size = 2 << 20;

}  // namespace

Stream::Stream(const Packing& packing, std::function<void()> pull)
    : compression_(packing.compression), decompressor_(packing.decompressor()), pull_(std::move(pull)) {}

void Stream::add(const Slice& slice, std::size_t done) {
  has_last_slice_ = slice.last;
  if (!decompressor_) return window_.append(slice.bytes.view());
  if (done > 0) {
    stored_.clear();
    stored_offset_ = position_ = slice.offset + done;
  }
  const std::uint64_t recent = position_ - std::min<std::uint64_t>(position_, history_size);
  const std::uint64_t needed = std::max(stored_offset_, in_member_ ? std::max(member_offset_, recent) : position_);
  stored_.drop_front(needed - stored_offset_);
  stored_offset_ = needed;
  stored_.append(slice.bytes.view().substr(done));
}

bool Stream::is_between_slices() const noexcept {
  return decompressor_ && !has_last_slice_ && stop_ == Stop::none && !in_member_ && window_.size() == 0 &&
         unread().empty();
}

bool Stream::pull() {
  if (has_last_slice_) return false;
  pull_();
  return true;
}

bool Stream::more() {
  if (!decompressor_ && !pull()) stop_ = Stop::end;
  if (!decompressor_) return stop_ == Stop::none;

  while (stop_ == Stop::none && (in_member_ || start_member())) {
    const auto step = decompressor_->run(unread(), window_.room(step_size));
    position_ += step.read;
    window_.commit(step.written);
    if (step.state == os::Decompressor::State::finished) {
      in_member_ = false;
      if (members_.back().begin == consumed_ + window_.size() || window_.size() == 0) members_.pop_back();
      return true;
    }
    if (step.state == os::Decompressor::State::failed) {
      stop_ = Stop::damaged;
      error_ = step.error;
    }
    if (step.written > 0) return true;
    if (stop_ == Stop::none && unread().empty() && !pull()) stop_inside_member();
  }
  return false;
}

bool Stream::start_member() {
  // Tapes and some writers pad with zeros.
  while (unread().find_first_not_of('\0') == std::string_view::npos) {
    position_ += unread().size();
    if (pull()) continue;
    stop_ = Stop::end;
    return false;
  }
  member_offset_ = position_ += unread().find_first_not_of('\0');
  members_.push_back({consumed_ + window_.size(), member_offset_});
  decompressor_->start();
  return in_member_ = true;
}

// A member that was cut short can read the ones behind it as its own rest, without an error.
void Stream::stop_inside_member() {
  const std::size_t from = std::max(member_offset_ + 1, stored_offset_) - stored_offset_;
  const bool has_later =
      find_record_member(stored_.view(), from, *compression_, *decompressor_) != std::string_view::npos;
  stop_ = has_later ? Stop::damaged : Stop::cut;
  error_ = "it is cut short";
}

bool Stream::fill(std::uint64_t size) {
  while (window_.size() < size) {
    if (!more()) return false;
  }
  return true;
}

void Stream::consume(std::size_t size) {
  window_.drop_front(size);
  consumed_ += size;
  while (members_.size() > 1 && members_[1].begin <= consumed_) members_.pop_front();
  if (!in_member_ && window_.size() == 0) members_.clear();
}

void Stream::resume() {
  in_member_ = false;
  consume(window_.size());
  if (stop_ != Stop::damaged) {
    stop_ = Stop::end;
    return;
  }
  stop_ = Stop::none;
  const std::uint64_t start = std::max(member_offset_ + 1, stored_offset_);
  // Going back is rationed, so that no file takes quadratic time.
  if (position_ < start || reread_ < 4 * (position_ + history_size)) {
    reread_ += std::max(position_, start) - start;
    position_ = start;
  }
  const std::string_view magic = os::magic(*compression_);
  while (unread().find(magic) == std::string_view::npos) {
    position_ += unread().size() - std::min(unread().size(), magic.size() - 1);
    if (pull()) continue;
    stop_ = Stop::end;
    return;
  }
  position_ += unread().find(magic);
}

std::uint64_t Stream::offset() const noexcept {
  if (!decompressor_) return consumed_;
  return members_.empty() ? position_ : members_.front().offset;
}

bool Stream::starts_member() const noexcept { return !members_.empty() && members_.front().begin == consumed_; }

bool Stream::member_ends_at(std::size_t index) const {
  if (decompressor_ && !in_member_ && index == window_.size()) return true;
  return std::ranges::binary_search(members_, consumed_ + index, {}, &Member::begin);
}

std::size_t Stream::checked_size() const noexcept {
  return in_member_ ? std::max(members_.back().begin, consumed_) - consumed_ : window_.size();
}

}  // namespace charsift::warc
