#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/position.hpp"
#include "charsift/decoder.hpp"
#include "jobs/check/page.hpp"

namespace charsift::checking {

/// Gives findings their place. They must come in the order of the text.
class Locator {
 public:
  explicit Locator(const Page& page)
      : page_(page), map_(page.loaded.source_map()), lines_(page.after(page.mark()), {}) {}

  [[nodiscard]] ByteRange range_of(std::string_view where);
  /// Sets the range, line, column and excerpt. A `where` that points nowhere stands for the header.
  void locate(std::string_view where, Finding& finding);

 private:
  const Page& page_;
  loading::SourceMap<Decoder> map_;
  PositionFinder lines_;
};

}  // namespace charsift::checking
