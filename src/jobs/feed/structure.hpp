#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "document/blocks/walker.hpp"

namespace charsift::feed {

/// Whether all of `text` is one. https://www.w3.org/TR/xml/#NT-XMLDecl
[[nodiscard]] bool is_xml_declaration(std::string_view text);

/// Checks the markup of an XML document, without its XML declaration, for what makes every receiver reject it.
/// https://www.w3.org/TR/xml/#sec-well-formed
class Structure {
 public:
  /// Parsers stop far sooner: libxml2 at a depth of 256.
  static constexpr std::size_t deepest = 100000, most_attributes = 100000;

  /// A document with no prolog may be a fragment: any text and elements, properly nested.
  explicit Structure(bool has_declaration) noexcept : has_prolog_(has_declaration) {}

  /// These two return false at the first fault, and check nothing after it.
  bool add(const article::Run& run);
  bool finish();

  [[nodiscard]] const std::string& fault() const noexcept { return fault_; }
  [[nodiscard]] bool is_fragment() const noexcept { return fragment_; }

 private:
  enum class TagState : std::uint8_t { outside, ended_word, spaced, attribute_name, equals, value, slash };

  void check(const article::Run& run);
  void check_delimited(const article::Run& run);
  void check_name(std::string_view piece, bool begins);
  void check_filler(char filler);
  void close_tag();
  void meet_outside_root(std::string_view what);
  void fail(std::string fault);
  void fail_in_tag(std::string_view fault);

  bool has_prolog_;
  bool has_root_ = false, fragment_ = false;
  std::string fault_;
  std::vector<std::string> open_;

  TagState tag_ = TagState::outside;
  bool end_tag_ = false;
  std::string name_;
  std::vector<std::string> attributes_;

  std::string_view closer_;  // Of the comment, CDATA section or instruction that is open.
  bool just_opened_ = false, after_dash_ = false;
};

}  // namespace charsift::feed
