#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "document/blocks/walker.hpp"
#include "syntax/tag_reader.hpp"

namespace charsift::feed {

/// Follows the syntax that a receiver will find inside the text of a feed: URLs, and HTML that is escaped or stands in
/// CDATA. Within a run, places are asked for in order.
class InnerSyntax {
 public:
  /// Takes every run of the document, before any place in it is asked for.
  void start(const article::Run& run);
  void finish_run();

  /// The rest of the URL that `character`, a view into the run, stands in; empty if it is in none.
  [[nodiscard]] std::string_view url_from(std::string_view character);
  /// Ends the URL early, at a character that rather belongs to the sentence around it.
  void end_url(const char* place) noexcept { url_end_ = place; }
  /// Whether the latest URL is all of its value, so that every character is part of it.
  [[nodiscard]] bool url_stands_alone() const noexcept { return url_stands_alone_; }

  /// The HTML reference that has to stand for `c` at the character last asked for; empty if `c` itself can.
  [[nodiscard]] std::string_view html_escape(char32_t c) const noexcept;

 private:
  void read_html(const char* until);
  [[nodiscard]] const char* find_url_end(const char* from, char quote);

  article::Run run_{};
  std::string attribute_;  // The name of the latest one of the XML.
  const char *read_until_ = nullptr, *url_begin_ = nullptr, *url_end_ = nullptr;
  bool url_stands_alone_ = false;
  std::string_view searched_;  // What `find_url_end` has last passed over, so that no text is searched twice.
  char searched_quote_ = 0;

  std::optional<markup::Scanner> html_;  // From the first run of an element that shows a tag or a reference.
  markup::Part html_part_ = markup::Part::text;
  std::string html_attribute_;
};

}  // namespace charsift::feed
