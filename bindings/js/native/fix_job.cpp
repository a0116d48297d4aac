// Repair as a job, and the lexicon for its guesses.

#include <optional>
#include <string>

#include "base/drain.hpp"
#include "charsift/document_repair.hpp"
#include "host.hpp"
#include "job.hpp"
#include "report/words/words.hpp"
#include "text/restore/lexicon.hpp"

namespace charsift::js {
namespace {

std::string lexicon_bytes;

std::optional<Encoding> encoding_option(std::string_view name) {
  const auto typed = option(name);
  return typed ? std::optional(options::encoding(*typed)) : std::nullopt;
}

RepairOptions repair_options(const std::optional<std::string>& original) {
  RepairOptions how{
      .legacy = encoding_option("legacy"), .references = is_on("references"), .typography = is_on("typography")};
  how.written = encoding_option("written");
  how.read_as = encoding_option("read_as");
  how.guess = is_on("guess");
  how.original = original;
  how.lexicon = lexicon_bytes;
  return how;
}

SyntaxOptions syntax_options() {
  SyntaxOptions syntax{.file_name = std::string(option("file_name").value_or("")), .fields = option_values("fields")};
  syntax.type = options::choose("type", option("type").value_or("text"), options::syntaxes);
  if (syntax.type == Syntax::text && !syntax.fields.empty()) syntax.type = Syntax::automatic;
  return syntax;
}

void reply_change(const Change& change) {
  const ReplyList list;
  for (const std::uint64_t number : {change.range.begin, change.range.end, change.line}) {
    reply_number(static_cast<double>(number));
  }
  for (const std::string_view text : {change.before, change.after, change.story}) reply_text(text);
  if (!change.confidence) return;
  const ReplyList guess;
  reply_number(*change.confidence);
  for (const auto& [text, confidence] : change.alternatives) {
    const ReplyList pair;
    reply_text(text);
    reply_number(confidence);
  }
}

void reply_suspicion(const RepairReport::Suspicion& suspicion) {
  const ReplyList list;
  reply_text(suspicion.story);
  reply_text(suspicion.runner_up);
  reply_flag(suspicion.was_decoded);
  reply_text(suspicion.text);
  reply_text(suspicion.reading);
  const Places& places = suspicion.places;
  for (const std::uint64_t number : {places.count, places.first_offset, places.first_line}) {
    reply_number(static_cast<double>(number));
  }
}

class FixJob final : public Job {
 public:
  /// A list of the changes comes first; it is empty without the option `changes`. In text, binary data is a fault.
  void feed(std::string_view in, bool last) override {
    std::string bytes;
    bytes.reserve(in.size());
    {
      const ReplyList changes;
      run_appending(repairer_, in, bytes, last);
    }
    if (gives_bytes_) reply_bytes(bytes);
    reply_flag(!gives_bytes_ && !reply_text(bytes));
  }

  /// Adds a list of warnings, each a code and a sentence, and one of suspicions.
  void report() const override {
    reply_faults(repairer_.faults());
    {
      const ReplyList list;
      for (const auto& [code, sentence] : repairer_.warnings()) {
        const ReplyList pair;
        reply_text(code);
        reply_text(sentence);
      }
    }
    const ReplyList list;
    for (const RepairReport::Suspicion& suspicion : repairer_.report().suspicions) reply_suspicion(suspicion);
  }

 private:
  bool gives_bytes_ = is_on("bytes");
  std::optional<std::string> original_{option("original")};
  DocumentRepairer repairer_{repair_options(original_), syntax_options(),
                             is_on("changes") ? Repairer::Listener(reply_change) : Repairer::Listener()};
};

}  // namespace

Job* open_fix_job() { return new FixJob; }

/// Throws if the input is no lexicon. Jobs refer to it, so it may be set only once.
extern "C" void set_lexicon(std::size_t size) {
  static_cast<void>(restore::Lexicon(input(size)));
  lexicon_bytes = input(size);
}

}  // namespace charsift::js
