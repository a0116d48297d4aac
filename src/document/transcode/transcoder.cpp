#include <array>
#include <memory>
#include <stdexcept>
#include <utility>

#include "charsift/transcode.hpp"
#include "document/document_type.hpp"
#include "document/stream_loader.hpp"
#include "document/transcode/declarer.hpp"
#include "document/transcode/needless_references.hpp"
#include "document/transcode/target_writer.hpp"

namespace charsift {

using namespace transcoding;

// Loader, unescaper, normalizer, declarer, writer: each step pushes its output into the next.
class Transcoder::Pipeline {
 public:
  Pipeline(TranscodeOptions options, Sink sink)
      : options_(std::move(options)),
        sink_(std::move(sink)),
        loader_(options_.source, options_.malformed == Malformed::replace ? OnError::replace : OnError::fail,
                {.wants_places = true}) {
    if (options_.to == Encoding::replacement) throw std::invalid_argument("nothing can be written in replacement");
    if (options_.normalize) normalizer_.emplace(Normalizer(*options_.normalize));
  }

  void write(std::string_view bytes, bool last) {
    for (Progress step{Status::output_full, 0, 0}; !ended_ && step.status != Status::input_empty;) {
      const bool was_decided = loader_.decider().finished();
      step = loader_.run(bytes, *decoded_, last);
      bytes.remove_prefix(step.read);
      if (!was_decided && loader_.decider().started()) report_.decision = loader_.decider().decision();
      const bool fails = step.status == Status::malformed && options_.malformed == Malformed::fail;
      if (const std::uint64_t faults = loader_.faults().count; !fails && faults > 0) {
        if (report_.malformed.count == 0) report_.malformed.first = loader_.locate_first_fault();
        report_.malformed.count = faults;
      }
      unescape({decoded_->data(), step.written}, fails || (last && step.status == Status::input_empty));
      if (fails) fail({Cause::malformed, loader_.locate_first_fault()});
    }
  }

  [[nodiscard]] const TranscodeReport& report() const noexcept { return report_; }

 private:
  using Cause = TranscodeFailure::Cause;
  using Buffer = std::array<char, 131072>;

  void unescape(std::string_view text, bool last) {
    const DocumentType type = report_.decision.type;
    if (!options_.unescape || (text.empty() && !last) || type > DocumentType::xml) return normalize(text, last);
    if (!references_) {
      references_.emplace(type == DocumentType::xml ? markup::Dialect::xml : markup::Dialect::html,
                          loader_.decider().server_code(), options_.to);
    }
    unescaped_.hold(text);
    references_->read(text, last, [this](Edit edit) {
      ++report_.unescaped;
      unescaped_.add(std::move(edit));
    });
    normalize(unescaped_.release(last), last);
  }

  [[nodiscard]] Place locate_unescaped(std::uint64_t offset) const {
    return loader_.locate(unescaped_.input_offset(offset));
  }

  void normalize(std::string_view text, bool last) {
    if (!normalizer_) return declare(text, last);
    if (!normalized_) normalized_ = std::make_unique_for_overwrite<Buffer>();
    for (Progress step{Status::output_full, 0, 0}; !ended_ && step.status != Status::input_empty;) {
      step = normalizer_->run(text, *normalized_, last);
      text.remove_prefix(step.read);
      const bool fails = step.status == Status::unmappable;
      declare({normalized_->data(), step.written}, fails || (last && step.status == Status::input_empty));
      if (fails) fail({Cause::too_many_marks, locate_unescaped(normalizer_->locate_first_fault().offset)});
    }
  }

  void declare(std::string_view text, bool last) {
    if (text.empty() && !last) return;
    if (!std::exchange(writing_, true)) start_output();
    if (!ended_) encode(declarer_ ? declarer_->rewrite(text, last) : text, last);
    ended_ = ended_ || last;
  }

  void start_output() {
    const Decision& decision = report_.decision;
    if (options_.declare) declarer_.emplace(decision, loader_.decider().server_code(), options_.to);
    if (options_.to != Encoding::utf_8) {
      const bool guessed =
          !loading::stated_type(options_.source) && !loading::type_for_file_name(options_.source.file_name);
      writer_.emplace(
          options_, decision.type, guessed, sink_,
          TargetWriter::Observer{[this](auto&&... details) { observe(details...); },
                                 [this](Outcome outcome, std::uint64_t more) { tally_of(outcome).count += more; }});
    }

    constexpr std::string_view mark = "\uFEFF";
    const bool wants_mark = options_.bom == WriteBom::add || (options_.bom == WriteBom::keep && loader_.had_mark());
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

  Tally& tally_of(Outcome outcome) {
    Tally* const tallies[] = {&report_.recomposed, &report_.escaped, &report_.approximated, &report_.lost};
    return *tallies[static_cast<std::size_t>(outcome)];
  }

  void observe(const Substitute& substitute, char32_t character, std::uint64_t offset) {
    if (substitute.outcome == Outcome::refused) {
      return fail({Cause::unmappable, locate(character, offset), substitute.obstacle});
    }
    Tally& tally = tally_of(substitute.outcome);
    if (tally.count++ == 0) tally.first = locate(character, offset);
  }

  // Follows an offset in the writer's text back through each step to the source.
  [[nodiscard]] Place locate(char32_t character, std::uint64_t offset) const {
    if (offset < added_) return {0, 1, std::string(byte_order_mark(report_.decision.encoding)), character};
    offset -= added_;
    if (declarer_) offset = declarer_->input_offset(offset);
    // The normalizer writes a sequence on reading the first character of the next.
    if (normalizer_) offset = std::max<std::uint64_t>(normalizer_->locate_output(offset).offset, 1) - 1;
    Place place = locate_unescaped(offset);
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
  loading::StreamLoader loader_;
  std::optional<NeedlessReferences> references_;
  StreamEditor unescaped_;
  std::optional<loading::Traced<Normalizer>> normalizer_;
  std::optional<Declarer> declarer_;
  std::optional<TargetWriter> writer_;
  std::unique_ptr<Buffer> decoded_ = std::make_unique_for_overwrite<Buffer>(), normalized_;
  bool writing_ = false, ended_ = false;
  std::size_t added_ = 0;  // Bytes of U+FEFF at the start of the text.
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
