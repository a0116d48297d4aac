#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "charsift/backlog.hpp"
#include "charsift/decoder.hpp"
#include "charsift/encoder.hpp"
#include "charsift/encoding.hpp"
#include "charsift/stage.hpp"

// https://url.spec.whatwg.org/#percent-encoded-bytes. A copy of either stage goes on from the same point.
namespace charsift {

/// Which bytes are escaped. Only `component`, `form`, `mailto` and `strict` escape `%` itself.
enum class PercentSet : std::uint8_t {
  c0_control,
  fragment,
  query,
  special_query,
  path,
  userinfo,
  component,  ///< As `encodeURIComponent`.
  form,       ///< application/x-www-form-urlencoded: a space is `+`.
  mailto,     ///< A field value of RFC 6068, with parentheses escaped too. Every line break is written as CR LF.
  strict,     ///< All but letters, digits and `-._`.
};

struct PercentOptions {
  PercentSet set = PercentSet::component;
  /// The page's encoding, which browsers use for forms and queries. As there, UTF-16 means UTF-8, and ISO-8859-1 means
  /// windows-1252.
  Encoding encoding = Encoding::utf_8;
  bool lines = false;  ///< Leave CR and LF as they are, so that each line is encoded by itself.
};

/// With UTF-8, escapes any bytes. With another encoding the input is UTF-8, and a character that the encoding lacks is
/// written as a browser writes it, `&#N;` escaped, and counts as a fault; so do ill-formed bytes, as U+FFFD.
class PercentEncoder final : public Stage {
 public:
  /// Throws `std::invalid_argument` for an encoding that browsers lack, and for any but UTF-8 with `mailto`.
  explicit PercentEncoder(PercentOptions options = {});

  Progress run(std::string_view in, std::span<char> out, bool last) override;
  [[nodiscard]] Faults faults() const noexcept override { return encoder_ ? encoder_->faults() : Faults{}; }

 private:
  Progress run_legacy(std::string_view in, std::span<char> out, bool last);

  PercentOptions options_;
  std::optional<Encoder> encoder_;  // Empty for UTF-8.
  detail::Rewriting state_;
};

/// Never fails: a `%` without two hexadecimal digits stays.
class PercentDecoder final : public Stage {
 public:
  /// Only `form` differs from the other sets: there `+` is a space. Without `encoding` the output is bytes, which need
  /// not be UTF-8. With it, they are decoded; characters beyond ASCII that were not escaped stay as they are, and
  /// malformed bytes become U+FFFD and count as faults. Throws `std::invalid_argument` for one that browsers lack.
  explicit PercentDecoder(PercentSet set = PercentSet::component, std::optional<Encoding> encoding = {});

  Progress run(std::string_view in, std::span<char> out, bool last) override;
  [[nodiscard]] Faults faults() const noexcept override { return state_.faults; }

 private:
  char plus_;
  std::optional<Decoder> decoder_;
  detail::Rewriting state_;
};

[[nodiscard]] std::string percent_encode(std::string_view text, PercentOptions options = {});
[[nodiscard]] std::string percent_decode(std::string_view text, PercentSet set = PercentSet::component);

/// The encoding in which a page in `encoding` sends forms and queries. Throws `std::invalid_argument` if browsers lack
/// it.
[[nodiscard]] Encoding url_encoding(Encoding encoding);

}  // namespace charsift
