#include "text/repair/catalog.hpp"

#include <algorithm>
#include <cmath>

#include "base/families.hpp"
#include "base/tables/indexes.hpp"
#include "text/codec/handlers.hpp"
#include "text/detect/languages.hpp"
#include "text/repair/characters.hpp"
#include "text/repair/sequence.hpp"

namespace charsift::repair {
namespace {

/// Stands for no share at all: it is that of the rarest encodings that have one.
constexpr int rarest_share_cost = nats(14);

/// Characters that other tables than ours have for a byte.
constexpr struct {
  Encoding encoding;
  char16_t character;
  std::uint8_t byte;
} table_variants[] = {{Encoding::macintosh, u'¤', 0xDB},      {Encoding::macintosh, u'\u2126', 0xBD},
                      {Encoding::macintosh, u'\u0394', 0xC6}, {Encoding::x_mac_cyrillic, u'¤', 0xFF},
                      {Encoding::ibm437, u'\u03BC', 0xE6},    {Encoding::koi8_u, u'╝', 0xAE},
                      {Encoding::koi8_u, u'╬', 0xBE}};

/// Windows shows a code page's undefined bytes above 9F as private characters, numbered in order from these.
constexpr std::pair<Encoding, char16_t> first_private_characters[] = {
    {Encoding::windows_874, 0xF8C1},  {Encoding::windows_1253, 0xF8F9}, {Encoding::windows_1255, 0xF88D},
    {Encoding::windows_1257, 0xF8FC}, {Encoding::ibm857, 0xF8BB},       {Encoding::iso_8859_3, 0xF7F5}};

Codec with_shares(Encoding encoding, Family family) {
  Codec codec{encoding, family};
  codec.language_costs.by_language.fill(family >= Family::utf8 ? 0 : Codec::unused);
  if (family >= Family::utf8) return codec;
  double share = 0;
  for (model::Language language = 0; language < model::language_count; ++language) {
    const std::optional<int> cost = model::encoding_cost(language, encoding);
    if (!cost) continue;
    codec.language_costs.by_language[language] = static_cast<std::int16_t>(*cost);
    share += std::exp(-static_cast<double>(*cost + model::language_cost(language)) / nats(1));
  }
  codec.share_cost = share > 0 ? std::min(nats(-std::log(share)), rarest_share_cost - 1) : rarest_share_cost;
  return codec;
}

/// What a character costs beyond its own price for standing at `place`. These are the language model's usual costs.
int cost_at(char16_t c, ByteCosts::Place place) noexcept {
  const bool is_capital = kind(c) == Kind::capital;
  if (place == ByteCosts::apart) return is_capital ? nats(1.5) : 0;
  if (!is_letter(c)) return kind(c) == Kind::apostrophe ? 0 : nats(2.5);
  if (model::script_of(c) != model::Script::latin) return nats(8);
  return !is_capital ? 0 : place == ByteCosts::after_small_letter ? nats(7) : nats(1.5);
}

}  // namespace

Encoding listed_as(Encoding encoding) noexcept {
  if (encoding == Encoding::iso_8859_8_i) return Encoding::iso_8859_8;
  return encoding == Encoding::gb18030 ? Encoding::gbk : read_as(encoding);
}

std::optional<Family> family_of(Encoding encoding) noexcept {
  using enum Encoding;
  encoding = listed_as(encoding);
  if (encoding == utf_8) return Family::utf8;
  if (is_utf16(encoding)) return Family::utf16;
  if (encoding == gbk || encoding == big5 || encoding == euc_jp || encoding == shift_jis || encoding == euc_kr) {
    return Family::double_byte;
  }
  return is_single_byte(encoding) && extends_ascii(encoding) ? std::optional(Family::single_byte) : std::nullopt;
}

Catalog::Catalog(std::span<const Encoding> named) : character_numbers_(0x10000), characters_(1) {
  const auto is_named = [named](Encoding encoding) { return std::ranges::count(named, encoding, listed_as) > 0; };
  for (const Encoding encoding : all_encodings()) {
    const std::optional<Family> family = family_of(encoding);
    if (!family || listed_as(encoding) != encoding) continue;
    const Codec codec = with_shares(encoding, *family);
    if (codec.share_cost < rarest_share_cost || is_named(encoding)) codecs_.push_back(codec);
  }
  std::ranges::stable_sort(codecs_, {}, [](const Codec& codec) {
    return std::pair(codec.family == Family::utf8 ? 4 : static_cast<int>(codec.family), codec.share_cost);
  });
  single_byte_count_ = std::ranges::count(codecs_, Family::single_byte, &Codec::family);
  for (std::size_t id = single_byte_count_; single_byte_count_ > most_single_byte;) {
    if (is_named(codecs_[--id].encoding)) continue;
    codecs_.erase(codecs_.begin() + static_cast<std::ptrdiff_t>(id));
    --single_byte_count_;
  }

  for (char32_t c = 1; c < 0x80; ++c) {
    character_numbers_[c] = static_cast<std::uint16_t>(characters_.size());
    characters_.push_back({.held = ~std::uint64_t{0}});
    characters_.back().bytes.fill(static_cast<std::uint8_t>(c));
  }
  for (std::size_t id = 0; id < single_byte_count_; ++id) add_code_page(static_cast<CodecId>(id));
}

const Catalog& Catalog::standard() {
  static const Catalog catalog;
  return catalog;
}

void Catalog::add_code_page(CodecId id) {
  Codec& codec = codecs_[id];
  const index::SingleByte& table = index::single_byte(codec.encoding);
  for (std::size_t i = 0; i < table.size(); ++i) {
    if (!is_ascii(table[i])) add_character(table[i], id, static_cast<std::uint8_t>(0x80 + i));
    if (!is_ascii(table[i]) && !is_c1_control(table[i])) codec.characters[i] = table[i];
  }
  for (const auto& [encoding, character, byte] : table_variants) {
    if (encoding == codec.encoding) add_character(character, id, byte);
  }
  const auto* own = std::ranges::find(first_private_characters, codec.encoding, &std::pair<Encoding, char16_t>::first);
  char16_t next_private = own == std::end(first_private_characters) ? 0 : own->second;
  // The web reads these three ISO encodings as Windows pages. Their own decoders give controls for 80 to 9F.
  const bool shows_controls =
      std::ranges::any_of(std::array{Encoding::iso_8859_1, Encoding::iso_8859_9, Encoding::iso_8859_11},
                          [&codec](Encoding subset) { return read_as(subset) == codec.encoding; });

  for (std::size_t i = 0; i < table.size(); ++i) {
    const auto byte = static_cast<std::uint8_t>(0x80 + i);
    const char16_t c = codec.characters[i];
    if (c == 0 || (shows_controls && is_c1_control(byte))) add_character(byte, id, byte);
    if (c == 0 && byte >= 0xA0 && next_private != 0) add_character(next_private++, id, byte);
    if (is_trail(byte)) {
      codec.holes |= std::uint64_t{c == 0} << i;
      codec.no_break_space |= std::uint64_t{c == u'\u00A0'} << i;
      codec.soft_hyphen |= std::uint64_t{c == u'\u00AD'} << i;
    }
    if (const std::uint8_t small = bytes_of(model::to_small(c)).bytes[id]; small > 0x7F && small != byte) {
      codec.other_case[i] = small;
      codec.other_case[small - 0x80] = byte;
    }
  }
}

void Catalog::add_character(char32_t c, CodecId id, std::uint8_t byte) {
  if (character_numbers_[c] == 0) {
    character_numbers_[c] = static_cast<std::uint16_t>(characters_.size());
    characters_.emplace_back();
  }
  CharacterBytes& entry = characters_[character_numbers_[c]];
  if (entry.bytes[id] != 0) return;
  entry.bytes[id] = byte;
  entry.held |= std::uint64_t{1} << id;
  entry.leads |= std::uint64_t{sequence_size(byte) != 0} << id;
  entry.trails |= std::uint64_t{is_trail(byte)} << id;
}

std::optional<CodecId> Catalog::find(Encoding encoding) const noexcept {
  const auto found = std::ranges::find(codecs_, listed_as(encoding), &Codec::encoding);
  return found == codecs_.end() ? std::nullopt : std::optional(static_cast<CodecId>(found - codecs_.begin()));
}

codec::Encoded Catalog::bytes_behind(char32_t c, CodecId read) const noexcept {
  using codec::Encoded;
  if (read < single_byte_count_) {
    const std::uint8_t byte = bytes_of(c).bytes[read];
    return byte != 0 ? Encoded::of(byte) : Encoded::unmappable();
  }
  const Encoding encoding = codecs_[read].encoding;
  if (encoding == Encoding::shift_jis) {
    // What Windows shows for the bytes that are left over, and the user-defined area, which the standard only reads.
    if (in_range(c, 0xF8F0, 0xF8F3)) return Encoded::of(c == 0xF8F0 ? 0xA0 : c - 0xF8F1 + 0xFD);
    if (in_range(c, 0xE000, 0xE757)) {
      const std::uint32_t trail = (c - 0xE000) % 188;
      return Encoded::of(0xF0 + (c - 0xE000) / 188, trail + (trail < 0x3F ? 0x40 : 0x41));
    }
  }
  const Encoded encoded = codec::with_handler(encoding, 0, [c](auto handler) { return handler.encode(c); });
  return encoded.one_way && encoded.size == 1 ? Encoded::unmappable() : encoded;
}

std::optional<codec::Encoded> Catalog::second_code(char32_t c, const codec::Encoded& first,
                                                   CodecId read) const noexcept {
  // Shift_JIS has IBM's ideographs from lead FA on, and again as NEC placed them, under ED and EE.
  if (static_cast<std::uint8_t>(first.bytes[0]) < 0xFA || codecs_[read].encoding != Encoding::shift_jis)
    return std::nullopt;
  const auto rows = std::span(index::jis0208).subspan(std::size_t{0xED - 0xC1} * 188, std::size_t{2} * 188);
  const auto place = static_cast<std::size_t>(std::ranges::find(rows, c) - rows.begin());
  if (place == rows.size()) return std::nullopt;
  return codec::Encoded::of(0xED + place / 188, place % 188 + (place % 188 < 0x3F ? 0x40 : 0x41));
}

codec::Step Catalog::decode(std::string_view bytes, CodecId written) const noexcept {
  if (written >= single_byte_count_) {
    return codec::with_handler(codecs_[written].encoding, 0,
                               [bytes](auto handler) { return handler.decode(bytes, false); });
  }
  const std::uint8_t byte = byte_at(bytes, 0);
  const char32_t c = is_ascii(byte) ? byte : codecs_[written].characters[byte - 0x80];
  return c != 0 ? codec::Step::emit(c, 1) : codec::Step::error(1);
}

const ByteCosts& Catalog::byte_costs() const {
  std::call_once(byte_costs_built_, [this] {
    auto& [lanes, encoding_costs, rows] = byte_costs_;
    rows.resize(std::size_t{3} * 128);
    for (std::size_t id = 0; id < single_byte_count_; ++id) {
      const std::size_t first = lanes.size();
      // The further languages have the letters of some common one, as far as a legacy encoding holds them.
      for (model::Language language = 0; language < model::common_language_count; ++language) {
        const std::int16_t cost = codecs_[id].language_costs.by_language[language];
        if (cost == Codec::unused || lanes.size() == ByteCosts::lane_count) continue;
        encoding_costs[lanes.size()] = cost;
        lanes.push_back({static_cast<CodecId>(id), static_cast<std::uint8_t>(language)});
      }
      for (std::size_t i = 0; i < 128; ++i) {
        const char16_t c = codecs_[id].characters[i] != 0 ? codecs_[id].characters[i] : u'\uFFFD';
        const model::WideCosts costs = model::character_costs(c);
        for (const auto place : {ByteCosts::apart, ByteCosts::beside_letter, ByteCosts::after_small_letter}) {
          const int extra = cost_at(c, place);
          for (std::size_t lane = first; lane < lanes.size(); ++lane) {
            const int cost = costs.by_language[lanes[lane].language] + extra;
            rows[place * std::size_t{128} + i][lane] = static_cast<std::uint8_t>(std::clamp(cost, 0, 255));
          }
        }
      }
    }
  });
  return byte_costs_;
}

}  // namespace charsift::repair
