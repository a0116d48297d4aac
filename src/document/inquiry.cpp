#include "document/inquiry.hpp"

#include <algorithm>

#include "base/families.hpp"
#include "base/simd/scan.hpp"
#include "charsift/decoder.hpp"
#include "document/evidence.hpp"
#include "document/weigh.hpp"
#include "syntax/declarations.hpp"

namespace charsift {
namespace sniffing {

using markup::prescan_limit;

void Inquiry::advance(std::string_view view, std::uint64_t base, bool last) {
  const std::uint64_t end = base + view.size();
  if (!started_) {
    if (end < prescan_limit && !last) return;
    start(view.substr(0, prescan_limit));
  }
  // The usual page declares itself at once, and is settled without a look at the rest.
  seek_meta(view, base, std::min<std::uint64_t>(end, prescan_limit));

  while (!finished_) {
    if (settled_ && !options_->detect) return finish();
    telling_ += simd::plain_ascii_prefix(view.substr(telling_ - base));
    if (!settled_ && telling_ >= prescan_limit) ascii_end_ = telling_;
    const std::uint64_t window_end = std::min(end, telling_ + window_size);
    seek_meta(view, base, window_end);
    if (window_end == end && !last) return;

    const std::uint64_t begin = needed_from();
    const Window window{view.substr(begin - base, window_end - begin), begin == 0, window_end == end, wants_language_};
    const bool tells = detection::tells_anything(window);
    if (!tells && !window.ends_document) {
      telling_ = window_end;
      continue;
    }
    if (options_->detect) {
      decision_.ascii = !tells && extends_ascii(decision_.encoding);
      if (tells || is_wide(decision_.encoding)) weigh(decision_, window, *options_);
    }
    finish();
  }
}

void Inquiry::start(std::string_view head) {
  started_ = true;
  decision_ = read_head(head, *options_);
  follow_evidence(decision_, *options_);
  seeks_meta_ =
      decision_.type == DocumentType::html && decision_.source > Source::header && !is_wide(decision_.encoding);
  settled_ = !seeks_meta_ && !awaits_weighing(decision_, *options_);
}

void Inquiry::seek_meta(std::string_view view, std::uint64_t base, std::uint64_t until) {
  if (!seeks_meta_ || until <= scanned_) return;
  // While the prescan's answer is `replacement` no text can be passed on, so the search ends with the first window.
  const std::uint64_t reach =
      std::min<std::uint64_t>(meta_reach_, decision_.encoding == Encoding::replacement ? window_size : anywhere);
  const bool ends_search = until >= reach;
  if (ends_search) until = reach;
  std::string_view rest = view.substr(scanned_ - base, until - scanned_);
  scanned_ = until;
  bool found = false;
  while (const auto piece = found ? std::nullopt : scanner_.next(rest, false)) {
    const markup::Tag* tag = metas_.add(*piece);
    found = tag != nullptr && !tag->closes && tag->name == "meta" &&
            read_meta_element(*tag, tag->range.end <= window_size, decision_);
  }
  if (!found && !ends_search) return;
  follow_evidence(decision_, *options_);
  seeks_meta_ = false;
  settled_ = decision_.encoding == Encoding::replacement || !awaits_weighing(decision_, *options_);
}

void Inquiry::finish() {
  settled_ = finished_ = true;
  seeks_meta_ = false;
  warn_of_labels(decision_);
}

std::uint64_t Inquiry::ascii_end() const noexcept {
  // A replacement label takes back all text before it, so a page's first window waits for its meta.
  const bool may_be_replaced = seeks_meta_ && scanned_ < window_size;
  return may_be_replaced || decision_.encoding == Encoding::replacement ? 0 : ascii_end_;
}

std::size_t Inquiry::bom_size() const noexcept {
  return decision_.source == Source::bom ? byte_order_mark(decision_.encoding).size() : 0;
}

// The text just before a telling byte is its context.
std::uint64_t Inquiry::needed_from() const noexcept {
  return telling_ - std::min<std::uint64_t>(telling_, prescan_limit);
}

}  // namespace sniffing

Decision sniff(std::string_view bytes, const SniffOptions& options) {
  sniffing::Inquiry inquiry(options);
  inquiry.advance(bytes, 0, true);
  return inquiry.take_decision();
}

}  // namespace charsift
