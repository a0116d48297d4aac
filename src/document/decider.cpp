#include "document/decider.hpp"

#include <algorithm>
#include <utility>

#include "base/compiler.hpp"
#include "base/families.hpp"
#include "base/simd/validate.hpp"
#include "base/utf8.hpp"
#include "charsift/decoder.hpp"
#include "document/byte_check.hpp"
#include "document/evidence.hpp"
#include "syntax/declarations.hpp"
#include "syntax/prescan.hpp"

namespace charsift::loading {

using markup::prescan_limit;

void Decider::read_start(std::string_view view) {
  if (!started_) start(view.substr(0, prescan_limit));
  // The usual page declares itself at once, and is settled without a look at the rest.
  seek_meta(view, 0, std::min(view.size(), prescan_limit), false);
}

void Decider::copy_utf8(std::string_view view, char* copy) noexcept {
  const std::size_t plain = options_.detect ? detection::uninformative_prefix(view, copy) : 0;
  first_informative_ = plain;
  utf8_end_ = plain + simd::copy_valid_utf8(view.substr(plain), copy + plain);
}

void Decider::advance(std::string_view view, std::uint64_t base, bool last) {
  const std::uint64_t end = base + view.size();
  if (!started_) {
    if (end < prescan_limit && !last) return;
    read_start(view);
  }

  while (!finished_) {
    if (settled_ && !options_.detect) return finish();
    if (settled_ && !context_.wants_warnings) return;
    first_informative_ += detection::uninformative_prefix(view.substr(first_informative_ - base));
    if (!settled_ && first_informative_ >= prescan_limit) ascii_end_ = first_informative_;
    const std::uint64_t window_end = std::min(end, first_informative_ + window_size);
    seek_meta(view, base, window_end, last);
    if (window_end == end && !last) return;

    const std::uint64_t begin = window_start();
    const Window window{view.substr(begin - base, window_end - begin), begin == 0, window_end == end};
    const std::string_view telling = window.bytes.substr(first_informative_ - begin);
    const bool informs = (!telling.empty() && !is_ascii(byte_at(telling, 0))) || detection::tells_anything(window);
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
  // The head is seldom in the cache, and reading the header gives it time to come.
  for (std::size_t at = 0; at < head.size(); at += 64) CHARSIFT_PREFETCH(&head[at]);
  const Head found = read_head(head, options_, decision_);
  follow_evidence(decision_, options_);
  server_code_ = found.server_code;
  const auto counts = [](const Evidence& evidence) { return evidence.encoding.has_value(); };
  const bool has_final_meta = found.has_real_meta && server_code_ == markup::ServerCode::none &&
                              context_.meta_reach >= prescan_limit && std::ranges::all_of(decision_.evidence, counts);
  seeks_meta_ =
      decision_.type == DocumentType::html && decision_.source > Source::header && !is_wide(decision_.encoding);
  settled_ = !seeks_meta_ && !depends_on_bytes(decision_, options_);
  if (seeks_meta_ && has_final_meta) end_search();
}

void Decider::seek_meta(std::string_view view, std::uint64_t base, std::uint64_t until, bool last) {
  if (!seeks_meta_ || until <= scanned_) return;
  // While the prescan's answer is `replacement` no text can be passed on, so the search ends with the first window.
  const std::uint64_t reach = std::min<std::uint64_t>(
      context_.meta_reach, decision_.encoding == Encoding::replacement ? window_size : UINT64_MAX);
  const bool ends_search = until >= reach;
  if (ends_search) until = reach;

  std::uint64_t from = std::exchange(scanned_, until);
  if (!tokens_) {
    // Tokenizing is slow, and has to start at the start. It is put off for as long as the loader can hold that.
    constexpr std::size_t opener_size = std::size("<meta");
    from -= std::min<std::uint64_t>(from, opener_size);
    if (server_code_ != markup::ServerCode::none || (until > window_size && !last) ||
        markup::may_have_declaring_meta(view.substr(from), until - from)) {
      tokens_ = std::make_unique<Tokens>(Tokens{markup::Scanner(markup::Dialect::html, server_code_)});
      from = 0;
    }
  }
  if ((tokens_ && read_tokens(view.substr(from - base, until - from))) || ends_search) end_search();
}

bool Decider::read_tokens(std::string_view bytes) {
  // Headers are sent before any output, so the code that matters comes early.
  constexpr std::size_t code_reach = 65536;
  auto& [scanner, metas, directives] = *tokens_;
  bool found = false;
  while (const auto piece = found ? std::nullopt : scanner.next(bytes, false)) {
    if (piece->part == markup::Part::server_code && piece->offset < code_reach) {
      code_.resize(piece->offset, ' ');
      code_ += piece->bytes.substr(0, code_reach - code_.size());
    }
    const markup::Tag* tag = metas.add(*piece);
    found = tag != nullptr && !tag->closes && markup::is_any_of(tag->name, "meta") &&
            (has_directive(decision_) || read_meta_element(*tag, tag->range.end <= window_size, decision_));
    if (server_code_ != markup::ServerCode::percent) continue;
    for (const markup::Label& label : directives.add(*piece)) {
      found = found || read_directive(label, directives.text_of(label), decision_);
      follow_evidence(decision_, options_);
    }
  }
  return found;
}

void Decider::end_search() {
  follow_evidence(decision_, options_);
  seeks_meta_ = false;
  settled_ = decision_.encoding == Encoding::replacement || !depends_on_bytes(decision_, options_);
}

void Decider::check_window(std::string_view bytes, std::uint64_t begin, bool ends_document) {
  std::size_t valid = std::min<std::uint64_t>(std::max(utf8_end_, first_informative_) - begin, bytes.size());
  // The end of the window may cut a character of what is known to be valid.
  while (valid > 0 && utf8_end_ > begin + bytes.size() && is_utf8_trail(bytes.data()[valid])) --valid;
  valid += valid_utf8_prefix(bytes.substr(valid)).size();
  utf8_end_ = std::max(utf8_end_, begin + valid);
  const bool wants_language = context_.wants_language && options_.detect_language;
  const Window window{.bytes = bytes,
                      .starts_document = begin == 0,
                      .ends_document = ends_document,
                      .wants_language = wants_language,
                      .is_utf8 = valid == bytes.size(),
                      .doubts_utf8 = context_.doubts_utf8,
                      .fits_claim = is_well_formed_};
  std::vector<Claim> claims = claims_in_code(code_, server_code());
  claims.insert(claims.end(), context_.claims.begin(), context_.claims.end());
  check_bytes(decision_, window, options_, claims);
}

void Decider::finish() {
  settled_ = finished_ = true;
  seeks_meta_ = false;
  if (!options_.detect_language) decision_.language = {};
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

std::uint64_t Decider::needed_from() const noexcept { return seeks_meta_ && !tokens_ ? 0 : window_start(); }

// The text just before an informative byte is its context.
std::uint64_t Decider::window_start() const noexcept {
  return first_informative_ - std::min<std::uint64_t>(first_informative_, prescan_limit);
}

}  // namespace charsift::loading
