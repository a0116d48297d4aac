#pragma once

#include <span>
#include <string_view>
#include <variant>

#include "charsift/decoder.hpp"
#include "charsift/encoder.hpp"
#include "charsift/sniff.hpp"
#include "text/unicode/foreign_codec.hpp"

// One copyable type for every encoding, built in or not.
namespace charsift::transcoding {

/// Lets detection answer the DOS pages, which this module can read.
inline SniffOptions with_dos_pages(SniffOptions options) {
  options.dos = true;
  return options;
}

template <typename BuiltIn, typename Foreign>
class AnyCodec {
 public:
  Progress run(std::string_view in, std::span<char> out, bool last) {
    return std::visit([&](auto& codec) { return codec.run(in, out, last); }, codec_);
  }
  [[nodiscard]] Faults faults() const {
    return std::visit([](const auto& codec) { return codec.faults(); }, codec_);
  }

 protected:
  using Codec = std::variant<BuiltIn, Foreign>;
  explicit AnyCodec(Codec codec) : codec_(std::move(codec)) {}
  [[nodiscard]] const Foreign* foreign() const noexcept { return std::get_if<Foreign>(&codec_); }

 private:
  Codec codec_;
};

/// Keeps a leading U+FEFF.
class AnyDecoder : public AnyCodec<Decoder, ForeignDecoder> {
 public:
  AnyDecoder(Encoding encoding, OnError on_error)
      : AnyCodec(is_built_in(encoding) ? Codec(Decoder(encoding, {on_error, Bom::keep}))
                                       : Codec(ForeignDecoder(encoding, on_error))) {}
};

/// Stops at each character that would not read back as itself.
class AnyEncoder : public AnyCodec<Encoder, ForeignEncoder> {
 public:
  explicit AnyEncoder(Encoding encoding)
      : AnyCodec(is_built_in(encoding) ? Codec(Encoder(encoding, {.round_trip = true}))
                                       : Codec(ForeignEncoder(encoding))),
        encoding_(encoding) {}

  [[nodiscard]] bool holds(char32_t character) const {
    return foreign() != nullptr ? foreign()->holds(character) : can_encode(encoding_, character);
  }
  /// Whether it writes an escape sequence on meeting a character that it lacks.
  [[nodiscard]] bool shifts() const noexcept { return encoding_ == Encoding::iso_2022_jp; }

 private:
  Encoding encoding_;
};

}  // namespace charsift::transcoding
