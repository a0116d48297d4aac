#include "jobs/warc/text.hpp"

#include <algorithm>
#include <utility>

#include "base/simd/scan.hpp"
#include "base/utf8.hpp"
#include "base/whole_text.hpp"
#include "charsift/decoder.hpp"
#include "charsift/repair.hpp"
#include "document/loader.hpp"

namespace charsift::warc {
namespace {

/// Browsers show nothing of a page in ISO-2022-KR, ISO-2022-CN or HZ, to guard against scripts. A crawl wants its text.
void look_behind_label(std::string_view bytes, loading::LoadedDocument& loaded) {
  Decision& decision = loaded.decision;
  const auto label = std::ranges::find(decision.evidence, Encoding::replacement, &Evidence::encoding);
  const auto named = label != decision.evidence.end() ? encoding_for_name(label->label) : std::nullopt;
  // All of them have seven bits.
  if (named && named != Encoding::replacement && is_all_ascii(bytes)) {
    decision.encoding = *named;
  } else {
    loaded = loading::LoadedDocument(bytes, {.type = DocumentType::text, .dos = false}, {.wants_language = false});
    decision.contradicted = true;
  }
}

/// Whether `bytes` are malformed at most for want of more.
bool can_go_on(std::string_view bytes, Encoding encoding) {
  Decoder decoder(encoding, {OnError::fail, Bom::keep});
  std::string text;
  return run_appending(decoder, bytes, text, false) == Status::input_empty;
}

}  // namespace

Text TextDecoder::decode(std::string_view bytes, std::string_view content_type, std::string_view url, bool is_cut) {
  source_.content_type = content_type.empty() ? options_.source.content_type : content_type;
  source_.url = url.empty() ? options_.source.url : url;
  loading::LoadedDocument loaded(bytes, source_, {.wants_language = false});
  if (loaded.decision.encoding == Encoding::replacement && source_.trust == Trust::bytes)
    look_behind_label(bytes, loaded);
  if (loaded.decision.binary) return {std::move(loaded.decision)};
  // The start of a character of UTF-8, with only ASCII before it, would be taken for legacy text.
  if (is_cut && (loaded.decision.source == Source::detected || loaded.decision.source == Source::fallback)) {
    const std::string_view tail = bytes.substr(simd::ascii_prefix(bytes));
    if (!tail.empty() && valid_utf8_prefix(tail).empty() && can_go_on(tail, Encoding::utf_8))
      return decode(bytes.substr(0, bytes.size() - tail.size()), content_type, url, true);
  }
  const std::string_view utf8 = loaded.text(decoded_);
  Text text{std::move(loaded.decision), utf8, loaded.faults().count};
  // Half a character at a cut is no fault of the page, and goes with the rest that was cut off.
  if (const ByteRange last = loaded.faults().last;
      is_cut && text.replacements > 0 && last.end == bytes.size() && utf8.ends_with("\uFFFD") &&
      can_go_on(bytes.substr(static_cast<std::size_t>(last.begin)), text.decision.encoding)) {
    bytes.remove_suffix(static_cast<std::size_t>(last.size()));
    text.utf8.remove_suffix(utf8_size(replacement_character));
    --text.replacements;
  }

  if (options_.fix && text.replacements > 0 && text.decision.encoding == Encoding::utf_8) {
    // The bytes that were replaced may be legacy text.
    Repairer repairer;
    if (text.decision.source == Source::bom) bytes.remove_prefix(byte_order_mark(Encoding::utf_8).size());
    const std::string repaired = run_all(repairer, bytes).text;
    text.repaired = repaired != bytes;
    Result valid = charsift::decode(repaired, Encoding::utf_8, {.bom = Bom::keep});  // Binary data is left as it was.
    text.replacements = std::min(text.replacements, repairer.faults().count) + valid.faults.count;
    text.utf8 = rewritten_ = std::move(valid.text);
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

void TextDecoder::shrink() noexcept {
  constexpr std::size_t most_kept = 4 << 20;
  for (std::string* buffer : {&decoded_, &rewritten_}) {
    if (buffer->capacity() > most_kept) std::string().swap(*buffer);
  }
}

}  // namespace charsift::warc
