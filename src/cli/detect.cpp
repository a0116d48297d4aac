#include <cmath>
#include <memory>

#include "cli/batch.hpp"
#include "cli/commands.hpp"
#include "cli/document_job.hpp"
#include "cli/explain.hpp"
#include "cli/source_options.hpp"
#include "document/warnings.hpp"
#include "jobs/convert/in_place.hpp"
#include "report/json.hpp"

namespace charsift::cli {
namespace {

using report::Json, report::text_or_null;

struct DetectArguments {
  Batch batch;
  SniffOptions source;
  bool brief = false, json = false, explain = false;
};

std::string_view verdict(const Decision& decision) { return decision.binary ? "binary" : name(decision.encoding); }

Json to_json(const Evidence& evidence) {
  return {{"source", name(evidence.source)},
          {"label", evidence.label},
          {"encoding", evidence.encoding ? Json(name(*evidence.encoding)) : Json()},
          {"offset", evidence.offset ? Json(*evidence.offset) : Json()},
          {"note", evidence.note}};
}

double rounded(double confidence) { return std::round(confidence * 1e4) / 1e4; }

Json to_json(const Candidate& candidate) {
  return {{"encoding", name(candidate.encoding)},
          {"confidence", rounded(candidate.confidence)},
          {"language", text_or_null(candidate.language)},
          {"sample", candidate.sample}};
}

Json to_json(std::string_view path, const Decision& decision) {
  Json object = report::object_with_path(path);
  object["encoding"] = verdict(decision);
  object["source"] = name(decision.source);
  object["confidence"] = rounded(decision.confidence);
  object["language"] = text_or_null(decision.language);
  object["ascii"] = decision.ascii;
  object["alternatives"] = Json::array();
  for (const Candidate& other : decision.alternatives) object["alternatives"].push_back(to_json(other));
  object["type"] = name(decision.type);
  object["evidence"] = Json::array();
  for (const Evidence& evidence : decision.evidence) object["evidence"].push_back(to_json(evidence));
  object["warnings"] = loading::word_warnings(decision, command_vocabulary);
  object["warning_codes"] = Json::array();
  for (const WarningCode& code : decision.warning_codes) object["warning_codes"].push_back(code.name);
  return object;
}

Exit detect_one(Job& job, const DetectArguments& arguments) {
  SniffOptions source = job.source(arguments.source);

  source.samples = arguments.json || arguments.explain;
  const Decision decision = transcoding::sniff_file(job.input(), source);
  const std::string& file_name = job.input().name();
  if (arguments.json || arguments.brief) {
    job.write(arguments.json ? report::json_line(to_json(job.path(), decision))
                             : std::string(verdict(decision)) + '\n');
    if (arguments.explain) job.say_lines(explain(file_name, decision));
  } else {
    job.write(arguments.explain ? explain(file_name, decision) : summarize(file_name, decision));
  }
  say_warnings(job, decision);
  return Exit::done;
}

Exit run(const DetectArguments& arguments) {
  if (arguments.brief && arguments.json) throw UsageError("give --brief or --json, not both");
  return run_batch(arguments.batch, [&](Job& job) { return detect_one(job, arguments); });
}

}  // namespace

void add_detect(Parser& root) {
  const auto arguments = std::make_shared<DetectArguments>();
  Parser command = root.command("detect", "Name each document's encoding, and where that came from",
                                "  charsift detect *.html\n"
                                "  charsift detect --explain --content-type 'text/xml; charset=latin1' feed.xml\n"
                                "  charsift detect --json *.csv");
  arguments->batch.add_inputs(command);
  command.flag("-b,--brief", arguments->brief, "Print only the name, or \"binary\"");
  add_json_options(command, arguments->json);
  command.flag("--explain", arguments->explain, "Show the evidence");
  arguments->batch.add_urls(command);
  add_source_options(command, arguments->source);
  command.on_run([arguments] { return run(*arguments); });
}

}  // namespace charsift::cli
