#include "text/repair/values.hpp"

#include "base/simd/scan.hpp"
#include "text/repair/mender.hpp"

namespace charsift::repair {

class ValueRepairer::State : public Mender {
 public:
  using Mender::Mender;
};

ValueRepairer::ValueRepairer(const Settings& settings) : settings_(checked(settings)) {}
ValueRepairer::ValueRepairer(ValueRepairer&&) noexcept = default;
ValueRepairer& ValueRepairer::operator=(ValueRepairer&&) noexcept = default;
ValueRepairer::~ValueRepairer() = default;

ValueRepairer::State& ValueRepairer::state() {
  if (!state_) state_ = std::make_unique<State>(settings_);
  return *state_;
}

void ValueRepairer::learn(std::span<const std::string_view> sample) {
  std::string lines;
  for (const std::string_view value : sample) {
    if (lines.size() < window_size && simd::ascii_prefix(value) < value.size()) lines.append(value) += '\n';
  }
  if (!lines.empty()) state().mend(lines, true);
}

const Repairs& ValueRepairer::repair(std::string_view value) {
  if (!settings_.options.references && simd::ascii_prefix(value) == value.size()) return none_;
  return state().mend(value, true);
}

}  // namespace charsift::repair
