#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "charsift/sniff.hpp"
#include "os/file.hpp"

// Reading what is checked from disk.
namespace charsift::checking {

/// The whole file; nothing if its start shows that it is binary. Throws `os::Error` above 1 GiB.
[[nodiscard]] std::optional<std::string> read_unless_binary(os::File& file, const SniffOptions& source);

/// The file that `href` names, seen from the page at `page_path`, if there is one. An address that starts with a slash
/// is tried in each folder above the page, since the site's root is not known.
[[nodiscard]] std::optional<std::string> read_linked_file(const std::string& page_path, std::string_view href);

/// The path of that file.
[[nodiscard]] std::optional<std::string> find_linked_file(const std::string& page_path, std::string_view href);

}  // namespace charsift::checking
