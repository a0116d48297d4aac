#include "text/repair/line_undoer.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "base/families.hpp"
#include "base/tables/indexes.hpp"
#include "text/codec/handlers.hpp"
#include "text/repair/characters.hpp"
#include "text/repair/reading.hpp"
#include "text/repair/sequence.hpp"
#include "text/repair/syntax.hpp"

namespace charsift::repair {
namespace {

/// Copies bytes from `at` on while they are ASCII, or with `ascii` false, while they are not, and returns where they
/// end. It may write eight bytes too many. Words are too short for the vector kernels.
template <bool ascii>
std::size_t copy_while(std::string_view bytes, std::size_t at, char*& out) noexcept {
  for (std::uint64_t word = 0; bytes.size() - at >= sizeof word; at += sizeof word, out += sizeof word) {
    std::memcpy(&word, &bytes[at], sizeof word);
    std::memcpy(out, &word, sizeof word);
    if (const std::uint64_t stops = (ascii ? word : ~word) & 0x8080'8080'8080'8080) {
      const int size =
          (std::endian::native == std::endian::little ? std::countr_zero(stops) : std::countl_zero(stops)) / 8;
      out += size;
      return at + size;
    }
  }
  while (at < bytes.size() && is_ascii(byte_at(bytes, at)) == ascii) *out++ = bytes[at++];
  return at;
}

}  // namespace

bool LineUndoer::undo(std::string_view line, bool is_cut, const Catalog& catalog, Misreading misreading,
                      Effects effects) {
  if (bytes_.size() <= line.size()) {
    bytes_.resize(line.size() + 1);
    offsets_.resize(line.size() + 1);
  }
  // Garbled text mixes sizes at random, so this does not branch on them: each byte writes what is known so far.
  static constexpr auto value_bits = std::to_array<std::uint8_t>(
      {0x7F, 0x7F, 0x7F, 0x7F, 0x7F, 0x7F, 0x7F, 0x7F, 0x3F, 0x3F, 0x3F, 0x3F, 0x1F, 0x1F, 0x0F, 0x07});
  char* const bytes = bytes_.data();
  std::uint16_t* const ends = offsets_.data();
  const Catalog::Page page = catalog.page(misreading.read);
  std::size_t size = 0;
  std::uint32_t character = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const std::uint8_t byte = byte_at(line, at);
    const std::uint32_t starts = is_utf8_trail(line[at]) ? 0 : 1;
    character = (character << 6 & (starts - 1)) | (byte & value_bits[byte >> 4]);
    size += starts;
    bytes[size - 1] = static_cast<char>(page.byte_of(character));
    ends[size] = static_cast<std::uint16_t>(at + 1);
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

/// `read_run(at, out)` reads the characters beyond ASCII at `at`, and returns where they end, or `npos` if it cannot.
template <typename ReadRun>
bool LineUndoer::read_runs(std::string_view bytes, ReadRun read_run) {
  if (text_.size() < 3 * bytes.size() + 8) text_.resize(3 * bytes.size() + 8);
  runs_.clear();
  lost_.clear();
  run_effects_ = 0;
  char* const start = text_.data();
  char* out = start;
  std::size_t at = 0;
  while ((at = copy_while<true>(bytes, at, out)) < bytes.size()) {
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

bool LineUndoer::read(std::string_view bytes, bool is_cut, Encoding written) {
  if (written == Encoding::utf_8) {
    const std::size_t valid = simd::valid_utf8_size(bytes);
    if (valid + (is_cut ? 3 : 0) < bytes.size()) return false;
    bytes = bytes.substr(0, valid);
    return read_runs(bytes, [bytes](std::size_t at, char*& out) { return copy_while<false>(bytes, at, out); });
  }
  if (is_single_byte(written)) {
    if (std::exchange(tabled_, written) != written) {
      utf8_.assign(0x80, {' ', 0, 0, 1});
      for (const char16_t c : index::single_byte(written)) {
        std::array<char, 4>& entry = utf8_.emplace_back();
        if (c >= 0xA0) entry[3] = static_cast<char>(write_utf8(c, entry.data()));
      }
    }
    return read_runs(bytes, [bytes, table = utf8_.data()](std::size_t at, char*& out) {
      char* own = out;
      for (; at < bytes.size(); ++at) {
        // Takes the space between two words too, since a branch on each end of a word would be mispredicted.
        const std::uint8_t byte = byte_at(bytes, at), next = at + 1 < bytes.size() ? byte_at(bytes, at + 1) : 0;
        if (is_ascii(static_cast<std::uint8_t>(byte | (next & -static_cast<int>(byte == ' '))))) break;
        const std::array<char, 4> entry = table[byte];
        if (entry[3] == 0) return bytes.npos;
        std::memcpy(own, entry.data(), entry.size());
        own += entry[3];
      }
      out = own;
      return at;
    });
  }
  SyntaxGuard<char> guard(bytes);
  const auto read_with = [&]<typename Handler>(Handler /*unused*/) {
    return read_runs(bytes, [&guard, bytes, is_cut](std::size_t at, char*& out) {
      char* own = out;
      while (at < bytes.size() && !is_ascii(byte_at(bytes, at))) {
        const codec::Step step = Handler::decode({bytes.data() + at, bytes.size() - at}, false);
        if (step.kind == codec::Step::Kind::need_more && is_cut) break;
        if (step.kind != codec::Step::Kind::emit || step.mark != 0) return bytes.npos;
        at += step.size;
        if (is_syntax(byte_at(bytes, at - 1)) && (guard.may_be_syntax(at - 1) || guard.is_doubled_backslash(at - 1)))
          return bytes.npos;
        own += write_utf8(step.code_point, own);
      }
      out = own;
      return at;
    });
  };
  switch (listed_as(written)) {
    case Encoding::gbk:
      return read_with(codec::Gb18030{});
    case Encoding::big5:
      return read_with(codec::Big5{});
    case Encoding::euc_jp:
      return read_with(codec::EucJp{});
    case Encoding::shift_jis:
      return read_with(codec::ShiftJis{});
    case Encoding::euc_kr:
      return read_with(codec::EucKr{});
    default:
      return false;
  }
}

}  // namespace charsift::repair
