#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/check.hpp"
#include "document/loader.hpp"
#include "syntax/outline.hpp"
#include "text/detect/mixture.hpp"
#include "text/escape/reference.hpp"

namespace charsift::checking {

inline constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

/// No list of faults grows beyond this, so that memory stays in proportion to the file.
inline constexpr std::size_t most_faults = 1'000'000;

/// One place that names an encoding, whether or not a browser would heed it.
struct Declaration {
  Source source;
  std::string label;       ///< Without space around it.
  std::string_view where;  ///< The label in the text; empty for the header.
  std::string_view whole;  ///< The tag or rule.
  bool pragma = false;     ///< It is a meta with `http-equiv`.

  /// What a browser takes the label for.
  [[nodiscard]] std::optional<Encoding> encoding() const noexcept { return encoding_for_label(label); }
  /// What its author took it for.
  [[nodiscard]] std::optional<Encoding> meant() const { return encoding_for_name(label); }
  /// "the meta element".
  [[nodiscard]] std::string_view place() const noexcept;
};

/// A character reference that has an error or lacks its semicolon.
struct BadReference : escaping::Reference {
  std::string_view where;
  bool in_url = false;
};

/// A class or id.
struct Name {
  std::string selector;  ///< `.` or `#`, and the name with its references or escapes read.
  std::string_view where;
};

/// What the rules look at: one document, decoded and scanned once. Every `where` is a view into `text`.
struct Page {
  /// Both arguments must outlive the page.
  Page(std::string_view document, const CheckOptions& check_options);
  Page(const Page&) = delete;
  Page& operator=(const Page&) = delete;

  std::string_view bytes;
  const CheckOptions& options;
  /// An encoding that HTML forbids, if the first bytes show one.
  std::optional<Encoding> signature;
  loading::LoadedDocument loaded;
  Decision& decision = loaded.decision;
  /// How `text` was read: as a browser does, unless that would make nothing of it.
  Encoding encoding;
  /// UTF-8, with the byte order mark if there is one, and U+FFFD for malformed bytes.
  std::string_view text;
  /// The first malformed sequences, in order, and the number of all.
  struct Malformed {
    std::string_view where, bytes;
  };
  std::vector<Malformed> malformed;
  std::uint64_t malformed_count = 0;
  std::optional<detection::Mixture> mixture;
  markup::ServerCode server_code = loaded.server_code();
  markup::Outline outline;

  /// The header, the byte order mark, then those in the text, in order.
  std::vector<Declaration> declarations;
  bool has_computed_label = false;  ///< A template fills in a declaration, which is not listed.

  bool is_whole = false;  ///< HTML or XHTML, and not a fragment.
  std::vector<BadReference> bad_references;
  std::vector<std::string_view> garbled_references;  ///< References in a row that are shaped like mojibake.
  std::vector<std::string_view> suspect_urls;        ///< Trimmed addresses that no template fills in.
  std::vector<std::string_view> charset_attributes;  ///< Of `a` and `link`.
  std::vector<std::string_view> style_sheets;        ///< The `href` of each.
  std::vector<Name> names;                           ///< Classes and ids beyond ASCII.
  std::vector<Name> selectors;                       ///< Likewise, from a style sheet or `style` elements.

  [[nodiscard]] bool is(DocumentType type) const noexcept { return decision.type == type; }
  [[nodiscard]] bool is_markup() const noexcept { return is(DocumentType::html) || is(DocumentType::xml); }
  [[nodiscard]] const Declaration* find(Source source) const noexcept;
  /// The declaration that decided, if one did.
  [[nodiscard]] const Declaration* deciding() const noexcept;
  [[nodiscard]] bool has_utf8_bom() const noexcept { return bytes.starts_with(utf8_mark); }
  /// The byte order mark in `text`, or the empty start.
  [[nodiscard]] std::string_view mark() const noexcept { return text.substr(0, text.starts_with(utf8_mark) ? 3 : 0); }
  /// The empty view behind the byte order mark.
  [[nodiscard]] std::string_view start() const noexcept { return text.substr(mark().size(), 0); }
  [[nodiscard]] std::size_t offset_of(std::string_view where) const noexcept { return where.data() - text.data(); }
  [[nodiscard]] std::string_view after(std::string_view where) const noexcept {
    return text.substr(offset_of(where) + where.size());
  }
  /// The first character beyond ASCII behind the byte order mark and from `text_offset` on, or the empty end.
  [[nodiscard]] std::string_view first_non_ascii(std::size_t text_offset = 0) const noexcept;
  /// Whether a server or site generator changes the text in front of `text_offset`. It scans the text again.
  [[nodiscard]] bool is_template(std::size_t text_offset = std::string_view::npos) const;

 private:
  void read_text();
  void add_outer_declarations();

  std::string decoded_;
};

}  // namespace charsift::checking
