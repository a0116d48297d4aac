#include "text/detect/foreign_bytes.hpp"

#include <array>
#include <atomic>
#include <bit>

#include "base/simd/scan.hpp"
#include "text/detect/tables.hpp"

namespace charsift::detection {
namespace {

simd::AsciiSet foreign_bytes(const index::SingleByte& table, model::Language language) noexcept {
  constexpr int rarest_own_letter = model::nats(12);
  simd::AsciiSet foreign;
  for (std::uint8_t low = 0; is_ascii(low); ++low) {
    const char32_t character = character_of(table, low | 0x80);
    const model::Kind kind = model::kind_of(character);
    const bool is_foreign = model::is_letter(kind) ? model::frequency_cost(character, language) > rarest_own_letter
                                                   : kind == model::Kind::invalid || character < 0xA0;
    if (is_foreign) foreign.add(low);
  }
  return foreign;
}

}  // namespace

bool has_foreign_byte(std::string_view bytes, std::size_t index, model::Language language) noexcept {
  using Words = std::array<std::uint32_t, 4>;
  // Making a set takes longer than searching a page. Threads that both make one store the same.
  static struct {
    std::atomic<std::uint32_t> words[4];
    std::atomic<bool> is_made;
  } sets[model::legacy_count][model::common_language_count];
  auto& set = sets[index][language];
  Words words;
  if (set.is_made.load(std::memory_order_acquire)) {
    for (std::size_t i = 0; i < words.size(); ++i) words[i] = set.words[i].load(std::memory_order_relaxed);
  } else {
    words = std::bit_cast<Words>(foreign_bytes(*table_of(model::encodings[index]), language));
    for (std::size_t i = 0; i < words.size(); ++i) set.words[i].store(words[i], std::memory_order_relaxed);
    set.is_made.store(true, std::memory_order_release);
  }
  return simd::find_high_byte(bytes, std::bit_cast<simd::AsciiSet>(words)) < bytes.size();
}

}  // namespace charsift::detection
