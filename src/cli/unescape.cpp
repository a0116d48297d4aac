#include <memory>

#include "charsift/escape.hpp"
#include "cli/commands.hpp"
#include "cli/source_options.hpp"
#include "cli/text_filter.hpp"

namespace charsift::cli {
namespace {

struct UnescapeArguments {
  Batch batch;
  SniffOptions source;
  Context context = Context::text;
  bool replace = false;
};

Exit unescape_one(Job& job, const UnescapeArguments& arguments) {
  Unescaper unescaper(arguments.context);
  TextFilter filter{
      .failure = [&] { return unescaper.last_error(); }, .noun = "bad reference", .fate = "replaced with U+FFFD"};
  if (arguments.replace) filter.substitute = "\uFFFD";
  return filter_text(job, arguments.source, unescaper, filter);
}

}  // namespace

void add_unescape(Parser& root) {
  const auto arguments = std::make_shared<UnescapeArguments>();
  Parser command = root.command("unescape", "Replace character references by their characters",
                                "  charsift unescape titles.txt\n"
                                "  charsift unescape --context attribute links.txt");
  arguments->batch.add_inputs(command);
  arguments->batch.add_output(command);
  add_reference_options(command, arguments->context, arguments->replace);
  add_source_options(command, arguments->source);
  command.on_run(
      [arguments] { return run_batch(arguments->batch, [&](Job& job) { return unescape_one(job, *arguments); }); });
}

}  // namespace charsift::cli
