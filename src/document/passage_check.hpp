#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "charsift/encoding.hpp"

namespace charsift::loading {

/// A decision rests on the start of a document. Before the original is replaced, this weighs each later passage against
/// it, in bounded memory. A passage is a few kilobytes of the text around bytes that are not ASCII.
class PassageCheck {
 public:
  /// The confidence below which a guess is not acted on.
  static constexpr double sure = 0.9;

  struct Objection {
    std::uint64_t offset;  ///< Where the passage starts.
    Encoding encoding;     ///< What it looks like.
    bool is_mixture;       ///< Some of the document is UTF-8, and some is not.
  };

  explicit PassageCheck(Encoding encoding) noexcept : encoding_(encoding) {}

  /// Takes the document from its start. Returns whether more of it is wanted.
  bool feed(std::string_view chunk, bool last);

  [[nodiscard]] const std::optional<Objection>& objection() const noexcept { return objection_; }
  /// Whether one of the first passages, taken alone, is surely in the encoding.
  [[nodiscard]] bool confirms() const noexcept { return confirms_; }

 private:
  void add(std::string_view text, std::uint64_t offset);
  void judge();

  Encoding encoding_;
  std::string pending_, passage_;
  std::uint64_t pending_offset_ = 0, passage_offset_ = 0, passage_end_ = 0;
  std::size_t judged_ = 0;
  std::optional<Objection> objection_;
  bool confirms_ = false;
};

}  // namespace charsift::loading
