#include "text/repair/values.hpp"

#include "base/simd/scan.hpp"
#include "base/simd/validate.hpp"
#include "text/repair/text_repairer.hpp"

namespace charsift::repair {

class ValueRepairer::State {
 public:
  explicit State(const Settings& settings) : text(settings) {}

  TextRepairer text;
  Repairs repairs;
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
  if (std::ranges::all_of(sample, [](std::string_view value) { return simd::ascii_prefix(value) == value.size(); }))
    return;
  state().text.learn(sample);
  state_->text.passages().rest();
}

const Repairs& ValueRepairer::repair(std::string_view value) {
  if (!settings_.options.references && simd::ascii_prefix(value) == value.size()) return none_;
  auto& [text, repairs] = state();
  PassageRepairer& passages = text.passages();
  const std::size_t valid_size = simd::valid_utf8_size(value);
  const bool has_strays = valid_size < value.size();
  if (has_strays) {
    passages.strays().survey(value);
  } else {
    passages.strays().count_well_formed();
  }
  // One long value must not keep its memory for the life of the column.
  if (repairs.text.capacity() > 4 * longest_passage) repairs = {};
  repairs.clear();
  if (has_strays || passages.wants_every_passage() || passages.find_trouble(value, 0) < value.size()) {
    text.repair(
        {.bytes = value, .limit = value.size(), .valid_size = valid_size, .has_strays = has_strays, .is_value = true},
        repairs);
    passages.rest();
  } else {
    passages.earn_time(value.size());
  }
  list_lost_characters(value, repairs);
  return repairs;
}

}  // namespace charsift::repair
