#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/decoder.hpp"
#include "charsift/detect.hpp"
#include "charsift/encoding.hpp"
#include "charsift/stage.hpp"
#include "charsift/warning.hpp"

namespace charsift {

/// Each kind has its own rules for declaring an encoding.
enum class DocumentType : std::uint8_t { html, xml, css, script, json, text };

/// Where an encoding came from, strongest first. Only `directive`, which is that of a JSP or ASP source file, is out of
/// order: it ranks just above `meta`.
enum class Source : std::uint8_t {
  bom,
  user,
  header,
  meta,
  xml_declaration,
  css_charset,
  link,
  detected,
  fallback,
  directive
};

/// What wins when the bytes contradict a header, a declaration or a format's default. Either way there is a warning.
enum class Trust : std::uint8_t {
  declared,  ///< The declaration, as in a browser.
  bytes,     ///< The bytes, if they leave no doubt. A misspelt label also counts, as a hint.
};

[[nodiscard]] std::string_view name(DocumentType type) noexcept;
/// As in the command's JSON: `xml-declaration`, and `default` for `fallback`.
[[nodiscard]] std::string_view name(Source source) noexcept;

/// What is known about a document besides its bytes. Strings may be empty.
struct SniffOptions {
  /// The Content-Type header; join repeated headers with ", ".
  std::string content_type;
  /// If not given, the type comes from the header, then the extension of `file_name`, then the content.
  std::optional<DocumentType> type;
  std::string file_name;
  /// A person's choice, which only a byte order mark overrides.
  std::optional<Encoding> from;
  /// The label that the linking page gives or has. It does not apply to XML or JSON.
  std::string link_charset;
  /// For documents that give no sign. If not given: UTF-8 for XML, CSS and JSON, else the default of `language`.
  std::optional<Encoding> fallback;
  /// The language that the document probably has, as a BCP 47 tag.
  std::string language;
  /// Whether to look at the text's bytes: to guess when nothing is declared, and to check what is. Without it, only
  /// the standards' rules apply, and `Decision::ascii` and `binary` stay false.
  bool detect = true;
  Trust trust = Trust::declared;
  /// These three, and `language`, are passed to the detector: see `DetectOptions`.
  std::string url;
  std::vector<Encoding> candidates;
  bool samples = false;
  /// Whether plain text may be found to be in an encoding that browsers do not read, such as a DOS code page.
  bool dos = true;
  /// For a document in EBCDIC. A `Transcoder` also uses it for its target.
  EbcdicNewline ebcdic_newline = EbcdicNewline::nel;
  /// Whether to fill `Decision::language`, which is most of the work on a small document in UTF-8.
  bool detect_language = true;
};

/// One place that names an encoding.
struct Evidence {
  Source source;
  std::string label;                    ///< As it was written, cut to 64 bytes; not necessarily valid UTF-8.
  std::optional<Encoding> encoding;     ///< Empty if the label is unknown or does not count here.
  std::optional<std::uint64_t> offset;  ///< Of the label, if it is in the document.
  std::string note;                     ///< Why it does not mean what it says, if it does not.
};

struct Decision {
  Encoding encoding = Encoding::windows_1252;
  Source source = Source::fallback;
  DocumentType type = DocumentType::text;
  /// The chance that `encoding` gives the right text; 1 for a declaration that nothing contradicts.
  double confidence = 1;
  bool ascii = false;   ///< The whole document is ASCII.
  bool binary = false;  ///< It is not text at all.
  /// The bytes speak against what was declared. Unless they overruled it, the first alternative is what they suggest.
  bool contradicted = false;
  /// As in `Candidate`. They are empty for ASCII, which is not scored.
  std::string_view language;
  std::string sample;
  /// Other ways to read the bytes, likeliest first; none for a declaration that nothing contradicts.
  std::vector<Candidate> alternatives;
  /// All that was found, strongest first; the first with an encoding wins.
  std::vector<Evidence> evidence;
  /// Sentences for the user, on whatever makes the result doubtful.
  std::vector<std::string> warnings;
  /// The same as data, in the same order.
  std::vector<WarningCode> warning_codes;
};

/// Decides the encoding of a whole document.
[[nodiscard]] Decision sniff(std::string_view bytes, const SniffOptions& options = {});

}  // namespace charsift
