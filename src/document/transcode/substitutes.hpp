#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "charsift/transcode.hpp"
#include "document/transcode/context.hpp"

namespace charsift::transcoding {

enum class Outcome : std::uint8_t { recomposed, escaped, approximated, lost, refused };

struct Substitute {
  Outcome outcome;
  std::string text;
  std::string_view obstacle;  ///< If refused: see `TranscodeFailure`.
};

/// Chooses what to write for characters that the target lacks.
class Substitutes {
 public:
  using Holds = std::function<bool(char32_t)>;

  /// `type_is_guessed` says that only the content suggested `type`.
  Substitutes(const TranscodeOptions& options, DocumentType type, bool type_is_guessed, Holds holds);

  /// The character must be the last that `tracker` read.
  [[nodiscard]] Substitute choose(char32_t character);
  [[nodiscard]] ContextTracker& tracker() noexcept { return tracker_; }

 private:
  [[nodiscard]] Substitute escape(char32_t character) const;
  [[nodiscard]] Substitute approximate(char32_t character);

  Unmappable policy_;
  bool is_prose_;  // Not markup, so what looks like a tag or comment is only text.
  bool escapes_comments_;
  Holds holds_;
  ContextTracker tracker_;
  std::unordered_map<char32_t, std::optional<std::string>> approximations_;
};

}  // namespace charsift::transcoding
