#include "document/transcode/declarer.hpp"

#include <algorithm>
#include <utility>

#include "base/ascii.hpp"
#include "base/families.hpp"
#include "base/utf8.hpp"
#include "charsift/decoder.hpp"
#include "syntax/declarations.hpp"

namespace charsift::transcoding {

Declarer::Declarer(DocumentType type, markup::ServerCode server_code, Encoding encoding)
    : type_(type),
      encoding_(encoding),
      // The byte order mark gives the order, and a label that gives one too forbids the mark.
      label_(is_wide(encoding) ? name(encoding).substr(0, 6) : name(encoding)),
      scanner_(type == DocumentType::xml ? markup::Dialect::xml : markup::Dialect::html, server_code) {}

std::string_view Declarer::rewrite(std::string_view text, bool last) {
  held_ += text;
  if (type_ == DocumentType::html || type_ == DocumentType::xml) scan(text, last);
  output_.clear();
  // Releasing in large steps keeps the copying linear for small chunks.
  if (!last && held_.size() < 2 * lag) return output_;
  if (!std::exchange(started_, true)) edit_start(std::string_view(held_).substr(0, markup::prescan_limit));
  release(held_offset_ + held_.size() - (last ? 0 : lag));
  return output_;
}

void Declarer::edit_start(std::string_view head) {
  if (type_ == DocumentType::css) {
    if (const auto label = markup::css_charset_label(head)) {
      relabel(*label, label->data() - head.data());
    } else if (byte_order_mark(encoding_).empty()) {
      edits_.push_back({{0, 0}, "@charset \"" + label_ + "\";\n"});
    }
  }
  if (type_ == DocumentType::html && meta_place_.is_whole_page() && !has_meta_ && !is_wide(encoding_)) {
    edits_.push_back({{meta_place_.offset(), meta_place_.offset()}, "<meta charset=\"" + label_ + "\" />"});
  }
  if (type_ == DocumentType::html || type_ == DocumentType::xml) edit_xml_declaration(head);
  std::ranges::stable_sort(edits_, {}, [](const Edit& edit) { return edit.range.begin; });
}

void Declarer::edit_xml_declaration(std::string_view head) {
  const std::string_view start = trim_start(head);
  if (const auto label = markup::xml_declaration_label(start)) return relabel(*label, label->data() - head.data());
  if (encoding_ == Encoding::utf_8 || is_utf16(encoding_)) return;  // XML needs no declaration for these.

  const std::string attribute = " encoding=\"" + label_ + '"';
  std::string_view rest = start;
  if (!take_prefix(rest, "<?xml") || rest.empty() || !is_space(rest[0])) {
    if (type_ == DocumentType::xml) edits_.push_front({{0, 0}, "<?xml version=\"1.0\"" + attribute + "?>"});
    return;
  }
  // The encoding stands right after the version, whose value is the first quoted string.
  for (int quotes = 0; quotes < 2; ++quotes) {
    take_until(rest, "\"'>");
    if (!take_prefix(rest, "\"") && !take_prefix(rest, "'")) return;
  }
  const std::uint64_t place = head.size() - rest.size();
  edits_.push_back({{place, place}, attribute});
}

void Declarer::scan(std::string_view text, bool last) {
  while (const auto piece = scanner_.next(text, last)) {
    const markup::Tag* tag = tags_.add(*piece);
    if (piece->offset + piece->bytes.size() <= markup::TagReader::longest_tag) meta_place_.add(*piece, tag);
    if (tag != nullptr && !tag->closes && markup::is_any_of(tag->name, "meta")) edit_meta(*tag);
  }
}

void Declarer::edit_meta(const markup::Tag& meta) {
  for (const markup::Label& label : markup::meta_labels(meta)) {
    const ByteRange range = label.range;
    if (range.size() == 0) continue;
    if (!label.is_computed)
      relabel(std::string_view(held_).substr(range.begin - held_offset_, range.size()), range.begin);
    has_meta_ = has_meta_ || meta.range.end <= markup::TagReader::longest_tag;
  }
}

void Declarer::relabel(std::string_view label, std::uint64_t offset) {
  if (!equals_any_case(label, label_)) edits_.push_back({{offset, offset + label.size()}, label_});
}

void Declarer::release(std::uint64_t until) {
  while (alignments_.size() > 1 && alignments_[1].output + lag < written_) alignments_.pop_front();
  std::uint64_t at = held_offset_;
  for (; !edits_.empty() && edits_.front().range.begin <= until; edits_.pop_front()) {
    const Edit& edit = edits_.front();
    append_edited(output_, std::string_view(held_).substr(at - held_offset_, edit.range.end - at), {&edit, 1}, at);
    at = edit.range.end;
    alignments_.push_back({written_ + output_.size(), at});
  }
  until = std::max(until, at);
  // The next stage takes whole characters.
  while (until < held_offset_ + held_.size() && is_utf8_trail(held_[until - held_offset_])) ++until;
  output_.append(held_, at - held_offset_, until - at);
  held_.erase(0, until - held_offset_);
  held_offset_ = until;
  written_ += output_.size();
}

std::uint64_t Declarer::input_offset(std::uint64_t output_offset) const noexcept {
  const auto after = std::ranges::upper_bound(alignments_, output_offset, {}, &Alignment::output);
  const Alignment& nearest = after == alignments_.begin() ? *after : *std::prev(after);
  return nearest.input + (output_offset - nearest.output);
}

}  // namespace charsift::transcoding
