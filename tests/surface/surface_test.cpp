// Pins the public C++ surface. A program written against it must keep compiling, so lines here are only ever added.

#include <gtest/gtest.h>

#include <cstdlib>
#include <type_traits>

#include "charsift/charsift.hpp"
#include "charsift/check.hpp"
#include "charsift/detect.hpp"
#include "charsift/document_repair.hpp"
#include "charsift/normalize.hpp"
#include "charsift/repair.hpp"
#include "charsift/transcode.hpp"

namespace charsift {
namespace {

using std::optional, std::size_t, std::string, std::string_view, std::uint64_t, std::vector;

// Stands for a caller's value, in expressions that are never evaluated.
template <typename T>
T& a() {
  std::abort();
}
#define TEXT a<string_view>()
#define ENCODING a<Encoding>()

#define GIVES(type, ...) static_assert(std::is_same_v<std::remove_cvref_t<decltype(__VA_ARGS__)>, type>)
#define STAGE(type, ...) GIVES(Result, run_all(type(__VA_ARGS__), TEXT))

// Callers may name members in braces, which must follow the order of declaration.
GIVES(DecodeOptions, DecodeOptions{.on_error = OnError::fail, .bom = Bom::keep});
GIVES(EncodeOptions, EncodeOptions{.on_unmappable = OnUnmappable::html, .round_trip = true});
GIVES(DetectOptions,
      DetectOptions{.url = "", .language = "", .candidates = {Encoding::big5}, .samples = true, .dos = true});
GIVES(SniffOptions, SniffOptions{.content_type = "",
                                 .type = DocumentType::css,
                                 .file_name = "",
                                 .from = ENCODING,
                                 .link_charset = "",
                                 .fallback = ENCODING,
                                 .language = "",
                                 .detect = false,
                                 .trust = Trust::bytes,
                                 .url = "",
                                 .candidates = {Encoding::big5},
                                 .samples = true,
                                 .dos = true});
GIVES(EscapeOptions, EscapeOptions{.context = Context::xml, .style = ReferenceStyle::hex, .ascii = true});
GIVES(PercentOptions, PercentOptions{.set = PercentSet::form, .encoding = ENCODING, .lines = true});
GIVES(UrlOptions, UrlOptions{.encoding = ENCODING, .href = true});
GIVES(RepairOptions, RepairOptions{.legacy = ENCODING, .references = true, .typography = true, .form = Form::nfc});
GIVES(RepairOptions, RepairOptions{.guess = true, .original = TEXT, .lexicon = TEXT});
GIVES(Alternative, Alternative{.text = "", .confidence = 1});
GIVES(Change, Change{.confidence = 1, .alternatives = a<std::span<const Alternative>>()});
GIVES(RepairReport, RepairReport{.unaligned = a<Places>()});
GIVES(TranscodeOptions, TranscodeOptions{.source = a<SniffOptions>(),
                                         .to = ENCODING,
                                         .malformed = Malformed::skip,
                                         .unmappable = Unmappable::css,
                                         .bom = WriteBom::add,
                                         .declare = true,
                                         .normalize = Form::nfd,
                                         .escape_comments = true});
GIVES(CheckOptions, CheckOptions{.source = a<SniffOptions>(),
                                 .select = {""},
                                 .ignore = {""},
                                 .most_per_rule = 1,
                                 .load_style_sheet = a<optional<string> (*)(string_view)>()});

// What comes back.
GIVES(Progress, Progress{.status = Status::malformed, .read = 0, .written = 0});
GIVES(ByteRange, ByteRange{.begin = 0, .end = a<ByteRange>().size()});
GIVES(Faults, Faults{.count = 0, .first = a<ByteRange>(), .last = a<ByteRange>()});
GIVES(Result, Result{.text = a<string>(), .status = a<Status>(), .faults = a<Faults>()});
GIVES(bool, a<Result>().ok());
GIVES(AcceptedCharset, AcceptedCharset{.name = "", .quality = 0});
GIVES(MimeType, MimeType{.type = "", .subtype = "", .parameters = {{"", ""}}});
GIVES(Candidate, Candidate{.encoding = ENCODING, .confidence = 0.5, .language = TEXT, .malformed = true, .sample = ""});
GIVES(Detection, Detection{.candidates = a<vector<Candidate>>(), .ascii = true, .binary = true});
GIVES(Detection, Detection{.unrecognized = true});
GIVES(Evidence, Evidence{.source = Source::bom, .label = "", .encoding = ENCODING, .offset = 0, .note = ""});
GIVES(Decision, Decision{.encoding = ENCODING,
                         .source = a<Source>(),
                         .type = a<DocumentType>(),
                         .confidence = 0.5,
                         .ascii = true,
                         .binary = true,
                         .contradicted = true,
                         .language = TEXT,
                         .sample = "",
                         .alternatives = a<vector<Candidate>>(),
                         .evidence = a<vector<Evidence>>(),
                         .warnings = {""}});
GIVES(vector<WarningCode>, a<Decision>().warning_codes);
GIVES(WarningCode, WarningCode{.name = TEXT, .arguments = {""}});
GIVES(Document, Document{.text = "", .decision = a<Decision>(), .faults = a<Faults>()});
GIVES(DataUrl, DataUrl{.type = a<MimeType>(), .body = ""});
GIVES(ExtendedValue, ExtendedValue{.text = "", .language = ""});
GIVES(Change, Change{.range = a<ByteRange>(), .line = 1, .before = TEXT, .after = TEXT, .story = TEXT});
GIVES(Places, Places{.count = 0, .first_offset = 0, .first_line = 0});
GIVES(RepairOptions, RepairOptions{.written = ENCODING, .read_as = ENCODING});
GIVES(RepairReport,
      RepairReport{
          .suspicions = {
              {.story = "", .runner_up = "", .was_decoded = true, .text = "", .reading = "", .places = a<Places>()}}});
GIVES(RepairReport, RepairReport{.stories = {{.text = "", .places = a<Places>()}},
                                 .lost = a<Places>(),
                                 .resized = a<Places>(),
                                 .blobs = a<Places>(),
                                 .binary = true});
GIVES(Tally, Tally{.count = 0, .first = Place{.offset = 0, .line = 1, .bytes = "", .character = U'a'}});
GIVES(TranscodeFailure,
      TranscodeFailure{.cause = TranscodeFailure::Cause::malformed, .place = a<Place>(), .obstacle = TEXT});
GIVES(TranscodeReport, TranscodeReport{.decision = a<Decision>(),
                                       .malformed = a<Tally>(),
                                       .recomposed = a<Tally>(),
                                       .escaped = a<Tally>(),
                                       .approximated = a<Tally>(),
                                       .lost = a<Tally>(),
                                       .failure = a<TranscodeFailure>()});
GIVES(TranscodeOptions, TranscodeOptions{.unescape = true});
GIVES(uint64_t, a<TranscodeReport>().unescaped);
GIVES(Transcoded, Transcoded{.bytes = "", .report = a<TranscodeReport>()});
GIVES(Finding, Finding{.rule = TEXT,
                       .severity = Severity::info,
                       .range = a<ByteRange>(),
                       .line = 1,
                       .column = 1,
                       .message = "",
                       .advice = "",
                       .replacement = a<string>(),
                       .excerpt = Excerpt{.before = "", .fault = "", .after = ""}});
GIVES(Checked, Checked{.findings = a<vector<Finding>>(), .binary = true});
GIVES(Corrected, Corrected{.bytes = "", .count = 0});

// Stages.
GIVES(Progress, a<Stage>().run(TEXT, a<std::span<char>>(), true));
GIVES(Faults, a<const Stage>().faults());
GIVES(Stage, chain(a<Decoder>(), a<Encoder>()).stage(0));
STAGE(Decoder, ENCODING, a<DecodeOptions>());
STAGE(Encoder, ENCODING, a<EncodeOptions>());
STAGE(DocumentDecoder, a<SniffOptions>(), OnError::replace);
STAGE(Escaper, a<EscapeOptions>());
STAGE(Unescaper, Context::text);
STAGE(PercentEncoder, a<PercentOptions>());
STAGE(PercentDecoder, PercentSet::form, ENCODING);
STAGE(UrlEncoder, a<UrlOptions>());
STAGE(DataUrlDecoder);
STAGE(Normalizer, Form::nfc);
STAGE(Repairer, a<RepairOptions>(), a<void (*)(const Change&)>());
GIVES(Progress, a<Decoder>().run(TEXT, a<std::span<char16_t>>(), true));
GIVES(optional<size_t>, a<const Decoder>().max_output(1));
GIVES(optional<size_t>, a<const Decoder>().max_output_utf16(1));
GIVES(Encoding, a<const Decoder>().encoding());
GIVES(optional<size_t>, a<const Encoder>().max_output(1));
GIVES(char32_t, a<const Encoder>().last_unmappable());
GIVES(const Decision*, a<const DocumentDecoder>().decision());
GIVES(char32_t, a<const Escaper>().last_unmappable());
GIVES(string, a<const Unescaper>().last_error());
GIVES(optional<MimeType>, a<const DataUrlDecoder>().type());
GIVES(RepairReport, a<const Repairer>().report());
STAGE(DocumentRepairer, a<RepairOptions>(), a<SyntaxOptions>(), a<void (*)(const Change&)>());
GIVES(SyntaxOptions, SyntaxOptions{.type = Syntax::csv, .file_name = "", .fields = a<vector<string>>()});
GIVES(RepairWarning, RepairWarning{.code = TEXT, .sentence = ""});
GIVES(RepairReport, a<const DocumentRepairer>().report());
GIVES(vector<RepairWarning>, a<const DocumentRepairer>().warnings());
GIVES(Syntax, a<const DocumentRepairer>().syntax());
GIVES(void, Detector(a<DetectOptions>()).feed(TEXT));
GIVES(bool, a<const Detector>().done());
GIVES(Detection, a<const Detector>().result());
GIVES(bool, Transcoder(a<TranscodeOptions>(), a<void (*)(string_view)>()).write(TEXT, true));
GIVES(TranscodeReport, a<const Transcoder>().report());
static_assert(Stage::min_output <= 16 && Normalizer::max_sequence >= 65536 && DataUrlDecoder::max_held >= 65536);

// Functions, without and with their options.
#define OPTIONAL_LAST(type, function, last, ...) \
  GIVES(type, function(__VA_ARGS__));            \
  GIVES(type, function(__VA_ARGS__, a<last>()))
OPTIONAL_LAST(Result, decode, DecodeOptions, TEXT, ENCODING);
OPTIONAL_LAST(BasicResult<std::u16string>, decode_to_utf16, DecodeOptions, TEXT, ENCODING);
OPTIONAL_LAST(Result, encode, EncodeOptions, TEXT, ENCODING);
OPTIONAL_LAST(Detection, detect, DetectOptions, TEXT);
OPTIONAL_LAST(Decision, sniff, SniffOptions, TEXT);
OPTIONAL_LAST(Document, decode_document, SniffOptions, TEXT);
OPTIONAL_LAST(Result, escape, EscapeOptions, TEXT);
OPTIONAL_LAST(Result, unescape, Context, TEXT);
OPTIONAL_LAST(string, percent_encode, PercentOptions, TEXT);
OPTIONAL_LAST(string, percent_decode, PercentSet, TEXT);
OPTIONAL_LAST(string, encode_url, UrlOptions, TEXT);
OPTIONAL_LAST(Result, fix, RepairOptions, TEXT);
OPTIONAL_LAST(Transcoded, transcode, TranscodeOptions, TEXT);
OPTIONAL_LAST(Checked, check, CheckOptions, TEXT);
OPTIONAL_LAST(Corrected, apply_safe_fixes, CheckOptions, TEXT);
GIVES(std::span<const Encoding>, all_encodings());
GIVES(string_view, name(ENCODING));
GIVES(string_view, name(a<DocumentType>()));
GIVES(string_view, name(a<Source>()));
GIVES(string_view, name(a<Severity>()));
GIVES(WebStatus, web_status(ENCODING));
GIVES(vector<string_view>, labels(ENCODING));
GIVES(string_view, mime_name(ENCODING));
GIVES(Encoding, read_as(ENCODING));
GIVES(Encoding, url_encoding(ENCODING));
GIVES(optional<Encoding>, encoding_for_label(TEXT));
GIVES(optional<Encoding>, encoding_for_name(TEXT));
GIVES(optional<Encoding>, suggest_encoding(TEXT));
GIVES(bool, is_built_in(ENCODING));
GIVES(DecodeOptions, DecodeOptions{.ebcdic_newline = EbcdicNewline::lf});
GIVES(EncodeOptions, EncodeOptions{.ebcdic_newline = EbcdicNewline::nel});
GIVES(SniffOptions, SniffOptions{.ebcdic_newline = EbcdicNewline::lf});
static_assert(static_cast<int>(Encoding::ibm1149) == 95 && static_cast<int>(Encoding::utf_7_imap) == 271);
GIVES(SniffOptions, SniffOptions{.detect_language = false});
OPTIONAL_LAST(DocumentView, decode_document_view, SniffOptions, TEXT, a<string>());
OPTIONAL_LAST(BasicResult<string_view>, escape_view, EscapeOptions, TEXT, a<string>());
OPTIONAL_LAST(BasicResult<string_view>, unescape_view, Context, TEXT, a<string>());
GIVES(DocumentView, DocumentView{.text = TEXT, .decision = a<Decision>(), .faults = a<Faults>()});
GIVES(bool, is_detectable(ENCODING));
GIVES(bool, can_encode(ENCODING, U'a'));
GIVES(string_view, byte_order_mark(ENCODING));
GIVES(string_view, valid_utf8_prefix(TEXT));
GIVES(optional<MimeType>, parse_mime_type(TEXT));
GIVES(optional<MimeType>, parse_content_type(TEXT));
GIVES(optional<string_view>, a<const MimeType>().parameter(TEXT));
GIVES(string, a<const MimeType>().serialize());
GIVES(vector<AcceptedCharset>, parse_accept_charset(TEXT));
GIVES(vector<Encoding>, negotiate_charset(TEXT, all_encodings()));
GIVES(optional<DataUrl>, parse_data_url(TEXT));
GIVES(optional<ExtendedValue>, parse_extended_value(TEXT));
GIVES(string, serialize_extended_value(a<ExtendedValue>()));
GIVES(string, normalize(TEXT, Form::nfc));
GIVES(string_view, normalized_prefix(TEXT, Form::nfc));
GIVES(bool, is_normalized(TEXT, Form::nfc));
GIVES(void, append_normalized(a<string>(), TEXT, Form::nfc));

template <typename Enum>
bool count_from_zero(std::initializer_list<Enum> enumerators) {
  int next = 0;
  for (const Enum enumerator : enumerators) {
    if (static_cast<int>(enumerator) != next++) return false;
  }
  return true;
}
#define ENUMERATORS(type, ...)                   \
  {                                              \
    using enum type;                             \
    EXPECT_TRUE(count_from_zero({__VA_ARGS__})); \
  }

TEST(PublicSurface, KeepsEveryEnumeratorAndItsValue) {
  ENUMERATORS(Status, input_empty, output_full, malformed, unmappable)
  ENUMERATORS(OnError, replace, fail)
  ENUMERATORS(Bom, sniff, strip, keep)
  ENUMERATORS(OnUnmappable, fail, html)
  ENUMERATORS(WebStatus, standard, subset, replaced, forbidden, unsupported)
  ENUMERATORS(DocumentType, html, xml, css, script, json, text)
  ENUMERATORS(Source, bom, user, header, meta, xml_declaration, css_charset, link, detected, fallback, directive)
  ENUMERATORS(Syntax, automatic, text, json, csv, html, xml)
  ENUMERATORS(Trust, declared, bytes)
  ENUMERATORS(Context, text, attribute, unquoted, xml, xml_attribute, xhtml)
  ENUMERATORS(ReferenceStyle, decimal, hex, named)
  ENUMERATORS(PercentSet, c0_control, fragment, query, special_query, path, userinfo, component, form, mailto, strict)
  ENUMERATORS(Form, nfc, nfd, nfkc, nfkd)
  ENUMERATORS(Malformed, fail, replace, skip)
  ENUMERATORS(Unmappable, fail, html, xml, css, json, translit, question, skip)
  ENUMERATORS(WriteBom, strip, add, keep)
  ENUMERATORS(TranscodeFailure::Cause, malformed, unmappable, too_many_marks)
  ENUMERATORS(Severity, info, warning, error)
  ENUMERATORS(Encoding, utf_8, ibm866, iso_8859_2, iso_8859_3, iso_8859_4, iso_8859_5, iso_8859_6, iso_8859_7,
              iso_8859_8, iso_8859_8_i, iso_8859_10, iso_8859_13, iso_8859_14, iso_8859_15, iso_8859_16, koi8_r, koi8_u,
              macintosh, windows_874, windows_1250, windows_1251, windows_1252, windows_1253, windows_1254,
              windows_1255, windows_1256, windows_1257, windows_1258, x_mac_cyrillic, gbk, gb18030, big5, euc_jp,
              iso_2022_jp, shift_jis, euc_kr, replacement, utf_16be, utf_16le, x_user_defined, us_ascii, iso_8859_1,
              iso_8859_9, iso_8859_11, tis_620, utf_32be, utf_32le, utf_7, cesu_8, scsu, bocu_1, iso_2022_kr,
              iso_2022_cn, iso_2022_cn_ext, hz_gb_2312, ibm437, ibm720, ibm737, ibm775, ibm850, ibm852, ibm855, ibm857,
              ibm858, ibm860, ibm861, ibm862, ibm863, ibm864, ibm865, ibm869, ibm037, ibm273, ibm277, ibm278, ibm280,
              ibm284, ibm285, ibm297, ibm424, ibm500, ibm870, ibm871, ibm875, ibm1026, ibm1047, ibm1140, ibm1141,
              ibm1142, ibm1143, ibm1144, ibm1145, ibm1146, ibm1147, ibm1148, ibm1149)
}

}  // namespace
}  // namespace charsift
