#include "jobs/warc/json_lines.hpp"

#include "base/ascii.hpp"
#include "base/quote.hpp"
#include "base/simd/text_json.hpp"
#include "charsift/decoder.hpp"

namespace charsift::warc {
namespace {

void append_string(std::string_view text, os::Buffer& out) {
  out.append("\"");
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, 65536);
    const simd::TextRun run = simd::json_escape_run(piece, out.room(2 * piece.size() + 256));
    out.commit(run.written);
    text.remove_prefix(run.read);
  }
  out.append("\"");
}

void append_or_null(std::string_view text, os::Buffer& out) {
  text.empty() ? out.append("null") : append_string(text, out);
}

}  // namespace

JsonLines::JsonLines(std::string_view file_name) {
  os::Buffer out;
  out.append(R"(,"file":)");
  const Result name = decode(file_name, Encoding::utf_8, {.bom = Bom::keep});
  append_string(name.text, out);
  if (name.faults.count > 0) {
    out.append(R"(,"path_hex":)");
    append_string(lowercase(hex_bytes(file_name, "")), out);
  }
  file_members_ = out.view();
}

void JsonLines::append(const Row& row, std::string_view text, os::Buffer& out) const {
  const auto key = [&out](std::string_view spelling) -> os::Buffer& {
    out.append(spelling);
    return out;
  };
  append_or_null(row.url, key(R"({"url":)"));
  append_or_null(row.record_id, key(R"(,"record_id":)"));
  append_or_null(row.date, key(R"(,"date":)"));
  out.append(file_members_);
  key(R"(,"offset":)").append(std::to_string(row.offset));
  key(R"(,"status":)").append(row.status ? std::to_string(*row.status) : "null");
  append_or_null(row.content_type, key(R"(,"content_type":)"));
  append_string(name(row.encoding), key(R"(,"encoding":)"));
  append_string(name(row.source), key(R"(,"source":)"));
  key(R"(,"contradicted":)").append(row.contradicted ? "true" : "false");
  key(R"(,"replacements":)").append(std::to_string(row.replacements));
  key(R"(,"truncated":)").append(row.truncated ? "true" : "false");
  append_string(text, key(R"(,"text":)"));
  out.append("}\n");
}

}  // namespace charsift::warc
