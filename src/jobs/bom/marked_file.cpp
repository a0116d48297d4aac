#include "jobs/bom/marked_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/drain.hpp"
#include "base/families.hpp"
#include "base/position.hpp"
#include "charsift/decoder.hpp"
#include "charsift/encoder.hpp"
#include "text/codec/bom.hpp"

namespace charsift::bom {
namespace {

constexpr std::size_t head_size = std::size_t{1} << 20;
constexpr auto npos = std::string_view::npos;

// What to look for. In a single-byte file, UTF-8's mark is the trace of a joined file; in the other legacy encodings
// the same bytes can be part of the text, so nothing is sought there.
struct Patterns {
  std::string mark, misread;
  std::size_t unit_size = 1;

  explicit Patterns(Encoding encoding) {
    if (!is_wide(encoding) && encoding != Encoding::utf_8 && !is_web_single_byte(encoding)) return;
    const Encoding unicode = is_wide(encoding) ? encoding : Encoding::utf_8;
    mark = byte_order_mark(unicode);
    misread = encode("ï»¿", unicode).text;
    unit_size = encode(" ", unicode).text.size();
  }

  // `bytes` starts on a code unit.
  [[nodiscard]] std::size_t find(std::string_view bytes, std::string_view pattern, std::size_t from) const noexcept {
    std::size_t at = pattern.empty() ? npos : bytes.find(pattern, from);
    while (at != npos && at % unit_size != 0) at = bytes.find(pattern, at + 1);
    return at;
  }
};

}  // namespace

std::string_view name(Mark::Kind kind) noexcept {
  constexpr std::string_view names[] = {"leading", "inner", "misread"};
  return names[static_cast<std::size_t>(kind)];
}

MarkedFile::MarkedFile(os::File& file, const SniffOptions& options) : file_(file) {
  while (!ended_ && head_.size() < head_size) {
    const std::string_view chunk = file_.read();
    head_ += chunk;
    ended_ = chunk.empty();
  }
  decision_ = sniff(std::string_view(head_).substr(0, head_size), options);
  if (const auto marked = codec::sniff_bom(head_, true)) {
    decision_.encoding = *marked;
    decision_.source = Source::bom;
  } else if (decision_.ascii && (decision_.source == Source::detected || decision_.source == Source::fallback)) {
    decision_.encoding = Encoding::utf_8;
  }
}

bool MarkedFile::needs_its_mark() const noexcept { return has_leading_mark() && is_wide(encoding()); }

bool MarkedFile::may_strip(StripOptions options) const {
  const Patterns patterns(encoding());
  const std::string_view rest = std::string_view(head_).substr(needs_its_mark() ? patterns.mark.size() : 0);
  const auto may_hold = [&](std::string_view pattern) { return !ended_ || patterns.find(rest, pattern, 0) != npos; };
  return !patterns.mark.empty() && (rest.starts_with(patterns.mark) || (options.inner && may_hold(patterns.mark)) ||
                                    (options.misread && may_hold(patterns.misread)));
}

std::string MarkedFile::obstacle_to_adding() const {
  if (byte_order_mark(encoding()).empty()) {
    return fmt::format("it is read as {} ({}), which has no byte order mark; convert it to UTF-8 first",
                       charsift::name(encoding()), charsift::name(decision_.source));
  }
  std::string text;
  std::string_view bytes = std::string_view(head_).substr(0, head_size);
  Decoder decoder(encoding(), {OnError::fail, Bom::keep});
  if (run_appending(decoder, bytes, text, ended_) == Status::input_empty) return {};
  return fmt::format("it is not valid {} at offset {}", charsift::name(encoding()), decoder.faults().first.begin);
}

std::string_view MarkedFile::risk_of_adding() const noexcept {
  if (head_.starts_with("#!")) return "the system does not see #! behind a mark";
  if (head_.starts_with("<?php")) return "PHP sends a mark as output, before any header";
  return decision_.type == DocumentType::json ? "many JSON parsers refuse a mark" : "";
}

std::string MarkedFile::risk_of_stripping() const {
  if (!has_leading_mark() || needs_its_mark()) return {};
  const std::string_view rest = std::string_view(head_).substr(byte_order_mark(encoding()).size());
  const Decision unmarked = sniff(rest, {.type = decision_.type, .detect = false});
  if (unmarked.source == Source::fallback || unmarked.encoding == Encoding::utf_8) return {};
  return fmt::format("without the mark, its declaration of {} takes effect", charsift::name(unmarked.encoding));
}

// Passes on the whole file, or stops and returns the offset of the first malformed byte.
std::optional<std::uint64_t> MarkedFile::read(bool validate, const std::function<void(std::string_view, bool)>& take) {
  Decoder validator(validate ? encoding() : Encoding::utf_8, {OnError::fail, Bom::keep});
  std::string text;
  bool last = ended_;
  for (std::string_view chunk = head_;; chunk = file_.read(), last = chunk.empty()) {
    std::string_view unchecked = chunk;
    text.clear();
    if (validate && run_appending(validator, unchecked, text, last) != Status::input_empty) {
      return validator.faults().first.begin;
    }
    take(chunk, last);
    if (last) return std::nullopt;
  }
}

// Shows each mark to `removes`, and passes on all that is not removed.
std::optional<std::uint64_t> MarkedFile::scan(bool validate, const std::function<bool(const Mark&)>& removes,
                                              const Sink& sink) {
  const Patterns patterns(encoding());
  std::string held, kept;
  std::uint64_t offset = 0;  // Of the start of `held`.
  PositionCounter lines;
  return read(validate, [&](std::string_view chunk, bool last) {
    const std::string_view bytes = held += chunk;
    // A pattern that starts later may go on in the next chunk.
    std::size_t limit = bytes.size() - (last ? 0 : std::min(bytes.size(), patterns.misread.size()));
    if (!last) limit -= limit % patterns.unit_size;
    std::size_t done = 0, mark = patterns.find(bytes, patterns.mark, 0),
                misread = patterns.find(bytes, patterns.misread, 0);
    const auto keep_until = [&](std::size_t end) {
      const std::string_view part = bytes.substr(done, end - done);
      is_wide(encoding()) ? lines.advance(decode(part, encoding(), {.bom = Bom::keep}).text) : lines.advance(part);
      kept += part;
      done = end;
    };
    kept.clear();
    for (std::size_t at = 0; (at = std::min(mark, misread)) < limit;) {
      keep_until(at);
      const Mark::Kind kind = at == misread      ? Mark::Kind::misread
                              : offset + at == 0 ? Mark::Kind::leading
                                                 : Mark::Kind::inner;
      const std::string_view pattern = at == misread ? patterns.misread : patterns.mark;
      if (!removes({kind, offset + at, lines.line()})) kept += pattern;
      lines.advance("\uFEFF");  // It may stand between a CR and an LF.
      done += pattern.size();
      (at == misread ? misread : mark) = patterns.find(bytes, pattern, done);
    }
    keep_until(std::max(done, limit));
    sink(kept);
    held.erase(0, done);
    offset += done;
  });
}

void MarkedFile::list(const std::function<void(const Mark&)>& report) {
  const auto only_report = [&](const Mark& mark) {
    report(mark);
    return false;
  };
  scan(false, only_report, [](std::string_view) {});
}

MarkChanges MarkedFile::strip(StripOptions options, const Sink& sink) {
  MarkChanges changes;
  std::uint64_t start = 0;  // Of the text. A repeated mark goes too, or else a second run would remove it.
  const auto removes = [&](const Mark& mark) {
    const bool at_start = mark.kind != Mark::Kind::misread && mark.offset == start;
    if (at_start) start += byte_order_mark(encoding()).size();
    if (mark.kind == Mark::Kind::leading && needs_its_mark()) return false;
    if (!at_start && !(mark.kind == Mark::Kind::inner ? options.inner : options.misread)) return false;
    if (changes.removed++ == 0) changes.first_removed = mark;
    return true;
  };
  // Behind a start that is all ASCII, the file may turn out to be in any encoding.
  const bool presumed =
      decision_.ascii && (decision_.source == Source::detected || decision_.source == Source::fallback);
  changes.malformed_at = scan(presumed && (options.inner || options.misread), removes, sink);
  return changes;
}

MarkChanges MarkedFile::add(const Sink& sink) {
  sink(byte_order_mark(encoding()));
  return {.malformed_at = read(true, [&](std::string_view chunk, bool /*last*/) { sink(chunk); })};
}

void MarkedFile::copy(const Sink& sink) {
  read(false, [&](std::string_view chunk, bool /*last*/) { sink(chunk); });
}

}  // namespace charsift::bom
