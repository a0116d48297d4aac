#include <algorithm>
#include <memory>
#include <set>

#include "base/ascii.hpp"
#include "base/families.hpp"
#include "base/typed_names.hpp"
#include "charsift/decoder.hpp"
#include "cli/commands.hpp"
#include "cli/document_job.hpp"
#include "cli/source_options.hpp"
#include "document/transcode/stale_declaration.hpp"
#include "report/words/words.hpp"

namespace charsift::cli {
namespace {

struct ConvertArguments {
  Batch batch;
  TranscodeOptions options;
  Reporting reporting{.malformed_advice = "use --errors replace (U+FFFD) or -c (drop)"};
  std::string target = "UTF-8";
  std::optional<Malformed> malformed;
  std::optional<Unmappable> unmappable;
  std::optional<WriteBom> bom;
  bool drop = false, list = false;
};

// As iconv -l does, so that scripts can match a whole line.
Exit list_names() {
  Output output;
  std::set<std::string> names;
  for (const Encoding encoding : all_encodings()) {
    for (const std::string_view known : known_names(encoding)) {
      std::string upper(known);
      std::ranges::transform(upper, upper.begin(),
                             [](char c) { return is_alpha(c) ? static_cast<char>(c & ~0x20) : c; });
      names.insert(std::move(upper));
    }
  }
  std::string text;
  for (const std::string& known : names) text += known + (output.is_terminal() ? "\n" : "//\n");
  output.write(text);
  output.commit();
  return Exit::done;
}

WriteBom default_bom(const ConvertArguments& arguments, std::string_view typed_target, Encoding target) {
  const bool must_be_recognized = arguments.options.declare || arguments.batch.in_place;
  return options::implies_bom(typed_target) || (is_wide(target) && must_be_recognized) ? WriteBom::add
                                                                                       : WriteBom::strip;
}

TranscodeOptions resolve(const ConvertArguments& arguments) {
  TranscodeOptions options = arguments.options;
  std::string_view rest = arguments.target;
  const std::string_view typed = rest.substr(0, rest.find("//"));
  options.to = options::target(typed);

  bool translit = false, drop = arguments.drop;
  for (rest.remove_prefix(typed.size()); rest = trim_start(rest, "/,"), !rest.empty();) {
    const std::string suffix = lowercase(take_until(rest, "/,"));
    if (suffix != "translit" && suffix != "ignore")
      throw UsageError("//" + suffix + " is neither //TRANSLIT nor //IGNORE");
    (suffix == "translit" ? translit : drop) = true;
  }
  options.malformed = arguments.malformed.value_or(drop ? Malformed::skip : Malformed::fail);
  options.unmappable = arguments.unmappable.value_or(translit ? Unmappable::translit
                                                     : drop   ? Unmappable::skip
                                                              : Unmappable::fail);

  options.bom = arguments.bom.value_or(default_bom(arguments, typed, options.to));
  if (options.bom == WriteBom::add && byte_order_mark(options.to).empty()) {
    throw UsageError(std::string(name(options.to)) + " has no byte order mark; leave out --bom add");
  }
  return options;
}

Exit convert(Job& job, TranscodeOptions options, const Reporting& reporting) {
  if (const auto left_alone = guard_original(job, options)) return *left_alone;
  if (!job.starts_output()) options.bom = WriteBom::strip;
  std::string head;
  const auto write = [&](std::string_view bytes) {
    head += bytes.substr(0, transcoding::declaration_reach - head.size());
    job.gather(bytes);
  };
  const auto [exit, report] = read_document(job, options, write, reporting);
  if (exit != Exit::done || reporting.silent) return exit;
  const std::string warning = transcoding::declaration_warning(head, report, options, "--declare");
  if (!warning.empty()) job.say("warning: " + warning);
  return exit;
}

Exit run(const ConvertArguments& arguments) {
  if (arguments.list) return list_names();
  const TranscodeOptions options = resolve(arguments);
  return run_batch(arguments.batch.in_place_if_own_output(),
                   [&](Job& job) { return convert(job, options, arguments.reporting); });
}

}  // namespace

void add_convert(Parser& root) {
  const auto arguments = std::make_shared<ConvertArguments>();
  Parser command = root.command("convert", "Write a document in another encoding, stopping rather than losing text",
                                "  charsift convert --declare --in-place *.html\n"
                                "  charsift convert -t iso-8859-1 --unmappable xml --declare -o latin1.xml feed.xml\n"
                                "  charsift convert -f utf-8 -t ascii//TRANSLIT names.txt");
  arguments->batch.add_inputs(command);
  command.option("-t,--to,--to-code", "NAME", "The target (UTF-8); it may end in //TRANSLIT or //IGNORE",
                 arguments->target);
  arguments->batch.add_output(command);
  arguments->batch.add_in_place(command);
  command.flag("--declare", arguments->options.declare, "Rewrite the document's own declarations to match");
  command.flag("--unescape", arguments->options.unescape, "In HTML and XML, write needless references as characters");
  command.choice<Malformed>("--errors", "Stop at malformed bytes (the default), or write U+FFFD", arguments->malformed,
                            options::errors);
  command.choice<Unmappable>("--unmappable", "What to do with a character that the target lacks (fail)",
                             arguments->unmappable, options::unmappables);
  command.choice<WriteBom>("--bom", "The byte order mark (strip, unless UTF-16 or UTF-32 needs it)", arguments->bom,
                           options::boms);
  add_form_option(command, "--normalize", "Normalize the text", arguments->options.normalize);
  command.flag("--explain,--verbose", arguments->reporting.explain, "Show on standard error how the source was read");
  command.flag("-c", arguments->drop, "Drop what is malformed or unmappable, as iconv does");
  command.flag("-s,--silent", arguments->reporting.silent, "Leave out warnings");
  command.flag("-l,--list", arguments->list, "List the names of encodings");
  add_source_options(command, arguments->options.source);
  command.on_run([arguments] { return run(*arguments); });
}

}  // namespace charsift::cli
