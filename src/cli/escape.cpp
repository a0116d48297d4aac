#include "charsift/escape.hpp"

#include <fmt/format.h>

#include <memory>

#include "cli/commands.hpp"
#include "cli/messages.hpp"
#include "cli/source_options.hpp"
#include "cli/text_filter.hpp"
#include "report/words/words.hpp"
#include "text/escape/reference.hpp"

namespace charsift::cli {
namespace {

struct EscapeArguments {
  Batch batch;
  SniffOptions source;
  EscapeOptions options;
  bool replace = false;
};

Exit escape_one(Job& job, const EscapeArguments& arguments) {
  Escaper escaper(arguments.options);
  TextFilter filter{.noun = "character", .fate = "that the context cannot hold replaced with U+FFFD"};
  filter.failure = [&] {
    const char32_t character = escaper.last_unmappable();
    const bool xml = escaping::is_xml(arguments.options.context);
    return fmt::format("{} {} {}; --errors replace writes U+FFFD instead", xml ? "XML" : "HTML",
                       xml || character == 0 ? "cannot hold" : "has no reference for", describe(character));
  };
  if (arguments.replace) filter.substitute = escape("\uFFFD", arguments.options).text;
  return filter_text(job, arguments.source, escaper, filter);
}

}  // namespace

void add_escape(Parser& root) {
  const auto arguments = std::make_shared<EscapeArguments>();
  Parser command = root.command("escape", "Write text so that HTML or XML reads it as that text",
                                "  charsift escape snippet.txt\n"
                                "  printf %s \"$title\" | charsift escape --context attribute\n"
                                "  charsift escape --context xml --ascii --style hex story.txt");
  arguments->batch.add_inputs(command);
  arguments->batch.add_output(command);
  add_reference_options(command, arguments->options.context, arguments->replace);
  command.flag("--ascii", arguments->options.ascii, "Write a reference for every character beyond ASCII");
  command.choice<ReferenceStyle>("--style", "How references are spelt (decimal)", arguments->options.style,
                                 options::styles);
  add_source_options(command, arguments->source);
  command.on_run(
      [arguments] { return run_batch(arguments->batch, [&](Job& job) { return escape_one(job, *arguments); }); });
}

}  // namespace charsift::cli
