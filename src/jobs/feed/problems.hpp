#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/position.hpp"
#include "charsift/finding.hpp"

// What keeps a document from being written.
namespace charsift::feed {

namespace rule {
/// `detail` is the repertoire's name.
inline constexpr std::string_view unmapped = "unmapped";
/// XML allows the character in no spelling. Its number may be a surrogate, or 0x110000 for any higher.
inline constexpr std::string_view illegal = "illegal-character";
/// It stands where no reference is read; `detail` says where, as "in a comment".
inline constexpr std::string_view no_reference = "no-reference";
/// `detail` is the reference.
inline constexpr std::string_view unknown_entity = "unknown-entity";
/// `detail` says how.
inline constexpr std::string_view not_well_formed = "not-well-formed";
}  // namespace rule

/// A document's problems in order, each once a line. Memory is bounded: of very many, repeats are only counted.
class Problems {
 public:
  static constexpr std::size_t most_repeats = 10000, most_listed = 50000;

  void add(std::string_view broken_rule, char32_t character, std::string_view detail, Position position = {});

  [[nodiscard]] bool empty() const noexcept { return listed_.empty(); }
  [[nodiscard]] const std::vector<Finding>& listed() const noexcept { return listed_; }
  [[nodiscard]] std::uint64_t unlisted() const noexcept { return unlisted_; }

 private:
  std::vector<Finding> listed_;
  std::map<std::tuple<std::string_view, char32_t, std::string>, std::uint64_t> latest_lines_;
  std::uint64_t unlisted_ = 0;
};

}  // namespace charsift::feed
