#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "charsift/stage.hpp"
#include "jobs/migrate/kind.hpp"
#include "jobs/migrate/php.hpp"

namespace charsift::migration {

inline std::string_view slice(std::string_view text, ByteRange range) { return text.substr(range.begin, range.size()); }

/// Where `part`, a view into `text`, stands.
inline ByteRange range_in(std::string_view text, std::string_view part) {
  const auto begin = static_cast<std::uint64_t>(part.data() - text.data());
  return {begin, begin + part.size()};
}

/// A place where a document names its own encoding.
struct Label {
  ByteRange range;
  std::string_view kind;
  bool is_header = false;  ///< It goes out as an HTTP header, and so outranks the others.
};

struct Link {
  enum class Syntax : std::uint8_t { markup, css, file_path };
  enum class Role : std::uint8_t {
    other,
    include,   ///< Its bytes become part of this document.
    resource,  ///< A script or style sheet, which is read in the page's encoding unless something else is said.
  };

  ByteRange target;
  Syntax syntax = Syntax::markup;
  Role role = Role::other;
  std::optional<ByteRange> charset;   ///< The value of the element's `charset`.
  bool has_integrity = false;         ///< The browser checks a hash of the target.
  std::uint64_t attribute_place = 0;  ///< Where the element can take a new attribute.
};

struct Form {
  std::uint64_t offset;
  std::optional<ByteRange> action, accept_charset;
};

/// All in a document that bears on its encoding.
struct Outline {
  std::vector<Label> labels;
  std::vector<std::uint64_t> computed_headers;  ///< Where PHP sends a charset that is no literal.
  std::vector<Link> links;
  std::vector<Form> forms;
  std::optional<ByteRange> first_meta;      ///< The first meta element with a label.
  std::optional<std::uint64_t> meta_place;  ///< Where one belongs, if this is a whole page.
  bool has_head = false;                    ///< It has an `html` or `head` tag.
  std::vector<ByteRange> server_code, scripts;
  std::vector<ByteRange> inline_code;  ///< Attributes that hold a script, or a URL for one to use.
  std::vector<ByteRange> settings;     ///< Tags of XML that name an encoding, such as `xsl:output`.
  std::vector<php::Token> php;
};

/// `text` is in any encoding that extends ASCII, and has no byte order mark.
[[nodiscard]] Outline outline_of(std::string_view text, Kind kind);

/// The label after `charset=` in a header's value or the like.
[[nodiscard]] std::optional<std::string_view> charset_parameter(std::string_view value);

}  // namespace charsift::migration
