#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "document/loader.hpp"

namespace charsift::loading {

/// Bytes in, decided text out, without a byte order mark. It holds back the start of the stream for as long as the
/// encoding is open, and never more than about one of the decider's windows.
class StreamLoader final : public Stage {
 public:
  StreamLoader(SniffOptions options, OnError on_error, LoadContext context = {})
      : options_(std::move(options)), context_(std::move(context)), on_error_(on_error) {}
  StreamLoader(const StreamLoader&) = delete;
  StreamLoader& operator=(const StreamLoader&) = delete;

  Progress run(std::string_view in, std::span<char> out, bool last) override;
  [[nodiscard]] Faults faults() const noexcept override { return decoder_.faults(); }

  /// Instead of `run`, for the decision alone. Returns whether that is final.
  bool decide(std::string_view in, bool last);

  [[nodiscard]] const Decider& decider() const noexcept { return decider_; }
  /// Whether the stream had a byte order mark or a signature. Known from the first text on.
  [[nodiscard]] bool had_mark() const noexcept { return decider_.bom_size() > 0 || signature_size_ > 0; }

  /// These two need `LoadContext::wants_places`, and reach back over the last 256 KiB of text.
  [[nodiscard]] Place locate(std::uint64_t text_offset) const {
    return decoder_.locate_output(text_offset + signature_size_);
  }
  [[nodiscard]] Place locate_first_fault() const { return decoder_.locate_first_fault(); }

 private:
  void hold(std::string_view& in, bool last);
  /// The held bytes that may be passed on.
  [[nodiscard]] std::string_view ready() const noexcept;
  [[nodiscard]] bool ready_is_ascii() const noexcept { return offset_ < decider_.ascii_end(); }
  void start_decoder();
  Progress decode(std::string_view in, std::span<char> out, bool last);

  SniffOptions options_;
  LoadContext context_;
  OnError on_error_;
  Decider decider_{options_, context_};
  Traced<Decoder> decoder_{Decoder(Encoding::utf_8, {.bom = Bom::keep})};  // For ASCII, until the decision.
  bool has_decoder_ = false, has_text_ = false;
  std::size_t signature_size_ = 0;
  std::string held_;
  std::uint64_t base_ = 0, offset_ = 0;  // Where `held_` and `ready` start in the stream.
};

}  // namespace charsift::loading
