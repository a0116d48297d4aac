// References, percent-encoding and normalization.

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include "charsift/escape.hpp"
#include "charsift/normalize.hpp"
#include "charsift/percent.hpp"
#include "peers.hpp"

namespace charsift::bench {
namespace {

template <typename AnyStage>
Contender stage(const AnyStage& fresh) {
  return {"charsift", [fresh](const Input& input, std::span<char> out, bool) {
            return AnyStage(fresh).run(input.bytes, out, true).written;
          }};
}

Contender crate(const std::string& who, std::size_t (*run)(const RustJob&), bool exact) {
  return {who, [run](const Input& input, std::span<char> out, bool) { return run(rust_job(input, out)); }, exact};
}

// One that allocates its result, or returns its input if nothing changes.
Contender allocating_crate(const std::string& who, std::size_t (*run)(const RustJob&), bool exact) {
  return {who,
          [run](const Input& input, std::span<char> out, bool keep) {
            return run(rust_job(input, keep ? out : out.first(0)));
          },
          exact};
}

Contender curl(bool encodes) {
  const auto run = [encodes](const Input& input, std::span<char> out, bool keep) {
    int size = static_cast<int>(input.bytes.size());
    char* const result = encodes ? curl_easy_escape(nullptr, input.bytes.data(), size)
                                 : curl_easy_unescape(nullptr, input.bytes.data(), size, &size);
    const std::size_t written = keep ? std::string_view(result).copy(out.data(), out.size()) : 0;
    curl_free(result);
    return written;
  };
  return {"libcurl", run, !encodes};
}

Case unescaping(const std::string& name, std::string markup) {
  return {name,
          {std::move(markup)},
          {stage(Unescaper()), crate("html-escape", html_escape_unescape, false),
           allocating_crate("htmlize", htmlize_unescape, true)}};
}
Case unescape_page(const Document& document) { return unescaping(document.name, document.text); }
Case unescape_escaped_page(const Document& document) { return unescaping(document.name, escape(document.text).text); }

// The peers leave U+00A0 as it is.
Case escape_text(const Document& document) {
  return {document.name,
          {document.text},
          {stage(Escaper()), crate("html-escape", html_escape_escape, false),
           allocating_crate("htmlize", htmlize_escape, false), crate("pulldown-cmark", pulldown_cmark_escape, false)}};
}

// Both sides give such text back as it is.
Case leave_as_it_is(const Document& document, bool escapes) {
  std::string text = document.text;
  std::erase_if(text, [](char c) { return c == '&' || c == '<' || c == '>' || c == '\r'; });
  for (std::size_t at = 0; (at = text.find("\u00A0", at)) != std::string::npos;) text.erase(at, 2);
  const auto view = [escapes](const Input& input, std::span<char> out, bool keep) {
    std::string storage;
    const std::string_view same =
        (escapes ? escape_view(input.bytes, storage) : unescape_view(input.bytes, storage)).text;
    return keep ? same.copy(out.data(), out.size()) : same.size();
  };
  return {document.name,
          {text},
          {{"charsift", view}, allocating_crate("htmlize", escapes ? htmlize_escape : htmlize_unescape, true)},
          false};
}
Case escape_nothing(const Document& document) { return leave_as_it_is(document, true); }
Case unescape_nothing(const Document& document) { return leave_as_it_is(document, false); }

// Pages have percent-encoded links of their own; text is encoded first.
Case percent_decoding(const Document& document) {
  return {document.name,
          {document.kind == "html" ? document.text : percent_encode(document.text)},
          {stage(PercentDecoder()), crate("percent-encoding", percent_encoding_decode, true),
           allocating_crate("urlencoding", urlencoding_decode, true), curl(false)}};
}

// libcurl and urlencoding also escape !'()*.
Case percent_encoding(const Document& document) {
  return {document.name,
          {document.text},
          {stage(PercentEncoder()), crate("percent-encoding", percent_encoding_encode, true),
           crate("urlencoding", urlencoding_encode, false), curl(true)}};
}

Case nfc_of_nfc(const Document& document) {
  const auto with_icu = [](const Input& input, std::span<char> out, bool) -> std::size_t {
    UErrorCode error = U_ZERO_ERROR;
    ::icu::CheckedArrayByteSink sink(out.data(), static_cast<int>(out.size()));
    ::icu::Normalizer2::getNFCInstance(error)->normalizeUTF8(0, input.bytes, sink, nullptr, error);
    return sink.NumberOfBytesWritten();
  };
  return {document.name, {normalize(document.text, Form::nfc)}, {stage(Normalizer(Form::nfc)), {"ICU", with_icu}}};
}

}  // namespace

void add_text_rows(const Corpus& corpus, std::vector<Row>& rows) {
  // A row with little to replace has no target: it is as fast as its output can be written.
  rows.push_back({"Unescape", "html", {}, for_each_document(corpus, "html", unescape_page)});
  rows.push_back({"Unescape dense references", "html", 2, for_each_document(corpus, "html", unescape_escaped_page)});
  rows.push_back({"Unescape, nothing to replace", "txt", 0.5, for_each_document(corpus, "txt", unescape_nothing)});
  rows.push_back({"Escape, nothing to replace", "txt", 0.35, for_each_document(corpus, "txt", escape_nothing)});
  const struct {
    const char* name;
    Case (*make)(const Document&);
    std::optional<double> html, txt;
  } others[] = {{"Escape", escape_text, 1.5, {}},
                {"Percent-decode", percent_decoding, 2, 1.5},
                {"Percent-encode", percent_encoding, 3, 4},
                {"NFC of normal text", nfc_of_nfc, 3, 3}};
  for (const auto& [title, make, html, txt] : others) {
    rows.push_back({title, "html", html, for_each_document(corpus, "html", make)});
    rows.push_back({title, "txt", txt, for_each_document(corpus, "txt", make)});
  }
}

}  // namespace charsift::bench
