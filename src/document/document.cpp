#include "charsift/document.hpp"

#include <algorithm>
#include <optional>

#include "document/sniffer.hpp"

namespace charsift {
namespace {

Faults shifted(Faults faults, std::uint64_t by) noexcept {
  if (faults.count == 0) return faults;
  return {
      faults.count, {faults.first.begin + by, faults.first.end + by}, {faults.last.begin + by, faults.last.end + by}};
}

}  // namespace

Document decode_document(std::string_view bytes, const SniffOptions& options) {
  sniffing::Inquiry inquiry(options);
  inquiry.advance(bytes, 0, true);
  const std::uint64_t start = std::max<std::uint64_t>(inquiry.ascii_end(), inquiry.bom_size());
  Result rest = decode(bytes.substr(start), inquiry.decision().encoding, {.bom = Bom::keep});
  rest.text.insert(0, bytes.substr(0, inquiry.ascii_end()));
  return {std::move(rest.text), inquiry.take_decision(), shifted(rest.faults, start)};
}

struct DocumentDecoder::State {
  State(SniffOptions options, OnError policy) : sniffer(std::move(options)), on_error(policy) {}

  Decoder& decoder() {
    if (!started_decoder) {
      started_decoder.emplace(sniffer.inquiry().decision().encoding, DecodeOptions{on_error, Bom::keep});
      decoder_offset = sniffer.offset();
    }
    return *started_decoder;
  }

  sniffing::Sniffer sniffer;
  OnError on_error;
  std::optional<Decoder> started_decoder;
  std::uint64_t decoder_offset = 0;
};

DocumentDecoder::DocumentDecoder(SniffOptions options, OnError on_error)
    : state_(std::make_unique<State>(std::move(options), on_error)) {}
DocumentDecoder::DocumentDecoder(DocumentDecoder&&) noexcept = default;
DocumentDecoder& DocumentDecoder::operator=(DocumentDecoder&&) noexcept = default;
DocumentDecoder::~DocumentDecoder() = default;

Progress DocumentDecoder::run(std::string_view in, std::span<char> out, bool last) {
  sniffing::Sniffer& sniffer = state_->sniffer;
  std::string_view rest = in;
  std::size_t written = 0;
  while (!sniffer.drained()) {
    const std::string_view ready = sniffer.ready();
    if (ready.empty()) {
      if (rest.empty() && !last) return {Status::input_empty, in.size(), written};
      sniffer.feed(rest, last);
      continue;
    }
    if (const std::size_t taken = in.size() - rest.size();
        sniffer.inquiry().finished() && !sniffer.ready_is_ascii() && ready.size() <= taken) {
      // What is held is still in `in`, so one run of the decoder takes it together with the rest.
      state_->decoder();
      rest = in.substr(taken - ready.size());
      sniffer.consume(ready.size());
      break;
    }
    Progress step{};
    if (sniffer.ready_is_ascii()) {
      const std::size_t size = ready.copy(out.subspan(written).data(), out.size() - written);
      step = {size == ready.size() ? Status::input_empty : Status::output_full, size, size};
    } else {
      step = state_->decoder().run(ready, out.subspan(written), false);
    }
    sniffer.consume(step.read);
    written += step.written;
    if (step.status != Status::input_empty) return {step.status, in.size() - rest.size(), written};
  }
  const Progress step = state_->decoder().run(rest, out.subspan(written), last);
  return {step.status, in.size() - rest.size() + step.read, written + step.written};
}

Faults DocumentDecoder::faults() const noexcept {
  return state_->started_decoder ? shifted(state_->started_decoder->faults(), state_->decoder_offset) : Faults{};
}

const Decision* DocumentDecoder::decision() const noexcept {
  const sniffing::Inquiry& inquiry = state_->sniffer.inquiry();
  return inquiry.finished() ? &inquiry.decision() : nullptr;
}

}  // namespace charsift
