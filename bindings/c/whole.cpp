#include <fmt/format.h>

#include <new>
#include <utility>

#include "charsift/check.hpp"
#include "charsift/normalize.hpp"
#include "handles.hpp"

// The functions that take a whole input.
namespace charsift::capi {
namespace {

using Work = void(std::string_view in, const charsift_options& options, charsift_result& result);

charsift_result* guarded(Work& work, const void* bytes, std::size_t size, const charsift_options* options) noexcept {
  auto* const result = new (std::nothrow) charsift_result;
  if (result == nullptr) return nullptr;
  try {
    work(input(bytes, size), checked(options), *result);
  } catch (...) {
    take_exception(*result);
  }
  return result;
}

void take_output(charsift_result& result, Result output) {
  result.data = std::move(output.text);
  result.fault_count = output.faults.count;
  result.fault_offset = output.faults.first.begin;
}

void fail_at_fault(charsift_result& result, charsift_status status, std::string_view cause) {
  result.status = status;
  result.message = fmt::format("byte {}: {}", result.fault_offset, cause);
}

void transcode_into(charsift_result& result, std::string_view in, const TranscodeOptions& how) {
  Transcoded output = transcode(in, how);
  result.data = std::move(output.bytes);
  take_report(result, output.report, how.to);
}

void do_sniff(std::string_view in, const charsift_options& options, charsift_result& result) {
  take_decision(result, sniff(in, options.transcode.source));
}

void do_decode(std::string_view in, const charsift_options& options, charsift_result& result) {
  transcode_into(result, in,
                 {.source = options.transcode.source,
                  .malformed = options.errors.value_or(Malformed::replace),
                  .normalize = options.transcode.normalize});
}

void do_convert(std::string_view in, const charsift_options& options, charsift_result& result) {
  transcode_into(result, in, for_converting(options));
}

void do_fix(std::string_view in, const charsift_options& options, charsift_result& result) {
  const auto list = [&result](const Change& change) {
    result.changes.push_back({change.range.begin, change.range.end, change.line, result.keep(change.after),
                              change.after.size(), result.keep(change.story), change.confidence.value_or(0)});
  };
  const std::string& file_name = options.transcode.source.file_name;
  const bool is_document = !file_name.empty() || !options.fields.empty();
  const SyntaxOptions syntax{options.syntax.value_or(is_document ? Syntax::automatic : Syntax::text), file_name,
                             options.fields};
  DocumentRepairer repairer(options.repair, syntax, options.lists_changes ? Repairer::Listener(list) : nullptr);
  take_output(result, run_all(repairer, in));
  result.binary = repairer.report().binary;
  for (const auto& [code, sentence] : repairer.warnings()) {
    result.warning_codes.push_back(result.keep(code));
    result.warnings.push_back(result.keep(sentence));
  }
}

void do_check(std::string_view in, const charsift_options& options, charsift_result& result) {
  const Checked checked = check(in, {options.transcode.source, options.select, options.ignore});
  result.binary = checked.binary;
  for (const Finding& found : checked.findings) {
    result.findings.push_back({result.keep(found.rule), result.keep(name(found.severity)), found.range.begin,
                               found.range.end, found.line, found.column, result.keep(found.message),
                               result.keep(found.advice),
                               found.replacement ? result.keep(*found.replacement) : nullptr});
  }
}

void do_escape(std::string_view in, const charsift_options& options, charsift_result& result) {
  Escaper escaper(options.escape);
  Result output = run_all(escaper, in);
  const Status status = output.status;
  take_output(result, std::move(output));
  if (status == Status::malformed) fail_at_fault(result, CHARSIFT_MALFORMED, "the text is not UTF-8; decode it first");
  if (status == Status::unmappable) {
    const auto character = static_cast<std::uint32_t>(escaper.last_unmappable());
    fail_at_fault(result, CHARSIFT_UNMAPPABLE, fmt::format("no reference can stand for U+{:04X} here", character));
  }
}

void do_unescape(std::string_view in, const charsift_options& options, charsift_result& result) {
  Unescaper unescaper(options.escape.context);
  Result output = run_all(unescaper, in);
  const bool ok = output.ok();
  take_output(result, std::move(output));
  if (!ok) fail_at_fault(result, CHARSIFT_MALFORMED, unescaper.last_error());
}

void do_normalize(std::string_view in, const charsift_options& options, charsift_result& result) {
  result.data = normalize(in, options.transcode.normalize.value_or(Form::nfc));
}

void do_percent_encode(std::string_view in, const charsift_options& options, charsift_result& result) {
  take_output(result,
              run_all(PercentEncoder({options.set, options.transcode.source.from.value_or(Encoding::utf_8)}), in));
}

void do_percent_decode(std::string_view in, const charsift_options& options, charsift_result& result) {
  take_output(result, run_all(PercentDecoder(options.set, options.transcode.source.from), in));
}

}  // namespace
}  // namespace charsift::capi

namespace capi = charsift::capi;

charsift_result* charsift_sniff(const void* bytes, size_t size, const charsift_options* options) {
  return capi::guarded(capi::do_sniff, bytes, size, options);
}

charsift_result* charsift_decode(const void* bytes, size_t size, const charsift_options* options) {
  return capi::guarded(capi::do_decode, bytes, size, options);
}

charsift_result* charsift_convert(const void* bytes, size_t size, const charsift_options* options) {
  return capi::guarded(capi::do_convert, bytes, size, options);
}

charsift_result* charsift_fix(const void* bytes, size_t size, const charsift_options* options) {
  return capi::guarded(capi::do_fix, bytes, size, options);
}

charsift_result* charsift_check(const void* bytes, size_t size, const charsift_options* options) {
  return capi::guarded(capi::do_check, bytes, size, options);
}

charsift_result* charsift_escape(const char* text, size_t size, const charsift_options* options) {
  return capi::guarded(capi::do_escape, text, size, options);
}

charsift_result* charsift_unescape(const char* text, size_t size, const charsift_options* options) {
  return capi::guarded(capi::do_unescape, text, size, options);
}

charsift_result* charsift_normalize(const char* text, size_t size, const charsift_options* options) {
  return capi::guarded(capi::do_normalize, text, size, options);
}

charsift_result* charsift_percent_encode(const char* text, size_t size, const charsift_options* options) {
  return capi::guarded(capi::do_percent_encode, text, size, options);
}

charsift_result* charsift_percent_decode(const char* text, size_t size, const charsift_options* options) {
  return capi::guarded(capi::do_percent_decode, text, size, options);
}
