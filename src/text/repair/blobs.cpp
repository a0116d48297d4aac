#include "text/repair/blobs.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/ascii.hpp"
#include "base/simd/scan.hpp"
#include "base/simd/widest.hpp"
#include "text/detect/forms.hpp"
#include "text/repair/sequence.hpp"

namespace charsift::repair {
namespace {

/// A bit for each control character in `bytes` that text has little use for.
std::uint32_t odd_controls(std::string_view bytes) noexcept {
  std::uint32_t seen = 0;
  for (const char byte : bytes) {
    if (static_cast<std::uint8_t>(byte) < 0x20 && !is_space(byte) && byte != '\x1B') seen |= 1U << byte;
  }
  return seen;
}

/// Any one of them may be a separator.
bool are_several(std::uint32_t controls) noexcept { return std::popcount(controls) > 1; }

/// Random bytes hardly ever go this far without an odd control, or give this much plain text.
constexpr std::size_t control_reach = 256, plain_run = 16;

bool is_plain(char byte) noexcept { return byte >= ' ' && byte <= '~'; }

bool has_plain_run(std::string_view line) noexcept {
  // So does a short row of Western text.
  if (line.size() >= 12 && static_cast<std::size_t>(std::ranges::count_if(line, is_plain)) + 3 >= line.size())
    return true;
  std::size_t run = 0;
  return std::ranges::any_of(line, [&run](char byte) { return (run = is_plain(byte) ? run + 1 : 0) == plain_run; });
}

/// In small letters, `into` alone is too common a word.
constexpr std::string_view small_keyword = "nsert into";

/// 0 if the four bytes spell it, in any case.
std::uint8_t distance_from_into(const char* at) noexcept {
  return static_cast<std::uint8_t>(((at[0] ^ 'i') | (at[1] ^ 'n') | (at[2] ^ 't') | (at[3] ^ 'o')) & ~0x20);
}

constexpr std::uint64_t packed(std::string_view letters) noexcept {
  std::uint64_t value = 0;
  for (const char letter : letters) value = value << 8 | static_cast<std::uint8_t>(letter);
  return value;
}

}  // namespace

std::size_t find_insertion(std::string_view bytes, std::size_t from) noexcept {
  constexpr std::size_t block = 64, size = 4;
  return simd::with_widest_vectors([=] {
    for (std::size_t begin = from; begin + size <= bytes.size(); begin += block) {
      if (bytes.size() >= block + size) {
        const char* const start = &bytes[std::min(begin, bytes.size() - block - size + 1)];  // The last block overlaps.
        std::uint8_t is_found = 0;  // Compilers make vector code of this.
        for (std::size_t i = 0; i < block; ++i)
          is_found |= static_cast<std::uint8_t>(distance_from_into(start + i) == 0 ? 0xFF : 0);
        if (is_found == 0) continue;
      }
      for (std::size_t at = begin; at < begin + block && at + size <= bytes.size(); ++at) {
        const std::string_view seen(&bytes[from], at + size - from);
        if (seen.ends_with("INTO") || seen.ends_with(small_keyword)) return at + size;
      }
    }
    return bytes.npos;
  });
}

bool starts_as_dump(std::string_view bytes) noexcept {
  const std::size_t rows = find_insertion(bytes);
  return rows != bytes.npos && odd_controls(bytes.substr(0, rows)) == 0 && !detection::is_binary(bytes.substr(0, rows));
}

void SqlBlobs::find(std::string_view window, bool well_formed, std::vector<ByteRange>& found) {
  constexpr std::size_t most_columns = 1 << 14;
  if (tallies_.size() > most_columns) tallies_.clear();
  std::size_t may_be_cut = place_ == Place::outside ? small_keyword.size() - 1 : 0;  // By the end of the last window.
  while (scanned_ < window.size()) {
    if (place_ == Place::outside) {
      const std::size_t at = find_insertion(window, scanned_ - std::min(scanned_, std::exchange(may_be_cut, 0)));
      scanned_ = at == window.npos ? window.size() : std::max(at, scanned_);
      if (at != window.npos) place_ = Place::table_name;
      table_ = 0;
    } else if (place_ == Place::literal) {
      scan_literal(window, well_formed);
    } else {
      scan_values(window);
    }
  }
  const auto take = [&](const Literal& literal) {
    if (!literal.is_binary) {
      const auto tally = well_formed ? tallies_.end() : tallies_.find(literal.column);
      if (tally == tallies_.end() || tally->second.with_controls * 8 <= tally->second.values) return;
    }
    found.push_back(literal.range);
  };
  std::ranges::for_each(literals_, take);
  if (place_ == Place::literal) take(open_);
}

void SqlBlobs::scan_values(std::string_view window) {
  while (scanned_ < window.size()) {
    const char byte = window[scanned_++];
    if (byte == ';') {
      place_ = Place::outside;
      return;
    }
    if (byte == '(') {
      place_ = Place::values;
      column_ = table_ << 16;
      latest_letters_ = 0;
    } else if (place_ == Place::table_name) {
      table_ = table_ * 131 + static_cast<std::uint8_t>(byte);
    } else if (byte == '\'') {
      place_ = Place::literal;
      open_ = {{scanned_, scanned_}, column_, latest_letters_ == packed("_binary")};
      return;
    } else if (byte == ',') {
      ++column_;
      latest_letters_ = 0;
    } else if (byte != ' ') {
      latest_letters_ = latest_letters_ << 8 | static_cast<std::uint8_t>(byte);
    }
  }
}

void SqlBlobs::scan_literal(std::string_view window, bool well_formed) {
  bool has_escaped_control = false;
  std::size_t at = scanned_;
  for (; at < window.size() && window[at] != '\'' && window[at] != '\n'; ++at) {
    if (window[at] != '\\') continue;
    if (++at < window.size()) has_escaped_control |= window[at] == '0' || window[at] == 'Z';
  }
  open_.range.end = std::min(at, window.size());
  const bool ends = at < window.size();
  scanned_ = ends ? at + 1 : at;
  if (ends) place_ = window[at] == '\'' ? Place::values : Place::outside;
  // MySQL escapes line ends, so this is no dump of its making.
  if (place_ == Place::outside) return;

  const std::string_view value = window.substr(open_.range.begin, open_.range.size());
  if (simd::ascii_prefix(value) == value.size()) return;
  Tally& tally = tallies_[open_.column];
  ++tally.values;
  // The end of the window may cut through a character.
  if (!well_formed && !is_valid_utf8(ends ? value : value.substr(0, start_of_character(value, value.size() - 1)))) {
    const std::uint32_t controls = odd_controls(value) | (has_escaped_control ? 1 : 0);
    tally.with_controls += controls != 0 ? 1 : 0;
    open_.is_binary |= are_several(controls);
  }
  if (ends) literals_.push_back(open_);
}

void SqlBlobs::advance(std::size_t size) {
  const auto shift = [size](ByteRange& range) {
    range = {range.begin - std::min<std::uint64_t>(range.begin, size),
             range.end - std::min<std::uint64_t>(range.end, size)};
  };
  std::erase_if(literals_, [size](const Literal& literal) { return literal.range.end <= size; });
  for (Literal& literal : literals_) shift(literal.range);
  shift(open_.range);
  scanned_ -= size;
}

void find_binary_lines(std::string_view window, bool continues, std::vector<ByteRange>& found) {
  if (!continues && simd::find_control(window) == window.size()) return;
  constexpr std::size_t longest_line = 4096;
  // Line ends fall anywhere in binary data, so that some of its lines are too short to tell. They go with the others.
  std::size_t binary_end = continues ? 0 : window.npos;
  std::vector<std::size_t> doubtful;
  bool has_run = false;
  for (std::size_t begin = 0, end = 0; begin < window.size(); begin = end) {
    end = begin + std::min(window.substr(begin, longest_line).find('\n'), longest_line - 1) + 1;
    end = end - begin == longest_line ? start_of_character(window, end) : end;
    end = std::min(end, window.size());
    const std::string_view line = window.substr(begin, end - begin);
    const std::uint32_t controls = odd_controls(line);
    const bool is_near = binary_end != window.npos && (controls != 0 ? begin : end) - binary_end <= control_reach;
    if (controls == 0 && (line.size() > control_reach || has_plain_run(line))) {
      binary_end = window.npos;
      doubtful.clear();
      has_run = false;
    } else if (is_valid_utf8(line)) {
      continue;
    } else if (!is_near && !are_several(controls)) {
      doubtful.push_back(begin);
    } else {
      if (!is_near || !has_run) {
        const auto first = std::ranges::lower_bound(doubtful, begin - std::min(begin, control_reach));
        found.push_back({is_near ? binary_end : first != doubtful.end() ? *first : begin, end});
      }
      found.back().end = end;
      has_run = true;
      doubtful.clear();
      if (controls != 0) binary_end = end;
    }
  }
}

}  // namespace charsift::repair
