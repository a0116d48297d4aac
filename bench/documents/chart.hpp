#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace charsift::bench {

/// Speeds are in GB/s of input.
struct Bar {
  std::string name;
  double ours, peer;
};

void write_chart(std::span<const Bar> bars, const std::filesystem::path& path);

}  // namespace charsift::bench
