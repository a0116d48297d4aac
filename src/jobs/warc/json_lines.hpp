#pragma once

#include <string>
#include <string_view>

#include "jobs/warc/row.hpp"
#include "os/buffer.hpp"

namespace charsift::warc {

/// Writes one file's rows as JSON Lines, many times as fast as a general JSON library.
class JsonLines {
 public:
  explicit JsonLines(std::string_view file_name);

  void append(const Row& row, std::string_view text, os::Buffer& out) const;

 private:
  std::string file_members_;
};

}  // namespace charsift::warc
