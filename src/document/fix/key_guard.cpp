#include "document/fix/key_guard.hpp"

#include <functional>

namespace charsift::fixing {

std::optional<ByteRange> KeyGuard::add(std::uint64_t number, std::size_t depth, ByteRange range,
                                       std::string_view before, std::string_view after) {
  constexpr std::size_t most_keys = 1 << 18;  // Some 16 MB.
  if (objects_.size() <= depth) objects_.resize(depth + 1);
  Object& object = objects_[depth];
  if (object.number != number) {
    key_count_ -= object.keys.size();
    object = {number};
  }
  const std::hash<std::string_view> hash;
  const auto twin = object.keys.find(hash(after));
  if (twin == object.keys.end()) {
    if (key_count_ == most_keys) return std::nullopt;
    ++key_count_;
    object.keys.emplace(hash(after), Key{hash(before), range});
    return std::nullopt;
  }
  if (twin->second.hash_before == hash(before)) return std::nullopt;  // They were the same already.
  return before != after ? range : twin->second.range;
}

}  // namespace charsift::fixing
