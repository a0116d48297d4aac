#include "jobs/mapping/saved_text.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/families.hpp"
#include "base/utf8.hpp"
#include "charsift/transcode.hpp"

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

Transcoded read_as(std::string_view bytes, std::optional<Encoding> encoding) {
  return transcode(bytes, {.source = {.type = DocumentType::text, .from = encoding, .detect = !encoding},
                           .malformed = Malformed::replace});
}

// What `encoding` lacks is saved as `?`, or as a similar letter of ASCII.
bool explains(Encoding encoding, std::string_view saved_probe) {
  const Repertoire saved(encoding);
  std::string held;
  for (std::string_view rest = probe; !rest.empty();) {
    if (const char32_t letter = take_code_point(rest); saved.holds(letter)) append_utf8(held, letter);
  }
  return beyond_ascii(read_as(saved_probe, encoding).bytes) == held;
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
  Transcoded guessed = read_as(bytes, std::nullopt);
  const Decision& decision = guessed.report.decision;
  const auto saved_probe = find_probe(bytes);
  const bool unicode = decision.encoding == Encoding::utf_8 || is_wide(decision.encoding);
  if (unicode || !saved_probe) {
    SavedText saved = read_unicode(std::move(guessed.bytes));
    saved.certain = saved.certain && unicode && guessed.report.malformed.count == 0;
    return saved;
  }

  std::optional<SavedText> saved;
  for (const Encoding encoding : all_encodings()) {
    const bool in_use = !is_beyond_web(encoding) || (encoding >= Encoding::ibm437 && encoding <= Encoding::ibm869);
    if (!in_use || !extends_ascii(encoding) || !explains(encoding, *saved_probe)) continue;
    Transcoded read = read_as(bytes, encoding);
    if (read.report.malformed.count > 0) continue;
    if (!saved) saved = {.text = read.bytes};
    saved->certain = saved->certain && read.bytes == saved->text;
    saved->lossy = saved->lossy || lacks_some(encoding, repertoire);
  }
  return saved.value_or(SavedText{.text = std::move(guessed.bytes), .certain = false, .lossy = true});
}

}  // namespace charsift::mapping
