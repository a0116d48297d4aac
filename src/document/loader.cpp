#include "document/loader.hpp"

#include "base/append_in_place.hpp"
#include "base/drain.hpp"
#include "base/families.hpp"
#include "base/utf8.hpp"
#include "charsift/document.hpp"

namespace charsift {
namespace {

bool is_double_byte(Encoding encoding) noexcept {
  using enum Encoding;
  return encoding == gbk || encoding == gb18030 || encoding == big5 || encoding == euc_jp || encoding == shift_jis ||
         encoding == euc_kr;
}

/// As `run_appending` to the end of the input, but writes straight into `out`.
Status decode_appending(Decoder& decoder, std::string_view& in, std::string& out) {
  constexpr std::size_t least_room = 256, most_room = 1 << 16;  // Where the room must be cleared, it stays in cache.
  Progress progress{};
  const auto run = [&](std::span<char> room) { return (progress = decoder.run(in, room, true)).written; };
  do {
    append_in_place(out, std::clamp(out.capacity() - out.size(), least_room, most_room), std::ref(run));
    in.remove_prefix(progress.read);
  } while (progress.status == Status::output_full);
  return progress.status;
}

void prepare_for_text(std::string& storage, std::size_t byte_count) {
  storage.clear();
  storage.reserve(byte_count + byte_count / 2 + 256);
}

/// Goes on with a decider that has read the start of `bytes`.
DocumentView finish_decoding(std::string_view bytes, loading::Decider&& decider, EbcdicNewline newline,
                             std::string& storage) {
  if (const Encoding encoding = decider.decision().encoding; decider.settled() && is_double_byte(encoding)) {
    // Checking such a declaration includes decoding all of it, so that comes first and serves both.
    Decoder decoder(encoding, {.bom = Bom::keep});
    std::string_view rest = bytes;
    prepare_for_text(storage, bytes.size());
    decode_appending(decoder, rest, storage);
    if (decoder.faults().count == 0) decider.take_as_well_formed();
    decider.advance(bytes, 0, true);
    return {decider.decision().ascii ? bytes : storage, decider.take_decision(), decoder.faults()};
  }
  loading::LoadedDocument loaded(bytes, std::move(decider), newline);
  const std::string_view text = loaded.text(storage);
  return {text, std::move(loaded.decision), loaded.faults()};
}

}  // namespace

namespace loading {

LoadedDocument::LoadedDocument(std::string_view bytes, const SniffOptions& options, const LoadContext& context)
    : LoadedDocument(bytes, Decider(options, context), options.ebcdic_newline) {}

LoadedDocument::LoadedDocument(std::string_view bytes, Decider&& decider, EbcdicNewline newline)
    : bytes_(bytes), ebcdic_newline_(newline) {
  decider.advance(bytes, 0, true);
  ascii_end_ = static_cast<std::size_t>(decider.ascii_end());
  utf8_end_ = static_cast<std::size_t>(decider.utf8_end());
  bom_size_ = decider.bom_size();
  server_code_ = decider.server_code();
  is_decided_in_full_ = decider.finished();
  decision = decider.take_decision();
}

std::string_view LoadedDocument::text(std::string& storage, const FaultListener& on_fault) {
  const std::size_t start = decoder_start();
  // Where there are shift states, ASCII's controls are no text.
  const bool is_own_text = decision.encoding == Encoding::utf_8
                               ? utf8_end_ + valid_utf8_prefix(bytes_.substr(utf8_end_)).size() == bytes_.size()
                               : decision.ascii && !is_beyond_web(decision.encoding) && !is_stateful(decision.encoding);
  if (is_own_text) return bytes_.substr(start - ascii_end_);

  prepare_for_text(storage, bytes_.size());
  storage.append(bytes_.substr(0, ascii_end_));
  Decoder decoder = this->decoder(on_fault ? OnError::fail : OnError::replace);
  for (std::string_view rest = bytes_.substr(start); decode_appending(decoder, rest, storage) != Status::input_empty;) {
    on_fault(shifted(decoder.faults(), start).last, storage.size());
    append_utf8(storage, replacement_character);
  }
  faults_ = shifted(decoder.faults(), start);
  if (has_decoded_signature(decision.encoding) && !keeps_mark_ && storage.starts_with("\uFEFF")) storage.erase(0, 3);
  return storage;
}

SourceMap<Decoder> LoadedDocument::source_map() const {
  const StageCursor<Decoder> from{.stage = decoder(OnError::fail), .start = ascii_end_, .written = ascii_end_};
  return {from, bytes_.substr(ascii_end_), utf8_size(replacement_character)};
}

}  // namespace loading

Decision sniff(std::string_view bytes, const SniffOptions& options) {
  return std::move(loading::LoadedDocument(bytes, options).decision);
}

DocumentView decode_document_view(std::string_view bytes, std::string& storage, const SniffOptions& options) {
  const loading::LoadContext context;
  loading::Decider decider(options, context);
  decider.read_start(bytes);
  return finish_decoding(bytes, std::move(decider), options.ebcdic_newline, storage);
}

Document decode_document(std::string_view bytes, const SniffOptions& options) {
  const loading::LoadContext context;
  loading::Decider decider(options, context);
  decider.read_start(bytes);
  std::string storage;
  // Most pages are their own text, so the pass that shows it also makes the copy.
  if ((!decider.settled() || decider.decision().encoding == Encoding::utf_8) && decider.bom_size() == 0) {
    append_in_place(storage, bytes.size(), [&decider, &bytes](std::span<char> room) {
      decider.copy_utf8(bytes, room.data());
      return static_cast<std::size_t>(decider.utf8_end());
    });
  }
  DocumentView view = finish_decoding(bytes, std::move(decider), options.ebcdic_newline, storage);
  const bool is_copied = view.text.data() == bytes.data() && storage.size() == bytes.size();
  if (!is_copied && view.text.data() != storage.data()) storage = view.text;
  return {std::move(storage), std::move(view.decision), view.faults};
}

}  // namespace charsift
