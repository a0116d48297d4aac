#include "text/repair/find.hpp"

#include "base/simd/scan.hpp"
#include "text/repair/mender.hpp"

namespace charsift::repair {

std::vector<Mojibake> find_mojibake(std::string_view text) {
  std::vector<Mojibake> found;
  if (simd::ascii_prefix(text) == text.size()) return found;
  Mender mender(Settings{});
  for (std::size_t offset = 0; offset < text.size();) {
    const std::string_view rest = text.substr(offset);
    const Mended& mended = mender.mend(rest.substr(0, window_size), rest.size() <= window_size);
    for (const Patch& patch : mended.patches) {
      const std::string_view after = mended.replacement(patch);
      found.push_back({{{offset + patch.begin, offset + patch.end}, std::string(after)},
                       std::string(patch.story),
                       after.find("\uFFFD") != after.npos});
    }
    offset += mended.size;
  }
  return found;
}

}  // namespace charsift::repair
