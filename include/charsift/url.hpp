#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "charsift/backlog.hpp"
#include "charsift/content_type.hpp"
#include "charsift/encoding.hpp"
#include "charsift/percent.hpp"
#include "charsift/stage.hpp"

// Whole URLs, and the values that are built on percent-encoding. A copy of either stage goes on from the same point.
namespace charsift {

struct UrlOptions {
  /// The page's encoding. It applies only to the query of an http, https, ftp, file or relative URL.
  Encoding encoding = Encoding::utf_8;
  bool href = false;  ///< Also escape the result for a quoted HTML attribute: `&` becomes `&amp;`.
};

/// Encodes each part of a URL with that part's set. Delimiters and existing escapes stay, a `%` that starts none
/// becomes
/// `%25`, and blanks around the URL are dropped. Each line is one URL. Faults are those of `PercentEncoder`.
class UrlEncoder final : public Stage {
 public:
  /// Throws `std::invalid_argument` for an encoding that browsers lack.
  explicit UrlEncoder(UrlOptions options = {});

  Progress run(std::string_view in, std::span<char> out, bool last) override;
  [[nodiscard]] Faults faults() const noexcept override { return faults_; }

 private:
  enum class Part : std::uint8_t { head, path, query, fragment };

  void take(char byte);
  void end_head();
  void start(Part part, PercentOptions options);
  void encode(std::size_t size, bool ends_part);
  void end_url();

  UrlOptions options_;
  Part part_ = Part::head;
  bool is_mailto_ = false;
  PercentOptions query_;
  PercentEncoder encoder_;    // For the current part.
  std::string text_;          // Input of the current part that is not yet encoded.
  std::uint64_t offset_ = 0;  // Of the first byte of `text_`.
  std::uint64_t fed_ = 0;     // Bytes given to `encoder_`.
  detail::Backlog backlog_;
  Faults faults_;
};

[[nodiscard]] std::string encode_url(std::string_view url, UrlOptions options = {});

/// A `data:` URL in, its body out. Where a browser would refuse the URL it returns `malformed`, and ignores the rest.
/// https://fetch.spec.whatwg.org/#data-url-processor
class DataUrlDecoder final : public Stage {
 public:
  Progress run(std::string_view in, std::span<char> out, bool last) override;
  [[nodiscard]] Faults faults() const noexcept override { return faults_; }
  /// Known before the first byte of the body is written.
  [[nodiscard]] const std::optional<MimeType>& type() const noexcept { return type_; }

  /// A URL is also refused if this many bytes come before its comma, or are blanks in a row.
  static constexpr std::size_t max_held = 65536;

 private:
  bool take(char byte);
  bool end_header();
  bool add_body(std::string_view text, bool ends);
  bool add_base64(char byte);

  std::optional<MimeType> type_;
  std::string held_;    // The header; later, blanks that count only if more follows.
  std::string escape_;  // The start of what may be a percent-escape.
  bool base64_ = false, finished_ = false, failed_ = false;
  std::uint32_t bits_ = 0;
  std::uint8_t digits_ = 0, padding_ = 0;  // In the current group of four.
  std::uint64_t offset_ = 0;
  detail::Backlog backlog_;
  Faults faults_;
};

struct DataUrl {
  MimeType type;
  std::string body;
};
[[nodiscard]] std::optional<DataUrl> parse_data_url(std::string_view url);

/// The value of a header parameter such as `filename*=`. https://www.rfc-editor.org/rfc/rfc8187
struct ExtendedValue {
  std::string text;      ///< UTF-8. As a file name it is the sender's word: it may hold `/` or `..`.
  std::string language;  ///< A BCP 47 tag, or empty.
};

/// Reads `charset'language'text`. Empty if the syntax is wrong, the charset unknown, or the bytes malformed.
[[nodiscard]] std::optional<ExtendedValue> parse_extended_value(std::string_view value);
/// Throws `std::invalid_argument` if the language holds more than letters, digits and hyphens.
[[nodiscard]] std::string serialize_extended_value(const ExtendedValue& value);

}  // namespace charsift
