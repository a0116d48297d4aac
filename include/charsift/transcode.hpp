#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "charsift/encoding.hpp"
#include "charsift/finding.hpp"
#include "charsift/normalize.hpp"
#include "charsift/sniff.hpp"

// A whole document from any encoding to any other. Part of the full library, not of `charsift::core`.
namespace charsift {

enum class Malformed : std::uint8_t { fail, replace, skip };

/// What to write for a character that the target lacks, or would read back as another.
enum class Unmappable : std::uint8_t {
  fail,
  html,      ///< `&#8364;`; in a script or style that language's escape; a failure where none would be read.
  xml,       ///< The same, by XML's rules; a CDATA section is split around the reference.
  css,       ///< `\20AC `
  json,      ///< `\u20ac`
  translit,  ///< The nearest spelling, or else `?`. In markup, it never creates syntax.
  question,  ///< `?`
  skip,
};

/// Whether the output starts with a byte order mark; `keep` means "if the input did".
enum class WriteBom : std::uint8_t { strip, add, keep };

struct TranscodeOptions {
  SniffOptions source;
  Encoding to = Encoding::utf_8;
  Malformed malformed = Malformed::fail;
  Unmappable unmappable = Unmappable::fail;
  /// In a target that has no byte order mark, asking for one is asking for an unmappable character, unless `declare`.
  WriteBom bom = WriteBom::strip;
  /// Makes the document's own declarations name `to`, and adds one where a whole document needs it.
  bool declare = false;
  std::optional<Form> normalize;
  /// With `Unmappable::html` or `xml`, writes references in comments too, where nothing reads them, instead of failing.
  bool escape_comments = false;
  /// In HTML and XML, writes references as their characters where `to` holds them and markup does not need them.
  bool unescape = false;
};

struct Tally {
  std::uint64_t count = 0;
  Place first;
};

struct TranscodeFailure {
  enum class Cause : std::uint8_t { malformed, unmappable, too_many_marks };
  Cause cause;
  Place place;
  /// If an escape was asked for, why none would be read: a phrase such as "in a comment".
  std::string_view obstacle;
};

struct TranscodeReport {
  Decision decision;
  Tally malformed;     ///< Sequences replaced or skipped.
  Tally recomposed;    ///< Characters written in a canonically equivalent spelling that the target holds.
  Tally escaped;       ///< Characters written as references or escapes.
  Tally approximated;  ///< Characters transliterated.
  Tally lost;          ///< Characters skipped, or written as `?`.
  /// What ended the work. All that came before it has been written.
  std::optional<TranscodeFailure> failure;
  std::uint64_t unescaped = 0;  ///< References written as characters.
};

/// Sniffs, decodes and encodes a stream in bounded memory. Where chunks end never changes the output.
class Transcoder {
 public:
  /// Receives the output. An exception from it passes through `write`, after which the transcoder is of no use.
  using Sink = std::function<void(std::string_view)>;

  /// Throws `std::invalid_argument` if the target is `replacement`.
  Transcoder(TranscodeOptions options, Sink sink);
  Transcoder(Transcoder&&) noexcept;
  Transcoder& operator=(Transcoder&&) noexcept;
  ~Transcoder();

  /// `last` marks the end of the stream. Returns false once there is a failure.
  bool write(std::string_view bytes, bool last);

  /// The decision's type is right from the first output on; all else once the work has ended.
  [[nodiscard]] const TranscodeReport& report() const noexcept;

 private:
  class Pipeline;
  std::unique_ptr<Pipeline> pipeline_;
};

struct Transcoded {
  std::string bytes;
  TranscodeReport report;
};

[[nodiscard]] Transcoded transcode(std::string_view bytes, const TranscodeOptions& options = {});

}  // namespace charsift
