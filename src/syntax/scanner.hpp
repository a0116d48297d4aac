#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "syntax/server_code.hpp"

namespace charsift::markup {

enum class Dialect : std::uint8_t { html, xml };

enum class Part : std::uint8_t {
  text,      ///< Where references are read: ordinary text, `title` and `textarea`.
  script,    ///< The content of HTML's `script`.
  style,     ///< The content of HTML's `style`.
  raw_text,  ///< The content of `xmp`, `iframe`, `noembed`, `noframes` and `plaintext`.
  comment,   ///< With its delimiters, as are the next three.
  cdata,
  instruction,  ///< `<?…>`, the XML declaration included.
  declaration,  ///< `<!DOCTYPE …>`, and each `<!…>` of an internal subset.
  server_code,  ///< With its delimiters. It can interrupt any other part, which then goes on.
  tag_open,     ///< `<` or `</`.
  tag_name,
  tag_filler,  ///< Space, `/`, `=` and quotes inside a tag.
  attribute_name,
  attribute_value,  ///< Without its quotes.
  tag_close,        ///< `>`.
};

/// A run of bytes of one part. A part can come in several pieces, but only a chunk's end splits a UTF-8 character.
struct Piece {
  Part part;
  std::string_view bytes;  ///< Valid until the next call.
  std::uint64_t offset;
  bool begins;            ///< Whether this is the first piece of a name or value.
  bool in_value = false;  ///< Of `server_code`: it stands in an attribute value, which it may begin.
};

/// Labels every byte of an HTML or XML stream, in bounded memory. It follows HTML's tokenizer but builds no tree, so it
/// keeps the duplicate attributes, stray tags and offsets that a parser drops. The encoding must extend ASCII.
class Scanner {
 public:
  /// Scan decoded text where there is server code: a trail byte that equals `\` would hide the end of a string.
  explicit Scanner(Dialect dialect, ServerCode server_code = ServerCode::none) noexcept
      : dialect_(dialect), server_code_(server_code) {}

  /// Takes the next piece from `in`. Without one, all of `in` has been taken and more is needed.
  std::optional<Piece> next(std::string_view& in, bool last);

  /// Whether it stands in ordinary text, and would do so again behind a tag of this name. The caller may then read
  /// that tag itself, and `skip` its bytes.
  [[nodiscard]] bool can_skip_tag(std::string_view name) const noexcept;
  void skip(std::size_t size) noexcept { offset_ += size; }

  [[nodiscard]] Dialect dialect() const noexcept { return dialect_; }
  [[nodiscard]] ServerCode server_code() const noexcept { return server_code_; }
  /// The quote around the latest attribute value, or 0 if it has none.
  [[nodiscard]] char quote() const noexcept { return quote_; }

 private:
  // clang-format off
  enum class State : std::uint8_t {
    data, element_text, plaintext, comment, delimited, xml_declaration,
    tag_name, between_attributes, attribute_name, after_attribute_name, before_value, value,
  };
  // clang-format on
  /// https://html.spec.whatwg.org/#script-data-escaped-state
  enum class ScriptEscape : std::uint8_t { none, single, twice };

  /// `size` 0 with `waits` asks for more input; without, the state has changed and the step is to be repeated.
  struct Cut {
    std::size_t size = 0;
    Part part = Part::text;
    bool waits = false;
  };
  class Ahead;

  std::optional<Piece> next_with_care(std::string_view& in, bool last);
  Cut cut_around_code(std::string_view bytes, bool last);
  Cut cut(std::string_view bytes, bool last);
  Cut cut_text_or_tag_open(Ahead& ahead);
  Cut cut_markup_start(Ahead& ahead);
  Cut cut_element_text(Ahead& ahead);
  Cut cut_comment(Ahead& ahead);
  Cut cut_delimited(Ahead& ahead);
  Cut cut_xml_declaration(std::string_view bytes);
  Cut cut_tag(std::string_view bytes);
  Cut enter(State state, Part part = Part::text, std::size_t size = 0);
  Cut enter_delimited(Part part, std::size_t size, std::string_view terminator);
  void add_to_tag_name(std::string_view bytes, std::size_t size);
  [[nodiscard]] std::string_view tag_name() const noexcept { return {tag_name_.data(), tag_name_size_}; }
  void finish_html_tag();
  [[nodiscard]] bool in_foreign_content() const noexcept { return foreign_depth_ > 0 && !in_integration_point_; }

  Dialect dialect_;
  ServerCode server_code_;
  std::optional<CodeReader> code_;  // Of the block of code that is open.
  std::uint64_t code_free_until_ = 0;
  State state_ = State::data;
  Part content_ = Part::text;    // Of `element_text` and `delimited`.
  std::string_view terminator_;  // Of `delimited`.
  ScriptEscape script_escape_ = ScriptEscape::none;
  std::array<char, 32> tag_name_{};  // Its start, in lower case, and room to add to that blindly.
  std::size_t tag_name_size_ = 0;
  bool end_tag_ = false, self_closing_ = false;
  bool fresh_ = true;  // No piece has been given in this state yet.
  char quote_ = 0;
  std::uint32_t foreign_depth_ = 0;  // Open `svg` and `math` elements.
  bool in_integration_point_ = false;
  std::string carry_, joined_;  // A delimiter that the last chunk ended in, and that with what follows.
  std::uint64_t offset_ = 0;
};

}  // namespace charsift::markup
