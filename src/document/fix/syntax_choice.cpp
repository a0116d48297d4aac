#include "document/fix/syntax_choice.hpp"

#include <algorithm>
#include <optional>
#include <string>

#include "base/ascii.hpp"
#include "document/document_type.hpp"
#include "syntax/csv_dialect.hpp"
#include "syntax/file_types.hpp"
#include "syntax/json_scanner.hpp"
#include "text/detect/forms.hpp"

namespace charsift::fixing {
namespace {

/// Whether `head` is JSON up to its first key and value, or else throughout.
bool looks_like_json(std::string_view head, bool last) {
  const std::string_view start = trim_start(head, " \t\r\n\x1E");
  // A lone string is also a row of CSV, and only its escapes tell.
  const bool is_string = start.starts_with('"') && start.find("\\u") != start.npos;
  if (!is_string && start.find_first_of("{[/") != 0) return false;
  json::Scanner scanner;
  bool has_string = false;
  for (std::size_t at = 0; const auto token = scanner.next(head, at, last);) {
    if (token->kind == json::Token::Kind::malformed) return false;
    if (token->kind == json::Token::Kind::key && trim_start(head.substr(at)).starts_with(':')) return true;
    has_string = true;
  }
  return has_string;
}

/// With fewer rows, sentences are regular by chance, and a column is too little evidence to gain from.
bool looks_like_csv(const csv::DialectGuess& guess) noexcept {
  return guess.rows >= 8 && guess.regularity >= 0.8 && !guess.is_like_prose;
}

/// Control characters as separators make a table look like binary data.
bool is_text_with_control_separators(std::string_view head, const csv::DialectGuess& guess) {
  if (!guess.dialect.has_control_separator() || guess.regularity < 0.8) return false;
  std::string text(head);
  std::ranges::replace_if(text, csv::is_separating_control, '\t');
  const auto is_odd_control = [](char c) { return in_range(c, 0, 0x1F) && !is_space(c); };
  // The few bytes of a short binary file can be regular by chance.
  return guess.rows >= 8 ? !detection::is_binary(text) : std::ranges::none_of(text, is_odd_control);
}

Syntax syntax_for_name(const FileType& type) noexcept {
  if (type.is_table) return Syntax::csv;
  if (type.server_code != markup::ServerCode::none) return Syntax::html;
  switch (type.format) {
    case FileFormat::json:
      return Syntax::json;
    case FileFormat::html:
    case FileFormat::page_template:
      return Syntax::html;
    case FileFormat::xml:
      return Syntax::xml;
    case FileFormat::unknown:
    case FileFormat::binary:  // Sites export tables and pages as `.xls`.
    case FileFormat::text:
    case FileFormat::log:
      return Syntax::automatic;
    default:
      return Syntax::text;
  }
}

}  // namespace

std::size_t mark_size(std::string_view head) noexcept {
  for (const std::string_view mark : {"\uFEFFï»¿", "\uFEFF", "ï»¿"}) {
    if (head.starts_with(mark)) return mark.size();
  }
  return 0;
}

SyntaxChoice choose_syntax(std::string_view head, bool last, const SyntaxOptions& options) {
  const FileType type = file_type_of(options.file_name);
  Syntax syntax = options.type != Syntax::automatic ? options.type : syntax_for_name(type);
  const bool is_binary = detection::is_binary(head);
  if (syntax == Syntax::automatic && !is_binary) {
    const DocumentType content = type.format == FileFormat::text ? DocumentType::text : loading::type_for_content(head);
    if (content == DocumentType::html) syntax = Syntax::html;
    if (content == DocumentType::xml) syntax = Syntax::xml;
    if (looks_like_json(head, last)) syntax = Syntax::json;
    if (syntax == Syntax::automatic && is_dump(head)) syntax = Syntax::text;
  }
  if (syntax != Syntax::automatic && syntax != Syntax::csv) return {is_binary ? Syntax::text : syntax};

  const csv::DialectGuess guess = csv::guess_dialect(head, last);
  const bool has_controls = is_text_with_control_separators(head, guess);
  const bool is_table =
      has_controls || (!is_binary && (syntax == Syntax::csv || !options.fields.empty() || looks_like_csv(guess)));
  return {is_table ? Syntax::csv : Syntax::text, guess.dialect};
}

bool is_dump(std::string_view head) noexcept {
  constexpr std::string_view openings[] = {"-- MySQL dump", "-- MariaDB dump",    "-- PostgreSQL database dump",
                                           "CREATE TABLE ", "INSERT INTO ",       "SET NAMES ",
                                           "/*!40101 SET ", "SET client_encoding"};
  constexpr int most_lines = 200;
  for (int line = 0; line < most_lines && !head.empty(); ++line) {
    if (std::ranges::any_of(openings, [head](auto opening) { return starts_with_any_case(head, opening); }))
      return true;
    head.remove_prefix(std::min(head.find('\n'), head.size() - 1) + 1);
  }
  return false;
}

}  // namespace charsift::fixing
