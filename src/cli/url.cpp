#include "charsift/url.hpp"

#include <fmt/format.h>

#include <memory>

#include "base/drain.hpp"
#include "charsift/decoder.hpp"
#include "cli/commands.hpp"
#include "cli/source_options.hpp"
#include "cli/text_filter.hpp"
#include "report/words/words.hpp"

namespace charsift::cli {
namespace {

struct UrlArguments {
  Batch batch;
  SniffOptions source;
  std::optional<PercentSet> set;
  std::optional<Encoding> encoding;
  bool lines = false, whole = false, href = false;
};

template <typename Encoder>
Exit encode_with(const Encoder& fresh, const UrlArguments& arguments) {
  const std::string fate =
      fmt::format("that {} lacks written as &#N;", name(arguments.encoding.value_or(Encoding::utf_8)));
  return run_batch(arguments.batch, [&](Job& job) {
    Encoder encoder = fresh;
    return filter_text(job, arguments.source, encoder,
                       {.noun = "character", .fate = fate + " escaped, as browsers do"});
  });
}

Exit run_encode(const UrlArguments& arguments) {
  const Encoding encoding = arguments.encoding.value_or(Encoding::utf_8);
  if (!arguments.whole && !arguments.href) {
    return encode_with(PercentEncoder({arguments.set.value_or(PercentSet::component), encoding, arguments.lines}),
                       arguments);
  }
  if (arguments.set) throw UsageError("each part of a whole URL has its own set; leave out --set");
  return encode_with(UrlEncoder({encoding, arguments.href}), arguments);
}

Exit decode_one(Job& job, const UrlArguments& arguments) {
  PercentDecoder decoder(arguments.set.value_or(PercentSet::component), arguments.encoding);
  if (arguments.encoding) {
    const std::string fate = fmt::format("in {} replaced with U+FFFD", name(*arguments.encoding));
    return filter_text(job, arguments.source, decoder, {.noun = "malformed sequence", .fate = fate});
  }
  Decoder validator(Encoding::utf_8, {.bom = Bom::keep});
  std::string text;
  const auto validate = [&](std::string_view bytes) {
    text.clear();
    run_appending(validator, bytes, text, bytes.empty());
  };
  const Exit exit = filter_text(job, arguments.source, decoder, {.watch = validate});
  validate({});
  if (const Faults faults = validator.faults(); faults.count > 0 && exit == Exit::done) {
    job.say(fmt::format("warning: the result is not UTF-8 at its offset {}; --encoding names the page's encoding",
                        faults.first.begin));
  }
  return exit;
}

void add_options(Parser& command, UrlArguments& arguments) {
  arguments.batch.add_inputs(command);
  arguments.batch.add_output(command);
  command.choice<PercentSet>("--set", "The part of a URL that the text is (component)", arguments.set,
                             options::percent_sets);
  command.option(
      "--encoding", "LABEL", "The encoding of the escaped bytes (UTF-8)",
      [&arguments](const std::string& typed) { arguments.encoding = url_encoding(options::encoding(typed)); });
}

}  // namespace

void add_url(Parser& root) {
  const auto arguments = std::make_shared<UrlArguments>();
  Parser url = root.command("url", "Percent-encode or decode",
                            "  printf 'a b' | charsift url encode\n  charsift url decode access.log");

  Parser encode = url.command("encode", "Percent-encode text or whole URLs",
                              "  printf %s \"$name\" | charsift url encode --set form --encoding shift_jis\n"
                              "  charsift url encode --href links.txt");
  add_options(encode, *arguments);
  encode.flag("--lines", arguments->lines, "Encode each line by itself, and keep the line ends");
  encode.flag("--whole", arguments->whole, "Each line is a URL: keep its delimiters and escapes");
  encode.flag("--href", arguments->href, "As --whole, and escape the result for an HTML attribute");
  add_source_options(encode, arguments->source);
  encode.on_run([arguments] { return run_encode(*arguments); });

  Parser decode = url.command("decode", "Undo percent-encoding; a stray % stays",
                              "  charsift url decode --set form --encoding gbk queries.txt");
  add_options(decode, *arguments);
  add_source_options(decode, arguments->source);
  decode.on_run(
      [arguments] { return run_batch(arguments->batch, [&](Job& job) { return decode_one(job, *arguments); }); });
}

}  // namespace charsift::cli
