#include <fmt/format.h>

#include <memory>

#include "base/drain.hpp"
#include "base/simd/text_references.hpp"
#include "base/utf8.hpp"
#include "charsift/escape.hpp"
#include "text/escape/names.hpp"
#include "text/escape/reference.hpp"
#include "text/escape/rewrite.hpp"

namespace charsift {
namespace {

using escaping::Piece;
using escaping::Reference;

Piece characters_of(const Reference& reference) noexcept {
  Piece piece = Piece::of(reference.size, "");
  piece.length = write_utf8(reference.first, piece.bytes.data());
  if (reference.second != 0) piece.length += write_utf8(reference.second, piece.bytes.data() + piece.length);
  return piece;
}

// The commonest references come first, since those get the slots.
std::unique_ptr<const simd::NameTable> make_table(Context context) {
  auto table = std::make_unique<simd::NameTable>();
  const auto add = [&](std::string_view name) {
    const Reference reference = escaping::read_reference(std::string(1, '&').append(name), context);
    if (reference.resolved && !reference.missing_semicolon) table->add(name, characters_of(reference).text());
  };
  for (const char* name : {"amp;", "lt;", "gt;", "quot;", "apos;", "nbsp;", "#39;", "#039;", "#x27;", "#160;"})
    add(name);
  for (int number = '!'; number <= '~'; ++number) {
    if (!is_alnum(static_cast<char>(number))) add(fmt::format("#{};", number));
  }
  if (context == Context::xml) return table;
  for (const escaping::HtmlName& entry : escaping::html_names()) {
    if (escaping::preferred_html_name(entry.first, true) == entry.name) add(entry.name);
  }
  return table;
}

const simd::NameTable& table_for(Context context) {
  if (context == Context::xml || context == Context::xml_attribute) {
    static const auto xml = make_table(Context::xml);
    return *xml;
  }
  static const auto html = make_table(Context::xhtml);
  return *html;
}

// A number can have any length, so a long one is kept as its value.
Piece keep_unfinished(const Reference& reference, std::string_view text) {
  constexpr std::size_t long_number = 16;
  if (reference.size < long_number) return Piece::need_more();
  const auto number = static_cast<std::uint32_t>(reference.number);
  return Piece::of(0, reference.spelling == escaping::Spelling::hex ? fmt::format("{}{:x}", text.substr(0, 3), number)
                                                                    : fmt::format("&#{}", number));
}

}  // namespace

Progress Unescaper::run(std::string_view in, std::span<char> out, bool last) {
  const simd::NameTable& table = table_for(context_);
  const auto kernel = [&](std::string_view text, std::span<char> room) {
    return simd::unescape_run(text, room, table);
  };
  return escaping::rewrite(state_, in, out, last, kernel, [this](std::string_view text, bool at_end) {
    if (text[0] != '&') {
      const std::string_view some = text.substr(0, Stage::min_output), plain = some.substr(0, some.find('&'));
      return Piece::of(plain.size(), plain);
    }
    const Reference reference = escaping::read_reference(text, context_, at_end);
    if (reference.unfinished) return keep_unfinished(reference, text);
    if (reference.resolved) {
      Piece piece = characters_of(reference);
      piece.faulty = reference.first == replacement_character && reference.number != replacement_character;
      return piece;
    }
    if (!escaping::is_xml(context_)) return Piece::of(1, "&");
    error_ = describe_xml_error(reference, text);
    return Piece::fault(reference.size, Status::malformed);
  });
}

Result unescape(std::string_view markup, Context context) { return run_all(Unescaper(context), markup); }

BasicResult<std::string_view> unescape_view(std::string_view markup, std::string& storage, Context context) {
  if (markup.find('&') == markup.npos) return {markup};
  return collect_into(Unescaper(context), markup, storage);
}

}  // namespace charsift
