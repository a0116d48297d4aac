#include "syntax/file_types.hpp"

#include <gtest/gtest.h>

#include "document/document_type.hpp"
#include "jobs/migrate/kind.hpp"

namespace charsift::test {
namespace {

TEST(FileTypes, GiveEachJobItsViewOfOneName) {
  using migration::Kind;
  const struct {
    std::string_view name;
    std::optional<DocumentType> document;
    Kind kind;
  } cases[] = {
      {"a/INDEX.HTM", DocumentType::html, Kind::html},
      {"index.html.ru", std::nullopt, Kind::html},
      {"page.phtml", DocumentType::html, Kind::php},
      {"feed.xml.php", std::nullopt, Kind::php},
      {"default.asp", std::nullopt, Kind::page_template},
      {"walk.gpx", DocumentType::xml, Kind::xml},
      {"theme.scss", std::nullopt, Kind::css},
      {"rows.jsonl", DocumentType::json, Kind::script},
      {"pages.html.sql", DocumentType::text, Kind::unknown},
      {"dump.sql.bak", std::nullopt, Kind::unknown},
      {"access.log.1", std::nullopt, Kind::unknown},
      {".htaccess", std::nullopt, Kind::apache},
      {".htaccess.bak", std::nullopt, Kind::unknown},
      {"page.html.gz", std::nullopt, Kind::binary},
      {"v1.html/README", std::nullopt, Kind::unknown},
      {"html", std::nullopt, Kind::unknown},
      {"page.", std::nullopt, Kind::unknown},
  };
  for (const auto& [name, document, kind] : cases) {
    EXPECT_EQ(loading::type_for_file_name(name), document) << name;
    EXPECT_EQ(migration::kind_by_name(name), kind) << name;
  }
}

}  // namespace
}  // namespace charsift::test
