#include <fmt/format.h>
#include <sys/mman.h>

#include "fuzz/target.hpp"
#include "jobs/migrate/directives.hpp"
#include "jobs/migrate/hazards.hpp"
#include "jobs/migrate/journal.hpp"
#include "jobs/migrate/links.hpp"
#include "jobs/migrate/paths.hpp"

namespace charsift::migration {
namespace {

using test::FuzzInput;
using test::require;

bool lies_in(std::string_view text, ByteRange range) { return range.begin <= range.end && range.end <= text.size(); }

// No mutation finds a checksum, so this makes a sound journal of lines `TYPE|PATH|BEFORE|AFTER`.
std::string sealed_journal(std::string_view lines) {
  std::string journal = "charsift journal 1\n";
  for (const std::string_view line : split(lines, "\n")) {
    auto parts = split(line, "|");
    parts.resize(4);
    const std::string fields =
        fmt::format("{} {} {} {} 644 1 2 ", parts[0], parts[1].size(), parts[2].size(), parts[3].size());
    const std::uint64_t sum = checksum(fmt::format("{}{}{}{}", fields, parts[1], parts[2], parts[3]));
    journal += fmt::format("{}{:016x}\n{}\n{}\n{}\n", fields, sum, parts[1], parts[2], parts[3]);
  }
  return journal + "end\n";
}

void require_below_root(std::string_view path) {
  require(path.find('\0') == std::string_view::npos);
  for (const std::string_view part : split(path)) require(!part.empty() && part != "." && part != "..");
}

void journal(FuzzInput input) {
  const std::string_view document = input.document();
  os::File file(memfd_create("journal", 0), "journal");
  file.write(document.starts_with("charsift") ? std::string(document) : sealed_journal(document));
  std::vector<Record> records;
  try {
    const JournalReader reader(fmt::format("/proc/self/fd/{}", file.descriptor()));
    for (const JournalReader::Item& item : reader.items()) records.push_back(reader.read(item.offset));
  } catch (const os::Error&) {
    return require(records.empty());  // Damage is found before the first record is used.
  }
  for (const Record& record : records) {
    require_below_root(record.path);
    if (record.type != Record::Type::rename) continue;
    require(record.before == name_of(record.path) && record.after == name_of(record.after));
    require_below_root(record.after);
  }
}

void server_configuration(FuzzInput input) {
  const std::string_view text = input.document();
  for (const Kind kind : {Kind::apache, Kind::nginx, Kind::php_ini, Kind::java_config, Kind::iis_config}) {
    std::uint64_t end = 0;
    for (const Directive& directive : read_directives(text, kind)) {
      if (directive.label.size() == 0) continue;
      require(lies_in(text, directive.label) && directive.label.begin >= end);
      require(directive.line.substr(directive.label_in_line, directive.label.size()) == slice(text, directive.label));
      end = directive.label.end;
    }
    for (const Finding& note : find_hazards({}, text, kind, Platform::none, {}, Encoding::utf_8))
      require(note.range.begin <= text.size());
  }
}

void site_source(FuzzInput input) {
  const Kind kind = input.flag() ? Kind::php : input.up_to(Kind::code);
  const Platform platform = input.up_to(Platform::compiled);
  const Encoding encoding = input.flag() ? Encoding::shift_jis : Encoding::windows_1252;
  // A file is outlined once as it is, and once decoded.
  const std::string decoded = decode(input.document(), Encoding::utf_8).text;
  for (const std::string_view text : {input.document(), std::string_view(decoded)}) {
    const Outline outline = outline_of(text, kind, platform);
    for (const Setting& setting : gather_facts(text, "a", kind, platform, outline).settings)
      require(lies_in(text, setting.value));
    for (const auto& missing : outline.missing_charsets) require(missing.offset <= text.size());
    for (const Label& label : outline.labels) require(lies_in(text, label.range));
    require(outline.meta_place.value_or(0) <= text.size());
    for (const Link& link : outline.links) {
      require(lies_in(text, link.target));
      const Url url = parse_url(text, outline, link);
      for (const Edit& edit : pin_query(text, outline, link, url.query, encoding, encoding)) {
        require(edit.range.begin >= link.target.begin && edit.range.end <= link.target.end);
        require(is_all_ascii(edit.replacement));
      }
    }
    if (!is_valid_utf8(text)) continue;
    for (const Finding& note : find_hazards({}, text, kind, platform, outline, encoding))
      require(note.range.begin <= text.size());
  }
}

}  // namespace
}  // namespace charsift::migration

namespace charsift::test {

std::vector<FuzzTarget> migrate_targets() {
  using namespace migration;
  const std::string records =
      "root|/site\nreplace|a/b.txt|old|new\ncreate|.htaccess||rules\nlink|c|d|e\nrename|a/\xE9|\xE9|é\n"
      "doubt|f||12\nname|\xE8|\xE8|è";
  return {
      {"journal", journal, {records, sealed_journal(records), "root|/site\nrename|a|../b|c"}},
      {"server_configuration",
       server_configuration,
       {"DocumentRoot /a\n<IfModule x>\n<FilesMatch \"\\.a$\">\nAddCharset \\\r\n koi8-r .ru\n</FilesMatch>\n"
        "Header set Content-Type 'a/b; charset=l1'\nphp_value default_charset \"gbk\"\n</IfModule>\n"
        "AddDefaultCharset On\nAddType \"a/b;charset=x\" y\nRemoveCharset z\nCharsetSourceEnc koi8-r",
        "server { root /a; # b\n location ~ c { charset 'koi8-r'; } location /d { source_charset off; } }",
        "[PHP]\r\ndefault_charset = \"cp1251\" ; a\r\nmbstring.http_output = SJIS\r\ndefault_charset = \"gbk \r\n"}},
      {"site_source",
       site_source,
       // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): each seed takes several lines.
       {"<?php header('Content-Type: a; charset=koi8-r'); /* a */ ini_set(\"default_charset\", 'l1'); # b\n"
        "include __DIR__ . '/a'; preg_match('/表\\\\/i', <<<A\ns:2:\"é\"; ?q=é\nA); $a->set_charset('gbk'); // ?>\n"
        "<a href=\"<?= strlen($a[0]) ?>?q=é&eacute;\">",
        "<?xml version='1.0' encoding='l1'?><html><meta http-equiv=refresh content='0;url=?é'><meta charset=gbk>"
        "<img srcset='a?é 1x,b' style='a:url(?é)' onclick='b=\"?q=é\"'><form action=a accept-charset=l1>"
        "<!--#include virtual='a' --><%@ page pageEncoding='gbk' %>{% extends 'a' %}<script charset=l1 src=a></script>",
        "use A::B; $f = \"<$d/a\" . 'b'; open F, $f or die; s{a}{b}; /'/; &a'b(q(c)); print header, <<A, <<'B';\n"
        "Content-type: text/html\nA\n<meta charset=gbk>\nB\n=a\n=cut\n__END__\n",
        "<%@ Language=VB CodePage=1251 %><%-- %> --%><% Response.Charset = \"a\"\"b\" _\n' c\nnew FileReader(@\"a\" + "
        "b) %>"
        "<jsp:include page='${a}.jsp'/><script runat=server>/* */ a.setContentType('b;charset=c')</script>",
        "@charset 'l1'; @import 'a?é'; b { c: url( d?é ) }"}}};
}

}  // namespace charsift::test
