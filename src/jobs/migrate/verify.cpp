#include "jobs/migrate/verify.hpp"

#include "charsift/encoder.hpp"
#include "jobs/migrate/text.hpp"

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

bool encodes_to(std::string_view text, Encoding encoding, std::string_view bytes) {
  Encoder encoder(encoding);
  char out[16384];
  while (true) {
    const Progress progress = encoder.run(text, out, true);
    if (!take_prefix(bytes, std::string_view(out, progress.written))) return false;
    if (progress.status != Status::output_full) return progress.status == Status::input_empty && bytes.empty();
    text.remove_prefix(progress.read);
  }
}

}  // namespace

bool has_same_text(std::string_view before, std::optional<Encoding> encoding, std::string_view after,
                   std::span<const Edit> edits, std::span<const std::string> replaced) {
  std::size_t size = after.size();
  for (const std::string& old : replaced) size += old.size();
  std::string unedited;
  unedited.reserve(size);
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
  if (encodes_to(unedited, *encoding, before)) return true;
  // There was a mark, or the encoding has two ways to write a character, or characters that it only reads.
  const auto decoded = decode_bytewise(before, *encoding);
  return decoded && without_marks(*decoded) == unedited;
}

}  // namespace charsift::migration
