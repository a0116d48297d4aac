#include "jobs/sql/statement.hpp"

#include "base/whole_text.hpp"
#include "charsift/decoder.hpp"
#include "syntax/sql/literal.hpp"

namespace charsift::sql {

std::string Statement::value(std::size_t index) const {
  if (!can_be_name(index)) return {};
  const Token& token = tokens_[index];
  std::string buffer;
  const std::string_view bytes = Literal(token).read(token.content(text_), buffer);
  const bool is_legacy = token.has_non_ascii && (names_.is_binding || !is_valid_utf8(bytes));
  if (!is_legacy) return std::string(bytes);
  return decode(bytes, names_.encoding.value_or(Encoding::windows_1252), {.bom = Bom::keep}).text;
}

std::size_t Statement::step_over(std::size_t index) const noexcept {
  std::size_t depth = 0;
  do {
    if (is(index, '(')) ++depth;
    if (is(index, ')') && depth > 0) --depth;
    ++index;
  } while (depth > 0 && index < size());
  return index;
}

std::size_t Statement::item_end(std::size_t index) const noexcept {
  while (index < size() && !is(index, ',') && !is(index, ')')) index = step_over(index);
  return index;
}

}  // namespace charsift::sql
