#include "peers.hpp"

#include <iconv.h>
#include <unicode/ucnv.h>

#include <cerrno>
#include <memory>
#include <stdexcept>

#include "charsift/decoder.hpp"
#include "charsift/encoder.hpp"

namespace charsift::bench {
namespace {

template <typename Coder, typename Unit>
std::size_t run_pieces(Encoding encoding, const Input& input, std::span<char> room) {
  const std::span<Unit> out(reinterpret_cast<Unit*>(room.data()), room.size() / sizeof(Unit));
  const std::string_view bytes = input.bytes;
  Coder stream(encoding);
  std::size_t read = 0, written = 0;
  for (const std::size_t end : input.ends) {
    const std::string_view piece = bytes.substr(read, end - read);
    written += input.separate ? Coder(encoding).run(piece, out.subspan(written), true).written
                              : stream.run(piece, out.subspan(written), end == bytes.size()).written;
    read = end;
  }
  return written * sizeof(Unit);
}

// The name under which ICU and iconv have their nearest to the web's encoding.
std::string system_name(Encoding encoding, bool for_icu) {
  if (encoding == Encoding::shift_jis) return "CP932";
  if (encoding == Encoding::euc_kr) return for_icu ? "windows-949" : "CP949";
  if (encoding == Encoding::x_mac_cyrillic && !for_icu) return "MAC-CYRILLIC";
  return std::string(name(encoding));
}

std::shared_ptr<UConverter> open_icu(Encoding encoding) {
  UErrorCode error = U_ZERO_ERROR;
  std::shared_ptr<UConverter> converter(ucnv_open(system_name(encoding, true).c_str(), &error), ucnv_close);
  if (U_FAILURE(error)) throw std::runtime_error("ICU lacks " + system_name(encoding, true));
  return converter;
}

}  // namespace

Contender ours(Encoding encoding, Direction direction) {
  const auto run = direction == Direction::encode   ? run_pieces<Encoder, char>
                   : direction == Direction::decode ? run_pieces<Decoder, char>
                                                    : run_pieces<Decoder, char16_t>;
  return {"charsift", [=](const Input& input, std::span<char> out, bool) { return run(encoding, input, out); }};
}

Contender encoding_rs(Encoding encoding, Direction direction) {
  const RustEncoding* theirs = rs_encoding(name(encoding).data(), name(encoding).size());
  const auto run = direction == Direction::encode   ? rs_encode
                   : direction == Direction::decode ? rs_decode
                                                    : rs_decode_to_utf16;
  return {"encoding_rs",
          [=](const Input& input, std::span<char> out, bool) { return run(theirs, rust_job(input, out)); }};
}

Contender icu(Encoding encoding, Direction direction) {
  auto from = open_icu(encoding), to = open_icu(Encoding::utf_8);
  if (direction == Direction::encode) std::swap(from, to);
  const auto run = [=](const Input& input, std::span<char> out, bool) -> std::size_t {
    UErrorCode error = U_ZERO_ERROR;
    const char* in = input.bytes.data();
    if (direction == Direction::decode_to_utf16) {
      return 2 * ucnv_toUChars(from.get(), reinterpret_cast<UChar*>(out.data()), static_cast<int>(out.size() / 2), in,
                               static_cast<int>(input.bytes.size()), &error);
    }
    char* end = out.data();
    ucnv_convertEx(to.get(), from.get(), &end, end + out.size(), &in, in + input.bytes.size(), nullptr, nullptr,
                   nullptr, nullptr, 1, 1, &error);
    return end - out.data();
  };
  return {"ICU", run, false};
}

Contender gnu_iconv(Encoding encoding, Direction direction) {
  std::string from = system_name(encoding, false), to = direction == Direction::decode_to_utf16 ? "UTF-16LE" : "UTF-8";
  if (direction == Direction::encode) std::swap(from, to);
  iconv_t opened = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) throw std::runtime_error("iconv lacks " + from + " to " + to);
  const auto run = [converter = std::shared_ptr<void>(opened, iconv_close)](const Input& input, std::span<char> out,
                                                                            bool) {
    char *in = const_cast<char*>(input.bytes.data()), *end = out.data();
    std::size_t left = input.bytes.size(), room = out.size();
    // Steps over the few characters that its tables lack.
    while (iconv(converter.get(), &in, &left, &end, &room) == SIZE_MAX && errno == EILSEQ) ++in, --left;
    iconv(converter.get(), nullptr, nullptr, &end, &room);
    return out.size() - room;
  };
  return {"iconv", run, false};
}

std::string input_for(std::string_view text, Encoding encoding, Direction direction) {
  std::string bytes = encode(text, encoding, {OnUnmappable::html}).text;
  return direction == Direction::encode ? decode(bytes, encoding).text : bytes;
}

}  // namespace charsift::bench
