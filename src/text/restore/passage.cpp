#include "text/restore/passage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/simd/validate.hpp"
#include "base/utf8.hpp"
#include "base/whole_text.hpp"
#include "text/escape/reference.hpp"

namespace charsift::restore {
namespace {

constexpr char escape_start(Escapes escapes) noexcept { return escapes == Escapes::json ? '\\' : '&'; }

/// Removes an escape of a character beyond ASCII, or else the first byte.
char32_t take_escape(std::string_view& bytes, Escapes escapes) noexcept {
  std::uint32_t value = 0;
  std::size_t size = 0;
  if (escapes == Escapes::references) {
    const escaping::Reference reference = escaping::read_reference(bytes.substr(0, 40), Context::attribute, true);
    if (reference.resolved && reference.second == 0) value = reference.first, size = reference.size;
  } else if (bytes.size() >= 6 && bytes[1] == 'u') {
    const char* const end = bytes.data() + 6;
    if (std::from_chars(bytes.data() + 2, end, value, 16).ptr == end && !is_surrogate(value)) size = 6;
  }
  if (size == 0 || is_ascii(value)) value = byte_at(bytes, 0), size = 1;
  bytes.remove_prefix(size);
  return value;
}

}  // namespace

void Passage::read(std::string_view bytes, Escapes escapes) {
  bytes_ = bytes;
  escapes_ = escapes;
  remnants_.clear();
  if (offsets_.size() <= bytes.size()) text_.resize(bytes.size()), offsets_.resize(bytes.size() + 1);
  std::size_t size = 0;
  bool is_open_backslash = false;
  const auto start_character = [&](const char* place) {
    offsets_[size] = static_cast<std::uint32_t>(place - bytes.data());
  };
  for (std::string_view rest = bytes; !rest.empty();) {
    std::string_view valid = rest.substr(0, simd::valid_utf8_size(rest.substr(0, 4096)));
    rest.remove_prefix(valid.size());
    if (valid.empty()) {
      start_character(rest.data());
      text_[size++] = stray_byte;
      rest.remove_prefix(1);
    }
    while (!valid.empty()) {
      start_character(valid.data());
      // In JSON, a backslash that is itself escaped starts nothing.
      if (escapes == Escapes::none || valid[0] != escape_start(escapes) || is_open_backslash) {
        is_open_backslash = false;
        text_[size++] = take_code_point(valid);
        continue;
      }
      std::string_view all = bytes.substr(offsets_[size]);
      text_[size] = take_escape(all, escapes);
      is_open_backslash = text_[size++] == '\\';
      if (all.data() > rest.data()) rest = all;
      valid = {all.data(), static_cast<std::size_t>(rest.data() - all.data())};
    }
  }
  offsets_[size_ = size] = static_cast<std::uint32_t>(bytes.size());
}

void Passage::add_remnant(std::size_t offset, const repair::Remnant& remnant) {
  const auto place = std::lower_bound(offsets_.begin(), offsets_.begin() + static_cast<std::ptrdiff_t>(size_), offset);
  remnants_.push_back({static_cast<std::uint64_t>(place - offsets_.begin()), remnant});
}

const repair::Remnant* Passage::remnant_at(std::size_t index) const noexcept {
  const auto found = std::ranges::lower_bound(remnants_, index, {}, &PlacedRemnant::offset);
  return found != remnants_.end() && found->offset == index ? &found->remnant : nullptr;
}

std::string Passage::spell(std::u32string_view replacement, std::size_t begin, std::size_t end) const {
  const std::string_view old = bytes_.substr(offsets_[begin], offsets_[end] - offsets_[begin]);
  const std::size_t escape = escapes_ == Escapes::none ? old.npos : old.find(escape_start(escapes_));
  std::string spelled;
  for (const char32_t c : replacement) {
    const auto value = static_cast<std::uint32_t>(c);
    if (escape == old.npos || is_ascii(c)) {
      append_utf8(spelled, c);
    } else if (escapes_ == Escapes::references) {
      spelled += to_lower(old[escape + 2]) == 'x' ? fmt::format("&#x{:X};", value) : fmt::format("&#{};", value);
    } else {
      const bool in_capitals = old.find("\\uFFFD") != old.npos;
      const auto append_unit = [&](std::uint32_t unit) {
        spelled += in_capitals ? fmt::format("\\u{:04X}", unit) : fmt::format("\\u{:04x}", unit);
      };
      if (c > 0xFFFF) append_unit(lead_surrogate(c));
      append_unit(c > 0xFFFF ? trail_surrogate(c) : value);
    }
  }
  return spelled;
}

bool may_hold_more_than_ascii(std::string_view bytes, Escapes escapes) noexcept {
  return !is_all_ascii(bytes) || (escapes != Escapes::none && bytes.find(escape_start(escapes)) != bytes.npos);
}

}  // namespace charsift::restore
