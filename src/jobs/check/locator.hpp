#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/position.hpp"
#include "charsift/decoder.hpp"
#include "jobs/check/page.hpp"

namespace charsift::checking {

/// Finds the bytes that places in a page's text came from. Tracking that while decoding would slow every page; instead
/// the bytes are decoded again, as far as is asked. The offsets asked for must not fall.
class ByteLocator {
 public:
  explicit ByteLocator(const Page& page) : page_(&page), decoder_(page.encoding, {OnError::fail, Bom::keep}) {}

  [[nodiscard]] std::uint64_t byte_offset(std::size_t text_offset);

 private:
  const Page* page_;
  Decoder decoder_;
  std::size_t read_ = 0, written_ = 0;
  std::uint64_t boundary_ = 0;  // Where the bytes of the text up to `written_` end.
};

/// Gives findings their place. They must come in the order of the text.
class Locator {
 public:
  explicit Locator(const Page& page) : page_(page), bytes_(page), lines_(page.after(page.mark()), {}) {}

  /// Sets the range, line, column and excerpt. A `where` that points nowhere stands for the header.
  void locate(std::string_view where, Finding& finding);

 private:
  const Page& page_;
  ByteLocator bytes_;
  PositionFinder lines_;
};

}  // namespace charsift::checking
