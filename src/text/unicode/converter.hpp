#pragma once

#include <array>
#include <memory>

#include "charsift/encoding.hpp"

struct UConverter;

namespace charsift::unicode {

/// An ICU converter that stops at every fault. A copy has the same state.
class Converter {
 public:
  Converter() = default;
  explicit Converter(Encoding encoding);
  Converter(const Converter& other);
  Converter(Converter&&) noexcept = default;
  Converter& operator=(Converter other) noexcept;

  [[nodiscard]] UConverter* get() const noexcept { return handle_.get(); }

 private:
  struct Close {
    void operator()(UConverter* handle) const noexcept;
  };
  std::unique_ptr<UConverter, Close> handle_;
};

/// A DOS or EBCDIC code page, read out of ICU so that it can be corrected, and used without a call for each byte.
struct CodePage {
  static constexpr char16_t hole = 0xFFFF;
  std::array<char16_t, 256> characters{};
  std::array<char, 0x10000> bytes{};  ///< By code point; meaningful where the page `holds` it.

  [[nodiscard]] bool holds(char32_t character) const noexcept {
    return character < hole && characters[static_cast<unsigned char>(bytes[character])] == character;
  }
};

/// Null if `encoding` is not single-byte. Throws `std::invalid_argument` for one that is built in.
[[nodiscard]] std::shared_ptr<const CodePage> load_code_page(Encoding encoding);

}  // namespace charsift::unicode
