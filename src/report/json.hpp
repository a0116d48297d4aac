#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "base/ascii.hpp"
#include "base/quote.hpp"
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
  if (valid_utf8_prefix(path).size() < path.size()) object["path_hex"] = lowercase(hex_bytes(path, ""));
  return object;
}

}  // namespace charsift::report
