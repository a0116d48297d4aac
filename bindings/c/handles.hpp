#pragma once

#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/charsift.h"
#include "charsift/document_repair.hpp"
#include "charsift/escape.hpp"
#include "charsift/percent.hpp"
#include "charsift/transcode.hpp"

// NOLINTBEGIN(readability-identifier-naming): the names are those of the C header.
struct charsift_result {
  charsift_status status = CHARSIFT_OK;
  std::string message, data;
  std::uint64_t fault_count = 0, fault_offset = 0;
  std::string encoding, source, language, type;
  double confidence = 0;
  bool ascii = false, binary = false;
  std::vector<const char*> warnings, warning_codes;
  std::vector<charsift_alternative> alternatives;
  std::vector<charsift_evidence> evidence;
  std::vector<charsift_finding> findings;
  std::vector<charsift_change> changes;
  std::forward_list<std::string> kept;  // What the lists point to.

  const char* keep(std::string_view text) { return kept.emplace_front(text).c_str(); }
};

struct charsift_options {
  charsift::TranscodeOptions transcode;
  std::optional<charsift::Malformed> errors;  // Its default depends on the function.
  std::optional<charsift::WriteBom> bom;
  bool target_implies_bom = false;
  charsift::RepairOptions repair;
  std::string original, lexicon;  // What `repair` points to.
  std::optional<charsift::Syntax> syntax;
  std::vector<std::string> fields;
  bool lists_changes = false;
  std::vector<std::string> select, ignore;
  charsift::EscapeOptions escape;
  charsift::PercentSet set = charsift::PercentSet::component;
  charsift_result first_error;
};
// NOLINTEND(readability-identifier-naming)

namespace charsift::capi {

/// Gives `result` the status and message of the exception that is being handled.
void take_exception(charsift_result& result) noexcept;

void take_decision(charsift_result& result, const Decision& decision);
void take_report(charsift_result& result, const TranscodeReport& report, Encoding target);

/// The defaults for null. Throws the options' first error.
[[nodiscard]] const charsift_options& checked(const charsift_options* options);
[[nodiscard]] TranscodeOptions for_converting(const charsift_options& options);

[[nodiscard]] inline std::string_view input(const void* bytes, std::size_t size) {
  if (bytes == nullptr && size > 0) throw std::invalid_argument("the input is NULL, but its size is not 0");
  return bytes == nullptr ? "" : std::string_view(static_cast<const char*>(bytes), size);
}

}  // namespace charsift::capi
