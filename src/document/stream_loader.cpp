#include "document/stream_loader.hpp"

#include <algorithm>
#include <utility>

#include "base/families.hpp"
#include "charsift/document.hpp"
#include "syntax/declarations.hpp"

namespace charsift {
namespace loading {

Progress StreamLoader::run(std::string_view in, std::span<char> out, bool last) {
  std::string_view rest = in;
  std::size_t written = 0;
  for (std::string_view held = ready(); !held.empty() || !decider_.finished(); held = ready()) {
    if (held.empty()) {
      if (rest.empty() && !last) return {Status::input_empty, in.size(), written};
      hold(rest, last);
      continue;
    }
    if (!ready_is_ascii()) start_decoder();
    if (const std::size_t taken = in.size() - rest.size();
        decider_.finished() && has_decoder_ && held.size() <= taken) {
      // What is held is still in `in`, so one run of the decoder takes it together with the rest.
      rest = in.substr(taken - held.size());
      offset_ += held.size();
      break;
    }
    const Progress step = decode(held, out.subspan(written), false);
    offset_ += step.read;
    written += step.written;
    if (step.status != Status::input_empty) return {step.status, in.size() - rest.size(), written};
  }
  start_decoder();
  const Progress step = decode(rest, out.subspan(written), last);
  return {step.status, in.size() - rest.size() + step.read, written + step.written};
}

bool StreamLoader::decide(std::string_view in, bool last) {
  while (!decider_.finished() && (last || !in.empty())) {
    while (!ready().empty()) offset_ += ready().size();
    hold(in, last);
  }
  return decider_.finished();
}

void StreamLoader::hold(std::string_view& in, bool last) {
  constexpr std::size_t step = 65536;
  // Dropping only when it frees half the buffer keeps the copying linear.
  if (const std::uint64_t unneeded = std::min(offset_, decider_.needed_from()) - base_; unneeded > held_.size() / 2) {
    held_.erase(0, unneeded);
    base_ += unneeded;
  }
  // Until the head is read, take little: a declared document may need no more than that.
  const std::string_view taken = in.substr(0, decider_.started() ? step : markup::prescan_limit);
  held_ += taken;
  in.remove_prefix(taken.size());
  decider_.advance(held_, base_, last && in.empty());
  offset_ = std::max<std::uint64_t>(offset_, decider_.bom_size());
}

std::string_view StreamLoader::ready() const noexcept {
  const std::string_view waiting = std::string_view(held_).substr(offset_ - base_);
  if (ready_is_ascii()) return waiting.substr(0, decider_.ascii_end() - offset_);
  return decider_.settled() ? waiting : std::string_view{};
}

void StreamLoader::start_decoder() {
  if (std::exchange(has_decoder_, true)) return;
  decoder_.replace(Decoder(decider_.decision().encoding, {on_error_, Bom::keep, options_.ebcdic_newline}), offset_);
}

Progress StreamLoader::decode(std::string_view in, std::span<char> out, bool last) {
  Progress step = context_.wants_places ? decoder_.run(in, out, last) : decoder_.run_untraced(in, out, last);
  if (step.written == 0 || std::exchange(has_text_, true)) return step;
  constexpr std::string_view signature = "\uFEFF";
  if (has_decoded_signature(decider_.decision().encoding) &&
      std::string_view(out.data(), step.written).starts_with(signature)) {
    signature_size_ = signature.size();
    step.written -= signature.size();
    std::ranges::copy(out.subspan(signature.size(), step.written), out.begin());
  }
  return step;
}

}  // namespace loading

struct DocumentDecoder::State {
  loading::StreamLoader loader;
};

DocumentDecoder::DocumentDecoder(SniffOptions options, OnError on_error)
    : state_(new State{{std::move(options), on_error}}) {}
DocumentDecoder::DocumentDecoder(DocumentDecoder&&) noexcept = default;
DocumentDecoder& DocumentDecoder::operator=(DocumentDecoder&&) noexcept = default;
DocumentDecoder::~DocumentDecoder() = default;

Progress DocumentDecoder::run(std::string_view in, std::span<char> out, bool last) {
  return state_->loader.run(in, out, last);
}

Faults DocumentDecoder::faults() const noexcept { return state_->loader.faults(); }

const Decision* DocumentDecoder::decision() const noexcept {
  const loading::Decider& decider = state_->loader.decider();
  return decider.finished() ? &decider.decision() : nullptr;
}

}  // namespace charsift
