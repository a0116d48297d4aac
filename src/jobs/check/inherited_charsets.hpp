#pragma once

#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/sniff.hpp"

namespace charsift::checking {

/// The encodings that style sheets take from the pages that are checked with them. May be used by several threads.
class InheritedCharsets {
 public:
  /// Both arguments must outlive it. The pages are read only once a style sheet needs them.
  InheritedCharsets(const std::vector<std::string>& paths, const SniffOptions& source)
      : paths_(paths), source_(source) {}

  /// The label, if `bytes`, from `path`, is a style sheet that is not UTF-8 and all that link to it agree; else empty.
  [[nodiscard]] std::string of(const std::string& path, std::string_view bytes);

 private:
  void lend(const std::string& path, SniffOptions source);

  const std::vector<std::string>& paths_;
  const SniffOptions& source_;
  std::once_flag has_read_pages_;
  std::map<std::string, std::string> by_real_path_;
};

}  // namespace charsift::checking
