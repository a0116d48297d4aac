#include <optional>

#include "base/simd/scan.hpp"
#include "fuzz/target.hpp"
#include "jobs/sql/convert.hpp"
#include "syntax/php_serialized.hpp"
#include "syntax/sql/literal.hpp"

namespace charsift::test {
namespace {

/// Nothing if the dump is refused.
std::optional<std::string> converted(std::string_view dump, const sql::DumpOptions& options, std::size_t read_size,
                                     sql::DumpReport& report) {
  std::string out;
  const auto read = [&](std::span<char> room) {
    const std::size_t size = dump.copy(room.data(), std::min(room.size(), read_size));
    dump.remove_prefix(size);
    return size;
  };
  try {
    report = sql::convert_dump(options, {read, [&](std::string_view bytes) { out += bytes; }, [](const auto&) {}});
  } catch (const sql::DumpError& error) {
    require(std::string_view(error.what()).starts_with("line "));
    return std::nullopt;
  }
  return out;
}

void dumps(FuzzInput input) {
  constexpr Encoding named[] = {Encoding::windows_1251, Encoding::gbk, Encoding::shift_jis, Encoding::utf_8};
  sql::DumpOptions options{.widen = input.flag(), .batch_size = 1 + input.number(256) * 4};
  if (const std::size_t choice = input.number(16); choice < std::size(named)) options.from = named[choice];
  const std::string_view dump = input.document();
  sql::DumpReport report;
  const auto out = converted(dump, options, 1 + input.number(64), report);
  require(out == converted(dump, options, dump.size() + 1, report));
  if (!out) return;

  // Every change is in the report.
  bool has_changes = report.relabelled + report.labels_added + report.hex_blobs > 0 || dump.starts_with("\uFEFF");
  for (const sql::ColumnReport& column : report.columns) {
    has_changes |= column.converted.count + column.repaired.count + column.recounted.count > 0;
  }
  require(has_changes || *out == dump);
}

void literals(FuzzInput input) {
  const sql::LexerRules rules{input.up_to(sql::Dialect::sqlite), input.flag(), input.flag()};
  const bool is_copy = input.number(4) == 0;
  const auto scan = [&](std::string_view text, std::size_t at) {
    return is_copy ? sql::next_copy_field(text, at, sql::LeadBytes::none) : sql::next_token(text, at, rules);
  };
  const std::string_view text = input.document();
  for (std::size_t at = 0; at < text.size();) {
    const sql::Token token = scan(text, at);
    require(at <= token.begin && token.end <= text.size() && (is_copy || token.end > at));
    at = token.end + (is_copy ? 1 : 0);
    if (token.kind == sql::TokenKind::unterminated) continue;
    require(token.has_non_ascii || simd::ascii_prefix(token.whole(text)) == token.end - token.begin);
    if (token.quoting == sql::Quoting::none || token.quoting == sql::Quoting::hex) continue;

    // Any value that is written in its style is one token again, and reads back as itself.
    sql::Literal literal(token);
    std::string buffer, written(token.whole(text).substr(0, token.opener_size));
    const std::string value = std::string(literal.read(token.content(text), buffer)).append(text.substr(at / 2, 16));
    literal.write(value, written);
    written.append(token.closer_size, token.quote);
    const sql::Token again = scan(written, 0);
    require(again.end == written.size() && sql::Literal(again).read(again.content(written), buffer) == value);
  }
}

void serialized_values(FuzzInput input) {
  const php::Layout layout = input.flag() ? php::Layout::value : php::Layout::payload;
  const std::string_view value = input.document();
  const auto lengths = php::find_lengths(value, layout);
  if (!lengths) return;
  // With the lengths that the strings really have, the value is intact, and nothing but them is more than ASCII.
  std::string recounted, between;
  std::size_t copied = 0;
  php::SerializedReader reader(value, *lengths, layout);
  while (const auto string = reader.next()) {
    require(copied <= string->digits_begin && string->begin <= string->end);
    between += value.substr(copied, string->begin - copied);
    recounted.append(value.substr(copied, string->digits_begin - copied));
    recounted.append(std::to_string(string->end - string->begin));
    recounted.append(value.substr(string->digits_end, string->end - string->digits_end));
    copied = string->end;
  }
  between += value.substr(copied);
  require(simd::ascii_prefix(between) == between.size());
  require(php::find_lengths(recounted.append(value.substr(copied)), layout) == php::Lengths::bytes);
}

}  // namespace

std::vector<FuzzTarget> sql_targets() {
  const std::vector<std::string> scripts = {
      "/*!40101 SET NAMES latin1 */;\nCREATE TABLE `t` (a varchar(300), b blob, c enum('\xE9'), d tinytext, "
      "UNIQUE KEY k (a(200))) DEFAULT CHARSET=latin1;\nINSERT INTO `t` VALUES ('caf\xE9',_binary '\xFF\\0','\xE9',"
      "'a:1:{i:0;s:5:\\\"caf\xC3\xA9\\\";}'),('caf\xC3\xA9',0xE9,NULL,_latin1 0xE9);\nDELIMITER ;;\n"
      "CREATE TRIGGER x BEFORE INSERT ON t FOR EACH ROW SET @a = CONVERT('\xE9' USING latin1);;\n",
      "SET NAMES gbk;\nCREATE TABLE t (a text, b blob) CHARSET gbk;\nINSERT INTO t (a, b) VALUES "
      "('\x81\\\\'','\xBF\\');\nUPDATE t SET a = '\xD6\xD0' WHERE b = 'x';\nSET NAMES binary;\n"
      "INSERT INTO t VALUES ('\xD6\xD0', X'00');\n",
      "SET client_encoding = 'LATIN1';\nCREATE TABLE public.t (a text, j json, r text[]);\n"
      "COPY public.t (a, j, r) FROM stdin;\nM\xFCller\\t\\303\t{\"a\": \"\\\\u00c3\\\\u00a9\"}\t{\xE9}\n\\.\n"
      "CREATE FUNCTION f() RETURNS text AS $x$ '\xE9' $x$; /* /* */ */\nINSERT INTO t VALUES (E'\\u00e9', NULL, "
      "'{}');\n"
      "ALTER TABLE ONLY t ADD CONSTRAINT u UNIQUE (a);\n\\connect x\n",
      "PRAGMA foreign_keys=OFF;\nCREATE TABLE t(a, [b c] UNIQUE);\nINSERT INTO t VALUES(replace('s:3:\"\xE9\\n\";',"
      "'\\n',char(10)),unistr('\xC3\x83\xC2\xA9\\u000a'));\nCOMMIT;\n",
  };
  return {
      {"sql_dumps", dumps, scripts},
      {"sql_literals", literals, scripts},
      {"php_serialized",
       serialized_values,
       {"a:2:{s:1:\"é\";s:12:\"s:4:\"café\";\";i:1;O:1:\"A\":1:{s:1:\"b\";d:-0.5;}}", "user|s:2:\"中\";n|N;",
        "C:11:\"ArrayObject\":30:{x:i:0;a:1:{i:0;s:9:\"é\";};m:a:0:{}}"}},
  };
}

}  // namespace charsift::test
