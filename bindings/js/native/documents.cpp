// The exports for whole documents and for the names of encodings.

#include "base/drain.hpp"
#include "base/families.hpp"
#include "charsift/detect.hpp"
#include "document/loader.hpp"
#include "document/warnings.hpp"
#include "host.hpp"
#include "report/words/words.hpp"
#include "syntax/declarations.hpp"

namespace charsift::js {
namespace {

void reply_candidate(Encoding encoding, double confidence, std::string_view language, std::string_view sample) {
  const ReplyList list;
  reply_text(name(encoding));
  reply_number(confidence);
  reply_text(language);
  reply_text(sample);
}

void reply_evidence(const Evidence& evidence) {
  const ReplyList list;
  reply_text(name(evidence.source));
  reply_text(evidence.label);
  reply_text(evidence.encoding ? name(*evidence.encoding) : "");
  reply_number(evidence.offset ? static_cast<double>(*evidence.offset) : -1);
  reply_text(evidence.note);
}

void reply_encoding(Encoding encoding) {
  const ReplyList list;
  reply_text(name(encoding));
  reply_flag(web_status(encoding) == WebStatus::standard);
  reply_flag(is_detectable(encoding));
}

}  // namespace

void reply_decision(const Decision& decision) {
  const ReplyList whole;
  reply_candidate(decision.encoding, decision.confidence, decision.language, decision.sample);
  reply_text(name(decision.source));
  reply_text(name(decision.type));
  reply_flag(decision.ascii);
  reply_flag(decision.binary);
  {
    const ReplyList list;
    for (const std::string& warning : loading::word_warnings(decision, binding_vocabulary)) reply_text(warning);
  }
  {
    const ReplyList list;
    for (const WarningCode& code : decision.warning_codes) reply_text(code.name);
  }
  {
    const ReplyList list;
    for (const Candidate& other : decision.alternatives) {
      reply_candidate(other.encoding, other.confidence, other.language, other.sample);
    }
  }
  const ReplyList list;
  for (const Evidence& evidence : decision.evidence) reply_evidence(evidence);
}

extern "C" {

/// Replies with the decision.
void sniff_input(std::size_t size, bool late_metas) {
  const loading::LoadContext context{.meta_reach = late_metas ? UINT64_MAX : markup::prescan_limit};
  reply_decision(loading::LoadedDocument(input(size), source_options(), context).decision);
}

/// Replies with the text, its faults, the decision, whether that is whole, and whether it stopped at a fault.
void decode_input(std::size_t size, bool wants_warnings) {
  const Errors errors = errors_option();
  const std::string_view bytes = input(size);
  const loading::LoadedDocument loaded(bytes, source_options(), {.wants_warnings = wants_warnings});
  Decoder decoder = loaded.decoder(on_error_for(errors));
  std::string_view rest = bytes.substr(loaded.decoder_start());
  const std::size_t ascii_size = loaded.ascii_end();
  const std::span<char16_t> room =
      text_room(ascii_size + decoder.max_output_utf16(rest.size()).value_or(SIZE_MAX / 4) + Stage::min_output);

  std::size_t written = Decoder(Encoding::utf_8).run(bytes.substr(0, ascii_size), room, true).written;
  Status status;
  do {
    const Progress progress = decoder.run(rest, room.subspan(written), true);
    rest.remove_prefix(progress.read);
    written += progress.written;
    status = progress.status;
  } while (status == Status::malformed && errors == Errors::ignore);
  std::u16string_view text(room.data(), written);
  if (has_decoded_signature(loaded.decision.encoding) && text.starts_with(u'\uFEFF')) text.remove_prefix(1);
  reply_text(text);
  reply_faults(shifted(decoder.faults(), loaded.decoder_start()));
  reply_decision(loaded.decision);
  reply_flag(loaded.is_decided_in_full());
  reply_flag(status != Status::input_empty);
}

/// Replies with the encoding that the input names, if there is one.
void find_encoding(std::size_t size) {
  if (const auto found = encoding_for_name(input(size))) reply_encoding(*found);
}

void list_encodings() {
  for (const Encoding encoding : all_encodings()) reply_encoding(encoding);
}
}

}  // namespace charsift::js
