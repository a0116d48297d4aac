#include "jobs/warc/record_decoder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/ascii.hpp"
#include "base/quote.hpp"
#include "base/whole_text.hpp"
#include "charsift/content_type.hpp"
#include "charsift/decoder.hpp"
#include "document/document_type.hpp"
#include "jobs/warc/fields.hpp"

namespace charsift::warc {
namespace {

/// The reason to skip a record of this type; empty if it may hold a page.
std::string_view reason_for_type(const Header& header) {
  for (const std::string_view type : {"request", "metadata", "warcinfo", "revisit", "continuation"}) {
    if (equals_any_case(header.type, type)) return type;
  }
  if (starts_with_any_case(header.url, "dns:")) return "dns";
  for (const std::string_view type : {"response", "resource", "conversion"}) {
    if (equals_any_case(header.type, type)) return {};
  }
  return "unknown-type";
}

/// What a content type says of whether the body is text.
enum class ContentTypeHint : std::uint8_t { text, unknown, markup_only, other };

ContentTypeHint hint_of(const std::string& content_type) {
  if (loading::stated_type({.content_type = content_type})) return ContentTypeHint::text;
  const auto mime = parse_content_type(content_type);
  // https://mimesniff.spec.whatwg.org/#determining-the-computed-mime-type-of-a-resource, step 2
  if (!mime || mime->subtype == "unknown") return ContentTypeHint::unknown;
  if (mime->type != "application") return ContentTypeHint::other;
  return mime->parameter("charset") ? ContentTypeHint::unknown : ContentTypeHint::markup_only;
}

bool keeps(ContentTypeHint hint, std::string_view body) {
  if (hint != ContentTypeHint::markup_only) return hint == ContentTypeHint::text || !body.empty();
  take_prefix(body, byte_order_mark(Encoding::utf_8));
  const DocumentType type = loading::type_for_content(body.substr(0, 1024));
  return type == DocumentType::html || type == DocumentType::xml;
}

void assign_text(std::string& field, std::string_view bytes) {
  field = bytes;
  if (!is_valid_utf8(bytes)) field = decode(bytes, Encoding::utf_8, {.bom = Bom::keep}).text;
}

/// A URL in a legacy encoding still leads to its page once it is percent-encoded.
void assign_url(std::string& field, std::string_view bytes) {
  field = bytes;
  if (is_valid_utf8(bytes)) return;
  field.clear();
  for (const char& c : bytes) field += (c & 0x80) != 0 ? '%' + hex_bytes({&c, 1}) : std::string(1, c);
}

/// ARC's 20080430204825 becomes WARC's 2008-04-30T20:48:25Z.
void assign_date(std::string& field, const Header& header) {
  assign_text(field, header.date);
  if (header.dialect != Dialect::arc) return;
  const auto part = [&header](std::size_t at) { return header.date.substr(at, 2); };
  field = fmt::format("{}{}-{}-{}T{}:{}:{:0<2}Z", part(0), part(2), part(4), part(6), part(8), part(10), part(12));
}

void count_decision(const Decision& decision, Summary& summary) {
  ++summary.encodings[name(decision.encoding)];
  ++summary.sources[name(decision.source)];
  const auto declared =
      std::ranges::find_if(decision.evidence, [](const Evidence& evidence) { return evidence.encoding.has_value(); });
  if (declared == decision.evidence.end()) return;
  ++summary.declared;
  if (!decision.contradicted) return;
  const bool followed = *declared->encoding == decision.encoding && !decision.alternatives.empty();
  ++summary.false_declarations[{*declared->encoding, followed ? decision.alternatives[0].encoding : decision.encoding}];
}

}  // namespace

RecordDecoder::RecordStatus RecordDecoder::decode(const Header& header, std::string_view block, Extent extent,
                                                  std::size_t body_size_limit, Summary& summary) {
  const auto skip = [&summary](std::string_view reason) {
    ++summary.skipped[reason];
    return RecordStatus::skipped;
  };
  if (const std::string_view reason = reason_for_type(header); !reason.empty()) return skip(reason);

  const bool says_http = starts_with_any_case(header.content_type, "application/http");
  auto response = says_http || equals_any_case(header.type, "response") ? read_response(block) : std::nullopt;
  if (!response) response = Response{.content_type = std::string(says_http ? "" : header.content_type), .body = block};
  if (!response->head_is_whole && block.size() > max_header_size) return skip("oversized-header");
  const ContentTypeHint hint = hint_of(response->content_type);
  if (hint == ContentTypeHint::other) return skip("not-text");

  const Body body = bodies_.read(*response, extent, std::min(max_size_, body_size_limit));
  if (body.oversized && body_size_limit < max_size_) return RecordStatus::deferred;
  if (body.corrupt) return skip(hint == ContentTypeHint::markup_only ? "not-text" : "corrupt-body");
  if (!keeps(hint, body.bytes)) return skip("not-text");
  const Text text = texts_.decode(body.bytes, response->content_type, header.url, body.cut || header.partial);
  if (text.decision.binary) return skip(hint == ContentTypeHint::text ? "binary" : "not-text");

  assign_url(row_.url, header.url);
  assign_text(row_.record_id, header.record_id);
  assign_date(row_.date, header);
  assign_text(row_.content_type, response->content_type);
  row_.status = response->status;
  row_.encoding = text.decision.encoding;
  row_.source = text.decision.source;
  row_.replacements = text.replacements;
  row_.contradicted = text.decision.contradicted;
  row_.truncated = body.cut || header.partial;
  row_.text_size = text.utf8.size();
  text_ = text.utf8;

  ++summary.rows;
  count_decision(text.decision, summary);
  summary.truncated += row_.truncated ? 1 : 0;
  summary.oversized += body.oversized ? 1 : 0;
  summary.with_replacements += text.replacements > 0 ? 1 : 0;
  summary.repaired += text.repaired ? 1 : 0;
  return RecordStatus::row;
}

void RecordDecoder::shrink() noexcept {
  bodies_.shrink();
  texts_.shrink();
}

}  // namespace charsift::warc
