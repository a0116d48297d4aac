#include "jobs/mapping/saved_text.hpp"

#include <algorithm>
#include <optional>

#include "base/families.hpp"
#include "base/utf8.hpp"
#include "charsift/document.hpp"
#include "charsift/normalize.hpp"

namespace charsift::mapping {
namespace {

// Every encoding of the probe leaves its brackets alone. They follow the version, unlike a smiley in a title row.
std::optional<std::string_view> find_probe(std::string_view text) {
  constexpr std::string_view opener = " (:";
  std::size_t begin = text.find(opener, 1);
  while (begin != std::string_view::npos && !is_digit(text[begin - 1])) begin = text.find(opener, begin + 1);
  if (begin == std::string_view::npos) return std::nullopt;
  text.remove_prefix(begin + opener.size());
  const std::size_t end = text.find(":)");
  if (end == std::string_view::npos) return std::nullopt;
  // An opener of someone else's may stand unclosed before ours.
  const std::size_t later = text.rfind(opener, end);
  begin = later == std::string_view::npos ? 0 : later + opener.size();
  return text.substr(begin, end - std::min(begin, end));
}

std::string beyond_ascii(std::string_view text) {
  std::string kept(text);
  std::erase_if(kept, [](char byte) { return is_ascii(static_cast<std::uint8_t>(byte)); });
  return kept;
}

// What `encoding` lacks is saved as `?`, or as a similar letter of ASCII.
bool explains(Encoding encoding, std::string_view saved_probe) {
  const Repertoire saved(encoding);
  std::string held;
  for (std::string_view rest = probe; !rest.empty();) {
    if (const char32_t letter = take_code_point(rest); saved.holds(letter)) append_utf8(held, letter);
  }
  return beyond_ascii(decode(saved_probe, encoding).text) == held;
}

bool lacks_some(Encoding encoding, const Repertoire& repertoire) {
  const Repertoire saved(encoding);
  for (char32_t character = 0x80; character <= 0xFFFF; ++character) {
    if (!is_surrogate(character) && repertoire.holds(character) && !saved.holds(character)) return true;
  }
  return false;
}

SavedText read_unicode(std::string text) {
  const std::string seen = normalize(find_probe(text).value_or(""), Form::nfc);
  const std::string letters = beyond_ascii(seen);
  // Any other letter shows that the table was opened in the wrong encoding, and saved so.
  const std::string either_case = std::string(probe) + "ÉÑÞŽЖ";
  bool certain = true;
  for (std::string_view rest = letters; !rest.empty();) {
    std::string letter;
    append_utf8(letter, take_code_point(rest));
    certain = certain && either_case.find(letter) != std::string::npos;
  }
  const bool intact = find_probe(text) == probe;
  return {.text = std::move(text), .certain = certain, .intact = intact};
}

}  // namespace

SavedText read_saved_text(std::string_view bytes, const Repertoire& repertoire) {
  Document loaded = decode_document(bytes, {.type = DocumentType::text});
  const auto saved_probe = find_probe(bytes);
  const bool unicode = loaded.decision.encoding == Encoding::utf_8 || is_wide(loaded.decision.encoding);
  if (unicode || !saved_probe) {
    SavedText saved = read_unicode(std::move(loaded.text));
    saved.certain = saved.certain && unicode && loaded.faults.count == 0;
    return saved;
  }

  // The title's letters rule out most encodings that a spreadsheet saves in. The text is certain if the rest agree.
  std::optional<SavedText> saved;
  for (const Encoding encoding : all_encodings()) {
    const bool in_use = !is_beyond_web(encoding) || (encoding >= Encoding::ibm437 && encoding <= Encoding::ibm869);
    if (!in_use || !extends_ascii(encoding) || !explains(encoding, *saved_probe)) continue;
    const Document read = decode_document(bytes, {.type = DocumentType::text, .from = encoding, .detect = false});
    if (read.faults.count > 0) continue;
    if (!saved) saved = {.text = read.text};
    saved->certain = saved->certain && read.text == saved->text;
    saved->lossy = saved->lossy || lacks_some(encoding, repertoire);
  }
  return saved.value_or(SavedText{.text = std::move(loaded.text), .certain = false, .lossy = true});
}

}  // namespace charsift::mapping
