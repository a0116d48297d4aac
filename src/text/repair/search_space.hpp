#pragma once

#include <memory>
#include <optional>

#include "text/repair/catalog.hpp"
#include "text/repair/settings.hpp"
#include "text/repair/weights.hpp"

namespace charsift::repair {

/// Which misreadings are tried, and how they are weighed.
class SearchSpace {
 public:
  /// For settings that are `checked`.
  explicit SearchSpace(const Settings& settings);

  [[nodiscard]] const Catalog& catalog() const noexcept { return *catalog_; }
  [[nodiscard]] const Weights& weights() const noexcept { return *weights_; }

  [[nodiscard]] bool may_have_written(CodecId id) const noexcept { return written_[id]; }
  [[nodiscard]] bool may_have_read(CodecId id) const noexcept { return read_[id]; }
  [[nodiscard]] bool allows(Misreading m) const noexcept { return written_[m.written] && read_[m.read]; }

  /// The sides that the user named.
  std::optional<CodecId> named_written, named_read;
  [[nodiscard]] bool is_named() const noexcept { return named_written || named_read; }

 private:
  std::unique_ptr<Catalog> own_catalog_;
  const Catalog* catalog_;
  const Weights* weights_;
  CodecSet written_, read_;
};

}  // namespace charsift::repair
