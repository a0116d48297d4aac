#include <fmt/format.h>

#include <algorithm>
#include <new>

#include "base/quote.hpp"
#include "document/warnings.hpp"
#include "handles.hpp"

namespace charsift::capi {
namespace {

const charsift_result& or_no_memory(const charsift_result* result) noexcept {
  static const charsift_result no_memory{.status = CHARSIFT_NO_MEMORY};
  return result != nullptr ? *result : no_memory;
}

template <typename Item>
const Item* item_or_null(const std::vector<Item>& items, std::size_t index) noexcept {
  return index < items.size() ? &items[index] : nullptr;
}

const char* string_or_null(const std::vector<const char*>& strings, std::size_t index) noexcept {
  return index < strings.size() ? strings[index] : nullptr;
}

void add_faults(charsift_result& result, const Tally& faults) {
  if (faults.count == 0) return;
  result.fault_offset =
      result.fault_count == 0 ? faults.first.offset : std::min(result.fault_offset, faults.first.offset);
  result.fault_count += faults.count;
}

std::string explain(const TranscodeFailure& failure, Encoding source, Encoding target) {
  const auto character = static_cast<std::uint32_t>(failure.place.character);
  if (failure.cause == TranscodeFailure::Cause::malformed) {
    return fmt::format("{} is not valid in {}; check the encoding, or set errors to replace",
                       hex_bytes(failure.place.bytes, " "), name(source));
  }
  if (failure.cause == TranscodeFailure::Cause::too_many_marks) return "too many combining marks in a row to normalize";
  if (failure.obstacle.empty())
    return fmt::format("{} lacks U+{:04X}; the option unmappable says what to write", name(target), character);
  return fmt::format("{} lacks U+{:04X}, and no escape is read {}", name(target), character, failure.obstacle);
}

}  // namespace

void take_exception(charsift_result& result) noexcept {
  try {
    try {
      throw;
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::invalid_argument& error) {
      result = {.status = CHARSIFT_INVALID_ARGUMENT, .message = error.what()};
    } catch (const std::exception& error) {
      result = {.status = CHARSIFT_FAILED, .message = error.what()};
    } catch (...) {
      result = {.status = CHARSIFT_FAILED, .message = "the sink threw an exception"};
    }
  } catch (const std::bad_alloc&) {
    result = {.status = CHARSIFT_NO_MEMORY};
  }
}

void take_decision(charsift_result& result, const Decision& decision) {
  result.encoding = name(decision.encoding);
  result.source = name(decision.source);
  result.language = decision.language;
  result.confidence = decision.confidence;
  result.binary = decision.binary;
  result.ascii = decision.ascii;
  result.type = name(decision.type);
  for (const std::string& warning : loading::word_warnings(decision, binding_vocabulary))
    result.warnings.push_back(result.keep(warning));
  for (const WarningCode& code : decision.warning_codes) result.warning_codes.push_back(result.keep(code.name));
  for (const Candidate& other : decision.alternatives) {
    result.alternatives.push_back(
        {result.keep(name(other.encoding)), other.confidence, result.keep(other.language), result.keep(other.sample)});
  }
  for (const auto& [source, label, encoding, offset, note] : decision.evidence) {
    result.evidence.push_back({result.keep(name(source)), result.keep(label),
                               result.keep(encoding ? name(*encoding) : ""),
                               offset ? static_cast<std::int64_t>(*offset) : -1, result.keep(note)});
  }
}

void take_report(charsift_result& result, const TranscodeReport& report, Encoding target) {
  take_decision(result, report.decision);
  for (const Tally* faults : {&report.malformed, &report.approximated, &report.lost}) add_faults(result, *faults);
  if (const auto& failure = report.failure) {
    add_faults(result, {1, failure->place});
    result.status = failure->cause == TranscodeFailure::Cause::malformed ? CHARSIFT_MALFORMED : CHARSIFT_UNMAPPABLE;
    result.message =
        fmt::format("byte {}: {}", failure->place.offset, explain(*failure, report.decision.encoding, target));
  }
}

}  // namespace charsift::capi

using charsift::capi::item_or_null, charsift::capi::or_no_memory, charsift::capi::string_or_null;

charsift_status charsift_result_status(const charsift_result* result) { return or_no_memory(result).status; }

const char* charsift_result_message(const charsift_result* result) {
  return charsift_result_status(result) == CHARSIFT_NO_MEMORY ? "out of memory" : or_no_memory(result).message.c_str();
}

const char* charsift_result_data(const charsift_result* result) { return or_no_memory(result).data.c_str(); }
size_t charsift_result_size(const charsift_result* result) { return or_no_memory(result).data.size(); }
uint64_t charsift_result_fault_count(const charsift_result* result) { return or_no_memory(result).fault_count; }
uint64_t charsift_result_fault_offset(const charsift_result* result) { return or_no_memory(result).fault_offset; }
const char* charsift_result_encoding(const charsift_result* result) { return or_no_memory(result).encoding.c_str(); }
const char* charsift_result_source(const charsift_result* result) { return or_no_memory(result).source.c_str(); }
double charsift_result_confidence(const charsift_result* result) { return or_no_memory(result).confidence; }
const char* charsift_result_language(const charsift_result* result) { return or_no_memory(result).language.c_str(); }
int charsift_result_binary(const charsift_result* result) { return or_no_memory(result).binary ? 1 : 0; }
const char* charsift_result_type(const charsift_result* result) { return or_no_memory(result).type.c_str(); }
int charsift_result_ascii(const charsift_result* result) { return or_no_memory(result).ascii ? 1 : 0; }

const char* charsift_result_warning(const charsift_result* result, size_t index) {
  return string_or_null(or_no_memory(result).warnings, index);
}

const char* charsift_result_warning_code(const charsift_result* result, size_t index) {
  return string_or_null(or_no_memory(result).warning_codes, index);
}

const charsift_alternative* charsift_result_alternative(const charsift_result* result, size_t index) {
  return item_or_null(or_no_memory(result).alternatives, index);
}

const charsift_evidence* charsift_result_evidence(const charsift_result* result, size_t index) {
  return item_or_null(or_no_memory(result).evidence, index);
}

const charsift_finding* charsift_result_finding(const charsift_result* result, size_t index) {
  return item_or_null(or_no_memory(result).findings, index);
}

const charsift_change* charsift_result_change(const charsift_result* result, size_t index) {
  return item_or_null(or_no_memory(result).changes, index);
}

void charsift_result_free(charsift_result* result) { delete result; }
