#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "charsift/sniff.hpp"
#include "document/inquiry.hpp"

namespace charsift::sniffing {

/// Holds back the start of a stream for as long as its encoding is open, and never more than about one window.
/// Once it is `drained`, the rest of the stream goes straight to the decoder.
class Sniffer {
 public:
  explicit Sniffer(SniffOptions options, std::uint64_t meta_reach = Inquiry::anywhere)
      : options_(std::move(options)), inquiry_(options_, {.meta_reach = meta_reach}) {}
  Sniffer(const Sniffer&) = delete;
  Sniffer& operator=(const Sniffer&) = delete;

  /// Takes some of `in`. Call it only while nothing is `ready`.
  void feed(std::string_view& in, bool last);

  /// Bytes that may be passed on: ASCII that is its own text if `ready_is_ascii`, else bytes for the decoder.
  /// A byte order mark is left out.
  [[nodiscard]] std::string_view ready() const noexcept;
  [[nodiscard]] bool ready_is_ascii() const noexcept { return offset_ < inquiry_.ascii_end(); }
  void consume(std::size_t size) noexcept { offset_ += size; }
  /// Where `ready` starts in the stream.
  [[nodiscard]] std::uint64_t offset() const noexcept { return offset_; }

  [[nodiscard]] bool drained() const noexcept { return inquiry_.finished() && ready().empty(); }
  [[nodiscard]] const Inquiry& inquiry() const noexcept { return inquiry_; }

 private:
  SniffOptions options_;
  Inquiry inquiry_;
  std::string held_;
  std::uint64_t base_ = 0, offset_ = 0;
};

}  // namespace charsift::sniffing
