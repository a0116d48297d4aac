#pragma once

#include "charsift/sniff.hpp"

namespace charsift::transcoding {

/// Lets detection answer the DOS pages.
inline SniffOptions with_dos_pages(SniffOptions options) {
  options.dos = true;
  return options;
}

}  // namespace charsift::transcoding
