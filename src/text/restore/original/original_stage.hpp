#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/position.hpp"
#include "charsift/backlog.hpp"
#include "charsift/decoder.hpp"
#include "charsift/repair.hpp"

namespace charsift::restore {

inline constexpr std::size_t largest_original = std::size_t{256} << 20;

/// Puts back what an older copy still has. It holds as much input as that copy can have become, and a few MiB more.
class OriginalStage final : public Stage {
 public:
  /// `original` must outlive this. Throws `std::invalid_argument` if it is too large or no text, or if its encoding is
  /// not given and unsure.
  OriginalStage(std::string_view original, std::optional<Encoding> encoding, Repairer::Listener on_change);

  Progress run(std::string_view in, std::span<char> out, bool last) override;

  [[nodiscard]] const Places& unaligned() const noexcept { return unaligned_; }
  /// The form of UTF-16 or UTF-32 that the input was in. Positions then count the decoded text.
  [[nodiscard]] std::optional<Encoding> wide_form() const noexcept;
  /// The original as UTF-8, or its first few MiB.
  [[nodiscard]] std::string original_start() const;

 private:
  void take_window(bool is_last);

  std::string decoded_original_;  // If it could not be read in place.
  std::string_view original_;
  Encoding encoding_;
  std::string story_;
  Repairer::Listener on_change_;

  bool is_started_ = false;
  std::optional<Decoder> decoder_;
  std::string held_;
  std::uint64_t offset_ = 0;  // Of the start of `held_`.
  PositionCounter lines_;
  detail::Backlog backlog_;
  Places unaligned_;
};

}  // namespace charsift::restore
