#include "document/transcode/declarer.hpp"

#include <utility>

#include "base/ascii.hpp"
#include "base/families.hpp"
#include "charsift/decoder.hpp"
#include "syntax/declarations.hpp"

namespace charsift::transcoding {

namespace {

// What browsers have been told counts, for people say `--from iso-8859-8` of text in either order.
bool is_in_visual_order(const Decision& source) {
  const auto told = std::ranges::find_if(
      source.evidence, [](const Evidence& one) { return one.encoding && one.source != Source::user; });
  if (told != source.evidence.end()) return told->encoding == Encoding::iso_8859_8;
  return source.source == Source::detected && source.encoding == Encoding::iso_8859_8;
}

}  // namespace

Declarer::Declarer(const Decision& source, markup::ServerCode server_code, Encoding encoding)
    : type_(source.type),
      encoding_(encoding),
      // The byte order mark gives the order, and a label that gives one too forbids the mark.
      label_(is_wide(encoding) ? name(encoding).substr(0, 6) : name(encoding)),
      scanner_(type_ == DocumentType::xml ? markup::Dialect::xml : markup::Dialect::html, server_code),
      lacks_visual_style_(type_ == DocumentType::html && encoding != Encoding::iso_8859_8 &&
                          is_in_visual_order(source)) {}

std::string_view Declarer::rewrite(std::string_view text, bool last) {
  editor_.hold(text);
  if (type_ == DocumentType::html || type_ == DocumentType::xml) scan(text, last);
  if (editor_.is_due(last) && !std::exchange(started_, true))
    edit_start(editor_.held_from(0).substr(0, markup::prescan_limit));
  return editor_.release(last);
}

void Declarer::edit_start(std::string_view head) {
  if (type_ == DocumentType::css) {
    if (const auto label = markup::css_charset_label(head)) {
      relabel(*label, label->data() - head.data());
    } else if (byte_order_mark(encoding_).empty()) {
      editor_.add({{0, 0}, "@charset \"" + label_ + "\";\n"});
    }
  }
  if (type_ == DocumentType::html && meta_place_.is_whole_page() && !has_meta_ && !is_wide(encoding_)) {
    editor_.add({{meta_place_.offset(), meta_place_.offset()}, "<meta charset=\"" + label_ + "\" />"});
  }
  if (std::exchange(lacks_visual_style_, false))
    editor_.add({{meta_place_.offset(), meta_place_.offset()}, std::string(markup::visual_order_style)});
  if (type_ == DocumentType::html || type_ == DocumentType::xml) edit_xml_declaration(head);
}

void Declarer::edit_xml_declaration(std::string_view head) {
  const std::string_view start = trim_start(head);
  if (const auto label = markup::xml_declaration_label(start)) return relabel(*label, label->data() - head.data());
  if (encoding_ == Encoding::utf_8 || is_utf16(encoding_)) return;  // XML needs no declaration for these.

  const std::string attribute = " encoding=\"" + label_ + '"';
  std::string_view rest = start;
  if (!take_prefix(rest, "<?xml") || rest.empty() || !is_space(rest[0])) {
    if (type_ == DocumentType::xml) editor_.add({{0, 0}, "<?xml version=\"1.0\"" + attribute + "?>"});
    return;
  }
  // The encoding stands right after the version, whose value is the first quoted string.
  for (int quotes = 0; quotes < 2; ++quotes) {
    take_until(rest, "\"'>");
    if (!take_prefix(rest, "\"") && !take_prefix(rest, "'")) return;
  }
  const std::uint64_t place = head.size() - rest.size();
  editor_.add({{place, place}, attribute});
}

void Declarer::scan(std::string_view text, bool last) {
  while (const auto piece = scanner_.next(text, last)) {
    const markup::Tag* tag = tags_.add(*piece);
    if (piece->offset + piece->bytes.size() <= markup::TagReader::longest_tag) meta_place_.add(*piece, tag);
    if (tag != nullptr && !tag->closes && markup::is_any_of(tag->name, "meta")) edit_meta(*tag);
    if (scanner_.server_code() != markup::ServerCode::percent) continue;
    for (const markup::Label& label : directives_.add(*piece)) edit_directive(label);
  }
}

void Declarer::edit_directive(const markup::Label& label) {
  const std::string_view written = directives_.text_of(label);
  if (label.is_computed) return;
  if (!markup::is_code_page(written)) return relabel(written, label.range.begin);
  if (encoding_ == Encoding::utf_8) editor_.add({label.range, std::string(markup::utf8_code_page)});
}

void Declarer::edit_meta(const markup::Tag& meta) {
  for (const markup::Label& label : markup::meta_labels(meta)) {
    const ByteRange range = label.range;
    if (range.size() == 0) continue;
    if (!label.is_computed) relabel(editor_.held_from(range.begin).substr(0, range.size()), range.begin);
    has_meta_ = has_meta_ || meta.range.end <= markup::TagReader::longest_tag;
  }
  if (has_meta_ && std::exchange(lacks_visual_style_, false))
    editor_.add({{meta.range.end, meta.range.end}, std::string(markup::visual_order_style)});
}

void Declarer::relabel(std::string_view label, std::uint64_t offset) {
  if (!equals_any_case(label, label_)) editor_.add({{offset, offset + label.size()}, label_});
}

}  // namespace charsift::transcoding
