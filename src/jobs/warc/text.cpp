#include "jobs/warc/text.hpp"

#include <algorithm>
#include <utility>

#include "base/simd/scan.hpp"
#include "charsift/decoder.hpp"
#include "charsift/repair.hpp"
#include "document/inquiry.hpp"

namespace charsift::warc {
namespace {

std::uint64_t decode_into(Stage&& decoder, std::string_view bytes, os::Buffer& out) {
  for (Status status = Status::output_full; status != Status::input_empty;) {
    const Progress progress = decoder.run(bytes, out.room(3 * bytes.size() + 1024), true);
    bytes.remove_prefix(progress.read);
    out.commit(progress.written);
    status = progress.status;
  }
  return decoder.faults().count;
}

/// Browsers show nothing of a page in ISO-2022-KR, ISO-2022-CN or HZ, to guard against scripts. A crawl wants its text.
void look_behind_label(std::string_view bytes, Decision& decision) {
  const auto label = std::ranges::find(decision.evidence, Encoding::replacement, &Evidence::encoding);
  const auto named = label != decision.evidence.end() ? encoding_for_name(label->label) : std::nullopt;
  // All of them have seven bits.
  if (named && named != Encoding::replacement && simd::ascii_prefix(bytes) == bytes.size()) {
    decision.encoding = *named;
    decision.ascii = false;
  } else {
    decision = sniff(bytes, {.type = DocumentType::text});
    decision.contradicted = true;
  }
}

}  // namespace

Text TextDecoder::decode(std::string_view bytes, std::string_view content_type, std::string_view url) {
  source_.content_type = content_type.empty() ? options_.source.content_type : content_type;
  source_.url = url.empty() ? options_.source.url : url;
  sniffing::Inquiry inquiry(source_, {.wants_language = false});
  inquiry.advance(bytes, 0, true);
  Text text{.decision = inquiry.take_decision()};
  if (text.decision.binary) return text;
  if (text.decision.encoding == Encoding::replacement && source_.trust == Trust::bytes)
    look_behind_label(bytes, text.decision);
  if (text.decision.source == Source::bom) bytes.remove_prefix(byte_order_mark(text.decision.encoding).size());
  convert(bytes, text);

  if (options_.fix && text.replacements > 0 && text.decision.encoding == Encoding::utf_8) {
    // The bytes that were replaced may be legacy text.
    Repairer repairer;
    rewritten_ = run_all(repairer, bytes).text;
    const std::uint64_t lost = std::min(std::exchange(text.replacements, 0), repairer.faults().count);
    text.repaired = rewritten_ != bytes;
    convert(rewritten_, text);
    text.replacements += lost;
  } else if (options_.fix) {
    rewritten_ = fix(text.utf8).text;
    text.repaired = rewritten_ != text.utf8;
    text.utf8 = rewritten_;
  }
  if (options_.form && !is_normalized(text.utf8, *options_.form)) {
    rewritten_ = normalize(text.utf8, *options_.form);
    text.utf8 = rewritten_;
  }
  return text;
}

void TextDecoder::convert(std::string_view bytes, Text& text) {
  const Encoding encoding = text.decision.encoding;
  text.utf8 = bytes;
  if (text.decision.ascii) return;
  if (encoding == Encoding::utf_8 && valid_utf8_prefix(bytes).size() == bytes.size()) return;
  decoded_.clear();
  text.replacements = decode_into(Decoder(encoding, {.bom = Bom::keep}), bytes, decoded_);
  text.utf8 = decoded_.view();
}

void TextDecoder::shrink() noexcept {
  constexpr std::size_t most_kept = 4 << 20;
  decoded_.clear_and_limit(most_kept);
  if (rewritten_.capacity() > most_kept) std::string().swap(rewritten_);
}

}  // namespace charsift::warc
