#pragma once

#include <cstddef>
#include <string_view>

#include "text/detect/language_model.hpp"

namespace charsift::detection {

/// Tells whether a text has what it takes to name its language.
class LetterCount {
 public:
  void add(std::u32string_view text) noexcept {
    for (const char32_t code_point : text) {
      if (!model::is_letter(model::kind_of(code_point))) continue;
      const bool is_untrained = code_point <= 0xFFFF && model::character(code_point).script >= model::Script::further;
      ++(is_untrained ? untrained_ : trained_);
    }
  }

  /// Some language always scores best, even for Hindi, whose script none of them has.
  [[nodiscard]] bool shows_language(std::size_t plain_letters = 0) const noexcept {
    return trained_ + plain_letters >= enough && untrained_ <= trained_;
  }

 private:
  static constexpr std::size_t enough = 8;

  std::size_t trained_ = 0, untrained_ = 0;
};

}  // namespace charsift::detection
