#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "charsift/backlog.hpp"
#include "charsift/decoder.hpp"
#include "charsift/encoding.hpp"
#include "charsift/stage.hpp"
#include "text/unicode/converter.hpp"

// The encodings that are not `is_built_in`. The constructors throw `std::invalid_argument` for any other.
namespace charsift {

/// As `Decoder`, but a leading U+FEFF is kept. A copy goes on from the same point.
class ForeignDecoder final : public Stage {
 public:
  ForeignDecoder(Encoding encoding, OnError on_error);

  Progress run(std::string_view in, std::span<char> out, bool last) override;
  [[nodiscard]] Faults faults() const noexcept override { return faults_; }

 private:
  Progress run_page(std::string_view in, std::span<char> out);
  std::size_t convert(std::string_view byte);

  std::shared_ptr<const unicode::CodePage> page_;
  unicode::Converter converter_;  // Used if there is no page.
  OnError on_error_;
  std::uint64_t offset_ = 0;  // Of the first byte not yet read.
  Faults faults_;

  // What the converter made of the latest byte: UTF-16 units, then perhaps a fault.
  std::u16string units_;
  ByteRange units_source_, bad_bytes_;
  char16_t lead_ = 0;  // A surrogate that waits for its partner.
  ByteRange lead_source_;
  bool finished_ = false;
};

/// As `Encoder` with `OnUnmappable::fail` and `round_trip`. A copy goes on from the same point.
class ForeignEncoder final : public Stage {
 public:
  explicit ForeignEncoder(Encoding encoding);

  Progress run(std::string_view in, std::span<char> out, bool last) override;
  [[nodiscard]] Faults faults() const noexcept override { return faults_; }
  /// The latest character that could not be written.
  [[nodiscard]] char32_t last_unmappable() const noexcept { return unmappable_; }

  /// Whether the encoding can write `character` so that it reads back as itself.
  [[nodiscard]] bool holds(char32_t character) const noexcept;

 private:
  struct Repertoire;
  bool convert(std::u16string_view units);

  std::shared_ptr<const unicode::CodePage> page_;
  unicode::Converter converter_;  // This and the repertoire are used if there is no page.
  std::shared_ptr<const Repertoire> repertoire_;
  std::string carry_;  // The start of a character that the previous chunk ended in.
  detail::Backlog backlog_;
  std::uint64_t offset_ = 0;  // Of the first byte not yet encoded.
  Faults faults_;
  char32_t unmappable_ = 0;
  bool finished_ = false;
};

}  // namespace charsift
