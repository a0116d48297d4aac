#pragma once

#include <optional>
#include <string_view>

#include "text/repair/find.hpp"

// Mojibake whose characters may be spelt as references, found without resolving the whole text.
namespace charsift::article {

/// Notices characters in a row that are shaped like one character of UTF-8 read as windows-1252.
class GarbleWatch {
 public:
  /// Takes a character and its spelling in the text. Returns the spelling of the whole shape that it ends, if any.
  std::string_view add(char32_t character, std::string_view source) noexcept {
    const bool goes_on =
        missing_ > 0 && source.data() == end_ && character >= 0x80 && (character < 0xC0 || character > 0xFF);
    end_ = source.data() + source.size();
    if (goes_on) return --missing_ == 0 ? std::string_view(begin_, end_) : std::string_view();
    begin_ = source.data();
    missing_ = character < 0xC2 || character > 0xF4 ? 0 : character < 0xE0 ? 1 : character < 0xF0 ? 2 : 3;
    return {};
  }

 private:
  const char *begin_ = nullptr, *end_ = nullptr;
  int missing_ = 0;
};

/// Judges `shape`, a view into `text`, among its neighbours. Gives the mojibake that starts there, without its range.
[[nodiscard]] std::optional<repair::Mojibake> judge_garble(std::string_view text, std::string_view shape);

}  // namespace charsift::article
