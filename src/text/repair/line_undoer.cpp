#include "text/repair/line_undoer.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "base/families.hpp"
#include "base/simd/scan.hpp"
#include "base/tables/indexes.hpp"
#include "text/codec/handlers.hpp"
#include "text/codec/lazy_tables.hpp"
#include "text/repair/characters.hpp"
#include "text/repair/passage.hpp"
#include "text/repair/reading.hpp"
#include "text/repair/sequence.hpp"
#include "text/repair/syntax.hpp"

namespace charsift::repair {
namespace {

/// Copies the ASCII from `at` on, and returns where it ends. It may write eight bytes too many. Words are too short for
/// the vector kernels.
std::size_t copy_ascii(std::string_view bytes, std::size_t at, char*& out) noexcept {
  for (std::uint64_t word = 0; bytes.size() - at >= sizeof word; at += sizeof word, out += sizeof word) {
    std::memcpy(&word, &bytes[at], sizeof word);
    std::memcpy(out, &word, sizeof word);
    if (const std::uint64_t stops = word & 0x8080'8080'8080'8080) {
      const int size =
          (std::endian::native == std::endian::little ? std::countr_zero(stops) : std::countl_zero(stops)) / 8;
      out += size;
      return at + size;
    }
  }
  while (at < bytes.size() && is_ascii(byte_at(bytes, at))) *out++ = bytes[at++];
  return at;
}

/// By the low seven bits of a first byte, and the second byte: three bytes of UTF-8. The other characters, and those
/// that end in syntax, have 0.
using PairTable = std::array<std::array<char, 4>, 0x8000>;

void fill_pairs(PairTable& table, Encoding encoding) {
  codec::with_handler(encoding, 0, [&table](auto handler) {
    for (std::size_t pair = 0; pair < table.size(); ++pair) {
      const char bytes[] = {static_cast<char>(0x80 | pair >> 8), static_cast<char>(pair)};
      const codec::Step step = handler.decode({bytes, 2}, false);
      if (step.kind == codec::Step::Kind::emit && step.size == 2 && step.mark == 0 && utf8_size(step.code_point) == 3 &&
          !is_syntax(pair & 0xFF))
        write_utf8(step.code_point, table[pair].data());
    }
  });
}

/// Converts the pairs from `at` on that the table has, and returns where they end.
std::size_t copy_pairs(std::string_view bytes, std::size_t at, const PairTable& pairs, char*& out) noexcept {
  char* own = out;
  for (; at + 1 < bytes.size(); at += 2, own += 3) {
    const std::size_t pair = (byte_at(bytes, at) << 8 | byte_at(bytes, at + 1)) ^ 0x8000;
    if (pair >= pairs.size() || pairs[pair][0] == 0) break;
    std::memcpy(own, pairs[pair].data(), 4);
  }
  out = own;
  return at;
}

/// Whether the first character beyond ASCII can start misread UTF-8. That of most correct lines cannot.
bool starts_as_utf8(std::string_view line, Catalog::Page page, bool may_lack_trail) noexcept {
  const std::size_t at = simd::ascii_prefix(line);
  if (at == line.size()) return false;
  const auto [first, size] = peek_character(line, at);
  return sequence_size(page.byte_of(first)) != 0 &&
         (may_lack_trail || (at + size < line.size() && !is_ascii(byte_at(line, at + size))));
}

}  // namespace

bool LineUndoer::undo(std::string_view line, bool is_cut, const Catalog& catalog, Misreading misreading,
                      Effects effects) {
  const Catalog::Page page = catalog.page(misreading.read);
  if (misreading.written == catalog.utf8() && !starts_as_utf8(line, page, effects != 0)) return false;
  if (bytes_.size() <= line.size()) {
    bytes_.resize(line.size() + 1);
    offsets_.resize(line.size() + 1);
    units_.resize(line.size() + 2);
  }
  // In UTF-8, of each 128 units. Garbled text mixes sizes at random, so this does not branch on them.
  static constexpr auto sizes = [] {
    std::array<std::uint8_t, 512> all{};
    for (char32_t i = 0; i < all.size(); ++i)
      all[i] = static_cast<std::uint8_t>(is_surrogate(i << 7) ? 2 : utf8_size(i << 7));
    return all;
  }();
  char* const bytes = bytes_.data();
  std::uint16_t* const ends = offsets_.data();
  const std::u16string_view units = to_utf16(line, units_);
  const std::size_t size = units.size();
  for (std::size_t i = 0, end = 0; i < size; ++i) {
    const char16_t unit = units[i];
    bytes[i] = static_cast<char>(page.byte_of(unit));
    end += sizes[unit >> 7];
    ends[i + 1] = static_cast<std::uint16_t>(end);
  }
  const std::string_view written(bytes, size);
  // The bytes of UTF-8 fit most legacy encodings too.
  if (misreading.written != catalog.utf8() && is_valid_utf8(written)) return false;
  const bool is_read =
      (written.find('\0') == written.npos && read(written, is_cut, catalog[misreading.written].encoding)) ||
      (effects != 0 && read_damaged(line, written, is_cut, catalog[misreading.read], effects));
  if (!is_read) return false;
  for (Run& run : runs_) run = {ends[run.begin], ends[run.end], run.text_begin, run.text_end, run.effects};
  size_ = ends[size_];
  return true;
}

bool LineUndoer::decode(std::string_view line, bool is_cut, Encoding legacy) { return read(line, is_cut, legacy); }

void LineUndoer::shorten(std::size_t text_size) noexcept {
  while (!runs_.empty() && runs_.back().text_end > text_size) runs_.pop_back();
  size_ = runs_.empty() ? text_size : runs_.back().end + (text_size - runs_.back().text_end);
  text_size_ = text_size;
}

/// `read_run(at, out)` reads the characters beyond ASCII at `at`, and returns where they end, or `npos` if it cannot.
template <typename ReadRun>
bool LineUndoer::read_runs(std::string_view bytes, ReadRun read_run) {
  runs_.clear();
  run_effects_ = 0;
  char* const start = text_.data();
  char* out = start;
  std::size_t at = 0;
  while ((at = copy_ascii(bytes, at, out)) < bytes.size()) {
    Run run{static_cast<std::uint32_t>(at), 0, static_cast<std::uint32_t>(out - start), 0};
    while ((at = read_run(at, out)) != bytes.npos && at + 1 < bytes.size() && bytes[at] == ' ' &&
           !is_ascii(byte_at(bytes, at + 1))) {
      *out++ = bytes[at++];
    }
    if (at == bytes.npos) return false;
    run.end = static_cast<std::uint32_t>(at);
    run.text_end = static_cast<std::uint32_t>(out - start);
    run.effects = std::exchange(run_effects_, 0);
    if (run.end > run.begin) runs_.push_back(run);
    // It has stopped at an unfinished character.
    if (at < bytes.size() && !is_ascii(byte_at(bytes, at))) break;
  }
  size_ = at;
  text_size_ = static_cast<std::size_t>(out - start);
  return !runs_.empty();
}

/// `bytes` have 0 for each character of `line` that the page lacks.
bool LineUndoer::read_damaged(std::string_view line, std::string_view bytes, bool is_cut, const Codec& page,
                              Effects effects) {
  constexpr std::string_view mark = "\uFFFD";
  const bool restores_spaces = (effects & effect::plain_space) != 0 && page.no_break_space != 0;
  std::size_t marks = 0;
  start_text(bytes.size());
  const auto read_run = [&](std::size_t at, char*& out) {
    for (std::size_t size = 0; at < bytes.size() && !is_ascii(byte_at(bytes, at)); at += size) {
      size = sequence_size(byte_at(bytes, at));
      if (size == 0 || at + size > bytes.size()) return size != 0 && is_cut ? at : bytes.npos;
      bool is_lost = false, has_question_mark = false;
      out[0] = bytes[at];
      for (std::size_t i = 1; i < size; ++i) {
        const char byte = out[i] = bytes[at + i];
        if (is_utf8_trail(byte)) continue;
        const bool is_mark = byte == 0 && line.substr(offsets_[at + i]).starts_with(mark);
        if (byte == ' ' && restores_spaces) {
          out[i] = static_cast<char>(0x80 + std::countr_zero(page.no_break_space));
          run_effects_ |= effect::plain_space;
        } else if ((is_mark || byte == '?') && (effects & effect::lost_byte) != 0) {
          out[i] = 0;
          is_lost = true;
          has_question_mark |= !is_mark;
          marks += is_mark ? 1 : 0;
        } else {
          return bytes.npos;
        }
      }
      if (is_lost) {
        LostCharacter& lost = lost_.emplace_back(
            LostCharacter{{offsets_[at], offsets_[at + size]}, static_cast<std::size_t>(out - text_.data())});
        std::memcpy(lost.remnant.bytes.data(), out, size);
        lost.remnant.lost_values = values_of_lost_byte(page, lost.remnant, has_question_mark);
        run_effects_ |= effect::lost_byte;
      }
      out += is_lost ? mark.copy(out, mark.size()) : size;
    }
    return at;
  };
  return read_runs(bytes, read_run) && std::cmp_equal(std::ranges::count(bytes.substr(0, size_), 0), marks) &&
         is_valid_utf8(text());
}

void LineUndoer::start_text(std::size_t byte_count) {
  if (text_.size() < 3 * byte_count + 8) text_.resize(3 * byte_count + 8);
  lost_.clear();
}

/// For a text in which each byte above 7F has become bytes above 7F, so that it has the same runs.
bool LineUndoer::pair_runs(std::string_view bytes, bool is_own_text) {
  const std::size_t room = text_size_ + 8;
  if (edges_.size() < 2 * room) edges_.resize(2 * room);
  std::uint32_t *const in_bytes = edges_.data(), *const in_text = is_own_text ? in_bytes : in_bytes + room;
  runs_.resize(simd::list_run_edges(bytes, in_bytes) / 2);
  if (!is_own_text) static_cast<void>(simd::list_run_edges(text(), in_text));
  for (std::size_t i = 0; i < runs_.size(); ++i)
    runs_[i] = {in_bytes[2 * i], in_bytes[2 * i + 1], in_text[2 * i], in_text[2 * i + 1]};
  size_ = bytes.size();
  return !runs_.empty();
}

bool LineUndoer::read_utf8(std::string_view bytes, bool is_cut) {
  text_size_ = simd::copy_valid_utf8(bytes, text_.data());
  return text_size_ + (is_cut ? 3 : 0) >= bytes.size() && pair_runs(bytes.substr(0, text_size_), true);
}

bool LineUndoer::read_single_byte(std::string_view bytes, Encoding written) {
  if (std::exchange(tabled_, written) != written) {
    index::SingleByte characters = index::single_byte(written);
    std::ranges::replace_if(characters, [](char16_t c) { return c < 0xA0; }, u'\0');
    table_ = std::make_unique<simd::SingleByteTable>();
    table_->fill(characters);
  }
  simd::Cursor cursor{bytes.data(), bytes.data() + bytes.size(), text_.data(), text_.data() + text_.size()};
  simd::decode_single_byte(*table_, simd::Form::utf8, cursor);
  text_size_ = static_cast<std::size_t>(cursor.out - text_.data());
  return cursor.left() == 0 && pair_runs(bytes, false);
}

bool LineUndoer::read_double_byte(std::string_view bytes, bool is_cut, Encoding written) {
  const PairTable& pairs = codec::LazyTables<PairTable, Encoding::gbk, Encoding::euc_kr, fill_pairs>()[written];
  SyntaxGuard<char> guard(bytes);
  return read_runs(bytes, [&guard, &pairs, bytes, is_cut, written](std::size_t at, char*& out) {
    while ((at = copy_pairs(bytes, at, pairs, out)) < bytes.size() && !is_ascii(byte_at(bytes, at))) {
      const codec::Step step = codec::with_handler(
          written, 0, [rest = bytes.substr(at)](auto handler) { return handler.decode(rest, false); });
      if (step.kind == codec::Step::Kind::need_more && is_cut) break;
      if (step.kind != codec::Step::Kind::emit || step.mark != 0) return bytes.npos;
      at += step.size;
      if (is_syntax(byte_at(bytes, at - 1)) && (guard.may_be_syntax(at - 1) || guard.is_doubled_backslash(at - 1)))
        return bytes.npos;
      out += write_utf8(step.code_point, out);
    }
    return at;
  });
}

bool LineUndoer::read(std::string_view bytes, bool is_cut, Encoding written) {
  start_text(bytes.size());
  if (written == Encoding::utf_8) return read_utf8(bytes, is_cut);
  if (is_single_byte(written)) return read_single_byte(bytes, written);
  return family_of(written) == Family::double_byte && read_double_byte(bytes, is_cut, listed_as(written));
}

}  // namespace charsift::repair
