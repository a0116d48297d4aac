#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/encoding.hpp"

// The damaged file and the original are compared as the program that did the damage saw them: as *units*, each a
// character or a mark.
namespace charsift::restore {

/// How the original's bytes became units.
enum class Misreading : std::uint8_t {
  utf8,             ///< As UTF-8, with a mark for each malformed sequence, as the Encoding Standard says.
  utf8_by_byte,     ///< With a mark for each byte of such a sequence.
  ascii,            ///< A mark for each byte above 7F.
  to_ascii,         ///< Rightly, and then with a mark for each character that ASCII lacks,
  to_latin1,        ///< or that Latin-1 lacks,
  to_windows_1252,  ///< or that windows-1252 lacks.
  utf8_by_run,      ///< As UTF-8, with one mark for all that is malformed in a row.
};
inline constexpr Misreading all_misreadings[] = {
    Misreading::utf8,      Misreading::utf8_by_byte,    Misreading::ascii,      Misreading::to_ascii,
    Misreading::to_latin1, Misreading::to_windows_1252, Misreading::utf8_by_run};

/// What the marks of the damaged file look like.
enum class MarkForm : std::uint8_t {
  replacement_character,
  garbled,  ///< `ï¿½`: all of the file was then read as windows-1252 once more.
  question_mark,
};

[[nodiscard]] MarkForm mark_form_of(std::string_view damaged) noexcept;

struct View {
  struct Bytes {
    std::uint32_t begin, end;
  };
  std::u32string units;  ///< With U+FFFD for each mark.
  std::vector<Bytes> bytes;

  void clear() noexcept { units.clear(), bytes.clear(); }
  void add(char32_t unit, std::size_t begin, std::size_t end) {
    units += unit;
    bytes.push_back({static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)});
  }
};

/// One of the two files, which has less than 4 GiB.
class ViewedText {
 public:
  /// The damaged file.
  ViewedText(std::string_view bytes, MarkForm form) noexcept : bytes_(bytes), form_(form) {}
  /// The original, in an encoding that has no modes and in which ASCII is itself.
  ViewedText(std::string_view bytes, MarkForm form, Encoding encoding, Misreading misreading) noexcept
      : bytes_(bytes), form_(form), is_original_(true), encoding_(encoding), misreading_(misreading) {}

  [[nodiscard]] std::string_view bytes() const noexcept { return bytes_; }
  [[nodiscard]] Encoding encoding() const noexcept { return encoding_; }
  /// These append to a view. `begin` and `end` lie between characters.
  void add_units(std::size_t begin, std::size_t end, View& view) const;
  void add_characters(std::size_t begin, std::size_t end, View& view) const;

 private:
  void add_damaged_units(std::size_t begin, std::size_t end, View& view) const;
  void add_misread_units(std::size_t begin, std::size_t end, View& view) const;

  std::string_view bytes_;
  MarkForm form_;
  bool is_original_ = false;
  Encoding encoding_ = Encoding::utf_8;
  Misreading misreading_ = Misreading::utf8;
};

/// Whether a unit can be a part of a word. In East Asian encodings, `@`, `[` and the like can be half of a character.
constexpr bool is_word_unit(char32_t unit) noexcept { return unit >= 0x40 || (unit >= '0' && unit <= '9'); }

struct ViewedWord {
  std::size_t begin, end;
  std::uint64_t hash;
  bool is_damaged;  ///< It has more than ASCII.
};
[[nodiscard]] std::vector<ViewedWord> words_of(std::u32string_view units);

/// A line without its end, or a piece of a long one. Where a piece ends depends only on the units near it.
struct Line {
  std::uint32_t begin, end;
  std::uint64_t key;         ///< A hash of its units,
  std::uint64_t damage_key;  ///< and one of its damaged words, which is 0 if it has none.
};
/// Those that start before `limit`.
[[nodiscard]] std::vector<Line> lines_of(const ViewedText& text, std::size_t begin, std::size_t limit);

}  // namespace charsift::restore
