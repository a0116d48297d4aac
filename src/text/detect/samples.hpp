#pragma once

#include <span>
#include <string_view>

#include "charsift/detect.hpp"

namespace charsift::detection {

/// Gives each candidate one line of text around the first place where it differs from the best one.
void add_samples(std::string_view bytes, std::span<Candidate> candidates);

}  // namespace charsift::detection
