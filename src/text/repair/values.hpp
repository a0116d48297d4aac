#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "text/repair/repairs.hpp"
#include "text/repair/settings.hpp"

namespace charsift::repair {

/// Repairs separate values that share one body of evidence, such as the cells of a column. A value is plain text of any
/// length: the caller has removed its quotes and escapes, and keeps binary values away. A repair may add quotes,
/// delimiters and line ends, so the caller escapes the result again.
///
/// Memory is bounded, and next to none is taken until a value holds more than ASCII. The result depends only on the
/// sample and on the values so far.
class ValueRepairer {
 public:
  /// `options.legacy` is the claim for bytes that are not UTF-8. Throws as `checked` does.
  explicit ValueRepairer(const Settings& settings = {});
  ValueRepairer(ValueRepairer&&) noexcept;
  ValueRepairer& operator=(ValueRepairer&&) noexcept;
  ~ValueRepairer();

  /// Learns from values that are still to be repaired, so that the first ones gain from the later ones. A few hundred
  /// with more than ASCII are enough, and of more only some are read. It may be called again for each batch.
  void learn(std::span<const std::string_view> sample);

  /// The result is valid until the next call, and is `empty` for a clean value.
  const Repairs& repair(std::string_view value);

 private:
  class State;
  State& state();

  Settings settings_;
  std::unique_ptr<State> state_;
  Repairs none_;
};

}  // namespace charsift::repair
