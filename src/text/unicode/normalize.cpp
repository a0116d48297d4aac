#include "charsift/normalize.hpp"

#include <algorithm>

#include "text/unicode/icu.hpp"
#include "text/unicode/segments.hpp"

namespace charsift {

using unicode::next_boundary;
using unicode::previous_boundary;

void Normalizer::release(std::size_t size) {
  held_.erase(0, size);
  offset_ += size;
}

// Moves the whole segments of `held_` to the backlog. Its first `old_size` bytes are known to hold no later boundary.
// Returns false if the first segment is too long.
bool Normalizer::settle(std::size_t old_size, bool ends) {
  const auto whole = [&] {
    return std::string_view(held_).substr(0, held_.size() - (ends ? 0 : unicode::unfinished_size(held_)));
  };
  const std::size_t searched = old_size - std::min<std::size_t>(old_size, 3);
  const bool too_long = !refused_ && held_.size() > max_sequence &&
                        next_boundary(whole(), std::max<std::size_t>(searched, 1), form_) > max_sequence;
  if (too_long) faults_.add({offset_, offset_ + max_sequence});
  if (too_long || refused_) {
    const std::size_t end = next_boundary(whole(), too_long ? max_sequence : 0, form_);
    refused_ = end == whole().size();
    backlog_.bytes.append(held_, 0, end);
    release(end);
  }
  const std::string_view text = whole();
  const std::size_t end = ends ? text.size() : previous_boundary(text, text.size(), form_, too_long ? 0 : searched);
  unicode::normalize_segments(text.substr(0, end), form_, backlog_.bytes);
  release(end);
  return !too_long;
}

Progress Normalizer::run(std::string_view in, std::span<char> out, bool last) {
  constexpr std::size_t piece_size = 16384;  // Below `max_sequence`, so only a held segment can pass that.
  constexpr std::size_t seam_size = 32;
  std::size_t read = 0, written = 0;
  while (backlog_.drain(out, written)) {
    if (read == in.size() && (!last || held_.empty())) return {Status::input_empty, read, written};

    // Once the held segment is closed, normal text goes straight from `in` to `out`.
    const std::string_view rest = in.substr(read);
    std::string_view piece = rest.substr(0, piece_size);
    bool closed = false;
    if (!refused_ && rest.size() > 2 * seam_size && out.size() - written > 2 * seam_size) {
      if (held_.empty()) {
        std::string_view fits = rest.substr(0, std::min(piece_size, out.size() - written));
        fits.remove_suffix(unicode::unfinished_size(fits));
        const std::size_t size =
            unicode::quick_prefix(fits.substr(0, previous_boundary(fits, fits.size(), form_)), form_);
        written += rest.copy(&out[written], size);
        read += size;
        offset_ += size;
        if (size > fits.size() / 2) continue;
        piece = rest.substr(size, piece_size);
      } else if (const std::size_t end = next_boundary(rest.substr(0, 2 * seam_size), 3, form_); end < seam_size) {
        piece = rest.substr(0, end);
        closed = true;
      }
    }
    const std::size_t old_size = held_.size();
    held_ += piece;
    read += piece.size();
    if (!settle(old_size, closed || (last && read == in.size()))) return {Status::unmappable, read, written};
  }
  return {Status::output_full, read, written};
}

std::string normalize(std::string_view text, Form form) {
  std::string result;
  result.reserve(text.size());
  unicode::normalize_segments(text, form, result);
  return result;
}

std::string_view normalized_prefix(std::string_view text, Form form) {
  constexpr std::size_t stretch = 256;
  std::string normal;
  const auto is_normal = [&](std::size_t begin, std::size_t end) {
    normal.clear();
    unicode::normalize_segments(text.substr(begin, end - begin), form, normal);
    return normal == text.substr(begin, end - begin);
  };
  std::size_t size = 0;
  while (size < text.size()) {
    size += unicode::quick_prefix(text.substr(size), form);
    const std::size_t end = next_boundary(text, size + stretch, form);
    if (!is_normal(size, end)) break;
    size = end;
  }
  while (size < text.size()) {
    const std::size_t end = next_boundary(text, size + 1, form);
    if (!is_normal(size, end)) break;
    size = end;
  }
  return text.substr(0, size);
}

bool is_normalized(std::string_view text, Form form) { return normalized_prefix(text, form).size() == text.size(); }

void append_normalized(std::string& text, std::string_view more, Form form) {
  const std::size_t kept = previous_boundary(text, text.size(), form);
  const std::string seam = text.substr(kept).append(more);  // A copy, since `more` may be a view of `text`.
  text.resize(kept);
  unicode::normalize_segments(seam, form, text);
}

}  // namespace charsift
