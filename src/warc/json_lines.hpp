#pragma once

#include <string>
#include <string_view>

#include "io/buffer.hpp"
#include "warc/row.hpp"

namespace charsift::warc {

/// Writes one file's rows as JSON Lines, many times as fast as a general JSON library.
class JsonLines {
 public:
  explicit JsonLines(std::string_view file_name);

  void append(const Row& row, std::string_view text, io::Buffer& out) const;

 private:
  std::string file_members_;
};

}  // namespace charsift::warc
