#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "document/blocks/walker.hpp"

namespace charsift::feed {

/// A block of the source with some of it replaced by characters, each in the spelling that XML reads at that point.
/// All that is not replaced is copied as it is.
class AsciiOutput {
 public:
  /// Starts on the next block.
  void start(const char* block) noexcept;
  /// Returns the block's output, valid until the next call.
  std::string_view finish(const char* block_end);

  /// Leaves out this part of the block. What is written next takes its place.
  void drop(std::string_view source);
  void write(char32_t character, const article::Run& run);
  void write_markup(std::string_view markup) { text_ += markup; }

  /// Each takes a delimiter of a CDATA section.
  void open_section(std::string_view opener);
  void close_section(std::string_view closer);
  [[nodiscard]] bool in_section() const noexcept { return section_ != Section::none; }

  /// Takes a `>` of text or CDATA. What stood between it and `]]` may have been dropped.
  void guard_closer(std::string_view sign, const article::Run& run);

 private:
  /// A section is opened only for text, so that references at its ends or in a row leave no empty ones.
  enum class Section : std::uint8_t { none, unopened, open, interrupted };

  void copy_until(const char* end);
  void resume_section();
  void write_reference(char32_t character);
  [[nodiscard]] bool ends_in_brackets() const noexcept { return text_.ends_with("]]"); }

  std::string text_;
  std::size_t given_ = 0;  // The bytes at the start of `text_` that end the block before.
  const char* copied_ = nullptr;
  Section section_ = Section::none;
};

}  // namespace charsift::feed
