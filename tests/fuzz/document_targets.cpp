#include "charsift/accept_charset.hpp"
#include "charsift/check.hpp"
#include "charsift/content_type.hpp"
#include "charsift/detect.hpp"
#include "charsift/document.hpp"
#include "charsift/encoder.hpp"
#include "charsift/transcode.hpp"
#include "fuzz/target.hpp"
#include "jobs/check/rule.hpp"
#include "syntax/prescan.hpp"
#include "syntax/scanner.hpp"
#include "syntax/tag_reader.hpp"

namespace charsift::test {
namespace {

std::vector<std::string> documents() {
  const std::string page =
      "<!DOCTYPE html><html><head><!-- é --><meta http-equiv=Content-Type content='text/html; charset=koi8-r'>"
      "<meta charset=\"shift_jis\"><title>Привет, мир</title><style>a{content:'→'}</style>"
      "<script><!--<script>s='€\\'</script>--></script></head><a href=é title='“x”'>日本語の文章です &amp; e\u0301"
      "<svg><![CDATA[€]]></svg><?php echo <<<A\n?>\nA;\n /* ?> */ ?><% x %><!--#include virtual='a' -->";
  const std::string feed =
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?><!DOCTYPE rss [<!ENTITY a '>'>]><rss a='ł'>Việt<![CDATA[€]]></rss>";
  std::vector<std::string> seeds = {page, feed, "@charset \"gbk\"; a{b:'é'}", "\xEF\xBB\xBF{\"a\":\"😀\"}",
                                    "+AOk- ~{0!~}"};
  using enum Encoding;
  for (const Encoding encoding : {koi8_r, shift_jis, iso_2022_jp, utf_16le, utf_32be}) {
    seeds.push_back(encode(page, encoding, {OnUnmappable::html}).text);
    seeds.push_back(encode("Съешь же ещё этих мягких булок. 日本語の文章です。", encoding, {OnUnmappable::html}).text);
  }
  seeds.push_back(encode(feed, utf_16be).text);
  seeds.push_back(transcode("<?xml version='1.0'?><a>é</a>", {.to = ibm037, .declare = true}).bytes);
  return seeds;
}

SniffOptions any_source(FuzzInput& input) {
  constexpr const char* headers[] = {"",
                                     "",
                                     "text/html",
                                     "text/html;charset=latin1",
                                     "text/xml;charset=utf-8",
                                     "text/css",
                                     "text/plain;charset=utf-16",
                                     "application/json"};
  return {
      .content_type = headers[input.number(std::size(headers))], .trust = input.up_to(Trust::bytes), .samples = true};
}

void sniffing(FuzzInput input) {
  const SniffOptions options = any_source(input);
  const Decision whole = sniff(input.document(), options);
  require(whole.confidence >= 0 && whole.confidence <= 1);
  require(is_utf8(whole.sample));
  for (const std::string& warning : whole.warnings) require(is_utf8(warning));
  DocumentDecoder stream(options);
  require(run_stage(stream, input.document(), input.schedule()) == decode_document(input.document(), options).text);
  require(stream.decision()->encoding == whole.encoding && stream.decision()->source == whole.source);
}

void detection(FuzzInput input) {
  const DetectOptions options{.url = input.flag() ? "http://a.jp/" : "", .samples = true, .dos = input.flag()};
  const Detection whole = detect(input.document(), options);
  Detector stream(options);
  for_each_chunk(input.document(), input.schedule(), [&](std::string_view chunk, bool) { stream.feed(chunk); });
  const Detection split = stream.result();
  require(whole.binary == split.binary && whole.binary == whole.candidates.empty());
  require(std::ranges::equal(whole.candidates, split.candidates, {}, &Candidate::encoding, &Candidate::encoding));
  for (const Candidate& candidate : whole.candidates) {
    require(candidate.confidence >= 0 && candidate.confidence <= 1 && is_utf8(candidate.sample));
  }
}

void content_type(FuzzInput input) {
  for (const auto& type : {parse_mime_type(input.document()), parse_content_type(input.document())}) {
    if (!type) continue;
    const std::optional<MimeType> again = parse_mime_type(type->serialize());
    require(again && again->serialize() == type->serialize());
  }
  const Decision decision = sniff("caf\xE9", {.content_type = std::string(input.document()), .trust = Trust::bytes});
  for (const std::string& warning : decision.warnings) require(is_utf8(warning));
}

// The part of each byte, then the end and the attributes of each tag.
std::string scanned(markup::Scanner scanner, std::string_view document, const Schedule& schedule) {
  std::string parts, tags;
  markup::TagReader reader = markup::TagReader::for_stream("meta");
  for_each_chunk(document, schedule, [&](std::string_view chunk, bool last) {
    while (const auto piece = scanner.next(chunk, last)) {
      require(piece->offset == parts.size() && piece->bytes == document.substr(parts.size(), piece->bytes.size()));
      parts.append(piece->bytes.size(), static_cast<char>(piece->part));
      if (const markup::Tag* tag = reader.add(*piece)) {
        tags.append(std::to_string(tag->range.end)).append(tag->name);
        for (const markup::Attribute& attribute : tag->attributes)
          tags.append(attribute.name).append("=").append(attribute.value);
      }
    }
  });
  require(parts.size() == document.size());
  return parts + tags;
}

void markup_scanners(FuzzInput input) {
  const markup::Scanner scanner(input.up_to(markup::Dialect::xml), input.up_to(markup::ServerCode::ssi));
  require(scanned(scanner, input.document(), input.schedule()) == scanned(scanner, input.document(), whole_and_scalar));
  markup::prescan_metas(input.document(), [&](const markup::Tag& meta) {
    require(meta.range.end <= input.document().size());
    return false;
  });
}

void transcoding(FuzzInput input) {
  TranscodeOptions options{.source = any_source(input),
                           .to = input.encoding(),
                           .malformed = input.up_to(Malformed::skip),
                           .unmappable = input.up_to(Unmappable::skip),
                           .bom = input.up_to(WriteBom::keep),
                           .declare = input.flag()};
  if (options.to == Encoding::replacement) return;
  if (const std::size_t form = input.number(8); form < 4) options.normalize = static_cast<Form>(form);
  if (input.flag()) options.source.from = input.encoding();
  const Transcoded whole = transcode(input.document(), options);
  std::string bytes;
  Transcoder stream(options, [&](std::string_view output) { bytes += output; });
  bool going = true;
  for_each_chunk(input.document(), input.schedule(),
                 [&](std::string_view chunk, bool last) { going = going && stream.write(chunk, last); });
  require(going == !whole.report.failure && bytes == whole.bytes);
  require(going || stream.report().failure->place.offset == whole.report.failure->place.offset);
}

void checking(FuzzInput input) {
  CheckOptions options{.source = any_source(input)};
  if (input.flag()) options.source.file_name = "a.php";
  for (const Finding& finding : check(input.document(), options).findings) {
    require(finding.range.begin <= finding.range.end && finding.range.end <= input.document().size());
    const auto& [before, fault, after] = finding.excerpt;
    for (const std::string& text : {finding.message, finding.advice, before, fault, after}) require(is_utf8(text));
  }
  require(apply_safe_fixes(apply_safe_fixes(input.document(), options).bytes, options).count == 0);
}

std::vector<std::string> faulty_documents() {
  std::vector<std::string> seeds = documents();
  for (const checking::Rule& rule : checking::all_rules()) seeds.push_back(rule.bad.bytes());
  return seeds;
}

void accept_charset(FuzzInput input) {
  for (const auto& [name, quality] : parse_accept_charset(input.document())) require(quality >= 0 && quality <= 1000);
  require(negotiate_charset(input.document(), all_encodings()).size() <= all_encodings().size());
}

}  // namespace

std::vector<FuzzTarget> document_targets() {
  return {
      {"sniffing", sniffing, documents()},
      {"detection", detection, documents()},
      {"content_type", content_type, {"text/html; charset=\"g\\bk\";a=b, */*, text/html", "TEXT/x;charset=utf8;;x"}},
      {"accept_charset", accept_charset, {"ISO-8859-5, utf-16 ; Q=0.805,, *;q=0"}},
      {"checking", checking, faulty_documents()},
      {"markup", markup_scanners, documents()},
      {"transcoding", transcoding, documents()}};
}

}  // namespace charsift::test
