#include "jobs/sql/session.hpp"

#include <fmt/format.h>

#include "base/quote.hpp"

namespace charsift::sql {

Session::Session(Dialect dialect, bool backslash_escapes, std::optional<Encoding> from)
    : rules_{.dialect = dialect, .backslash_escapes = backslash_escapes}, from_(from) {
  use_charset(nullptr);
}

void Session::use_charset(const Charset* charset) noexcept {
  charset_ = charset;
  // The dump program escaped its strings for the label that it wrote, whatever the text is really in.
  const bool label_counts = charset != nullptr && from_ != Encoding::utf_8;
  rules_.leads = dialect() == Dialect::sqlite ? LeadBytes::none : lead_bytes(label_counts ? charset->encoding : from_);
}

void Session::set_charset(std::string_view name, std::size_t offset, Input& input) {
  if (name.empty() || equals_any_case(name, "default")) return use_charset(nullptr);
  const Charset* charset = find_charset(name, dialect());
  if (charset == nullptr || charset->kind == Charset::Kind::wide ||
      (charset->kind == Charset::Kind::legacy && !charset->encoding)) {
    input.fail(offset, fmt::format("the encoding {} cannot be read; take the dump in UTF-8", quote_bytes(name)));
  }
  use_charset(charset);
  is_labelled_ |= dialect() == Dialect::postgresql;
}

void Session::assign(const std::string& variable, const std::string& value, std::size_t offset, Input& input) {
  constexpr std::size_t most_variables = 1000, longest_value = 1000;
  if (variable == "character_set_client" || variable == "client_encoding") {
    set_charset(value, offset, input);
  } else if (variable == "standard_conforming_strings") {
    rules_.backslash_escapes = is_among(value, "off false no 0");
  } else if (variable == "sql_mode") {
    rules_.backslash_escapes = value.find("no_backslash_escapes") == std::string::npos;
    rules_.ansi_quotes = value.find("ansi") != std::string::npos;
  }
  if (variables_.size() < most_variables && value.size() < longest_value) variables_[variable] = value;
}

void Session::apply(const Statement& set, Input& input) {
  for (std::size_t at = 1; at < set.size(); at = set.item_end(at) + 1) {
    at = set.skip(at, "SESSION LOCAL");
    if (set.is(at, "@@SESSION @@LOCAL") && set.is(at + 1, '.')) at += 2;
    std::string variable = lowercase(set.value(at));
    if (variable.starts_with("@@")) variable.erase(0, 2);
    if (is_among(variable, "names charset character char")) {
      at = set.skip(at + 1, "SET");
      assign("character_set_client", lowercase(set.value(at)), set[at].begin, input);
      is_labelled_ = true;
      continue;
    }
    at += set.is(at + 1, ':') ? 2 : 1;
    if (!set.is(at, '=') && !set.is(at, "TO")) continue;
    ++at;
    if (set.is(at, "@@SESSION @@LOCAL") && set.is(at + 1, '.') && set.item_end(at) == at + 3) {
      assign(variable, std::string(variables_[lowercase(set.value(at + 2))]), set[at].begin, input);
    } else if (set.item_end(at) == at + 1) {
      std::string value = lowercase(set.value(at));
      if (set.word(at).starts_with('@')) {
        const auto saved = variables_.find(value.substr(value.starts_with("@@") ? 2 : 0));
        value = saved == variables_.end() ? "" : saved->second;
      }
      assign(variable, value, set[at].begin, input);
    }
  }
}

Decoding Session::decoding(const Charset* charset, const Charset* column_charset) const noexcept {
  const auto is_kind = [](const Charset* label, Charset::Kind kind) { return label != nullptr && label->kind == kind; };
  const bool is_stored_form = is_kind(charset, Charset::Kind::binary);
  if (is_stored_form) charset = column_charset;
  if (is_kind(charset, Charset::Kind::wide)) return {charset->encoding, true};
  const bool is_legacy = is_kind(charset, Charset::Kind::legacy);
  // A column's own label is a choice that somebody made, unless it is the default.
  if (is_legacy && is_stored_form && charset->name != "latin1") return {charset->encoding, true};
  if (from_ && from_ != Encoding::utf_8) return {from_, false};
  if (is_legacy) return {charset->encoding, !from_};
  return {is_kind(column_charset, Charset::Kind::legacy) ? column_charset->encoding : std::nullopt, false};
}

}  // namespace charsift::sql
