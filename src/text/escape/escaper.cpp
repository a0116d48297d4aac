#include <array>
#include <mutex>
#include <utility>

#include "base/drain.hpp"
#include "base/simd/text_references.hpp"
#include "charsift/escape.hpp"
#include "text/codec/utf.hpp"
#include "text/escape/reference.hpp"
#include "text/escape/rewrite.hpp"

namespace charsift {
namespace {

using escaping::is_xml;
using escaping::Piece;

constexpr char32_t no_break_space = 0xA0;

// Parsers turn CR into LF, and XML's turn white space in an attribute into spaces.
constexpr std::string_view special_characters(Context context) noexcept {
  switch (context) {
    case Context::attribute:
      return "&<>\r\"'";
    case Context::unquoted:
      return "&<>\r\"'\t\n\f =`";
    case Context::xml_attribute:
      return "&<>\r\"'\t\n";
    default:
      return "&<>\r";
  }
}

// An empty piece means that the context cannot hold the character.
Piece spell(char32_t character, std::string_view bytes, const EscapeOptions& options) {
  const bool xml = is_xml(options.context);
  if (xml ? !escaping::is_xml_character(character) : character == 0) return Piece::of(bytes.size(), "");
  // https://html.spec.whatwg.org/multipage/parsing.html#escapingString
  if (character == no_break_space && !xml && !options.ascii) return Piece::of(bytes.size(), "&nbsp;");
  const bool special = is_ascii(character)
                           ? special_characters(options.context).find(bytes[0]) != std::string_view::npos
                           : options.ascii;
  if (!special) return Piece::of(bytes.size(), bytes);
  return Piece::of(bytes.size(), escaping::write_reference(character, options.context, options.style));
}

simd::EscapeTable make_table(const EscapeOptions& options) {
  // U+FFFE and U+FFFF start with the first pair, and the second is U+00A0.
  simd::EscapeTable table{.copies_high = !options.ascii,
                          .pair = is_xml(options.context) ? std::array{'\xEF', '\xBF'} : std::array{'\xC2', '\xA0'}};
  for (std::uint8_t byte = 0; is_ascii(byte); ++byte) {
    const auto character = static_cast<char>(byte);
    const Piece piece = spell(byte, {&character, 1}, options);
    if (piece.length == 1) table.plain.add(byte);
    if (piece.length > 1) table.replacements[byte] = {piece.text(), 1};
  }
  if (!is_xml(options.context) && !options.ascii)
    table.replacements[0xC2] = {spell(no_break_space, "\u00A0", options).text(), 2};
  return table;
}

const simd::EscapeTable& table_for(const EscapeOptions& options) {
  constexpr std::size_t contexts = 6, styles = 3;
  static struct {
    std::once_flag made;
    simd::EscapeTable table;
  } cache[contexts][styles][2];
  auto& entry =
      cache[static_cast<std::size_t>(options.context)][static_cast<std::size_t>(options.style)][options.ascii ? 1 : 0];
  std::call_once(entry.made, [&] { entry.table = make_table(options); });
  return entry.table;
}

// Takes turns with the kernel, for the characters beyond ASCII that every context has a number for.
simd::TextRun escape_to_numbers(std::string_view in, std::span<char> out, const simd::EscapeTable& table, bool hex) {
  simd::TextRun run;
  while (run.read < in.size() && out.size() - run.written >= escaping::max_numeric_size) {
    const codec::Step step = codec::Utf8::decode(in.substr(run.read), false);
    if (step.kind != codec::Step::Kind::emit) break;
    simd::TextRun more;
    if (is_ascii(step.code_point)) {
      more = simd::escape_run(in.substr(run.read), out.subspan(run.written), table);
    } else if (step.code_point >= no_break_space && escaping::is_xml_character(step.code_point)) {
      more = {step.size, escaping::write_numeric(step.code_point, hex, &out[run.written])};
    }
    if (more.read == 0) break;
    run = {run.read + more.read, run.written + more.written};
  }
  return run;
}

}  // namespace

Progress Escaper::run(std::string_view in, std::span<char> out, bool last) {
  // Nothing behind `=` would make the next attribute this one's value.
  const bool empty = last && in.empty() && state_.offset == 0 && state_.carry.empty();
  if (options_.context == Context::unquoted && empty && !std::exchange(wrote_quotes_, true))
    state_.backlog.bytes = "\"\"";

  const simd::EscapeTable& table = table_for(options_);
  const auto kernel = [&](std::string_view text, std::span<char> room) {
    const bool numbers = options_.ascii && options_.style != ReferenceStyle::named;
    return numbers ? escape_to_numbers(text, room, table, options_.style == ReferenceStyle::hex)
                   : simd::escape_run(text, room, table);
  };
  return escaping::rewrite(state_, in, out, last, kernel, [this](std::string_view text, bool at_end) {
    const codec::Step step = codec::Utf8::decode(text, at_end);
    if (step.kind == codec::Step::Kind::need_more && !at_end) return Piece::need_more();
    if (step.kind != codec::Step::Kind::emit) {
      const std::size_t size = step.size > 0 ? step.size : text.size();
      return options_.ascii ? Piece::fault(size, Status::malformed) : Piece::of(size, text.substr(0, size));
    }
    const Piece piece = spell(step.code_point, text.substr(0, step.size), options_);
    if (piece.length > 0) return piece;
    unmappable_ = step.code_point;
    return Piece::fault(step.size, Status::unmappable);
  });
}

Result escape(std::string_view text, EscapeOptions options) { return run_all(Escaper(options), text); }

BasicResult<std::string_view> escape_view(std::string_view text, std::string& storage, EscapeOptions options) {
  // An empty value without quotes is written as `""`.
  if (!text.empty() && simd::copied_prefix(text, table_for(options)) == text.size()) return {text};
  return collect_into(Escaper(options), text, storage);
}

}  // namespace charsift
