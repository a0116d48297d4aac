#include "text/repair/passage.hpp"

#include <algorithm>

#include "base/utf8.hpp"

namespace charsift::repair {

void Passage::clear() noexcept {
  text_.clear();
  origins_.clear();
}

void Passage::add(std::string_view text, std::size_t offset) {
  std::size_t size = text_.size();
  text_.resize(size + text.size());
  origins_.resize(size + text.size());
  for (const std::size_t end = offset + text.size(); !text.empty(); ++size) {
    origins_[size].offset = end - text.size();
    text_[size] = take_code_point(text);
  }
  text_.resize(size);
  origins_.resize(size);
}

void Passage::apply(const std::vector<Piece>& pieces, Cause cause) {
  next_text_.resize(text_.size() + pieces.size());
  next_origins_.resize(next_text_.size());
  std::size_t read = 0, written = 0;
  const auto copy_to = [&](std::size_t end) {
    for (; read < end; ++read, ++written) {
      next_text_[written] = text_[read];
      next_origins_[written] = origins_[read];
    }
  };
  Origin origin{};
  for (const Piece& piece : pieces) {
    copy_to(piece.begin);
    if (piece.begin < piece.end) {
      origin = origins_[read];
      for (; read < piece.end; ++read) origin.story = std::max(origin.story, origins_[read].story);
      origin.story = origin.story.then(cause);
    }
    next_text_[written] = piece.character;
    next_origins_[written++] = origin;
  }
  copy_to(text_.size());
  next_text_.resize(written);
  next_origins_.resize(written);
  text_.swap(next_text_);
  origins_.swap(next_origins_);
}

void append_text(std::string& utf8, std::u32string_view text) {
  std::size_t size = utf8.size();
  utf8.resize(size + 4 * text.size());
  char* const out = utf8.data();
  for (const char32_t character : text) size += write_utf8(character, out + size);
  utf8.resize(size);
}

}  // namespace charsift::repair
