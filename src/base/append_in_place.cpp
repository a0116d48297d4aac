// This file alone is compiled as C++23, where the compiler has that.

#include "base/append_in_place.hpp"

namespace charsift {

void append_in_place(std::string& text, std::size_t size, const std::function<std::size_t(std::span<char>)>& write) {
  const std::size_t kept = text.size();
  const auto fill = [&](char* data, std::size_t /*room*/) { return kept + write({data + kept, size}); };
#ifdef __cpp_lib_string_resize_and_overwrite
  text.resize_and_overwrite(kept + size, fill);
#else
  text.resize(kept + size);
  text.resize(fill(text.data(), text.size()));
#endif
}

}  // namespace charsift
