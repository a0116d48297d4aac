#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "charsift/encoding.hpp"
#include "text/codec/step.hpp"
#include "text/detect/language_model.hpp"

// The encodings that the search tries, with their code tables turned around: from a character to its bytes.
namespace charsift::repair {

enum class Family : std::uint8_t { single_byte, double_byte, utf8, utf16 };

/// An index into a catalog. The single-byte encodings come first.
using CodecId = std::uint8_t;
inline constexpr std::size_t most_single_byte = 64;
using CodecSet = std::bitset<most_single_byte + 8>;

/// Text was written in one encoding, and read in another.
struct Misreading {
  CodecId written = 0, read = 0;

  friend bool operator==(Misreading, Misreading) = default;
};

struct Codec {
  Encoding encoding;
  Family family;
  int share_cost = 0;  ///< Minus the logarithm of its share of all legacy text.
  /// The same within each language, or `unused`.
  model::WideCosts language_costs{};
  static constexpr std::int16_t unused = model::nats(100);

  // The rest is for a single-byte encoding.
  std::array<char16_t, 128> characters{};      ///< Of the bytes above 7F; 0 for a hole or a control.
  std::array<std::uint8_t, 128> other_case{};  ///< The byte of the same letter in the other case, or 0.
  // Bit n stands for the trail byte 0x80 + n.
  std::uint64_t holes = 0, no_break_space = 0, soft_hyphen = 0;
};

/// A character as the single-byte encodings hold it. Bit n of a mask stands for codec n.
struct CharacterBytes {
  std::array<std::uint8_t, most_single_byte> bytes{};  ///< 0 where the encoding lacks it.
  std::uint64_t held = 0;
  std::uint64_t leads = 0, trails = 0;  ///< Where its byte can start, and can continue, a sequence of UTF-8.
};

/// What each byte costs with no context but its neighbours' class, for each pair of a language and a single-byte
/// encoding that the language was written in.
struct ByteCosts {
  static constexpr std::size_t lane_count = 448;
  using Row = std::array<std::uint8_t, lane_count>;
  enum Place : std::uint8_t { apart, beside_letter, after_small_letter };

  struct Lane {
    CodecId written;
    std::uint8_t language;
  };
  std::vector<Lane> lanes;
  std::array<std::int16_t, lane_count> encoding_costs{};  ///< Each lane's of `Codec::language_costs`.
  std::vector<Row> rows;                                  ///< By place, and then by byte above 7F.
};

class Catalog {
 public:
  /// Holds each encoding that the model knows some language to have been written in, UTF-8, UTF-16, and `named`.
  explicit Catalog(std::span<const Encoding> named = {});
  [[nodiscard]] static const Catalog& standard();

  [[nodiscard]] std::size_t size() const noexcept { return codecs_.size(); }
  [[nodiscard]] std::size_t single_byte_count() const noexcept { return single_byte_count_; }
  [[nodiscard]] const Codec& operator[](std::size_t id) const noexcept { return codecs_[id]; }
  [[nodiscard]] std::optional<CodecId> find(Encoding encoding) const noexcept;

  /// UTF-8 read as windows-1252.
  [[nodiscard]] Misreading commonest() const noexcept { return {utf8(), 0}; }
  [[nodiscard]] CodecId utf8() const noexcept { return static_cast<CodecId>(codecs_.size() - 1); }

  /// It also knows how decoders show the bytes that an encoding leaves undefined.
  [[nodiscard]] const CharacterBytes& bytes_of(char32_t c) const noexcept {
    return characters_[character_numbers_[std::min<char32_t>(c, 0xFFFF)]];
  }
  /// One single-byte encoding's part of that, for a tight loop.
  struct Page {
    const std::uint16_t* numbers;
    const CharacterBytes* characters;
    CodecId id;

    [[nodiscard]] std::uint8_t byte_of(char32_t c) const noexcept {
      return characters[numbers[std::min<char32_t>(c, 0xFFFF)]].bytes[id];
    }
  };
  [[nodiscard]] Page page(CodecId id) const noexcept { return {character_numbers_.data(), characters_.data(), id}; }
  /// The bytes that a decoder of any family showed as `c`.
  [[nodiscard]] codec::Encoded bytes_behind(char32_t c, CodecId read) const noexcept;
  /// The other bytes that a decoder shows as `c`, if there are any besides `first`.
  [[nodiscard]] std::optional<codec::Encoded> second_code(char32_t c, const codec::Encoded& first,
                                                          CodecId read) const noexcept;
  /// Reads the first character of non-empty `bytes`.
  [[nodiscard]] codec::Step decode(std::string_view bytes, CodecId written) const noexcept;

  /// Built on first use.
  [[nodiscard]] const ByteCosts& byte_costs() const;

 private:
  void add_code_page(CodecId id);
  void add_character(char32_t c, CodecId id, std::uint8_t byte);

  std::vector<Codec> codecs_;
  std::size_t single_byte_count_ = 0;
  std::vector<std::uint16_t> character_numbers_;
  std::vector<CharacterBytes> characters_;
  mutable std::once_flag byte_costs_built_;
  mutable ByteCosts byte_costs_;
};

/// The family of an encoding that can be one side of a misreading.
[[nodiscard]] std::optional<Family> family_of(Encoding encoding) noexcept;

/// The encoding under which a catalog lists `encoding`: that of its decoder.
[[nodiscard]] Encoding listed_as(Encoding encoding) noexcept;

}  // namespace charsift::repair
