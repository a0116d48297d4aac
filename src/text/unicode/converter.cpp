#include "text/unicode/converter.hpp"

#include <unicode/ucnv.h>

#include <stdexcept>
#include <string>

#include "base/ascii.hpp"
#include "base/families.hpp"
#include "text/unicode/icu.hpp"

namespace charsift::unicode {
namespace {

// ICU's own "stop" callback lets default-ignorable characters vanish.
void keep_error(const void* /*context*/, UConverterFromUnicodeArgs* /*arguments*/, const UChar* /*units*/,
                std::int32_t /*length*/, UChar32 /*code_point*/, UConverterCallbackReason /*reason*/,
                UErrorCode* /*error*/) {}

// ICU has IBM's tables, which rotate 1A, 1C and 7F and take the micro sign for a Greek letter. Files follow
// Microsoft's.
char16_t as_dos_reads(Encoding encoding, std::uint8_t byte, char16_t from_ibm) noexcept {
  constexpr struct {
    Encoding encoding;
    std::uint8_t byte;
    char16_t character;
  } corrections[] = {{Encoding::ibm852, 0xAA, 0x00AC}, {Encoding::ibm864, 0xD7, 0xFEC1},
                     {Encoding::ibm864, 0xD8, 0xFEC5}, {Encoding::ibm864, 0xF1, 0x0651},
                     {Encoding::ibm869, 0x88, 0x00B7}, {Encoding::ibm869, 0xEF, 0x0384}};
  for (const auto& correction : corrections) {
    if (correction.encoding == encoding && correction.byte == byte) return correction.character;
  }
  if (is_ascii(byte)) return byte;
  const bool greek = encoding == Encoding::ibm737 || encoding == Encoding::ibm869;
  return from_ibm == u'\u03BC' && !greek ? u'\u00B5' : from_ibm;
}

}  // namespace

Converter::Converter(Encoding encoding) {
  std::string icu_name(name(encoding));
  // IANA pads some numbers with zeros, and has no name for some pages.
  if (icu_name.starts_with("IBM")) icu_name = "ibm-" + std::to_string(std::stoi(icu_name.substr(3)));
  // The default version lacks the backslash.
  if (encoding == Encoding::iso_2022_kr) icu_name = "ISO_2022,locale=ko,version=1";
  UErrorCode error = U_ZERO_ERROR;
  handle_.reset(ucnv_open(icu_name.c_str(), &error));
  require(error, name(encoding));
  ucnv_setToUCallBack(get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &error);
  ucnv_setFromUCallBack(get(), keep_error, nullptr, nullptr, nullptr, &error);
  require(error, name(encoding));
}

Converter::Converter(const Converter& other) {
  UErrorCode error = U_ZERO_ERROR;
  if (other.handle_) handle_.reset(ucnv_clone(other.get(), &error));
  require(error, "a copy of a converter");
}

Converter& Converter::operator=(Converter other) noexcept {
  handle_.swap(other.handle_);
  return *this;
}

void Converter::Close::operator()(UConverter* handle) const noexcept { ucnv_close(handle); }

std::shared_ptr<const CodePage> load_code_page(Encoding encoding) {
  if (encoding < Encoding::utf_7) throw std::invalid_argument(std::string(name(encoding)) + " is built in");
  if (encoding < Encoding::ibm437) return nullptr;
  const Converter converter(encoding);
  auto page = std::make_shared<CodePage>();
  // Downwards, so that the lowest byte is written where several give one character.
  for (int value = 0xFF; value >= 0; --value) {
    const auto byte = static_cast<char>(value);
    char16_t character = 0;
    UErrorCode error = U_ZERO_ERROR;
    ucnv_toUChars(converter.get(), &character, 1, &byte, 1, &error);
    if (U_FAILURE(error)) character = CodePage::hole;
    if (!is_ebcdic(encoding)) character = as_dos_reads(encoding, static_cast<std::uint8_t>(value), character);
    page->characters[value] = character;
    page->bytes[character] = byte;
  }
  return page;
}

}  // namespace charsift::unicode
