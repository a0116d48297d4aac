#pragma once

#include <optional>
#include <string>

#include "charsift/sniff.hpp"
#include "os/file.hpp"
#include "os/http/transport.hpp"

namespace charsift::net {

/// Answers requests from the files below one folder, each in an encoding that the client accepts.
class Site {
 public:
  /// Throws `os::Error` unless `folder` is one. `source` says how to read its files.
  Site(const std::string& folder, SniffOptions source);

  /// Several threads may call it at once.
  [[nodiscard]] Response respond(const Request& request) const;

 private:
  [[nodiscard]] Response respond_to_get(const Request& request) const;
  [[nodiscard]] std::optional<os::File> open(const std::string& path) const;

  std::string root_;  // Absolute, without links, and ending in a slash.
  SniffOptions source_;
};

}  // namespace charsift::net
