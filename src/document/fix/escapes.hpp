#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/escape.hpp"
#include "syntax/csv.hpp"

// Between a value as its document writes it, which is called raw, and the text that it stands for.
namespace charsift::fixing {

/// How characters are written in one place of a document.
struct Escaping {
  enum class Kind : std::uint8_t { json, csv_plain, csv_quoted, references };

  Kind kind = Kind::json;
  csv::Dialect dialect;             ///< Of CSV.
  Context context = Context::text;  ///< Of references. XML's are read with HTML's names, which a DTD may define.
  bool is_xhtml = false;            ///< Those names may be written too.
};

/// A part of a raw value that differs from its text.
struct Escape {
  std::size_t raw_end, text_begin, text_end;
  /// It stands for no character, as a lone surrogate does, and the text has a tab in its place.
  bool is_opaque = false;
};

/// Appends the text of `raw`. Bytes that are not UTF-8 are opaque if `hides_legacy`, and else are copied.
void unescape(std::string_view raw, const Escaping& escaping, bool hides_legacy, std::string& text,
              std::vector<Escape>* escapes = nullptr);

/// Whether `raw` writes any character beyond ASCII as an escape.
[[nodiscard]] bool has_unicode_escape(std::string_view raw, const Escaping& escaping) noexcept;

/// Where to end the first piece of a value that is too long to be repaired at once: between two characters in the
/// second half of `raw`, and if possible behind a word.
[[nodiscard]] std::size_t find_cut(std::string_view raw, const Escaping& escaping) noexcept;

/// Writes `text` in the style of `raw`, which it replaces. Gives nothing if the place cannot hold one of its
/// characters.
[[nodiscard]] std::optional<std::string> write_like(std::string_view text, std::string_view raw,
                                                    const Escaping& escaping);

/// Whether `c`, which is ASCII, would be taken for syntax there.
[[nodiscard]] bool needs_escape(char c, const Escaping& escaping) noexcept;

}  // namespace charsift::fixing
