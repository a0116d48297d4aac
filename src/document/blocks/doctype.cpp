#include "document/blocks/doctype.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "syntax/scanner.hpp"

// https://www.w3.org/TR/xml/#sec-prolog-dtd
namespace charsift::article {
namespace {

using markup::Part;

constexpr std::string_view quotes = "\"'";

// `rest` starts with the opening quote.
std::string_view take_literal(std::string_view& rest) {
  const std::string_view quote = rest.substr(0, 1);
  rest.remove_prefix(1);
  const std::string_view literal = take_until(rest, quote);
  take_prefix(rest, quote);
  return literal;
}

void read_entity(std::string_view rest, Doctype& doctype) {
  rest = trim_start(rest);
  const bool parameter = take_prefix(rest, "%");
  rest = trim_start(rest);
  const std::string_view name = take_until(rest, ascii_whitespace);
  rest = trim_start(rest);
  if (rest.find_first_of(quotes) == 0) doctype.literals.push_back(take_literal(rest));
  constexpr std::string_view predefined[] = {"amp", "lt", "gt", "quot", "apos"};
  if (parameter) {
    doctype.entities.more_elsewhere = true;
  } else if (std::ranges::count(predefined, name) == 0) {
    doctype.entities.names.emplace(name);
  }
}

// `rest` is what follows "<!".
void read_declaration(std::string_view rest, Doctype& doctype) {
  if (take_prefix(rest, "ENTITY")) return read_entity(rest, doctype);
  if (!rest.starts_with("ATTLIST")) return;
  for (take_until(rest, quotes); !rest.empty(); take_until(rest, quotes))
    doctype.literals.push_back(take_literal(rest));
}

}  // namespace

Doctype find_doctype(std::string_view head) {
  markup::Scanner scanner(markup::Dialect::xml);
  Doctype doctype;
  const char* begin = nullptr;
  while (const auto piece = scanner.next(head, true)) {
    const std::string_view bytes = piece->bytes;
    if (piece->part == Part::tag_open) break;
    if (begin != nullptr && piece->part == Part::text) {
      const std::size_t end = bytes.find('>', bytes.find(']'));
      if (end == std::string_view::npos) continue;
      doctype.text = {begin, bytes.data() + end + 1};
      return doctype;
    }
    if (piece->part != Part::declaration || bytes == "<!") continue;
    if (begin != nullptr) {
      read_declaration(bytes, doctype);
      continue;
    }
    if (!bytes.starts_with("DOCTYPE")) break;
    begin = bytes.data() - 2;
    doctype.entities.more_elsewhere = bytes.find_first_of(quotes) != std::string_view::npos;
    if (bytes.ends_with('>')) {
      doctype.text = {begin, bytes.data() + bytes.size()};
      return doctype;
    }
  }
  return {};
}

}  // namespace charsift::article
