#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "charsift/encoding.hpp"

namespace charsift::loading {

/// A decision rests on the start of a document. Before the original is replaced, this weighs each later passage against
/// it, in bounded memory. A passage is a few kilobytes of the text around bytes that are not ASCII. Whole words of such
/// bytes and single accents go into different passages, so that a line of Russian stands out from pages of French.
class PassageCheck {
 public:
  /// The confidence below which a guess is not acted on.
  static constexpr double sure = 0.9;

  struct Objection {
    std::uint64_t offset;  ///< Where the passage starts.
    Encoding encoding;     ///< What it looks like.
    bool is_mixture;       ///< Some of the document is UTF-8, and some is not.
  };

  /// With `is_settled`, the caller has weighed the text as a whole, and does not ask whether this `confirms`.
  explicit PassageCheck(Encoding encoding, bool is_settled = false) noexcept
      : encoding_(encoding), is_settled_(is_settled) {}

  /// Takes the document from its start. Returns whether more of it is wanted.
  bool feed(std::string_view chunk, bool last);

  [[nodiscard]] const std::optional<Objection>& objection() const noexcept { return objection_; }
  /// Whether one of the first passages, taken alone, is surely in the encoding.
  [[nodiscard]] bool confirms() const noexcept { return confirms_; }

 private:
  struct Passage {
    std::string text;
    std::uint64_t offset = 0, end = 0;
  };

  void add(std::string_view text, std::uint64_t offset);
  void judge(Passage& open);

  Encoding encoding_;
  bool is_settled_;
  std::string pending_;
  std::uint64_t pending_offset_ = 0;
  Passage words_, accents_;
  std::size_t judged_ = 0;
  std::optional<Objection> objection_;
  bool confirms_ = false;
};

}  // namespace charsift::loading
