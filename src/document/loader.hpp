#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "charsift/decoder.hpp"
#include "charsift/sniff.hpp"
#include "document/decider.hpp"
#include "document/source_map.hpp"

// The one way from a document's bytes to its decided text. stream_loader.hpp has the same for a stream.
namespace charsift::loading {

/// Decides at once, and decodes only when asked to.
class LoadedDocument {
 public:
  /// Hears of malformed bytes, and of where their U+FFFD stands in the text.
  using FaultListener = std::function<void(ByteRange bytes, std::size_t text_offset)>;

  /// `bytes` must outlive the document.
  LoadedDocument(std::string_view bytes, const SniffOptions& options, const LoadContext& context = {});
  /// Goes on with a decider that has at most read the start of `bytes`.
  LoadedDocument(std::string_view bytes, Decider&& decider, EbcdicNewline newline);

  /// The text follows its encoding, which a job may still change.
  Decision decision;

  /// False if the decision stops at the encoding and its source, for want of `LoadContext::wants_warnings`.
  [[nodiscard]] bool is_decided_in_full() const noexcept { return is_decided_in_full_; }
  /// The language of the code that a server would run in this page.
  [[nodiscard]] markup::ServerCode server_code() const noexcept { return server_code_; }
  /// Makes a byte order mark part of the text, as U+FEFF.
  void keep_mark() noexcept { keeps_mark_ = true; }

  /// UTF-8, with U+FFFD for malformed bytes. It is a view of the bytes if they are their own text, else of `storage`.
  std::string_view text(std::string& storage, const FaultListener& on_fault = {});
  /// Those that `text` has met.
  [[nodiscard]] const Faults& faults() const noexcept { return faults_; }
  /// From offsets in `text` to the bytes. Only for text that needed `storage`, and has kept its mark.
  [[nodiscard]] SourceMap<Decoder> source_map() const;

  /// The decoder that `text` uses.
  [[nodiscard]] Decoder decoder(OnError on_error) const {
    return Decoder(decision.encoding, {on_error, Bom::keep, ebcdic_newline_});
  }

  /// For decoding into memory of one's own: the bytes before `ascii_end` are ASCII that is its own text, and those from
  /// `decoder_start` on are the decoder's.
  [[nodiscard]] std::size_t ascii_end() const noexcept { return ascii_end_; }
  [[nodiscard]] std::size_t decoder_start() const noexcept { return std::max(ascii_end_, keeps_mark_ ? 0 : bom_size_); }

 private:
  std::string_view bytes_;
  std::size_t ascii_end_, utf8_end_, bom_size_;
  markup::ServerCode server_code_;
  EbcdicNewline ebcdic_newline_;
  bool is_decided_in_full_, keeps_mark_ = false;
  Faults faults_;
};

}  // namespace charsift::loading
