#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <string>
#include "charsift/encoding.hpp"
#include "syntax/declarations.hpp"

// The directives of JSP, ASP and ASP.NET: `<%@ page pageEncoding="GBK" %>`, `<%@ CodePage=1251 %>`.
namespace charsift::markup {

struct PageDirective {
  std::string_view name;  ///< Empty in classic ASP.
  std::vector<std::pair<std::string_view, std::string_view>> attributes;

  /// By its name in any case.
  [[nodiscard]] std::optional<std::string_view> find(std::string_view attribute) const;
};

/// `rest` starts behind `<%@`, or behind the `<jsp:directive.` or `<` of a tag.
[[nodiscard]] PageDirective read_page_directive(std::string_view rest);

/// The encodings that `directive` names. It was read from `text`, which starts at `offset` in its document.
[[nodiscard]] std::vector<Label> directive_labels(const PageDirective& directive, std::string_view text,
                                                  std::uint64_t offset = 0);
/// The directive that a block of server code is, if it is one.
[[nodiscard]] std::optional<PageDirective> directive_in(std::string_view block);

/// Finds the labels of directives among a stream's pieces.
class DirectiveReader {
 public:
  /// Returns those of the directive that `piece` ends, if it ends one.
  std::vector<Label> add(const Piece& piece) {
    return piece.part == Part::server_code ? add_code(piece) : std::vector<Label>();
  }
  /// Of one of the latest labels.
  [[nodiscard]] std::string_view text_of(const Label& label) const {
    return std::string_view(block_).substr(label.range.begin - offset_, label.range.size());
  }

 private:
  std::vector<Label> add_code(const Piece& piece);

  std::optional<CodeReader> reader_;  // Of the block that is open.
  std::string block_;
  std::uint64_t offset_ = 0;
};

/// What a server takes a label for. It knows Java's names, and the numbers of Windows' code pages.
[[nodiscard]] std::optional<Encoding> encoding_in_code(std::string_view label);

/// Whether the label is the number of a code page, and so has to be replaced by one.
[[nodiscard]] bool is_code_page(std::string_view label);
inline constexpr std::string_view utf8_code_page = "65001";

}  // namespace charsift::markup
