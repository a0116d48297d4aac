#include "text/unicode/form_check.hpp"

#include <algorithm>

#include "text/unicode/icu.hpp"
#include "text/unicode/segments.hpp"

namespace charsift::unicode {

Progress FormCheck::run(std::string_view in, std::span<char> /*out*/, bool last) {
  constexpr std::size_t piece_size = Normalizer::max_sequence / 4;  // So that only a held segment can be too long.
  for (std::size_t read = 0; faults_.count == 0 && (read < in.size() || (last && !held_.empty()));) {
    const std::size_t searched = held_.size() - std::min<std::size_t>(held_.size(), 3);
    const std::string_view piece = in.substr(read, piece_size);
    held_ += piece;
    read += piece.size();
    const bool ends = last && read == in.size();
    const std::string_view text = std::string_view(held_).substr(0, held_.size() - (ends ? 0 : unfinished_size(held_)));
    refused_ = next_boundary(text, std::max<std::size_t>(searched, 1), form_) > Normalizer::max_sequence;
    const std::size_t end = ends ? text.size() : previous_boundary(text, text.size(), form_, searched);
    const std::size_t normal = refused_ ? 0 : normalized_prefix(text.substr(0, end), form_).size();
    offset_ += normal;
    if (refused_ || normal < end) {
      faults_.add({offset_, offset_ + first_character(text.substr(normal)).size});
      return {Status::malformed, read, 0};
    }
    held_.erase(0, end);
  }
  return {Status::input_empty, in.size(), 0};
}

}  // namespace charsift::unicode
