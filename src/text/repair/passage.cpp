#include "text/repair/passage.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "base/simd/convert.hpp"
#include "base/simd/utf8_shape.hpp"
#include "base/utf8.hpp"
#include "text/codec/valid_runs.hpp"
#include "text/repair/sequence.hpp"

namespace charsift::repair {

void Passage::clear() noexcept {
  is_as_assigned_ = false;
  text_.clear();
  origins_.clear();
  remnants_.clear();
}

void Passage::assign(std::string_view text) {
  clear();
  append_text(text_, text);
  is_as_assigned_ = true;
}

void Passage::find_origins() {
  origins_.resize(text_.size());
  for (std::size_t i = 0, offset = 0; i < text_.size(); offset += utf8_size(text_[i++]))
    origins_[i] = {static_cast<std::uint32_t>(offset)};
}

void Passage::apply(std::span<const Piece> pieces, Step step, Stories& stories) {
  if (std::exchange(is_as_assigned_, false)) find_origins();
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
  constexpr std::size_t longest_word = 64;
  std::array<char16_t, 1024> buffer;
  while (utf8.size() > longest_word) {
    const std::string_view part = utf8.substr(0, start_of_character(utf8, std::min(utf8.size(), buffer.size() - 2)));
    if (simd::utf8_shape(part).highest_byte >= 0xF0) break;
    const std::u16string_view units = to_utf16(part, buffer);
    text.resize(text.size() + units.size());
    std::ranges::copy(units, text.end() - std::ssize(units));
    utf8.remove_prefix(part.size());
  }
  while (!utf8.empty()) text += take_code_point(utf8);
}

std::u16string_view to_utf16(std::string_view utf8, std::span<char16_t> room) noexcept {
  char* const out = reinterpret_cast<char*>(room.data());
  simd::Cursor cursor{utf8.data(), utf8.data() + utf8.size(), out, out + room.size_bytes()};
  simd::convert_unicode(simd::Form::utf8, codec::utf16_form(std::endian::native == std::endian::big), cursor);
  return {room.data(), static_cast<std::size_t>(cursor.out - out) / sizeof(char16_t)};
}

void append_with_pieces(std::u32string& out, std::u32string_view text, std::size_t begin, std::size_t end,
                        std::span<const Piece> pieces) {
  const auto copy_until = [&](std::size_t stop) {
    if (stop > begin) out.append(text.data() + begin, stop - begin);
  };
  for (const Piece& piece : pieces) {
    copy_until(piece.begin);
    out += piece.character;
    begin = piece.end;
  }
  copy_until(end);
}

}  // namespace charsift::repair
