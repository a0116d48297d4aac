#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "charsift/backlog.hpp"
#include "charsift/stage.hpp"

// Character references in HTML and XML. A copy of either stage goes on from the same point.
namespace charsift {

/// Where in a document the text stands.
enum class Context : std::uint8_t {
  text,           ///< HTML element content, but not that of `script` or `style`.
  attribute,      ///< An HTML attribute value in either kind of quotes.
  unquoted,       ///< A whole HTML attribute value without quotes. An empty one is written as `""`.
  xml,            ///< XML element content.
  xml_attribute,  ///< An XML attribute value in either kind of quotes.
  xhtml,          ///< XML element content, with HTML's names.
};

/// How a reference is spelt. `&`, `<`, `>` and `"` always have names; where the context has none, `named` is decimal.
enum class ReferenceStyle : std::uint8_t { decimal, hex, named };

struct EscapeOptions {
  Context context = Context::text;
  ReferenceStyle style = ReferenceStyle::decimal;
  bool ascii = false;  ///< Also write a reference for every character above U+007F.
};

/// UTF-8 in; out comes markup that a parser reads as exactly that text. A character that the context cannot hold gives
/// `unmappable`. Ill-formed UTF-8 gives `malformed` with `ascii`, and is otherwise copied.
class Escaper final : public Stage {
 public:
  explicit Escaper(EscapeOptions options = {}) noexcept : options_(options) {}

  Progress run(std::string_view in, std::span<char> out, bool last) override;
  [[nodiscard]] Faults faults() const noexcept override { return state_.faults; }
  /// The latest character that could not be written.
  [[nodiscard]] char32_t last_unmappable() const noexcept { return unmappable_; }

 private:
  EscapeOptions options_;
  detail::Rewriting state_;
  char32_t unmappable_ = 0;
  bool wrote_quotes_ = false;
};

/// Replaces references by their characters, and copies all other bytes. In XML a bad reference gives `malformed`. HTML
/// never fails, but a number that names no character becomes U+FFFD and counts as a fault.
class Unescaper final : public Stage {
 public:
  explicit Unescaper(Context context = Context::text) noexcept : context_(context) {}

  Progress run(std::string_view in, std::span<char> out, bool last) override;
  [[nodiscard]] Faults faults() const noexcept override { return state_.faults; }
  /// After `malformed`: a sentence that names the reference and says what is wrong with it.
  [[nodiscard]] const std::string& last_error() const noexcept { return error_; }

 private:
  Context context_;
  detail::Rewriting state_;
  std::string error_;
};

Result escape(std::string_view text, EscapeOptions options = {});
Result unescape(std::string_view markup, Context context = Context::text);

/// The same without a copy of input that has nothing to replace: the text is then the input itself, and else lies in
/// `storage`. One `storage` can serve one call after another, but must not hold the input.
BasicResult<std::string_view> escape_view(std::string_view text, std::string& storage, EscapeOptions options = {});
BasicResult<std::string_view> unescape_view(std::string_view markup, std::string& storage,
                                            Context context = Context::text);

}  // namespace charsift
