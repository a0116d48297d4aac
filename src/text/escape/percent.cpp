#include "charsift/percent.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/families.hpp"
#include "base/hex.hpp"
#include "base/simd/scan.hpp"
#include "base/simd/text_percent.hpp"
#include "base/utf8.hpp"
#include "text/escape/rewrite.hpp"

namespace charsift {
namespace {

using escaping::Piece;

// The printable ASCII that each set leaves as it is, besides letters and digits; in the order of `PercentSet`.
constexpr std::string_view kept_punctuation[] = {
    R"( !"#$%&'()*+,-./:;<=>?@[\]^_`{|}~)",
    R"(!#$%&'()*+,-./:;=?@[\]^_{|}~)",
    R"(!$%&'()*+,-./:;=?@[\]^_`{|}~)",
    R"(!$%&()*+,-./:;=?@[\]^_`{|}~)",
    R"(!$%&'()*+,-./:;=@[\]_|~)",
    R"(!$%&'()*+,-._~)",
    R"(!'()*-._~)",
    R"( *-._)",
    R"(!$'*+,-.:@_~)",
    R"(-._)",
};

constexpr simd::PercentTable make_table(PercentSet set, bool lines) {
  simd::AsciiSet kept;
  for (char c = '0'; c <= 'z'; ++c) {
    if (is_alnum(c)) kept.add(c);
  }
  for (const char c : kept_punctuation[static_cast<std::size_t>(set)]) kept.add(c);
  for (const char c : std::string_view(lines ? "\r\n" : "")) kept.add(c);
  return {kept, set == PercentSet::form ? '+' : ' '};
}

constexpr auto tables = []<std::size_t... index>(std::index_sequence<index...>) {
  return std::array{make_table(static_cast<PercentSet>(index / 2), index % 2 != 0)...};
}(std::make_index_sequence<2 * std::size(kept_punctuation)>());

const simd::PercentTable& table_for(const PercentOptions& options) noexcept {
  return tables[2 * static_cast<std::size_t>(options.set) + (options.lines ? 1 : 0)];
}

// https://url.spec.whatwg.org/#percent-decode
Piece read_byte(std::string_view text, char plus, bool at_end) noexcept {
  if (text[0] == '%' && text.size() < 3 && !at_end) return Piece::need_more();
  const bool escaped = starts_with_escape(text);
  const char byte = escaped ? escaped_byte(text) : text[0] == '+' ? plus : text[0];
  return Piece::of(escaped ? 3 : 1, {&byte, 1});
}

// The decoder's input ends where the text does, and at each character beyond ASCII, which is not the decoder's.
Piece decode_byte(Decoder& decoder, const Piece& byte, std::string_view text, bool at_end) {
  if (!is_ascii(byte_at(text, 0))) return byte;
  if (byte.size == text.size() && !at_end) return Piece::need_more();
  const bool ends = byte.size == text.size() || !is_ascii(byte_at(text, byte.size));
  const std::uint64_t known = decoder.faults().count;
  Piece piece = Piece::of(byte.size, "");
  piece.length = decoder.run(byte.text(), piece.bytes, ends).written;
  piece.faulty = decoder.faults().count > known;
  if (ends) decoder = Decoder(decoder.encoding(), {.bom = Bom::keep});
  return piece;
}

// Does what `decode_byte` would for whole stretches of ASCII, and of other characters. It leaves a stretch that has a
// fault, and sets `refused` to its size, because only `decode_byte` can tell where that is.
simd::TextRun decode_stretches(Decoder& decoder, std::string_view text, std::span<char> out, char plus,
                               std::size_t& refused) {
  constexpr std::size_t longest = 2048, most_per_byte = 3, escape_size = 3;
  simd::TextRun run;
  // The stretches grow, so that little is wasted where faults are frequent.
  for (std::size_t limit = 64; out.size() - run.written > 2 * Stage::min_output; limit = std::min(2 * limit, longest)) {
    const std::size_t room = (out.size() - run.written - 2 * Stage::min_output) / most_per_byte;
    const std::string_view rest = text.substr(run.read), part = rest.substr(0, std::min(limit, room));
    if (part.empty()) break;
    if (!is_ascii(byte_at(part, 0))) {
      const auto size = static_cast<std::size_t>(
          std::ranges::find_if(part, [](std::uint8_t byte) { return is_ascii(byte); }) - part.begin());
      run = {run.read + size, run.written + part.copy(&out[run.written], size)};
      continue;
    }
    // The last byte of the text may be the decoder's last, or may not.
    const std::size_t ascii = std::min(simd::ascii_prefix(part), rest.size() - std::min(rest.size(), escape_size));
    char bytes[longest + 64];
    const simd::TextRun unescaped = simd::percent_decode_run(part.substr(0, ascii), bytes, plus);
    if (unescaped.read == 0) break;
    const bool ends = !is_ascii(byte_at(rest, unescaped.read));
    Decoder ahead = decoder;
    const Progress progress = ahead.run({bytes, unescaped.written}, out.subspan(run.written), ends);
    if (ahead.faults().count > decoder.faults().count || progress.status != Status::input_empty) {
      refused = unescaped.read;
      break;
    }
    decoder = ends ? Decoder(decoder.encoding(), {.bom = Bom::keep}) : ahead;
    run = {run.read + unescaped.read, run.written + progress.written};
  }
  return run;
}

}  // namespace

// https://encoding.spec.whatwg.org/#get-an-output-encoding
Encoding url_encoding(Encoding encoding) {
  if (web_status(read_as(encoding)) != WebStatus::standard) {
    throw std::invalid_argument(fmt::format("browsers do not use {} in URLs", name(encoding)));
  }
  return is_utf16(encoding) || encoding == Encoding::replacement ? Encoding::utf_8 : read_as(encoding);
}

PercentEncoder::PercentEncoder(PercentOptions options) : options_(options) {
  if (options.encoding == Encoding::utf_8 || url_encoding(options.encoding) == Encoding::utf_8) return;
  if (options.set == PercentSet::mailto) throw std::invalid_argument("mailto URLs are always in UTF-8");
  encoder_.emplace(url_encoding(options.encoding));
}

// https://url.spec.whatwg.org/#string-percent-encode-after-encoding
Progress PercentEncoder::run_legacy(std::string_view in, std::span<char> out, bool last) {
  std::size_t read = 0, written = 0;
  for (bool more = true; state_.backlog.drain(out, written);) {
    if (!more) return {Status::input_empty, read, written};
    char bytes[2048], escaped[3 * sizeof bytes + 1];
    const Progress progress = encoder_->run(in.substr(read), bytes, last);
    read += progress.read;
    more = progress.status != Status::input_empty;
    std::string& backlog = state_.backlog.bytes;
    backlog.assign(escaped, simd::percent_encode_run({bytes, progress.written}, escaped, table_for(options_)).written);
    if (progress.status == Status::malformed || progress.status == Status::unmappable) {
      const char32_t lost = progress.status == Status::malformed ? replacement_character : encoder_->last_unmappable();
      backlog += fmt::format("%26%23{}%3B", static_cast<std::uint32_t>(lost));
    }
  }
  return {Status::output_full, read, written};
}

Progress PercentEncoder::run(std::string_view in, std::span<char> out, bool last) {
  if (encoder_) return run_legacy(in, out, last);
  const simd::PercentTable& table = table_for(options_);
  const bool joins_breaks = options_.set == PercentSet::mailto && !options_.lines;
  const auto kernel = [&](std::string_view text, std::span<char> room) {
    if (joins_breaks) text = text.substr(0, text.substr(0, room.size()).find_first_of("\r\n"));
    return simd::percent_encode_run(text, room, table);
  };
  return escaping::rewrite(state_, in, out, last, kernel, [&](std::string_view text, bool at_end) {
    if (joins_breaks && (text[0] == '\r' || text[0] == '\n')) {
      return text == "\r" && !at_end ? Piece::need_more() : Piece::of(text.starts_with("\r\n") ? 2 : 1, "%0D%0A");
    }
    const auto& spelling = table.spellings[byte_at(text, 0)];
    return Piece::of(1, {spelling.data(), static_cast<std::size_t>(spelling.back())});
  });
}

PercentDecoder::PercentDecoder(PercentSet set, std::optional<Encoding> encoding)
    : plus_(set == PercentSet::form ? ' ' : '+') {
  if (encoding) decoder_.emplace(url_encoding(*encoding), DecodeOptions{.bom = Bom::keep});
}

Progress PercentDecoder::run(std::string_view in, std::span<char> out, bool last) {
  std::uint64_t careful_until = 0;
  const auto kernel = [&](std::string_view text, std::span<char> room) {
    if (!decoder_) return simd::percent_decode_run(text, room, plus_);
    if (state_.offset < careful_until) return simd::TextRun{};
    std::size_t refused = 0;
    const simd::TextRun run = decode_stretches(*decoder_, text, room, plus_, refused);
    careful_until = state_.offset + run.read + refused;
    return run;
  };
  return escaping::rewrite(state_, in, out, last, kernel, [this](std::string_view text, bool at_end) {
    const Piece byte = read_byte(text, plus_, at_end);
    return decoder_ && byte.size > 0 ? decode_byte(*decoder_, byte, text, at_end) : byte;
  });
}

std::string percent_encode(std::string_view text, PercentOptions options) {
  return run_all(PercentEncoder(options), text).text;
}

std::string percent_decode(std::string_view text, PercentSet set) { return run_all(PercentDecoder(set), text).text; }

}  // namespace charsift
