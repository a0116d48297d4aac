#include "text/codec/code_table.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

#include "base/ascii.hpp"

namespace charsift::codec {
namespace {

using index::PackedTable;

template <typename Layout, std::size_t number>
const Layout& built_once() {
  static const Layout layout{static_cast<PackedTable>(number)};
  return layout;
}

template <typename Layout>
const Layout& layout_of(PackedTable table) {
  static constexpr auto getters = []<std::size_t... numbers>(std::index_sequence<numbers...>) {
    return std::array{&built_once<Layout, numbers>...};
  }(std::make_index_sequence<static_cast<std::size_t>(PackedTable::ks_x_1001) + 1>());
  return getters[static_cast<std::size_t>(table)]();
}

constexpr auto text_of_sequence = [](const auto& sequence) { return std::u32string_view(sequence.first); };

}  // namespace

const CodeReader& CodeReader::of(PackedTable table) { return layout_of<CodeReader>(table); }

CodeReader::CodeReader(PackedTable table) : edges_(256) {
  index::unpack(table, [this](const index::PackedEntry& entry) {
    if (entry.preferred) return;
    std::size_t node = 0;
    for (unsigned shift = 24; shift > 0; shift -= 8) {
      if (entry.code >> shift == 0) continue;
      const std::size_t edge = node * 256 + (entry.code >> shift & 0xFF);
      if (edges_[edge].node == 0) {
        edges_[edge].node = edges_.size() / 256 & 0x3FFF;
        edges_.resize(edges_.size() + 256);
      }
      node = edges_[edge].node;
    }
    const std::size_t text = entry.text.size() == 1 ? entry.text[0] + 1 : first_sequence + sequences_.size();
    if (entry.text.size() > 1) sequences_.emplace_back(entry.text);
    edges_[node * 256 + (entry.code & 0xFF)].text = text & 0x3FFFF;
  });
}

CodeReader::Match CodeReader::match(std::string_view bytes, std::size_t position) const noexcept {
  Match match;
  std::uint32_t text = 0;
  for (std::size_t node = 0; match.prefix_size < bytes.size(); ++match.prefix_size) {
    const Edge edge = edges_[node * 256 + byte_at(bytes, match.prefix_size)];
    if (edge.text != 0) {
      text = edge.text;
      match.size = static_cast<std::uint8_t>(match.prefix_size + 1);
    }
    node = edge.node;
    if (node == 0) break;
  }
  if (text >= first_sequence) {
    const std::u32string& sequence = sequences_[text - first_sequence];
    match.length = static_cast<std::uint8_t>(sequence.size());
    match.character = sequence[std::min(position, sequence.size() - 1)];
  } else if (text != 0) {
    match.length = 1;
    match.character = text - 1;
  }
  return match;
}

const CodeWriter& CodeWriter::of(PackedTable table) { return layout_of<CodeWriter>(table); }

CodeWriter::CodeWriter(PackedTable table) {
  index::unpack(table, [this](const index::PackedEntry& entry) {
    if (entry.text.size() == 1) {
      const char32_t character = entry.text[0];
      if (character >= codes_.size()) codes_.resize(character + 1);
      if (codes_[character] == 0 || entry.preferred) codes_[character] = entry.code + 1;
    } else if (const auto known = std::ranges::find(sequences_, entry.text, text_of_sequence);
               known == sequences_.end()) {
      sequences_.emplace_back(entry.text, entry.code);
    } else if (entry.preferred) {
      known->second = entry.code;
    }
  });
  std::ranges::sort(sequences_);
}

std::optional<std::uint32_t> CodeWriter::code_of(std::u32string_view text) const noexcept {
  if (text.size() == 1) {
    return text[0] < codes_.size() && codes_[text[0]] != 0 ? std::optional(codes_[text[0]] - 1) : std::nullopt;
  }
  const auto found = std::ranges::lower_bound(sequences_, text, {}, text_of_sequence);
  return found != sequences_.end() && found->first == text ? std::optional(found->second) : std::nullopt;
}

bool CodeWriter::starts_longer_sequence(std::u32string_view text) const noexcept {
  const auto next = std::ranges::upper_bound(sequences_, text, {}, text_of_sequence);
  return next != sequences_.end() && next->first.starts_with(text);
}

}  // namespace charsift::codec
