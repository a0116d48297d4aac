#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "charsift/backlog.hpp"
#include "charsift/stage.hpp"

// Unicode normalization of UTF-8, in time close to linear on any input. Ill-formed bytes pass through unchanged.
// https://www.unicode.org/reports/tr15/
namespace charsift {

enum class Form : std::uint8_t { nfc, nfd, nfkc, nfkd };

/// A copy goes on from the same point.
class Normalizer final : public Stage {
 public:
  explicit Normalizer(Form form) noexcept : form_(form) {}

  /// Returns `unmappable` in front of a character that, with its combining marks, is longer than `max_sequence` bytes.
  /// Going on writes that sequence as it is.
  Progress run(std::string_view in, std::span<char> out, bool last) override;
  [[nodiscard]] Faults faults() const noexcept override { return faults_; }

  static constexpr std::size_t max_sequence = 65536;

 private:
  bool settle(std::size_t old_size, bool ends);
  void release(std::size_t size);

  Form form_;
  std::string held_;          // Input that later characters could still change.
  std::uint64_t offset_ = 0;  // Of the first byte of `held_`.
  bool refused_ = false;      // `held_` starts inside a sequence that was too long.
  detail::Backlog backlog_;
  Faults faults_;
};

/// Has no limit on the length of a sequence.
[[nodiscard]] std::string normalize(std::string_view text, Form form);

/// The longest start of `text` that ends between two combining sequences and is in `form`, as a view: normal text needs
/// no copy. Most text is settled by the standard's quick check; the rest is normalized and compared.
[[nodiscard]] std::string_view normalized_prefix(std::string_view text, Form form);
[[nodiscard]] bool is_normalized(std::string_view text, Form form);

/// Appends the normal form of `more` to `text`, which is in `form` and stays so.
void append_normalized(std::string& text, std::string_view more, Form form);

}  // namespace charsift
