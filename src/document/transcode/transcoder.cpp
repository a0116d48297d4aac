#include <array>
#include <memory>
#include <stdexcept>
#include <utility>

#include "base/ascii.hpp"
#include "base/families.hpp"
#include "charsift/decoder.hpp"
#include "charsift/transcode.hpp"
#include "document/document_type.hpp"
#include "document/sniffer.hpp"
#include "document/transcode/any_codec.hpp"
#include "document/transcode/declarer.hpp"
#include "document/transcode/target_writer.hpp"
#include "document/transcode/traced.hpp"

namespace charsift {

using namespace transcoding;

// Sniffer, decoder, normalizer, declarer, writer: each step pushes its output into the next.
class Transcoder::Pipeline {
 public:
  Pipeline(TranscodeOptions options, Sink sink)
      : options_(std::move(options)), sink_(std::move(sink)), sniffer_(with_dos_pages(options_.source)) {
    if (options_.to == Encoding::replacement) throw std::invalid_argument("nothing can be written in replacement");
    if (options_.normalize) normalizer_.emplace(Normalizer(*options_.normalize));
  }

  void write(std::string_view bytes, bool last) {
    while (!ended_ && !sniffer_.drained()) {
      const std::string_view ready = sniffer_.ready();
      if (!ready.empty()) {
        decode(ready, false);
        sniffer_.consume(ready.size());
      } else if (bytes.empty() && !last) {
        return;
      } else {
        sniffer_.feed(bytes, last);
        if (sniffer_.inquiry().started()) report_.decision = sniffer_.inquiry().decision();
      }
    }
    if (!ended_) decode(bytes, last);
  }

  [[nodiscard]] const TranscodeReport& report() const noexcept { return report_; }

 private:
  using Cause = TranscodeFailure::Cause;
  using Buffer = std::array<char, 131072>;

  void decode(std::string_view bytes, bool last) {
    if (!decoding_ && !sniffer_.ready_is_ascii()) {
      decoding_ = true;
      const OnError on_error = options_.malformed == Malformed::replace ? OnError::replace : OnError::fail;
      decoder_.replace(Decoder(report_.decision.encoding, {on_error, Bom::keep}), sniffer_.offset());
    }
    for (Progress step{Status::output_full, 0, 0}; !ended_ && step.status != Status::input_empty;) {
      step = decoder_.run(bytes, *decoded_, last);
      bytes.remove_prefix(step.read);
      const bool fails = step.status == Status::malformed && options_.malformed == Malformed::fail;
      if (!fails && decoder_.fault_count() > 0) {
        if (report_.malformed.count == 0) report_.malformed.first = decoder_.locate_first_fault();
        report_.malformed.count = decoder_.fault_count();
      }
      normalize({decoded_->data(), step.written}, fails || (last && step.status == Status::input_empty));
      if (fails) fail({Cause::malformed, decoder_.locate_first_fault()});
    }
  }

  void normalize(std::string_view text, bool last) {
    if (!normalizer_) return declare(text, last);
    if (!normalized_) normalized_ = std::make_unique_for_overwrite<Buffer>();
    for (Progress step{Status::output_full, 0, 0}; !ended_ && step.status != Status::input_empty;) {
      step = normalizer_->run(text, *normalized_, last);
      text.remove_prefix(step.read);
      const bool fails = step.status == Status::unmappable;
      declare({normalized_->data(), step.written}, fails || (last && step.status == Status::input_empty));
      if (fails) fail({Cause::too_many_marks, decoder_.locate_output(normalizer_->locate_first_fault().offset)});
    }
  }

  void declare(std::string_view text, bool last) {
    if (text.empty() && !last) return;
    if (!std::exchange(writing_, true)) start_output(text);
    if (!ended_) encode(declarer_ ? declarer_->rewrite(text, last) : text, last);
    ended_ = ended_ || last;
  }

  void start_output(std::string_view& text) {
    const Decision& decision = report_.decision;
    // The signatures of UTF-7, SCSU and the like show only once they are decoded.
    constexpr std::string_view mark = "\uFEFF";
    const bool signed_text = has_decoded_signature(decision.encoding) && take_prefix(text, mark);
    if (signed_text) dropped_ = mark.size();
    if (options_.declare) declarer_.emplace(decision.type, options_.to);
    if (options_.to != Encoding::utf_8) {
      const bool guessed =
          !sniffing::stated_type(options_.source) && !sniffing::type_for_file_name(options_.source.file_name);
      writer_.emplace(options_, decision.type, guessed, sink_, [this](auto&&... details) { observe(details...); });
    }

    const bool had_mark = signed_text || decision.source == Source::bom;
    const bool wants_mark = options_.bom == WriteBom::add || (options_.bom == WriteBom::keep && had_mark);
    if (wants_mark && !(options_.declare && byte_order_mark(options_.to).empty())) {
      added_ = mark.size();
      encode(mark, false);
    }
  }

  void encode(std::string_view text, bool last) {
    if (writer_) {
      if (!writer_->write(text, last)) ended_ = true;
    } else if (!text.empty()) {
      sink_(text);
    }
  }

  void observe(const Substitute& substitute, char32_t character, std::uint64_t offset) {
    if (substitute.outcome == Outcome::refused) {
      return fail({Cause::unmappable, locate(character, offset), substitute.obstacle});
    }
    Tally* const tallies[] = {&report_.recomposed, &report_.escaped, &report_.approximated, &report_.lost};
    Tally& tally = *tallies[static_cast<std::size_t>(substitute.outcome)];
    if (tally.count++ == 0) tally.first = locate(character, offset);
  }

  // Follows an offset in the writer's text back through each step to the source.
  [[nodiscard]] Place locate(char32_t character, std::uint64_t offset) const {
    if (offset < added_) return {0, 1, std::string(byte_order_mark(report_.decision.encoding)), character};
    offset -= added_;
    if (declarer_) offset = declarer_->input_offset(offset);
    offset += dropped_;
    // The normalizer writes a sequence on reading the first character of the next.
    if (normalizer_) offset = std::max<std::uint64_t>(normalizer_->locate_output(offset).offset, 1) - 1;
    Place place = decoder_.locate_output(offset);
    place.character = character;
    return place;
  }

  // A later step has seen only earlier text, so the failure that is found first also comes first.
  void fail(TranscodeFailure failure) {
    if (!report_.failure) report_.failure = std::move(failure);
    ended_ = true;
  }

  TranscodeOptions options_;
  Sink sink_;
  TranscodeReport report_;
  sniffing::Sniffer sniffer_;
  Traced<Decoder> decoder_{Decoder(Encoding::utf_8, {.bom = Bom::keep})};  // For ASCII, until the decision.
  std::optional<Traced<Normalizer>> normalizer_;
  std::optional<Declarer> declarer_;
  std::optional<TargetWriter> writer_;
  std::unique_ptr<Buffer> decoded_ = std::make_unique_for_overwrite<Buffer>(), normalized_;
  bool decoding_ = false, writing_ = false, ended_ = false;
  std::size_t dropped_ = 0, added_ = 0;  // Bytes of U+FEFF at the start of the text.
};

Transcoder::Transcoder(TranscodeOptions options, Sink sink)
    : pipeline_(std::make_unique<Pipeline>(std::move(options), std::move(sink))) {}
Transcoder::Transcoder(Transcoder&&) noexcept = default;
Transcoder& Transcoder::operator=(Transcoder&&) noexcept = default;
Transcoder::~Transcoder() = default;

bool Transcoder::write(std::string_view bytes, bool last) {
  pipeline_->write(bytes, last);
  return !report().failure;
}

const TranscodeReport& Transcoder::report() const noexcept { return pipeline_->report(); }

Transcoded transcode(std::string_view bytes, const TranscodeOptions& options) {
  std::string output;
  Transcoder transcoder(options, [&output](std::string_view more) { output += more; });
  transcoder.write(bytes, true);
  return {std::move(output), transcoder.report()};
}

}  // namespace charsift
