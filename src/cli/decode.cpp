#include <memory>

#include "cli/commands.hpp"
#include "cli/document_job.hpp"
#include "cli/source_options.hpp"

namespace charsift::cli {
namespace {

struct DecodeArguments {
  Batch batch;
  TranscodeOptions options{.malformed = Malformed::replace};
  Reporting reporting;
};

Exit run(const DecodeArguments& arguments) {
  return run_batch(arguments.batch.in_place_if_own_output(), [&](Job& job) {
    if (const auto left_alone = guard_original(job, arguments.options)) return *left_alone;
    return read_document(
               job, arguments.options, [&](std::string_view text) { job.gather(text); }, arguments.reporting)
        .exit;
  });
}

}  // namespace

void add_decode(Parser& root) {
  const auto arguments = std::make_shared<DecodeArguments>();
  Parser command = root.command("decode", "Write a document's text as UTF-8, finding its encoding as a browser does",
                                "  charsift decode --explain page.html\n"
                                "  charsift decode --content-type 'text/html; charset=koi8-r' < response.bin\n"
                                "  charsift decode -f cp932 --errors fail -o notes.txt notes.txt");
  arguments->batch.add_inputs(command);
  arguments->batch.add_output(command);
  command.choice<Malformed>("--errors", "Write U+FFFD for malformed bytes (the default), or stop",
                            arguments->options.malformed, {{"replace", Malformed::replace}, {"fail", Malformed::fail}});
  add_form_option(command, "--normalize", "Normalize the text", arguments->options.normalize);
  command.flag("--explain", arguments->reporting.explain, "Show on standard error how the encoding was decided");
  arguments->batch.add_urls(command);
  add_source_options(command, arguments->options.source);
  command.on_run([arguments] { return run(*arguments); });
}

}  // namespace charsift::cli
