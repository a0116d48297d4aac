#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "syntax/scanner.hpp"
#include "syntax/tag_reader.hpp"

namespace charsift::transcoding {

/// How a character can be spelt at some point of a document, other than as itself.
enum class Syntax : std::uint8_t {
  plain,       ///< No syntax to respect.
  references,  ///< Text and attribute values.
  cdata,
  script,  ///< JavaScript and JSON.
  css,
  comment,  ///< This and those below have no escapes.
  verbatim,
  name,
};

/// Follows a document's syntax, so that a substitute can be written in the way that is read at that point.
class ContextTracker {
 public:
  /// For a document that is in one context throughout.
  explicit ContextTracker(Syntax context) noexcept : context_(context) {}
  explicit ContextTracker(markup::Dialect dialect) : scanner_(dialect) {}

  /// Takes all of the source text, in order.
  void read(std::string_view text);
  /// Takes all of the output as text, substitutes included.
  void wrote(std::string_view text);

  /// That of the last character read.
  [[nodiscard]] Syntax context() const noexcept { return context_; }
  /// The same as a phrase, where there are no escapes.
  [[nodiscard]] std::string_view obstacle() const noexcept;
  [[nodiscard]] bool is_xml() const noexcept { return scanner_ && scanner_->dialect() == markup::Dialect::xml; }
  [[nodiscard]] bool in_unquoted_value() const noexcept {
    return part_ == markup::Part::attribute_value && scanner_->quote() == 0;
  }

  /// Whether the output ends in a backslash that escapes what comes next.
  [[nodiscard]] bool after_backslash() const noexcept { return after_backslash_; }
  /// Whether the output ends in the start of a tag, reference, escape or closing delimiter, which ASCII could complete.
  [[nodiscard]] bool after_unfinished_syntax() const noexcept;

 private:
  std::optional<markup::Scanner> scanner_;
  markup::TagReader tags_ = markup::TagReader::for_stream("script");
  markup::Part part_ = markup::Part::text;
  Syntax context_ = Syntax::references;
  bool script_is_code_ = true;
  bool after_backslash_ = false;
  std::string tail_;
};

}  // namespace charsift::transcoding
