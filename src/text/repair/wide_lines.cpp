#include "text/repair/wide_lines.hpp"

#include <algorithm>

#include "base/simd/scan.hpp"
#include "charsift/decoder.hpp"
#include "text/repair/catalog.hpp"
#include "text/repair/characters.hpp"
#include "text/repair/sequence.hpp"

namespace charsift::repair {
namespace {

/// A longer line is taken in parts.
constexpr std::size_t longest_wide_line = 1024;

bool is_text_character(char32_t c) noexcept {
  return c >= ' ' ? c != 0x7F && c != 0xFFFE && c != 0xFFFF : is_space(static_cast<char>(c)) || c == 0x1B;
}

/// Whether `bytes` are UTF-8 without controls.
bool is_narrow_text(std::string_view bytes) noexcept {
  return is_valid_utf8(bytes) &&
         std::ranges::all_of(bytes, [](char byte) { return is_text_character(static_cast<std::uint8_t>(byte)); });
}

/// Reads bytes as UTF-16 in one byte order.
class WideReader {
 public:
  WideReader(std::string_view bytes, bool last, Encoding encoding) noexcept
      : bytes_(bytes), last_(last), is_big_endian_(encoding == Encoding::utf_16be) {}

  /// The lines around the first NUL of a stretch, which start at `floor` or later.
  [[nodiscard]] ByteRange around(std::size_t nul, std::size_t floor) const {
    if (!is_big_endian_ && nul == floor) return {};
    const std::size_t begin = start_of_lines(is_big_endian_ ? nul : nul - 1, floor), end = end_of_lines(begin);
    // A few letters between NULs may be the output of `find -print0`.
    const bool is_long_enough = end > begin && end - begin >= (unit(end - 2) == '\n' ? 4 : 8);
    return is_long_enough && end > nul ? ByteRange{begin, end} : ByteRange{};
  }

  [[nodiscard]] std::size_t end_of_lines(std::size_t at) const {
    std::size_t accepted = at;
    // Narrow text that follows would read as ideographs.
    while (at + 2 <= bytes_.size() && !starts_narrow_line(at)) {
      const std::size_t begin = at;
      bool ends_line = false;
      for (; at + 2 <= bytes_.size() && !ends_line && at - begin < longest_wide_line; at += 2) {
        const char32_t c = unit(at);
        const bool is_pair =
            in_range(c, 0xD800, 0xDBFF) && at + 4 <= bytes_.size() && in_range(unit(at + 2), 0xDC00, 0xDFFF);
        if (is_pair) at += 2;
        if (!is_pair && (is_surrogate(c) || !is_text_character(c))) return accepted;
        ends_line = c == '\n';
      }
      const bool is_whole = ends_line || at - begin >= longest_wide_line || (last_ && at == bytes_.size());
      if (!is_whole || !reads_as_text(begin, at)) break;
      accepted = at;
    }
    return accepted;
  }

 private:
  [[nodiscard]] char32_t unit(std::size_t at) const noexcept {
    const char32_t first = byte_at(bytes_, at), second = byte_at(bytes_, at + 1);
    return is_big_endian_ ? first << 8 | second : second << 8 | first;
  }

  [[nodiscard]] bool starts_narrow_line(std::size_t at) const noexcept {
    const std::string_view rest = bytes_.substr(at, longest_wide_line), line = rest.substr(0, rest.find('\n'));
    return line.size() >= 3 && is_narrow_text(line) &&
           !rest.substr(line.size()).starts_with(std::string_view("\n\0", 2));
  }

  /// Whether its characters are about as common as those of real text. Other bytes read as rare ones.
  [[nodiscard]] bool reads_as_text(std::size_t begin, std::size_t end) const noexcept {
    int cost = 0, count = 0;
    for (std::size_t at = begin; at < end; at += 2, ++count) {
      const char32_t c = unit(at);
      if (!is_ascii(c) && !is_surrogate(c) && c != U'\uFEFF') cost += lowest_cost(c);
    }
    return cost <= count * nats(9);
  }

  /// Goes back from a unit over what can be nothing but UTF-16. A byte 0A there may be half of a character.
  [[nodiscard]] std::size_t start_of_lines(std::size_t start, std::size_t floor) const noexcept {
    floor = std::max(floor, start - std::min(start, longest_wide_line));
    if (start >= floor + 2 && unit(start - 2) == U'\uFEFF') return start - 2;
    for (std::size_t at = start; at-- > floor;) {
      if (at > floor && bytes_[at - 1] != '\n') continue;
      if (is_narrow_text(bytes_.substr(at, start - at))) break;
      if ((start - at) % 2 != 0) continue;
      if (!reads_as_text(at, start)) break;
      start = at;
    }
    return start;
  }

  std::string_view bytes_;
  bool last_, is_big_endian_;
};

std::vector<WideLines> find_in_bytes(std::string_view bytes, bool last, const std::optional<WideLines>& open) {
  std::vector<WideLines> found;
  std::size_t floor = open ? WideReader(bytes, last, open->encoding).end_of_lines(0) : 0;
  if (floor > 0) found.push_back({{0, floor}, open->encoding});
  for (std::size_t nul = floor; (nul = bytes.find('\0', std::max(nul, floor))) != bytes.npos;) {
    const ByteRange little = WideReader(bytes, last, Encoding::utf_16le).around(nul, floor);
    const ByteRange big = WideReader(bytes, last, Encoding::utf_16be).around(nul, floor);
    if (little.size() == 0 && big.size() == 0) {
      // The rest of this line is binary, and trying each of its NULs would take long.
      floor = nul = std::min(bytes.substr(0, nul + longest_wide_line).find('\n', nul), nul + longest_wide_line) + 1;
      continue;
    }
    // Either order reads the ASCII of the other, but one byte out of step, and so stops a byte short.
    const bool is_big = big.end != little.end ? big.end > little.end : big.begin < little.begin;
    found.push_back({is_big ? big : little, is_big ? Encoding::utf_16be : Encoding::utf_16le});
    floor = static_cast<std::size_t>(found.back().range.end);
  }
  return found;
}

/// Well-formed `text` as windows-1252, with 7F for what that lacks. Notes where each character starts.
std::string western_bytes(std::string_view text, std::vector<std::uint32_t>* starts) {
  std::string bytes;
  for (std::string_view rest = text; !rest.empty();) {
    if (starts != nullptr) starts->push_back(static_cast<std::uint32_t>(text.size() - rest.size()));
    const char32_t c = take_code_point(rest);
    const std::uint8_t byte = Catalog::standard().bytes_of(c).bytes[0];
    bytes += static_cast<char>(byte != 0 || c == 0 ? byte : 0x7F);
  }
  if (starts != nullptr) starts->push_back(static_cast<std::uint32_t>(text.size()));
  return bytes;
}

}  // namespace

std::vector<WideLines> find_wide_lines(std::string_view window, bool last, const std::optional<WideLines>& open) {
  if (!open && window.find('\0') == window.npos) return {};
  const std::size_t valid_size = simd::valid_utf8_size(window);
  const bool is_utf8 = valid_size + (last ? 0 : 3) >= window.size() && simd::ascii_prefix(window) < valid_size;
  if (!is_utf8) return find_in_bytes(window, last, open);

  std::vector<std::uint32_t> starts;
  std::vector<WideLines> found = find_in_bytes(western_bytes(window.substr(0, valid_size), &starts), last, open);
  for (WideLines& lines : found) {
    const std::uint64_t size = lines.range.size();
    lines.range = {starts[static_cast<std::size_t>(lines.range.begin)],
                   starts[static_cast<std::size_t>(lines.range.end)]};
    lines.was_read_as_western = lines.range.size() != size;
  }
  return found;
}

std::string decode_wide_lines(std::string_view bytes, const WideLines& lines) {
  std::string text =
      decode(lines.was_read_as_western ? western_bytes(bytes, nullptr) : bytes, lines.encoding, {.bom = Bom::strip})
          .text;
  constexpr std::string_view marked_line = "\n\uFEFF";
  std::string kept;
  for (std::size_t at = 0, mark = 0; at < text.size(); at = mark + marked_line.size()) {
    mark = std::min(text.find(marked_line, at), text.size());
    kept.append(text, at, mark + 1 - at);
  }
  return kept;
}

}  // namespace charsift::repair
