#include "text/repair/shortcut.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "text/repair/sequence.hpp"

namespace charsift::repair {
namespace {

constexpr int enough_different = 6, enough_familiar = 4;

/// The characters of large scripts are familiar by the block.
constexpr std::size_t place_of(char32_t character) noexcept {
  return character < 0x800 ? character : 0x800 + std::min<std::size_t>(character >> 6, 0x7FF);
}

/// The offset from `at` on of the first byte that is not ASCII, or with `ascii` false, that is. Words are too short for
/// the vector kernel.
template <bool ascii>
std::size_t skip(std::string_view text, std::size_t at) noexcept {
  for (std::uint64_t word = 0; text.size() - at >= sizeof word; at += sizeof word) {
    std::memcpy(&word, &text[at], sizeof word);
    if (const std::uint64_t stops = (ascii ? word : ~word) & 0x8080'8080'8080'8080) {
      return at + (std::endian::native == std::endian::little ? std::countr_zero(stops) : std::countl_zero(stops)) / 8;
    }
  }
  while (at < text.size() && is_ascii(byte_at(text, at)) == ascii) ++at;
  return at;
}

}  // namespace

void Shortcut::learn(std::size_t misreading, char32_t character) noexcept {
  if (misreading < single_byte_count) familiar_[misreading].set(place_of(character));
}

bool Shortcut::is_familiar(std::size_t misreading, char32_t character) const noexcept {
  return familiar_[misreading][place_of(character)];
}

bool Shortcut::undo(std::string_view line) {
  layers_.clear();
  text_ = line;
  std::size_t misreading = latest_;
  Outcome outcome = undo_layer(misreading);
  for (std::size_t other = 0; outcome == Outcome::impossible && other < single_byte_count; ++other) {
    if (other != latest_) outcome = undo_layer(misreading = other);
  }
  if (outcome == Outcome::sure && !(is_settled_ && misreading == latest_)) {
    if (has_rival(misreading)) return false;
    is_settled_ = true;
  }
  // Beneath one misreading nearly always lies the same. Any other is left to the judge.
  for (; outcome == Outcome::sure; outcome = undo_layer(misreading)) {
    text_ = undone_;
    layers_.push_back(latest_ = misreading);
  }
  if (outcome == Outcome::doubtful || layers_.empty()) return false;
  find_runs(line);
  return true;
}

Shortcut::Outcome Shortcut::undo_layer(std::size_t misreading) {
  undone_ = write_back(misreading, buffers_[layers_.size() % 2]);
  if (undone_.empty()) return Outcome::impossible;
  return is_no_accident(misreading) ? Outcome::sure : Outcome::doubtful;
}

/// The Windows encodings share many characters, at different bytes.
bool Shortcut::has_rival(std::size_t misreading) {
  for (std::size_t other = 0; other < single_byte_count; ++other) {
    const std::string_view rival = other == misreading ? undone_ : write_back(other, buffers_[1]);
    if (!rival.empty() && rival != undone_) return true;
  }
  return false;
}

std::string_view Shortcut::write_back(std::size_t misreading, std::string& buffer) const {
  const ByteMap& bytes = byte_map(misreadings[misreading].read_as);
  // The first two characters rule out most lines.
  const std::size_t first = skip<true>(text_, 0);
  if (first == text_.size()) return {};
  const Peeked lead = peek_character(text_, first);
  const std::size_t second = first + lead.size;
  if (sequence_size(bytes[lead.character]) == 0 || second == text_.size() || is_ascii(byte_at(text_, second)) ||
      !is_trail(bytes[peek_character(text_, second).character])) {
    return {};
  }

  if (buffer.size() < text_.size()) buffer.resize(text_.size());
  text_.copy(buffer.data(), first);
  const std::string_view written(buffer.data(), first + bytes.write(text_.substr(first), &buffer[first]));
  return is_well_formed(written) ? written : std::string_view();
}

bool Shortcut::is_no_accident(std::size_t misreading) const noexcept {
  std::uint64_t seen = 0;
  int count = 0, different = 0, familiar = 0, after_capital = 0;
  for (std::size_t at = skip<true>(undone_, 0); at < undone_.size(); ++count) {
    const auto [character, size] = peek_character(undone_, at);
    // A word in capitals may end in an accented one, with punctuation behind it.
    after_capital += at > 0 && in_range(byte_at(undone_, at - 1), 'A', 'Z') ? 1 : 0;
    familiar += is_familiar(misreading, character) ? 1 : 0;
    different += (seen >> (character & 63) & 1) == 0 ? 1 : 0;
    seen |= std::uint64_t{1} << (character & 63);
    if (different == enough_different || familiar == enough_familiar + after_capital) return true;
    at = skip<true>(undone_, at + size);
  }
  return familiar == count && after_capital < count;
}

/// ASCII stays as it is, so the line and its repair have the same runs. A run goes on across a single space.
void Shortcut::find_runs(std::string_view line) {
  runs_.clear();
  for (std::size_t at = 0, text_at = 0;;) {
    const std::size_t plain = skip<true>(line, at) - at;
    if (at + plain == line.size()) return;
    if (runs_.empty() || plain > 1 || line[at] != ' ') runs_.push_back({at + plain, 0, text_at + plain, 0});
    runs_.back().end = at = skip<false>(line, at + plain);
    runs_.back().text_end = text_at = skip<false>(text_, text_at + plain);
  }
}

}  // namespace charsift::repair
