#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace charsift::article {

/// The entities that an XML document declares.
struct Entities {
  std::set<std::string, std::less<>> names;  ///< Without XML's own five.
  bool more_elsewhere = false;               ///< An external DTD or a parameter entity may declare others.
};

/// An XML document type declaration, with its internal subset. The views point into the text that it was found in.
struct Doctype {
  std::string_view text;  ///< Empty if there is none, or it has no end.
  /// Where references are read: the values of entities and the defaults of attributes, without their quotes.
  std::vector<std::string_view> literals;
  Entities entities;
};

/// Looks in front of the first element of `head`.
[[nodiscard]] Doctype find_doctype(std::string_view head);

}  // namespace charsift::article
