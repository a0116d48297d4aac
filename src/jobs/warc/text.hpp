#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "charsift/normalize.hpp"
#include "charsift/sniff.hpp"

namespace charsift::warc {

struct TextOptions {
  /// Its `content_type` and `url` stand in for those that a page lacks.
  SniffOptions source{.trust = Trust::bytes};
  bool fix = false;
  std::optional<Form> form;
};

struct Text {
  Decision decision;
  std::string_view utf8;  ///< Empty if the decision is `binary`.
  std::uint64_t replacements = 0;
  bool repaired = false;
};

/// Decodes one page after another, with no copy of a page that is UTF-8 already.
class TextDecoder {
 public:
  explicit TextDecoder(const TextOptions& options) : options_(options), source_(options.source) {}

  /// The text is valid until the next call, and as long as `bytes` are. `is_cut` says that their end is missing.
  Text decode(std::string_view bytes, std::string_view content_type, std::string_view url, bool is_cut = false);

  /// Gives back the memory that an unusually large page took.
  void shrink() noexcept;

 private:
  TextOptions options_;
  SniffOptions source_;
  std::string decoded_, rewritten_;
};

}  // namespace charsift::warc
