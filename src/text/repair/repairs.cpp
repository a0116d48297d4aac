#include "text/repair/repairs.hpp"

#include <algorithm>
#include <cstring>

#include "base/append_in_place.hpp"
#include "text/repair/sequence.hpp"

namespace charsift::repair {

std::u32string Remnant::candidates() const {
  const std::size_t size = sequence_size(bytes[0]);
  const auto gaps = std::count(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(size), 0);
  if (size == 0 || gaps > 2) return {};
  std::u32string found;
  // Each gap takes six bits of the counter, the last gap the lowest.
  for (std::uint32_t counter = 0; counter < 1U << 6 * gaps; ++counter) {
    std::array<char, surrogate_pair_size> whole{};
    bool is_possible = true;
    for (std::size_t i = bytes.size(), rest = counter; i-- > 0;) {
      if (i >= size) continue;
      whole[i] = static_cast<char>(bytes[i] != 0 ? bytes[i] : 0x80 + rest % 64);
      if (bytes[i] != 0) continue;
      is_possible &= (lost_values >> rest % 64 & 1) != 0;
      rest /= 64;
    }
    const char32_t character = is_possible ? read_sequence({whole.data(), size}).character : 0;
    if (character != 0) found += character;
  }
  return found;
}

void Repairs::apply(std::string_view input, std::string& out) const {
  // Most pieces are a few bytes, of a size that no processor can predict, so those are all copied as this many.
  constexpr std::size_t short_piece = 32;
  const auto copy = [](std::string_view from, std::size_t begin, std::size_t end, char* to) {
    if (end - begin <= short_piece && from.size() - begin >= short_piece) {
      std::memcpy(to, from.data() + begin, short_piece);
    } else {
      from.copy(to, end - begin, begin);
    }
    return to + (end - begin);
  };
  std::size_t size = input.size();
  for (const Patch& patch : patches) size += (patch.text_end - patch.text_begin) - (patch.end - patch.begin);
  const auto write = [&, replacements = std::string_view(text)](std::span<char> room) {
    char* to = room.data();
    std::size_t copied = 0;
    for (const Patch& patch : patches) {
      to = copy(replacements, patch.text_begin, patch.text_end, copy(input, copied, patch.begin, to));
      copied = patch.end;
    }
    copy(input, copied, input.size(), to);
    return size;
  };
  append_in_place(out, size + short_piece, std::ref(write));
}

void Repairs::clear() noexcept {
  patches.clear();
  text.clear();
  lost.clear();
  doubts.clear();
}

}  // namespace charsift::repair
