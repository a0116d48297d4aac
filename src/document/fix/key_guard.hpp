#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "charsift/stage.hpp"

namespace charsift::fixing {

/// Finds the repairs that would give an object or a map the same key twice, of which a parser keeps only one.
class KeyGuard {
 public:
  /// Takes the keys in order. `number` is that of the key's object, and not 0; `depth` objects are open. `range` is the
  /// key's place in the document, `before` its text and `after` the repair of that.
  /// Returns the place of a key that must keep its text: this one, or an earlier one.
  std::optional<ByteRange> add(std::uint64_t number, std::size_t depth, ByteRange range, std::string_view before,
                               std::string_view after);

 private:
  struct Key {
    std::size_t hash_before;
    ByteRange range;
  };
  /// The latest at one depth.
  struct Object {
    std::uint64_t number = 0;
    std::unordered_map<std::size_t, Key> keys;  // By the hash of their repair.
  };

  std::vector<Object> objects_;
  std::size_t key_count_ = 0;
};

}  // namespace charsift::fixing
