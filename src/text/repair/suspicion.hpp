#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "text/repair/judge.hpp"

namespace charsift::repair {

/// Finds the words whose passage is worth judging. Correct text has many signs, but in few different words, so those
/// that proved innocent are remembered.
class Suspicion {
 public:
  /// The offset in well-formed `text` of the first suspicious sign from `from` on, or else its size.
  std::size_t find(std::string_view text, std::size_t from);

 private:
  bool is_suspicious(std::string_view word, bool cut, Signs signs);

  Judge judge_;
  std::u32string word_;
  std::vector<std::uint64_t> innocent_;  // Hashes.
  std::size_t judged_ = 0;
};

}  // namespace charsift::repair
