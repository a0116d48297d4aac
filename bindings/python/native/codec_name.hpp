#pragma once

#include <string_view>

#include "base/families.hpp"
#include "charsift/decoder.hpp"
#include "charsift/encoding.hpp"

namespace charsift::python {

/// A codec takes no options, so the name of an EBCDIC page may end in `-lf`, which stands for `EbcdicNewline::lf`.
struct CodecName {
  std::string_view encoding;
  EbcdicNewline newline = EbcdicNewline::nel;

  explicit CodecName(std::string_view typed) : encoding(typed) {
    if (!typed.ends_with("-lf") && !typed.ends_with("_lf")) return;
    typed.remove_suffix(3);
    if (!is_ebcdic(encoding_for_name(typed).value_or(Encoding::utf_8))) return;
    encoding = typed;
    newline = EbcdicNewline::lf;
  }
};

}  // namespace charsift::python
