#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "charsift/normalize.hpp"

namespace charsift::unicode {

/// `is_normalized` for a stream. It writes nothing, returns `malformed` once, at the first combining sequence that is
/// not in the form, and ignores the rest.
class FormCheck final : public Stage {
 public:
  explicit FormCheck(Form form) noexcept : form_(form) {}

  Progress run(std::string_view in, std::span<char> out, bool last) override;
  [[nodiscard]] Faults faults() const noexcept override { return faults_; }
  /// Whether the fault is a sequence that `Normalizer` would refuse as too long.
  [[nodiscard]] bool refused() const noexcept { return refused_; }

 private:
  Form form_;
  std::string held_;
  std::uint64_t offset_ = 0;  // Of the first byte of `held_`.
  Faults faults_;
  bool refused_ = false;
};

}  // namespace charsift::unicode
