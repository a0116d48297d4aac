#include "syntax/declarations.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/hex.hpp"

namespace charsift::markup {
namespace {

constexpr bool is_space_or_control(unsigned char c) { return c <= 0x20; }

void skip_space_and_controls(std::string_view& text) {
  while (!text.empty() && is_space_or_control(text.front())) text.remove_prefix(1);
}

bool starts_quoted(std::string_view text) { return text.starts_with('"') || text.starts_with('\''); }

std::optional<std::string_view> between_quotes(std::string_view text) {
  const std::size_t end = starts_quoted(text) ? text.find(text.front(), 1) : std::string_view::npos;
  if (end == std::string_view::npos) return std::nullopt;
  return text.substr(1, end - 1);
}

}  // namespace

// https://html.spec.whatwg.org/#concept-get-xml-encoding-when-sniffing, which accepts all that XML's grammar does.
std::optional<std::string_view> xml_declaration_label(std::string_view head) {
  const std::size_t end = head.find('>');
  if (!head.starts_with("<?xml") || end == std::string_view::npos) return std::nullopt;
  std::string_view rest = head.substr(0, end);
  rest.remove_prefix(std::min(rest.find("encoding"), rest.size()));
  if (!take_prefix(rest, "encoding")) return std::nullopt;
  skip_space_and_controls(rest);
  if (!take_prefix(rest, "=")) return std::nullopt;
  skip_space_and_controls(rest);
  const auto label = between_quotes(rest);
  if (label && std::ranges::any_of(*label, is_space_or_control)) return std::nullopt;
  return label;
}

// https://drafts.csswg.org/css-syntax/#determine-the-fallback-encoding
std::optional<std::string_view> css_charset_label(std::string_view head) {
  std::string_view rest = head.substr(0, prescan_limit);
  if (!take_prefix(rest, "@charset \"")) return std::nullopt;
  const std::string_view label = take_until(rest, "\"");
  if (!rest.starts_with("\";")) return std::nullopt;
  return label;
}

// https://html.spec.whatwg.org/#algorithm-for-extracting-a-character-encoding-from-a-meta-element
std::optional<std::string_view> content_label(std::string_view content) {
  constexpr std::string_view word = "charset";
  do {
    while (content.size() < word.size() || (content[0] | 0x20) != word[0] || !starts_with_any_case(content, word)) {
      if (content.size() <= word.size()) return std::nullopt;
      content.remove_prefix(1);
    }
    content = trim_start(content.substr(word.size()));
  } while (!take_prefix(content, "="));
  content = trim_start(content);
  if (content.empty()) return std::nullopt;
  return starts_quoted(content) ? between_quotes(content) : take_until(content, "\t\n\f\r ;");
}

const Attribute* pragma_content(const Tag& meta) {
  const Attribute* equivalent = meta.find("http-equiv");
  return equivalent != nullptr && equals_any_case(equivalent->value, "content-type") ? meta.find("content") : nullptr;
}

std::string_view name(Label::Kind kind) noexcept {
  constexpr std::string_view names[] = {
      "meta",       "xml-declaration",     "css-charset",  "request-charset",  "page-encoding",
      "php-header", "php-default-charset", "code-charset", "page-content-type"};
  return names[static_cast<std::size_t>(kind)];
}

std::vector<Label> meta_labels(const Tag& meta) {
  const Attribute* pragma = pragma_content(meta);
  const Attribute* charset = meta.find("charset");
  std::vector<Label> labels;
  for (const Attribute& attribute : meta.attributes) {
    if (&attribute != charset && &attribute != pragma) continue;
    // Unquoted, the slash of `<meta charset=utf-8/>` is part of the value: it goes, and the declaration works.
    auto label = &attribute == charset ? attribute.value : content_label(attribute.value);
    if (!label && has_placeholder(attribute.value)) label = attribute.value;
    if (!label) continue;
    const std::uint64_t begin = attribute.value_offset + (label->data() - attribute.value.data());
    labels.push_back(
        {Label::Kind::meta, {begin, begin + label->size()}, meta.range, has_placeholder(*label), &attribute == pragma});
  }
  return labels;
}

bool has_placeholder(std::string_view value) noexcept {
  constexpr std::string_view signs[] = {"{", "$", "<?", "<%", "[%", "<!--#", "/>", "@(", "[[", "%(", "*|"};
  if (std::ranges::any_of(signs, [&](std::string_view sign) { return value.find(sign) != std::string_view::npos; }))
    return true;
  if (value.starts_with('@') || value.starts_with("%%") || value == "%s") return true;
  // As in `%PUBLIC_URL%`.
  return value.size() > 3 && value[0] == '%' && is_alpha(value[1]) && !starts_with_escape(value) &&
         value.find('%', 1) != std::string_view::npos;
}

void MetaPlace::add_early(const Piece& piece, const Tag* tag) {
  const std::uint64_t end = piece.offset + piece.bytes.size();
  if (piece.part == Part::declaration && piece.bytes.ends_with('>')) {
    whole_page_ = true;
    offset_ = end;
  }
  if (tag == nullptr || tag->closes) return;
  const bool encloses_meta = is_any_of(tag->name, "html", "head");
  whole_page_ = whole_page_ || encloses_meta || is_any_of(tag->name, "title", "body");
  if (encloses_meta) offset_ = end;
  if (!encloses_meta && offset_ == 0) offset_ = tag->range.begin;
  final_ = !is_any_of(tag->name, "html");
}

}  // namespace charsift::markup
