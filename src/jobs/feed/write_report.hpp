#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "base/position.hpp"

namespace charsift::feed {

/// Something that keeps a document from being written.
struct Problem {
  enum class Kind : std::uint8_t {
    unmapped,
    illegal,  ///< XML allows the character in no spelling. Its number may be a surrogate, or 0x110000 for any higher.
    no_reference,     ///< It stands where no reference is read; `detail` says where, as "in a comment".
    unknown_entity,   ///< `detail` is the reference.
    not_well_formed,  ///< `detail` says how.
  };
  Kind kind;
  char32_t character = 0;
  std::string detail;
  Position position;
};

/// A document's problems in order, each once a line. Memory is bounded: of very many, repeats are only counted.
class Problems {
 public:
  static constexpr std::size_t most_repeats = 10000, most_listed = 50000;

  void add(Problem problem);

  [[nodiscard]] bool empty() const noexcept { return listed_.empty(); }
  [[nodiscard]] const std::vector<Problem>& listed() const noexcept { return listed_; }
  [[nodiscard]] std::uint64_t unlisted() const noexcept { return unlisted_; }

 private:
  std::vector<Problem> listed_;
  std::map<std::tuple<Problem::Kind, char32_t, std::string>, std::uint64_t> latest_lines_;
  std::uint64_t unlisted_ = 0;
};

/// How often something was done, and where first.
struct Occurrences {
  std::uint64_t count = 0;
  char32_t character = 0;
  Position first;
};

struct WriteReport {
  Problems problems;
  Occurrences mapped;
  Occurrences escaped;               ///< Unmapped characters that were written as references.
  Occurrences unverified;            ///< Entities that were kept because an external DTD may declare them.
  std::optional<Position> mojibake;  ///< The first passage that looks like it.
  bool fragment = false;             ///< It has no prolog, and not one root element.
  bool is_markup = true;             ///< It starts with `<`.
  bool mislabelled = false;  ///< It is UTF-8, but was read in the legacy encoding that it or its header declares.
};

}  // namespace charsift::feed
