#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "charsift/detect.hpp"

// The detector as the sniffer sees it.
namespace charsift::detection {

/// The part of a document that is looked at: from a little before the first byte that matters, to a limit after it.
struct Window {
  static constexpr std::size_t lead = 1024, reach = 1 << 20;

  std::string_view bytes;
  bool starts_document = true;
  bool ends_document = true;
  bool wants_language = true;  ///< Of UTF-8, which is otherwise told without the model.
  bool is_utf8 = false;        ///< The caller has validated all of `bytes`.
  /// Whether a few characters of valid UTF-8 that make no sense may lose to an East Asian encoding. Whoever overwrites
  /// the document turns this off.
  bool doubts_utf8 = true;
  /// The first claim is a declaration, so if that is right, nobody asks how the other encodings would have done.
  bool checks_claim = false;
  bool fits_claim = false;  ///< The caller has decoded all of `bytes` as the first claim says, and met no error.
};

/// An encoding that something else speaks for. It is always among the candidates, if it is detectable and the bytes
/// are not plainly ASCII, UTF-8 or another Unicode form. It gives its name to the candidate that reads as it does.
struct Claim {
  Encoding encoding;
  double weight = 0;  ///< Its head start on the commonest encoding, in nats.
};

using Claims = std::span<const Claim>;

/// The number of bytes that say nothing of the encoding: plain ASCII up to a `~{`, which may start HZ. A last `~` is
/// left out, so that a caller can go on from here when more bytes have come. If there is a `copy`, which has room
/// for all of `bytes`, they are written to it.
[[nodiscard]] std::size_t uninformative_prefix(std::string_view bytes, char* copy = nullptr) noexcept;

/// Whether a window is more than ASCII with a few controls, such as a log in colour. If not, the next one is tried.
[[nodiscard]] bool tells_anything(Window window);

/// Whether `guess` would follow a claim of UTF-8, if there is no other, with no more work than finding the language.
[[nodiscard]] bool is_plainly_utf8(const Window& window) noexcept;

[[nodiscard]] Detection guess(Window window, const DetectOptions& options, Claims claims = {});

}  // namespace charsift::detection
