#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "base/ascii.hpp"
#include "base/quote.hpp"
#include "base/whole_text.hpp"
#include "charsift/decoder.hpp"

namespace charsift::report {

using Json = nlohmann::ordered_json;

/// One object on one line. Bytes that are not UTF-8 become U+FFFD.
inline std::string json_line(const Json& object) {
  return object.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// An object with the key `path`, and `path_hex` too if JSON cannot hold the name exactly.
inline Json object_with_path(std::string_view path) {
  Json object = {{"path", path}};
  if (!is_valid_utf8(path)) object["path_hex"] = lowercase(hex_bytes(path, ""));
  return object;
}

inline Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

}  // namespace charsift::report
