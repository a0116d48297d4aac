#include "text/repair/repairs.hpp"

#include <algorithm>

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
  std::size_t at = out.size(), size = at + input.size(), copied = 0;
  for (const Patch& patch : patches) size += (patch.text_end - patch.text_begin) - (patch.end - patch.begin);
  out.resize(size);
  for (const Patch& patch : patches) {
    at += input.copy(out.data() + at, patch.begin - copied, copied);
    at += text.copy(out.data() + at, patch.text_end - patch.text_begin, patch.text_begin);
    copied = patch.end;
  }
  input.copy(out.data() + at, input.size() - copied, copied);
}

void Repairs::clear() noexcept {
  patches.clear();
  text.clear();
  lost.clear();
  doubts.clear();
}

}  // namespace charsift::repair
