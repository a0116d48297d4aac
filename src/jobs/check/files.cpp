#include "jobs/check/files.hpp"

#include "base/ascii.hpp"
#include "charsift/check.hpp"
#include "charsift/percent.hpp"
#include "os/file_system.hpp"

namespace charsift::checking {

std::optional<std::string> read_unless_binary(os::File& file, const SniffOptions& source) {
  constexpr std::size_t largest = std::size_t{1} << 30, telling_size = 32768;
  const auto stated_size = static_cast<std::size_t>(file.status().size);
  std::string bytes;
  bool is_text = false;
  for (std::string_view chunk = file.read(); !chunk.empty(); chunk = file.read()) {
    bytes += chunk;
    if (!is_text && bytes.size() >= telling_size) {
      const std::string_view start = std::string_view(bytes).substr(0, telling_size);
      if (start.find('\0') != std::string_view::npos && check(start, {.source = source}).binary) return std::nullopt;
      is_text = true;
      if (stated_size <= largest) bytes.reserve(stated_size);
    }
    if (is_text && std::max(bytes.size(), stated_size) > largest) {
      throw os::Error(file.name() +
                      ": cannot check: it is larger than 1 GiB; charsift decode --errors fail reads any size");
    }
  }
  return bytes;
}

std::optional<std::string> find_linked_file(const std::string& page_path, std::string_view href) {
  href = trim(href);
  const std::string_view address = take_until(href, "?#");
  if (address.starts_with("//") || address.find(':') != std::string_view::npos) return std::nullopt;
  const std::string relative = percent_decode(trim_start(address, "/"));
  for (std::string folder = os::absolute_path(page_path); folder.find('/') != std::string::npos;) {
    folder.resize(folder.rfind('/'));
    std::string path = (folder + '/').append(relative);
    if (os::is_readable_file(path)) return path;
    if (!address.starts_with('/')) break;
  }
  return std::nullopt;
}

std::optional<std::string> read_linked_file(const std::string& page_path, std::string_view href) {
  const auto path = find_linked_file(page_path, href);
  if (!path) return std::nullopt;
  os::File file = os::File::open(*path);
  return read_unless_binary(file, {.type = DocumentType::css});
}

}  // namespace charsift::checking
