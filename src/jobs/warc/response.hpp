#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace charsift::warc {

/// An HTTP response as a crawler stored it. Repeated fields are joined with ", ".
struct Response {
  std::optional<std::uint16_t> status;
  std::string content_type, content_codings, transfer_codings, content_range;
  std::optional<std::uint64_t> content_length;
  std::string_view body;
  bool head_is_whole = true;

  /// Whether it is a 206 that has less than the whole resource.
  [[nodiscard]] bool is_part() const;
};

/// Nothing unless `block` starts with a status line.
[[nodiscard]] std::optional<Response> read_response(std::string_view block);

}  // namespace charsift::warc
