#include "text/repair/passage.hpp"

#include <algorithm>

#include "base/utf8.hpp"

namespace charsift::repair {

void Passage::clear() noexcept {
  text_.clear();
  origins_.clear();
  remnants_.clear();
}

void Passage::assign(std::string_view text) {
  remnants_.clear();
  text_.resize(text.size());
  origins_.resize(text.size());
  std::size_t size = 0;
  for (const std::size_t end = text.size(); !text.empty(); ++size) {
    origins_[size] = {static_cast<std::uint32_t>(end - text.size())};
    text_[size] = take_code_point(text);
  }
  text_.resize(size);
  origins_.resize(size);
}

void Passage::apply(std::span<const Piece> pieces, Step step, Stories& stories) {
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
      step.effects = piece.effects;
      origin.story = stories.then(origin.story, step);
    }
    if (piece.is_lost) remnants_.push_back(piece.remnant);
    origin.remnant = piece.is_lost ? static_cast<std::uint16_t>(remnants_.size()) : 0;
    next_text_[written] = piece.is_lost ? replacement_character : piece.character;
    next_origins_[written++] = origin;
  }
  copy_to(text_.size());
  next_text_.resize(written);
  next_origins_.resize(written);
  text_.swap(next_text_);
  origins_.swap(next_origins_);
}

void Passage::set_last_remnant(const Remnant& remnant) {
  remnants_.push_back(remnant);
  origins_.back().remnant = static_cast<std::uint16_t>(remnants_.size());
}

void append_text(std::string& utf8, std::u32string_view text) {
  std::size_t size = utf8.size();
  utf8.resize(size + 4 * text.size());
  char* const out = utf8.data();
  for (const char32_t character : text) size += write_utf8(character, out + size);
  utf8.resize(size);
}

void append_text(std::u32string& text, std::string_view utf8) {
  while (!utf8.empty()) text += take_code_point(utf8);
}

void append_with_pieces(std::u32string& out, std::u32string_view text, std::size_t begin, std::size_t end,
                        std::span<const Piece> pieces) {
  for (const Piece& piece : pieces) {
    for (; begin < piece.begin; ++begin) out += text[begin];
    out += piece.character;
    begin = piece.end;
  }
  for (; begin < end; ++begin) out += text[begin];
}

}  // namespace charsift::repair
