// Runs seeded valid and damaged inputs through every decoder and encoder of ours and of encoding_rs, and counts the
// differences. The vector targets take turns.
#include <fmt/format.h>

#include "../codec/peers.hpp"
#include "base/simd/dispatch.hpp"
#include "charsift/decoder.hpp"
#include "support/random_text.hpp"

namespace charsift::bench {
namespace {

constexpr std::size_t inputs = 1'000'000;

using PeerFunction = std::size_t(const RustEncoding*, const RustJob&);

std::string_view peer_output(PeerFunction* function, Encoding encoding, std::string_view input) {
  static std::vector<char> out(1 << 20);
  const std::size_t end = input.size();
  const RustEncoding* theirs = rs_encoding(labels(encoding).front().data(), labels(encoding).front().size());
  return {out.data(), function(theirs, {input.data(), &end, 1, false, out.data(), out.size()})};
}

// Returns the operation that differs, if one does.
std::string_view compare(Encoding encoding, std::string_view text, test::Random& random) {
  const std::string encoded = encode(text, encoding, {OnUnmappable::html}).text;
  // Asked for UTF-16, encoding_rs writes UTF-8, as a browser does.
  const bool utf16 = encoding == Encoding::utf_16le || encoding == Encoding::utf_16be;
  if (!utf16 && encoded != peer_output(rs_encode, encoding, text)) return "encoding";

  std::string bytes = test::maybe_damaged(encoded, random);
  if (random() % 8 == 0) std::ranges::generate(bytes, [&] { return static_cast<char>(random()); });
  if (decode(bytes, encoding).text != peer_output(rs_decode, encoding, bytes)) return "decoding";
  const std::u16string units = decode_to_utf16(bytes, encoding).text;
  const std::string_view unit_bytes(reinterpret_cast<const char*>(units.data()), 2 * units.size());
  return unit_bytes != peer_output(rs_decode_to_utf16, encoding, bytes) ? "decoding to UTF-16" : "";
}

}  // namespace
}  // namespace charsift::bench

int main() {
  using namespace charsift;
  const std::vector<simd::Target> targets = simd::available_targets();
  const std::size_t encodings = static_cast<std::size_t>(Encoding::x_user_defined) + 1;
  std::size_t differences = 0;
  test::Random random(1);
  for (std::size_t index = 0; index < bench::inputs; ++index) {
    const Encoding encoding = all_encodings()[index % encodings];
    simd::force_target(targets[index / encodings % targets.size()]);
    const std::string_view operation = bench::compare(encoding, test::any_text(encoding, random), random);
    if (!operation.empty() && ++differences <= 20)
      fmt::print("Input {}: {} {} differs\n", index, operation, name(encoding));
  }
  fmt::print("{} inputs, {} encodings, {} vector targets: {} differences from encoding_rs\n", bench::inputs, encodings,
             targets.size(), differences);
  return differences == 0 ? 0 : 1;
}
