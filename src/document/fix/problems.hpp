#pragma once

#include <optional>
#include <string>
#include <vector>

#include "charsift/document_repair.hpp"
#include "document/fix/labels.hpp"

namespace charsift::fixing {

/// What the user must know of a document's repair, besides what a `RepairReport` has.
struct Problems {
  Places malformed;       ///< Only where that may have kept something from being repaired.
  Places withheld;        ///< Repairs that would have changed the structure.
  Places duplicate_keys;  ///< Keys that a repair has made equal.
  Places undecoded;       ///< Legacy bytes outside the fields.
  std::vector<std::string> missing_fields;
  bool has_no_field = false;  ///< All are missing.
  std::optional<OwnLabel> false_label;
  bool is_changed_dump = false;
};

[[nodiscard]] std::vector<RepairWarning> word_problems(const Problems& problems, Syntax syntax);

/// The code of the warning for `has_no_field`, which the front ends treat as a failure.
inline constexpr std::string_view no_field_found = "no-field-found";

}  // namespace charsift::fixing
