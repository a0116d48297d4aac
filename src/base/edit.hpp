#pragma once

#include <string>

#include "charsift/stage.hpp"

namespace charsift {

/// Replaces a range of a document, which is empty for an insertion.
struct Edit {
  ByteRange range;
  std::string replacement;
};

}  // namespace charsift
