#include "document/decider.hpp"

#include <algorithm>

#include "base/families.hpp"
#include "charsift/decoder.hpp"
#include "document/byte_check.hpp"
#include "document/evidence.hpp"
#include "syntax/declarations.hpp"

namespace charsift::loading {

using markup::prescan_limit;

void Decider::advance(std::string_view view, std::uint64_t base, bool last) {
  const std::uint64_t end = base + view.size();
  if (!started_) {
    if (end < prescan_limit && !last) return;
    start(view.substr(0, prescan_limit));
  }
  // The usual page declares itself at once, and is settled without a look at the rest.
  seek_meta(view, base, std::min<std::uint64_t>(end, prescan_limit));

  while (!finished_) {
    if (settled_ && !options_.detect) return finish();
    if (settled_ && !context_.wants_warnings) return;
    first_informative_ += detection::uninformative_prefix(view.substr(first_informative_ - base));
    if (!settled_ && first_informative_ >= prescan_limit) ascii_end_ = first_informative_;
    const std::uint64_t window_end = std::min(end, first_informative_ + window_size);
    seek_meta(view, base, window_end);
    if (window_end == end && !last) return;

    const std::uint64_t begin = needed_from();
    const Window window{view.substr(begin - base, window_end - begin), begin == 0, window_end == end};
    const bool informs = detection::tells_anything(window);
    if (!informs && !window.ends_document) {
      first_informative_ = window_end;
      continue;
    }
    if (options_.detect) {
      decision_.ascii = !informs && extends_ascii(decision_.encoding);
      if (informs || is_wide(decision_.encoding)) check_window(window.bytes, begin, window.ends_document);
    }
    if (!informs) utf8_end_ = window_end;
    finish();
  }
}

void Decider::start(std::string_view head) {
  started_ = true;
  decision_ = read_head(head, options_);
  follow_evidence(decision_, options_);
  seeks_meta_ =
      decision_.type == DocumentType::html && decision_.source > Source::header && !is_wide(decision_.encoding);
  if (decision_.type == DocumentType::html)
    scanner_ = markup::Scanner(markup::Dialect::html, server_code_in(head, options_));
  settled_ = !seeks_meta_ && !depends_on_bytes(decision_, options_);
}

void Decider::seek_meta(std::string_view view, std::uint64_t base, std::uint64_t until) {
  // Headers are sent before any output, so the code that matters comes early.
  constexpr std::size_t code_reach = 65536;
  if (!seeks_meta_ || until <= scanned_) return;
  // While the prescan's answer is `replacement` no text can be passed on, so the search ends with the first window.
  const std::uint64_t reach = std::min<std::uint64_t>(
      context_.meta_reach, decision_.encoding == Encoding::replacement ? window_size : UINT64_MAX);
  const bool ends_search = until >= reach;
  if (ends_search) until = reach;
  std::string_view rest = view.substr(scanned_ - base, until - scanned_);
  scanned_ = until;
  bool found = false;
  while (const auto piece = found ? std::nullopt : scanner_.next(rest, false)) {
    if (piece->part == markup::Part::server_code && piece->offset < code_reach) {
      code_.resize(piece->offset, ' ');
      code_ += piece->bytes.substr(0, code_reach - code_.size());
    }
    const markup::Tag* tag = metas_.add(*piece);
    found = tag != nullptr && !tag->closes && markup::is_any_of(tag->name, "meta") &&
            (has_directive(decision_) || read_meta_element(*tag, tag->range.end <= window_size, decision_));
    if (server_code() != markup::ServerCode::percent) continue;
    for (const markup::Label& label : directives_.add(*piece)) {
      found = found || read_directive(label, directives_.text_of(label), decision_);
      follow_evidence(decision_, options_);
    }
  }
  if (!found && !ends_search) return;
  follow_evidence(decision_, options_);
  seeks_meta_ = false;
  settled_ = decision_.encoding == Encoding::replacement || !depends_on_bytes(decision_, options_);
}

void Decider::check_window(std::string_view bytes, std::uint64_t begin, bool ends_document) {
  const std::size_t valid = valid_utf8_prefix(bytes).size();
  utf8_end_ = begin + valid;
  const Window window{
      bytes, begin == 0, ends_document, context_.wants_language, valid == bytes.size(), context_.doubts_utf8};
  std::vector<Claim> claims = claims_in_code(code_, server_code());
  claims.insert(claims.end(), context_.claims.begin(), context_.claims.end());
  check_bytes(decision_, window, options_, claims);
}

void Decider::finish() {
  settled_ = finished_ = true;
  seeks_meta_ = false;
  warn_of_labels(decision_);
}

std::uint64_t Decider::ascii_end() const noexcept {
  // A replacement label takes back all text before it, so a page's first window waits for its meta.
  const bool may_be_replaced = seeks_meta_ && scanned_ < window_size;
  return may_be_replaced || decision_.encoding == Encoding::replacement ? 0 : ascii_end_;
}

std::size_t Decider::bom_size() const noexcept {
  return decision_.source == Source::bom ? byte_order_mark(decision_.encoding).size() : 0;
}

// The text just before an informative byte is its context.
std::uint64_t Decider::needed_from() const noexcept {
  return first_informative_ - std::min<std::uint64_t>(first_informative_, prescan_limit);
}

}  // namespace charsift::loading
