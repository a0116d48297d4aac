#include "text/detect/survey.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "base/ascii.hpp"
#include "base/simd/rows.hpp"
#include "base/simd/scan.hpp"
#include "charsift/decoder.hpp"
#include "text/detect/pieces.hpp"
#include "text/detect/tables.hpp"

namespace charsift::detection {
namespace {

constexpr std::size_t many_errors = 32;

/// As the model's rough costs know them: other ASCII, a letter, a byte above 7F.
constexpr auto classes = [] {
  std::array<std::uint8_t, 256> all{};
  for (std::size_t byte = 0; byte < all.size(); ++byte)
    all[byte] = byte > 0x7F ? 2 : is_alpha(static_cast<char>(byte)) ? 1 : 0;
  return all;
}();

constexpr std::size_t unknown_class = 3;  // After the last byte.

constexpr bool is_frame(std::uint8_t byte) noexcept { return in_range(byte, 0xB0, 0xDF); }

/// The frame characters that come in runs: ░ ▒ ▓ ─ ═ █ ▄ ▀.
constexpr bool is_line_or_block(std::uint8_t byte) noexcept {
  return in_range(byte, 0xB0, 0xB2) || byte == 0xC4 || byte == 0xCD || byte == 0xDB || byte == 0xDC || byte == 0xDF;
}

/// `next_high_byte` for a walk through many of them.
class HighByteFinder {
 public:
  explicit HighByteFinder(std::string_view bytes) noexcept : bytes_(bytes) {}

  /// `from` lies behind the last answer.
  std::size_t next(std::size_t from) noexcept {
    while (taken_ < found_.count) {
      if (const std::size_t place = base_ + found_.places[taken_++]; place >= from) return place;
    }
    constexpr std::size_t stride = 1 << 30;
    for (base_ = from; base_ < bytes_.size(); base_ += stride) {
      simd::list_high_bytes(bytes_.substr(base_, stride), found_);
      taken_ = 1;
      if (found_.count > 0) return base_ + found_.places[0];
    }
    return bytes_.size();
  }

 private:
  std::string_view bytes_;
  simd::HighPlaces found_;
  std::size_t base_ = 0, taken_ = 0;
};

bool is_hopeless(const Fit& fit) noexcept { return fit.errors >= many_errors && fit.errors * 8 > fit.characters; }

std::ptrdiff_t count_until_convincing(std::string_view utf8) noexcept {
  Fit fit;
  for (std::size_t at = 0; !fit.is_convincing() && (at = next_high_byte(utf8, at)) < utf8.size(); ++at) {
    fit.characters += byte_at(utf8, at) >= 0xC0 ? 1 : 0;
  }
  return static_cast<std::ptrdiff_t>(fit.characters);
}

Fit utf8_fit(std::string_view bytes) noexcept {
  Fit fit;
  HighByteFinder finder(bytes);
  for (std::size_t at = 0; !is_hopeless(fit) && (at = finder.next(at)) < bytes.size();) {
    const std::string_view rest = bytes.substr(at);
    // The usual error in legacy text needs no decoder.
    const bool is_alone = rest.size() > 1 && !(byte_at(rest, 0) >= 0xC2 && is_utf8_trail(rest[1]));
    const codec::Step step = is_alone ? codec::Step::error(1) : codec::Utf8::decode(rest, false);
    if (step.kind == codec::Step::Kind::need_more) break;
    if (step.kind == codec::Step::Kind::error) {
      ++fit.errors;
      at += step.size;
      continue;
    }
    // A character that is valid by chance mostly has an error right behind it.
    const std::size_t next = step.size;
    if (next < rest.size() && in_range(byte_at(rest, next), 0x80, 0xC1)) {
      ++fit.characters;
      at += next;
      continue;
    }
    const std::string_view valid = valid_utf8_prefix(rest);
    const bool is_flawless = fit.errors == 0 && valid.size() == rest.size();
    fit.characters += is_flawless ? count_until_convincing(valid)
                                  : std::ranges::count_if(valid, [](char c) { return (c & 0xC0) == 0xC0; });
    at += valid.size();
  }
  return fit;
}

template <typename Handler>
Fit legacy_fit(std::string_view bytes, Handler handler) noexcept {
  Fit fit;
  for (std::size_t at = 0; at < bytes.size();) {
    if (is_ascii(byte_at(bytes, at))) {
      at = next_high_byte(bytes, at);
      continue;
    }
    const codec::Step step = handler.decode(bytes.substr(at), false);
    if (step.kind == codec::Step::Kind::emit) {
      ++fit.characters;
      fit.has_four_bytes |= step.size == 4;
    } else if (step.kind == codec::Step::Kind::need_more || (++fit.errors, is_hopeless(fit))) {
      break;
    }
    at += step.size;
  }
  return fit;
}

/// Whether the decoder's vector kernels, which are several times as fast as its handler, find no error.
bool is_well_formed(std::string_view bytes, Encoding encoding) noexcept {
  Decoder decoder(encoding, {.on_error = OnError::fail, .bom = Bom::keep});
  std::array<char16_t, 2048> scratch;
  while (true) {
    const Progress progress = decoder.run(bytes, scratch, false);
    if (progress.status != Status::output_full) return progress.status == Status::input_empty;
    bytes.remove_prefix(progress.read);
  }
}

/// Whether a byte above 7F, a digit and the same again occur. It has no branch, so that it is vectorized.
bool may_have_four_bytes(std::string_view bytes) noexcept {
  std::uint8_t found = 0;
  const auto is_digit_at = [bytes](std::size_t at) {
    return static_cast<std::uint8_t>(bytes[at] - '0') < 10 ? 0x80 : 0;
  };
  for (std::size_t at = 0; at + 3 < bytes.size(); ++at) {
    found |= static_cast<std::uint8_t>(bytes[at] & bytes[at + 2] & is_digit_at(at + 1) & is_digit_at(at + 3));
  }
  return found != 0;
}

}  // namespace

std::size_t next_high_byte(std::string_view bytes, std::size_t from) noexcept {
  // In most scripts it is the next byte or the one after a space, which is not worth a call.
  for (const std::size_t near = std::min(from + 3, bytes.size()); from < near; ++from) {
    if (!is_ascii(byte_at(bytes, from))) return from;
  }
  return from + simd::ascii_prefix(bytes.substr(from));
}

HighBytes::HighBytes(std::string_view bytes) noexcept {
  // New bytes come close together at first, so a stretch after each is taken without the search.
  constexpr std::size_t stretch = 32;
  simd::AsciiSet unseen;
  unseen.rows.fill(0xFF);
  std::size_t size = 0;
  alignas(8) std::array<std::uint8_t, 256> is_new{};
  std::fill(is_new.begin() + 0x80, is_new.end(), 1);
  for (std::size_t at = 0; (at += simd::find_high_byte(bytes.substr(at), unseen)) < bytes.size();) {
    const std::size_t earlier = size;
    for (const std::size_t end = std::min(at + stretch, bytes.size()); at < end; ++at) {
      bytes_[size] = byte_at(bytes, at);
      size += std::exchange(is_new[byte_at(bytes, at)], 0);
    }
    for (std::size_t i = earlier; i < size; ++i) unseen.remove(bytes_[i] & 0x7F);
  }
  size_ = size;
}

Fit measure_fit(std::string_view bytes, Encoding encoding) noexcept {
  if (encoding == Encoding::utf_8) return utf8_fit(bytes);
  if (bytes.size() > 128 && !is_beyond_web(encoding) && !(encoding == Encoding::gbk && may_have_four_bytes(bytes))) {
    const std::string_view rest = bytes.substr(simd::ascii_prefix(bytes));
    if (rest.size() > 4 && is_well_formed(rest, encoding)) return {.characters = 1};
  }
  return with_multi_byte_handler(encoding, [bytes](auto handler) { return legacy_fit(bytes, handler); });
}

Screening screen(std::string_view bytes, bool skips_frames) noexcept {
  // Each pair counts only a few times, so that a row of padding or a frame cannot outvote the words.
  constexpr std::size_t most_repeats = 3, most_counted = 64, enough_for_words = 8;
  std::uint8_t repeats[3][128] = {};
  Screening result;
  // Rows of `rough_costs`. Those of the lone bytes beyond `most_lone_bytes` count only if there are no words.
  std::array<std::uint16_t, most_counted + most_lone_bytes> rows, spare_rows;
  std::size_t row_count = 0, spare_count = 0;
  std::size_t counted = 0, lone = 0, visited = 0, evidence = 0;
  HighByteFinder finder(bytes);
  for (std::size_t at = finder.next(0); at < bytes.size() && counted < most_counted && visited < most_visited_pieces;
       at = finder.next(at + 1)) {
    const std::uint8_t previous = at > 0 ? byte_at(bytes, at - 1) : ' ', byte = byte_at(bytes, at);
    if (previous == byte) {
      result.has_frames = result.has_frames || (is_line_or_block(byte) && at > 1 && is_frame(byte_at(bytes, at - 2)));
      continue;
    }
    ++visited;
    if (skips_frames && is_frame(byte)) continue;
    const std::size_t before = classes[previous],
                      after = at + 1 < bytes.size() ? classes[byte_at(bytes, at + 1)] : unknown_class;
    // 0 or 1. A branch on it could not be predicted.
    const std::size_t counts = repeats[before][byte - 0x80] < most_repeats ? 1 : 0;
    repeats[before][byte - 0x80] += static_cast<std::uint8_t>(counts);
    evidence += byte == 0xA0 || byte == 0xFF ? counts : 2 * counts;
    const auto row = static_cast<std::uint16_t>((before * 4 + after) * 128 + byte - 0x80);
    if ((before | after) != 0) {
      rows[row_count] = row;
      row_count += counts;
      counted += counts;
    } else if (counts != 0 && ++lone <= most_lone_bytes) {
      rows[row_count++] = row;
    } else if (counts != 0 && spare_count < most_counted) {
      spare_rows[spare_count++] = row;
    }
  }
  result.evidence = evidence;
  result.has_runs =
      std::reduce(std::begin(repeats[2]), std::end(repeats[2]), std::uint8_t{0}, std::bit_or<std::uint8_t>()) != 0;
  result.has_words = counted >= enough_for_words;
  if (result.has_words) spare_count = 0;
  const auto bias = static_cast<int>(row_count + spare_count) * model::rough_bias;
  for (std::size_t i = 0; i < model::screen_lanes; ++i) {
    result.costs[i] = static_cast<std::int16_t>(model::charsift_model.rough_priors[i] + bias);
  }
  simd::add_rows(model::charsift_model.rough_costs, {rows.data(), row_count}, result.costs);
  if (spare_count > 0)
    simd::add_rows(model::charsift_model.rough_costs, {spare_rows.data(), spare_count}, result.costs);
  return result;
}

}  // namespace charsift::detection
