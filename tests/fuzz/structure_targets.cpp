#include <algorithm>
#include <nlohmann/json.hpp>

#include "charsift/document_repair.hpp"
#include "document/fix/value_finder.hpp"
#include "fuzz/target.hpp"
#include "syntax/csv_dialect.hpp"

namespace charsift::test {
namespace {

/// Checks what holds in every syntax, and returns the output.
std::string repair_document(FuzzInput& input, const SyntaxOptions& syntax, std::string_view bytes) {
  const bool asks_more = input.number(4) == 0;
  const RepairOptions options{.references = asks_more, .typography = asks_more};
  std::string replayed;
  std::size_t copied = 0;
  DocumentRepairer repairer(options, syntax, [&](const Change& change) {
    require(change.range.begin >= copied && change.before != change.after);
    replayed.append(bytes.substr(std::min(copied, bytes.size()), change.range.begin - copied)).append(change.after);
    copied = change.range.end;
  });
  const std::string text = run_stage(repairer, bytes, whole_and_scalar);
  require(run_stage(DocumentRepairer(options, syntax), bytes, input.schedule()) == text);
  require(is_utf8(text) || !repairer.warnings().empty());
  const bool is_wide = bytes.starts_with("\xFF\xFE") || bytes.substr(0, 4).find("\xFE\xFF") != bytes.npos;
  require(is_wide || replayed.append(bytes.substr(copied)) == text);
  return text;
}

/// Now and then behind so much padding that a window ends inside the document.
std::string placed(FuzzInput& input, char padding) {
  constexpr std::size_t window = 256 << 10;
  const std::size_t size = input.number(256) == 1 && input.number(4) == 1 ? window - input.number(256) : 0;
  return std::string(size, padding).append(input.document());
}

/// The same values, in any order, with every string empty.
nlohmann::json json_shape(const nlohmann::json& value) {
  if (!value.is_structured()) return value.is_string() ? "" : value;
  std::vector<std::string> items;
  for (const nlohmann::json& item : value) items.push_back(json_shape(item).dump());
  if (value.is_object()) std::ranges::sort(items);
  std::string all;
  for (const std::string& item : items) all += std::to_string(std::hash<std::string>{}(item)) + ',';
  return {value.is_object(), all};
}

void json_repair(FuzzInput input) {
  SyntaxOptions syntax{Syntax::json};
  if (input.flag()) syntax.fields = {"a", "b.c"};
  const std::string bytes = placed(input, ' '), text = repair_document(input, syntax, bytes);
  const bool is_shallow = std::ranges::count(bytes, '[') + std::ranges::count(bytes, '{') < 200;
  if (!is_shallow || bytes.find('\0') != bytes.npos || !nlohmann::json::accept(bytes)) return;
  require(json_shape(nlohmann::json::parse(text)) == json_shape(nlohmann::json::parse(bytes)));
}

void csv_repair(FuzzInput input) {
  SyntaxOptions syntax{Syntax::csv};
  if (input.flag()) syntax.fields = {"a", "2"};
  const std::string bytes = placed(input, '\n'), text = repair_document(input, syntax, bytes);
  // A byte order mark before a quote hides that quote from this reader.
  if (bytes.size() > input.document().size() || !is_utf8(bytes) || bytes.find("\uFEFF") != bytes.npos ||
      bytes.find("»¿") != bytes.npos) {
    return;
  }
  const csv::Dialect dialect = csv::guess_dialect(bytes, true).dialect;
  const auto before = csv::read_rows(bytes, dialect), after = csv::read_rows(text, dialect);
  const auto size = [](const csv::Row& row) { return row.cells.size(); };
  require(std::ranges::any_of(before, &csv::Row::has_bad_quotes) || std::ranges::equal(before, after, {}, size, size));
}

void markup_repair(FuzzInput input) {
  const Syntax type = input.flag() ? Syntax::html : input.flag() ? Syntax::xml : Syntax::automatic;
  repair_document(input, {type}, placed(input, ' '));
}

/// Guesses in any document, and restores it from what stands behind its first form feed.
void restoring(FuzzInput input) {
  std::string_view bytes = input.document();
  RepairOptions options{.guess = input.flag()};
  if (const std::size_t split = bytes.find('\f'); split != bytes.npos) {
    constexpr Encoding encodings[] = {Encoding::windows_1252, Encoding::shift_jis, Encoding::gb18030, Encoding::big5};
    options.legacy = encodings[input.number(std::size(encodings))];
    options.original = bytes.substr(split + 1);
    bytes = bytes.substr(0, split);
  }
  const SyntaxOptions syntax{input.up_to(Syntax::xml)};
  DocumentRepairer repairer(options, syntax,
                            [](const Change& change) { require(is_utf8(change.after) || !is_utf8(change.before)); });
  const std::string text = run_stage(repairer, bytes, whole_and_scalar);
  require(run_stage(DocumentRepairer(options, syntax), bytes, input.schedule()) == text);
  require(is_utf8(text) || !repairer.warnings().empty());
}

/// The scanners alone, which is much faster, in windows so small that values are often cut.
void value_finding(FuzzInput input) {
  const std::string_view bytes = input.document();
  const fixing::FinderOptions options{{{.references = true}}};
  const std::size_t kind = input.number(4), window_size = 160 + input.number(64);
  const markup::Scanner scanner(kind == 2 ? markup::Dialect::html : markup::Dialect::xml);
  const auto finder = kind == 0   ? fixing::make_json_finder(options)
                      : kind == 1 ? fixing::make_csv_finder(options, csv::guess_dialect(bytes, true).dialect, bytes)
                                  : fixing::make_markup_finder(options, scanner, false);
  for (std::string_view rest = bytes; !rest.empty();) {
    const std::string_view window = rest.substr(0, window_size);
    fixing::Found found;
    const std::size_t size = finder->find(window, 0, window.size() == rest.size(), found);
    require(size > 0 && size <= window.size());
    std::size_t end = 0;
    for (const fixing::Value& value : found.values) {
      require(std::exchange(end, value.end) <= value.begin && value.begin <= value.end && value.end <= size);
      const std::string_view raw = window.substr(value.begin, value.end - value.begin);
      std::string text, mapped_text, shown;
      std::vector<fixing::Escape> escapes;
      fixing::unescape(raw, value.escaping, false, text);
      fixing::unescape(raw, value.escaping, false, mapped_text, &escapes);
      fixing::unescape(raw, value.escaping, true, shown);
      require(text == mapped_text && is_utf8(shown));
      if (!is_utf8(raw) || std::ranges::any_of(escapes, &fixing::Escape::is_opaque)) continue;
      // A bare `&` stays bare, and can start a reference once what follows it is spelt in another way.
      const auto written = fixing::write_like(text, raw, value.escaping);
      if (!written || (kind >= 2 && text.find('&') != text.npos)) continue;
      std::string read_back;
      fixing::unescape(*written, value.escaping, false, read_back);
      require(read_back == text);
    }
    rest.remove_prefix(size);
  }
}

}  // namespace

std::vector<FuzzTarget> structure_targets() {
  std::string long_text;
  for (int i = 0; i < 9; ++i) long_text += R"(caf\u00e9 \ud83d\ude00 é \"&eacute;&#xE9; )";
  return {
      {"value_finding",
       value_finding,
       {R"({"é": [1, /* é */ ")" + long_text + "\"]}\n{", "a,'é'\r\n\"é\"\"\n\"," + long_text,
        "<p a='&#233;'>" + long_text}},

      {"json_repair",
       json_repair,
       {R"({"a": ["caf\u00c3\u00a9 \/\n", {"cafÃ©": 1, "café": "“x” &quot;"}], "b": {"c": "\u00f0\u009f\u0098\u0080"}})",
        "{\"a\":\"K\xF6ln \\u00C3\\u00A9\\ud83d\"} /* Ã© "
        "*/\n{\"b\":[1,\n{\"a\":\"\x95\\\x8E\xA6\x82\xB7\x82\xE9\"}\n"}},
      {"csv_repair",
       csv_repair,
       {"a,b\r\ncafÃ©,\"Itâ€™s \"\"so\"\",\nx\"\r\n“y”,&#44;\r\n", "sep=;\n'a';'Ã©''s'\n\"MÃ¡laga\\\";K\xF6ln\n",
        "a\x01"
        "cafÃ©\x02Ã©t\xE9\x03x\nb\x01&#1;\n",
        "a|b\n\x83|\x83X\x83g|\x82\xA0\x82\xA2\n"}},
      {"restoring",
       restoring,
       {"M?ller, K\uFFFDln: \uFFFDItâ€?s\uFFFD 5 ? x?y пр\uFFFDвет " + std::string(40, 'a') + '?' +
            std::string(40, 'b'),
        R"({"a": "Gr\ufffd\ufffde", "b": "<p>Espa&#65533;a ï¿½tï¿½"})",
        "neu K\uFFFDln\nGr\uFFFD\uFFFDe \uFFFD\\\uFFFD\uFFFD\n\fGr\xFC\xDF"
        "e \x95\\\x8E\xA6\nK\xF6ln\n"}},
      {"markup_repair",
       markup_repair,
       {"<meta charset=latin1><p title=caf&Atilde;&copy;>It&acirc;\x80\x99s &lt; K\xF6ln<?php '&Atilde;' ?>",
        "<?xml version='1.0' encoding='koi8-r'?><a b='&#xC3;&#xA9;“'>Â&#160;&amp;lt;<![CDATA[Ã©]]></a>"}}};
}

}  // namespace charsift::test
