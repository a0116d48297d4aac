#include "text/detect/survey.hpp"

#include <algorithm>
#include <cstring>

#include "base/ascii.hpp"
#include "base/simd/scan.hpp"
#include "charsift/decoder.hpp"
#include "text/codec/handlers.hpp"

namespace charsift::detection {
namespace {

constexpr std::size_t many_errors = 32;

/// As the model's rough costs know them: other ASCII, a letter, a byte above 7F.
std::size_t class_of(char byte) noexcept { return (byte & 0x80) != 0 ? 2 : is_alpha(byte) ? 1 : 0; }

bool is_hopeless(const Fit& fit) noexcept { return fit.errors >= many_errors && fit.errors * 8 > fit.characters; }

Fit utf8_fit(std::string_view bytes) noexcept {
  Fit fit;
  while (!is_hopeless(fit)) {
    bytes.remove_prefix(next_high_byte(bytes, 0));
    if (bytes.empty()) break;
    const codec::Step step = codec::Utf8::decode(bytes, false);
    if (step.kind == codec::Step::Kind::need_more) break;
    if (step.kind == codec::Step::Kind::error) {
      ++fit.errors;
      bytes.remove_prefix(step.size);
    } else {
      const std::string_view valid = valid_utf8_prefix(bytes);
      fit.characters +=
          static_cast<std::size_t>(std::ranges::count_if(valid, [](char c) { return (c & 0xC0) == 0xC0; }));
      bytes.remove_prefix(valid.size());
    }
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

}  // namespace

std::size_t next_high_byte(std::string_view bytes, std::size_t from) noexcept {
  // In most scripts it is the next byte or the one after a space, which is not worth a call.
  for (const std::size_t near = std::min(from + 3, bytes.size()); from < near; ++from) {
    if (!is_ascii(byte_at(bytes, from))) return from;
  }
  return from + simd::ascii_prefix(bytes.substr(from));
}

HighBytes::HighBytes(std::string_view bytes) noexcept {
  constexpr std::size_t stride = 16;
  alignas(8) std::array<std::uint8_t, 256> seen{};
  std::size_t at = 0;
  for (; at + stride <= bytes.size(); at += stride) {
    std::uint64_t halves[2];
    std::memcpy(halves, bytes.data() + at, stride);
    if (((halves[0] | halves[1]) & 0x8080'8080'8080'8080) == 0) continue;
    for (std::size_t i = 0; i < stride; ++i) seen[byte_at(bytes, at + i)] = 1;
  }
  for (; at < bytes.size(); ++at) seen[byte_at(bytes, at)] = 1;
  std::size_t size = 0;
  for (std::size_t first = 0x80; first < seen.size(); first += 8) {
    std::uint64_t group = 0;
    std::memcpy(&group, &seen[first], sizeof group);
    for (std::size_t byte = first; group != 0 && byte < first + 8; ++byte) {
      bytes_[size] = static_cast<std::uint8_t>(byte);
      size += seen[byte];
    }
  }
  size_ = size;
}

Fit measure_fit(std::string_view bytes, Encoding encoding) noexcept {
  if (encoding == Encoding::utf_8) return utf8_fit(bytes);
  return codec::with_handler(encoding, 0, [bytes](auto handler) { return legacy_fit(bytes, handler); });
}

Screening screen(std::string_view bytes) noexcept {
  // Each pair counts only a few times, so that a row of padding or a frame cannot outvote the words.
  constexpr int most_repeats = 3, most_counted = 96, most_visited = 400;
  std::uint8_t repeats[3][128] = {};
  std::array<std::uint16_t, model::legacy_count> costs{};
  const auto add = [&costs](const std::array<std::uint8_t, model::legacy_count>& row) {
    for (std::size_t i = 0; i < costs.size(); ++i) costs[i] = static_cast<std::uint16_t>(costs[i] + row[i]);
  };
  add(std::to_array(model::charsift_model.rough_priors));
  int counted = 0, visited = 0;
  for (std::size_t at = next_high_byte(bytes, 0); at < bytes.size() && counted < most_counted && visited < most_visited;
       at = next_high_byte(bytes, at + 1)) {
    const char previous = at > 0 ? bytes[at - 1] : ' ';
    if (previous == bytes[at]) continue;
    ++visited;
    const std::size_t before = class_of(previous);
    const std::size_t byte = byte_at(bytes, at) - 0x80U;
    if (repeats[before][byte] == most_repeats) continue;
    ++repeats[before][byte];
    ++counted;
    add(std::to_array(model::charsift_model.byte_after_class[before][byte]));
    if (at + 1 < bytes.size())
      add(std::to_array(model::charsift_model.class_after_byte[class_of(bytes[at + 1])][byte]));
  }
  return {costs, std::ranges::any_of(repeats[2], [](std::uint8_t count) { return count > 0; })};
}

}  // namespace charsift::detection
