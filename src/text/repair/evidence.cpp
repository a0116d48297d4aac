#include "text/repair/evidence.hpp"

#include <algorithm>
#include <cmath>

#include "text/repair/cost.hpp"

namespace charsift::repair {

Leaning::Leaning(const Counts& counts) noexcept {
  for (std::size_t i = 0; i < misreading_count; ++i) {
    if (counts.sure[i] < 1.5) continue;  // One passage may be an accident.
    const double garbled = counts.sure[i] + counts.weak[i];
    const double others = std::max(counts.passages - garbled, 0.0);
    // Any bytes are text in some legacy encoding, but few are UTF-8.
    const double caution = misreadings[i].family == Family::legacy ? 5 : 2;
    // The odds against, doubled because the model overstates its own.
    const double threshold = 2 * std::log((others + 1) / counts.sure[i]) + caution;
    discount[i] = std::max(nats(misreadings[i].threshold - threshold), 0);
    if (garbled > others / 4) assumed |= 1U << i;
  }
}

bool Leaning::is_far_from(const Leaning& other) const noexcept {
  return assumed != other.assumed || !std::ranges::equal(discount, other.discount, [](int left, int right) {
           return std::abs(left - right) < nats(4);
         });
}

}  // namespace charsift::repair
