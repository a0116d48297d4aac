#include "text/detect/forms.hpp"

#include <algorithm>
#include <bit>

#include "base/ascii.hpp"
#include "base/simd/scan.hpp"
#include "base/utf8.hpp"
#include "charsift/decoder.hpp"
#include "text/codec/handlers.hpp"
#include "text/detect/hints.hpp"
#include "text/detect/language_model.hpp"
#include "text/detect/letter_count.hpp"
#include "text/detect/survey.hpp"

namespace charsift::detection {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t head_size = 4096;
constexpr std::size_t wide_head = 64;  // Characters of UTF-16 or UTF-32.

/// As bits: the controls that terminals, printers and record formats have no use for.
constexpr std::uint32_t odd_controls = 0x03FF'007F;

/// As UTF-8, or roughly as some legacy encoding. NULs may part its fields, as in the output of `find -print0`.
std::int64_t narrow_cost(std::string_view bytes) noexcept {
  const bool is_utf8 = measure_fit(bytes, Encoding::utf_8).errors == 0;
  if (is_utf8) bytes = valid_utf8_prefix(bytes);
  std::array<char32_t, 4 * wide_head> text{};
  std::size_t size = 0, field_size = 0;
  std::int64_t cost = bytes.find('\0') != bytes.npos ? model::nats(4) : 0;
  while (!bytes.empty()) {
    const char32_t character = is_utf8 ? take_code_point(bytes) : byte_at(bytes, 0);
    if (!is_utf8) bytes.remove_prefix(1);
    const bool is_unknown = !is_utf8 && !is_ascii(character);
    // A run of one or two bytes is a run of one character in UTF-16, and must be no cheaper there.
    if (character > ' ' && !is_unknown && size >= 4 && character == text[size - 2] &&
        text[size - 1] == text[size - 3] && character == text[size - 4] && !bytes.empty() &&
        byte_at(bytes, 0) == text[size - 1]) {
      bytes.remove_prefix(1);
      cost += model::nats(1);
      continue;
    }
    text[size++] = is_unknown || character == 0 ? ' ' : character;
    if (is_unknown || character == '\t') cost += model::nats(5);  // 09 is half of each Devanagari letter.
    if (character == 0) cost += !is_utf8 ? model::nats(16) : field_size < 2 ? model::nats(6) : 0;
    field_size = character == 0 ? 0 : field_size + 1;
  }
  return cost + model::text_costs({text.data(), size}, ' ', model::unknown_neighbour).best();
}

std::optional<WideReading> try_wide(std::string_view bytes, Encoding encoding) {
  std::array<char32_t, wide_head> text{};
  std::size_t characters = 0, scored_bytes = 0, plain = 0, invalid = 0;
  codec::with_handler(encoding, 0, [&](auto handler) {
    for (std::size_t at = 0; at < bytes.size() && invalid <= 4 + characters / 16;) {
      const codec::Step step = handler.decode(bytes.substr(at), false);
      if (step.kind == codec::Step::Kind::need_more) break;
      const char32_t character = step.kind == codec::Step::Kind::emit ? step.code_point : replacement_character;
      at += step.size;
      invalid += model::kind_of(character) == model::Kind::invalid && character != '\x1B' ? 1 : 0;
      plain += is_ascii(character) ? 1 : 0;
      if (characters < wide_head) {
        text[characters] = character;
        scored_bytes = at;
      }
      ++characters;
    }
  });
  if (characters < 2 || invalid > (characters + 8) / 16) return std::nullopt;
  const std::u32string_view head(text.data(), std::min(characters, wide_head));
  const model::TextCosts costs = model::text_costs(head, ' ', model::unknown_neighbour);
  const double cost_per_byte = static_cast<double>(costs.best()) / static_cast<double>(model::nats(1) * scored_bytes);
  // Other bytes read as rare ideographs. So does a script that the model lacks, but that has spaces between its words.
  if (cost_per_byte > (plain * 10 >= characters ? 7 : 5.25)) return std::nullopt;
  const bool is_plainly_wide = plain * 8 >= characters * 7;
  if (!is_plainly_wide && costs.best() + model::nats(8) > narrow_cost(bytes.substr(0, scored_bytes)))
    return std::nullopt;
  LetterCount letters;
  letters.add(head);
  return WideReading{encoding, cost_per_byte,
                     letters.shows_language() ? model::language_tags[costs.best_language()] : ""};
}

}  // namespace

bool has_controls(std::string_view bytes) noexcept {
  const std::string_view head = bytes.substr(0, head_size);
  return simd::find_control(head) < head.size();
}

bool has_binary_signature(std::string_view bytes) noexcept {
  static constexpr std::string_view signatures[] = {"%PDF-",  "\x89PNG\r\n", "\xFF\xD8\xFF", "GIF87a",
                                                    "GIF89a", "PK\3\4",      "\x1F\x8B\x08"};
  return !bytes.empty() && std::ranges::any_of(signatures, [bytes](std::string_view signature) {
    return bytes[0] == signature[0] && bytes.starts_with(signature);
  });
}

std::optional<WideReading> read_as_wide(std::string_view bytes, const DetectOptions& options) {
  // Two or three characters and half of another are no sign of anything.
  if (bytes.size() < 8 && bytes.size() % 2 != 0) return std::nullopt;
  const std::size_t padding_start = bytes.find_last_not_of('\0') + 4;
  bytes = bytes.substr(0, std::min(padding_start, head_size / 4));
  std::optional<WideReading> best;
  for (const Encoding encoding : {Encoding::utf_32le, Encoding::utf_32be, Encoding::utf_16le, Encoding::utf_16be}) {
    if (!allowed_name(encoding, options)) continue;
    const auto reading = try_wide(bytes, encoding);
    if (reading && (!best || reading->cost_per_byte < best->cost_per_byte)) best = reading;
  }
  return best;
}

bool is_binary(std::string_view bytes) noexcept {
  if (has_binary_signature(bytes)) return true;
  if (!has_controls(bytes)) return false;

  const std::string_view unpadded = trim_end(bytes, "\0"sv).substr(0, head_size);
  std::size_t count = 0;
  std::uint32_t kinds = 0;
  for (const char byte : unpadded) {
    const std::uint32_t bit = static_cast<std::uint8_t>(byte) < 0x20 ? (1U << byte) & odd_controls : 0;
    count += bit != 0 ? 1 : 0;
    kinds |= bit;
  }
  const bool is_padded = unpadded.size() < std::min(bytes.size(), head_size);
  if (is_padded && (unpadded.size() < 8 || count * 50 > unpadded.size())) return true;
  const bool is_one_separator = std::has_single_bit(kinds) && kinds != 1;
  return count > 1 && count * (std::popcount(kinds) > 2 ? 200 : 50) > unpadded.size() && !is_one_separator;
}

bool is_padded_text(std::string_view bytes) noexcept {
  constexpr std::size_t tar_signature = 257;
  if (has_binary_signature(bytes) || bytes.substr(std::min(tar_signature, bytes.size())).starts_with("ustar"))
    return false;
  std::size_t characters = 0, runs = 0, single_nuls = 0;
  // The runs do not count towards the head: a log that was emptied while it was open starts with a long one.
  for (std::string_view rest = bytes; !rest.empty() && characters + single_nuls < head_size;) {
    const std::string_view ahead = rest.substr(0, head_size - characters), field = ahead.substr(0, ahead.find('\0'));
    rest.remove_prefix(field.size());
    const auto is_odd = [](std::uint8_t byte) { return byte < 0x20 && ((1U << byte) & odd_controls) != 0; };
    if (std::ranges::any_of(field, is_odd)) return false;
    characters += field.size();
    const std::size_t nuls = std::min(rest.find_first_not_of('\0'), rest.size());
    rest.remove_prefix(nuls);
    runs += nuls > 1 ? 1 : 0;
    single_nuls += nuls == 1 ? 1 : 0;
  }
  // Arrays of numbers have runs too, but a byte or two between them.
  return runs > single_nuls && characters >= 8 && characters >= 3 * (runs + single_nuls);
}

}  // namespace charsift::detection
