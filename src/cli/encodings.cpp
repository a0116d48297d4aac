#include <fmt/format.h>
#include <fmt/ranges.h>

#include <memory>

#include "base/families.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "report/json.hpp"
#include "report/words/words.hpp"

namespace charsift::cli {
namespace {

using report::Json;

struct EncodingsArguments {
  std::vector<std::string> names;
  bool json = false;
};

std::string_view status_of(Encoding encoding) {
  constexpr std::string_view words[] = {"standard", "subset", "replaced", "forbidden", "unsupported"};
  return words[static_cast<std::size_t>(web_status(encoding))];
}

std::string note_on(Encoding encoding) {
  if (encoding == Encoding::utf_8) return "the only encoding for new documents";
  if (encoding == Encoding::replacement) return "turns a whole document into one U+FFFD; cannot be written";
  if (is_utf32(encoding)) return "HTML forbids it: its byte order mark cannot be told from UTF-16's";
  if (encoding == Encoding::cesu_8) return "HTML forbids it: it is a second spelling of UTF-8, which filters miss";
  switch (web_status(encoding)) {
    case WebStatus::standard:
      return "legacy; every browser reads it";
    case WebStatus::subset:
      return fmt::format("written strictly; read as {}, as browsers do", name(read_as(encoding)));
    case WebStatus::replaced:
      return "browsers show only U+FFFD: its shift states can hide markup from filters";
    case WebStatus::forbidden:
      return "HTML forbids it: bytes that look harmless as ASCII can spell markup";
    default:
      return "browsers do not know it";
  }
}

Json to_json(Encoding encoding) {
  return {{"name", name(encoding)},
          {"labels", labels(encoding)},
          {"mime_name", report::text_or_null(mime_name(encoding))},
          {"status", status_of(encoding)},
          {"read_as", name(read_as(encoding))},
          {"note", note_on(encoding)}};
}

std::string table_row(std::string_view first, std::string_view mime, std::string_view status, std::string_view note) {
  return fmt::format("{:<20}{:<20}{:<13}{}\n", first, mime.empty() ? "-" : mime, status, note);
}

std::string details(Encoding encoding) {
  const std::string_view mime = mime_name(encoding);
  const auto own_labels = labels(encoding);
  return fmt::format("{}\n  MIME name   {}\n  on the web  {}: {}\n  labels      {}\n", name(encoding),
                     mime.empty() ? "none" : mime, status_of(encoding), note_on(encoding),
                     own_labels.empty() ? "none" : fmt::to_string(fmt::join(own_labels, " ")));
}

Exit run(const EncodingsArguments& arguments) {
  std::string text;
  for (const std::string& typed : arguments.names) {
    const Encoding encoding = options::encoding(typed);
    text += arguments.json ? report::json_line(to_json(encoding)) : details(encoding);
  }
  if (arguments.names.empty()) {
    if (!arguments.json) text = table_row("NAME", "MIME NAME", "ON THE WEB", "NOTE");
    for (const Encoding encoding : all_encodings()) {
      text += arguments.json ? report::json_line(to_json(encoding))
                             : table_row(name(encoding), mime_name(encoding), status_of(encoding), note_on(encoding));
    }
  }
  Output output;
  output.write(text);
  output.commit();
  return Exit::done;
}

}  // namespace

void add_encodings(Parser& root) {
  const auto arguments = std::make_shared<EncodingsArguments>();
  Parser command = root.command("encodings", "List the encodings, or show one's labels and standing on the web",
                                "  charsift encodings\n"
                                "  charsift encodings cp932\n"
                                "  charsift encodings --json utf-7");
  command.positionals("NAME", "Any name or label", arguments->names);
  add_json_options(command, arguments->json);
  command.on_run([arguments] { return run(*arguments); });
}

}  // namespace charsift::cli
