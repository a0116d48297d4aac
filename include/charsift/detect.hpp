#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "charsift/encoding.hpp"

// Guesses an encoding from the bytes alone. To honour headers and declarations too, use `sniff`.
namespace charsift {

/// Hints make some answers likelier, but clear evidence in the bytes still wins. Strings may be empty.
struct DetectOptions {
  /// Where the document came from. Only the top-level domain counts.
  std::string url;
  /// The language that it probably has, as a BCP 47 tag.
  std::string language;
  /// If not empty, the only encodings that may be answered. Those that the detector does not know are ignored.
  std::vector<Encoding> candidates;
  /// Whether to fill `Candidate::sample`.
  bool samples = false;
  /// Whether the DOS pages, and the other legacy encodings that browsers do not read, may be answered without being
  /// listed in `candidates`.
  bool dos = true;
};

/// One way to read the bytes. Encodings that give the same text are one candidate, named after the likeliest.
struct Candidate {
  Encoding encoding = Encoding::windows_1252;
  double confidence = 0;      ///< The chance that it gives the right text.
  std::string_view language;  ///< A BCP 47 tag in static storage; empty if the text does not show its language.
  bool malformed = false;     ///< Errors were seen, other than a cut end. Unlikely candidates are not read through.
  std::string sample;         ///< A few words as it reads them, from a place where the candidates differ.
};

struct Detection {
  /// Best first. Empty only if `binary`. For ASCII the one candidate is windows-1252, or the first one allowed.
  std::vector<Candidate> candidates;
  bool ascii = false;
  bool binary = false;
  /// No known encoding fits: even the best candidate reads badly. Its confidence is then 0.5 at most.
  bool unrecognized = false;
};

/// Looks at up to 1 MiB, from the first byte that is not ASCII text, wherever that is.
[[nodiscard]] Detection detect(std::string_view bytes, const DetectOptions& options = {});

/// Gives what `detect` gives for the joined chunks, and holds little more than 1 MiB of them.
class Detector {
 public:
  explicit Detector(DetectOptions options = {});

  void feed(std::string_view chunk);
  /// Whether more bytes could no longer change the result.
  [[nodiscard]] bool done() const noexcept { return done_; }
  /// For the bytes so far, taken as the whole document.
  [[nodiscard]] Detection result() const;

 private:
  DetectOptions options_;
  std::string held_;
  std::size_t plain_ = 0;  // How many bytes at the start of `held_` say nothing of the encoding.
  bool done_ = false;
};

/// Whether the detector can answer `encoding`, or another name for the same decoder.
[[nodiscard]] bool is_detectable(Encoding encoding) noexcept;

}  // namespace charsift
