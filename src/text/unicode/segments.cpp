#include "text/unicode/segments.hpp"

#include <unicode/uchar.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "base/simd/scan.hpp"
#include "base/simd/text_normal.hpp"
#include "base/utf8.hpp"
#include "charsift/decoder.hpp"
#include "text/unicode/icu.hpp"

namespace charsift::unicode {
namespace {

// ICU orders marks by insertion, in quadratic time, so it gets unordered text only in stretches of about this size.
constexpr std::size_t stretch = 128;

const UNormalizer2* engine(Form form) {
  constexpr std::array getters = {normalizer<Form::nfc>, normalizer<Form::nfd>, normalizer<Form::nfkc>,
                                  normalizer<Form::nfkd>};
  return getters[static_cast<std::size_t>(form)]();
}

const simd::QuickCheckTable& quick_check_table(Form form) {
  constexpr UProperty properties[] = {UCHAR_NFC_QUICK_CHECK, UCHAR_NFD_QUICK_CHECK, UCHAR_NFKC_QUICK_CHECK,
                                      UCHAR_NFKD_QUICK_CHECK};
  static std::array<simd::QuickCheckTable, 4> tables;
  static std::array<std::once_flag, 4> filled;
  const auto index = static_cast<std::size_t>(form);
  std::call_once(filled[index], [&] {
    const UNormalizer2* normalizer = engine(form);
    for (UChar32 character = 0; character <= 0xFFFF; ++character) {
      const bool passes = u_getIntPropertyValue(character, properties[index]) == UNORM_YES;
      const std::uint8_t rank = passes ? unorm2_getCombiningClass(normalizer, character) : simd::QuickCheckTable::fails;
      if (rank == 0) continue;
      tables[index].ranks[character] = rank;
      char bytes[4];
      write_utf8(static_cast<char32_t>(character), bytes);
      tables[index].leads.add(bytes[0] & 0x7F);
    }
  });
  return tables[index];
}

bool is_boundary(std::string_view text, std::size_t at, const UNormalizer2* normalizer) {
  if (!is_utf8_trail(text[at])) {
    const UChar32 character = first_character(text.substr(at)).code_point;
    return character < 0x80 || unorm2_hasBoundaryBefore(normalizer, character) != 0;
  }
  // A trail byte that belongs to no character stands alone.
  for (std::size_t back = 1; back <= std::min<std::size_t>(at, 3); ++back) {
    if (first_character(text.substr(at - back)).size > back) return false;
  }
  return true;
}

// Returns false, having written nothing, if the text is ill-formed or the result does not fit in `normal`.
bool normalize_through(std::string_view text, Form form, std::span<char16_t> source, std::span<char16_t> normal,
                       std::string& out) {
  const auto size_of = [](const auto& units) { return static_cast<std::int32_t>(units.size()); };
  UErrorCode error = U_ZERO_ERROR;  // After a failure, the later calls do nothing.
  std::int32_t size = 0;
  u_strFromUTF8(source.data(), size_of(source), &size, text.data(), size_of(text), &error);
  size = unorm2_normalize(engine(form), source.data(), size, normal.data(), size_of(normal), &error);
  if (error == U_INVALID_CHAR_FOUND || error == U_BUFFER_OVERFLOW_ERROR) return false;
  require(error, "a normal form");
  const std::size_t start = out.size();
  out.resize(start + 3 * static_cast<std::size_t>(size));
  u_strToUTF8(&out[start], 3 * size, &size, normal.data(), size, &error);
  require(error, "a normal form");
  out.resize(start + static_cast<std::size_t>(size));
  return true;
}

// ICU's C interface takes only UTF-16, so ill-formed bytes are passed around it.
void normalize_with_icu(std::string_view text, Form form, std::string& out) {
  char16_t source[2 * stretch], normal[4 * stretch];
  if (normalize_through(text, form, source, normal, out)) return;
  while (!text.empty()) {
    const std::string_view valid = valid_utf8_prefix(text);
    std::u16string long_source(valid.size(), u'\0'), long_normal = long_source;
    while (!normalize_through(valid, form, long_source, long_normal, out)) long_normal.resize(2 * long_normal.size());
    out += text.substr(valid.size(), 1);
    text.remove_prefix(std::min(valid.size() + 1, text.size()));
  }
}

// Decomposes and orders the marks of one segment, after which ICU has nothing to move.
void normalize_long_segment(std::string_view text, Form form, std::string& out) {
  if (text.size() > INT32_MAX / 8) throw std::length_error("a combining sequence is too long to normalize");
  const UNormalizer2* decomposer = engine(form == Form::nfc || form == Form::nfd ? Form::nfd : Form::nfkd);
  std::string ordered;
  std::array<std::string, 256> by_class;
  std::vector<std::uint8_t> classes;  // Those in use.
  const auto flush_marks = [&] {
    std::ranges::sort(classes);
    for (const std::uint8_t rank : classes) ordered += std::exchange(by_class[rank], {});
    classes.clear();
  };
  while (!text.empty()) {
    const auto [character, size] = first_character(text);
    if (character < 0) out += text.substr(0, size);  // Only a segment's start can be ill-formed.
    text.remove_prefix(size);
    if (character < 0) continue;
    std::u32string parts = decomposition(unorm2_getDecomposition, decomposer, static_cast<char32_t>(character));
    if (parts.empty()) parts = static_cast<char32_t>(character);
    for (const char32_t part : parts) {
      const std::uint8_t rank = unorm2_getCombiningClass(decomposer, static_cast<UChar32>(part));
      if (rank == 0) flush_marks();
      if (rank != 0 && by_class[rank].empty()) classes.push_back(rank);
      append_utf8(rank == 0 ? ordered : by_class[rank], part);
    }
  }
  flush_marks();
  normalize_with_icu(ordered, form, out);
}

}  // namespace

bool starts_segment(char32_t character, Form form) {
  return is_ascii(character) || unorm2_hasBoundaryBefore(engine(form), static_cast<UChar32>(character)) != 0;
}

std::size_t next_boundary(std::string_view text, std::size_t from, Form form) {
  const UNormalizer2* normalizer = engine(form);
  while (from < text.size() && !is_ascii(byte_at(text, from))) {
    // U+0300 to U+033F are the usual accents, and need no look-up.
    if (text[from] == '\xCC' && from + 1 < text.size() && is_utf8_trail(text[from + 1])) {
      from += 2;
    } else if (is_boundary(text, from, normalizer)) {
      break;
    } else {
      from += is_utf8_trail(text[from]) ? 1 : first_character(text.substr(from)).size;
    }
  }
  return std::min(from, text.size());
}

std::size_t previous_boundary(std::string_view text, std::size_t from, Form form, std::size_t floor) {
  const UNormalizer2* normalizer = engine(form);
  for (; from > 0 && from >= floor; --from) {
    if (from < text.size() && is_boundary(text, from, normalizer)) return from;
  }
  return 0;
}

std::size_t quick_prefix(std::string_view text, Form form) {
  std::size_t size = simd::ascii_prefix(text);
  // Filling a table takes a millisecond, which short text would not earn back.
  if (text.size() - size >= 2 * stretch) size += simd::quick_check_prefix(text.substr(size), quick_check_table(form));
  return size == text.size() ? size : previous_boundary(text, size, form);
}

void normalize_segments(std::string_view text, Form form, std::string& out) {
  while (!text.empty()) {
    const std::size_t quick = quick_prefix(text, form);
    out += text.substr(0, quick);
    text.remove_prefix(quick);

    const std::size_t end = next_boundary(text, stretch, form);
    const std::size_t long_start = end > 2 * stretch ? previous_boundary(text, stretch, form) : end;
    if (long_start > 0) normalize_with_icu(text.substr(0, long_start), form, out);
    if (long_start < end) normalize_long_segment(text.substr(long_start, end - long_start), form, out);
    text.remove_prefix(end);
  }
}

}  // namespace charsift::unicode
