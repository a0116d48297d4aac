#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>

namespace charsift {

/// Gives `write` room for `size` more bytes at the end of `text`, and keeps as many as it returns. Unlike `resize`, it
/// does not clear the room first, which takes as long as a copy would. `write` must not throw.
void append_in_place(std::string& text, std::size_t size, const std::function<std::size_t(std::span<char>)>& write);

}  // namespace charsift
