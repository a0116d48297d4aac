#include "charsift/normalize.hpp"

#include <fmt/format.h>

#include <memory>

#include "cli/commands.hpp"
#include "cli/document_job.hpp"
#include "cli/source_options.hpp"
#include "cli/text_filter.hpp"
#include "jobs/convert/in_place.hpp"
#include "text/unicode/form_check.hpp"

namespace charsift::cli {
namespace {

struct NormalizeArguments {
  Batch batch;
  SniffOptions source;
  std::optional<Form> form;
  bool check = false;
};

std::string too_long() {
  return fmt::format("a character with more than {} bytes of combining marks cannot be normalized",
                     Normalizer::max_sequence);
}

Exit check_form(Job& job, const SniffOptions& source, Form form) {
  constexpr std::string_view names[] = {"NFC", "NFD", "NFKC", "NFKD"};
  unicode::FormCheck check(form);
  const auto failure = [&] {
    return check.refused() ? too_long() : fmt::format("not in {}", names[static_cast<std::size_t>(form)]);
  };
  return filter_text(job, source, check, {.failure = failure});
}

Exit normalize_one(Job& job, const SniffOptions& source, Form form) {
  if (job.batch().in_place) {
    const Decision decision = transcoding::sniff_file(job.input(), text_source(job, source));
    job.input().rewind();
    if (decision.binary) return job.skip("it is not text");
    if (decision.encoding != Encoding::utf_8 && !decision.ascii) {
      return job.skip("it is not UTF-8; convert --normalize changes both the encoding and the form");
    }
  }
  Normalizer normalizer(form);
  return filter_text(job, source, normalizer, {.failure = too_long, .keeps_mark = true});
}

Exit run(const NormalizeArguments& arguments) {
  if (arguments.check && (arguments.batch.in_place || !arguments.batch.output.empty())) {
    throw UsageError("--check writes nothing; leave out -o and --in-place");
  }
  const auto work = arguments.check ? check_form : normalize_one;
  return run_batch(arguments.batch,
                   [&](Job& job) { return work(job, arguments.source, arguments.form.value_or(Form::nfc)); });
}

}  // namespace

void add_normalize(Parser& root) {
  const auto arguments = std::make_shared<NormalizeArguments>();
  Parser command = root.command("normalize", "Bring text into a Unicode normalization form, or check that it is",
                                "  ls | charsift normalize\n"
                                "  charsift normalize --check *.html *.css\n"
                                "  charsift normalize --form nfkc --in-place terms.txt");
  arguments->batch.add_inputs(command);
  arguments->batch.add_output(command);
  arguments->batch.add_in_place(command);
  add_form_option(command, "--form", "The form (nfc)", arguments->form);
  command.flag("--check", arguments->check, "Write nothing; name the first place in each file that is not in the form");
  add_source_options(command, arguments->source);
  command.on_run([arguments] { return run(*arguments); });
}

}  // namespace charsift::cli
