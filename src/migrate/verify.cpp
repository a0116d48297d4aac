#include "migrate/verify.hpp"

#include "charsift/encoder.hpp"
#include "migrate/text.hpp"

namespace charsift::migration {
namespace {

// A byte at a time, no vector kernel takes part, as one has in making the new text.
std::optional<std::string> decode_bytewise(std::string_view bytes, Encoding encoding) {
  Decoder decoder(encoding, {OnError::fail, Bom::keep});
  std::string text;
  char out[Stage::min_output * 2];
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const Progress progress = decoder.run(bytes.substr(at, 1), std::span<char>(out), at + 1 == bytes.size());
    if (progress.status != Status::input_empty) return std::nullopt;
    text.append(out, progress.written);
  }
  return text;
}

}  // namespace

std::string apply_edits(std::string_view text, std::span<const Edit> edits) {
  std::string edited;
  std::uint64_t at = 0;
  for (const Edit& edit : edits) {
    edited.append(text.substr(at, edit.range.begin - at)).append(edit.replacement);
    at = edit.range.end;
  }
  return edited.append(text.substr(at));
}

bool has_same_text(std::string_view before, std::optional<Encoding> encoding, std::string_view after,
                   std::span<const Edit> edits, std::span<const std::string> replaced) {
  std::string unedited;
  for (std::size_t index = 0; index < edits.size(); ++index) {
    const std::uint64_t gap = edits[index].range.begin - unedited.size();
    if (gap > after.size() || (encoding && !is_valid_utf8(after.substr(0, gap)))) return false;
    unedited.append(after.substr(0, gap)).append(replaced[index]);
    after.remove_prefix(gap);
    if (!take_prefix(after, edits[index].replacement)) return false;
  }
  if (encoding && !is_valid_utf8(after)) return false;
  unedited += after;

  if (!encoding) return unedited == without_marks(before);
  if (const Result encoded = encode(unedited, *encoding); encoded.ok() && encoded.text == before) return true;
  // There was a mark, or the encoding has two ways to write a character, or characters that it only reads.
  const auto decoded = decode_bytewise(before, *encoding);
  return decoded && without_marks(*decoded) == unedited;
}

}  // namespace charsift::migration
