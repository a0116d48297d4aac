#include "syntax/sql/dialect.hpp"

#include <algorithm>
#include <string>

#include "base/ascii.hpp"

namespace charsift::sql {

std::optional<Dialect> dialect_of(std::string_view start) {
  using enum Dialect;
  struct Sign {
    std::string_view text;
    Dialect dialect;
  };
  // clang-format off
  static constexpr Sign signs[] = {
      {" mysql ", mysql}, {" mariadb ", mysql}, {"phpmyadmin", mysql}, {"/*!", mysql}, {"/*m!", mysql}, {"`", mysql},
      {"engine=", mysql}, {"charset=", mysql}, {"set names ", mysql}, {"lock tables ", mysql},
      {" charset latin", mysql}, {" character set ", mysql},
      {" postgresql", postgresql}, {"client_encoding", postgresql}, {"standard_conforming_strings", postgresql},
      {"from stdin", postgresql}, {"\\connect ", postgresql}, {"\\restrict ", postgresql}, {"pg_catalog", postgresql},
      {" public.", postgresql}, {" bytea", postgresql},
      {" sqlite", sqlite}, {"pragma ", sqlite}, {"begin transaction;", sqlite},
  };
  // clang-format on
  std::string text = lowercase(start.substr(0, 1 << 16));
  for (const std::string_view rows : {" values ", " values(", " values\n", " values\r"}) {
    text.resize(std::min(text.find(rows), text.size()));
  }
  std::optional<Dialect> found;
  std::size_t first = text.size();
  for (const Sign& sign : signs) {
    if (const std::size_t at = text.find(sign.text); at < first) first = at, found = sign.dialect;
  }
  return found;
}

bool has_only_mysql_escapes(std::string_view start) noexcept {
  using namespace std::string_view_literals;
  for (std::size_t at = start.find('\\'); at < start.size() - 1 && !start.empty(); at = start.find('\\', at + 2)) {
    if ("0nrZ\\'\""sv.find(start[at + 1]) == std::string_view::npos) return false;
  }
  return true;
}

}  // namespace charsift::sql
