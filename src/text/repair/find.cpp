#include "text/repair/find.hpp"

#include "base/simd/scan.hpp"
#include "text/repair/window_repairer.hpp"

namespace charsift::repair {

std::vector<Mojibake> find_mojibake(std::string_view text) {
  std::vector<Mojibake> found;
  if (simd::ascii_prefix(text) == text.size()) return found;
  WindowRepairer repairer(Settings{});
  for (std::size_t offset = 0; offset < text.size();) {
    const std::string_view rest = text.substr(offset);
    const WindowRepairs& repairs = repairer.repair(rest.substr(0, window_size), rest.size() <= window_size);
    for (const Patch& patch : repairs.patches) {
      const std::string_view after = repairs.replacement(patch);
      found.push_back({{{offset + patch.begin, offset + patch.end}, std::string(after)},
                       std::string(patch.story),
                       after.find("\uFFFD") != after.npos});
    }
    offset += repairs.size;
  }
  return found;
}

}  // namespace charsift::repair
