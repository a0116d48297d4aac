// The exports for work that goes on from chunk to chunk.

#include <string>
#include <utility>

#include "base/drain.hpp"
#include "base/families.hpp"
#include "base/utf8.hpp"
#include "charsift/encoder.hpp"
#include "charsift/escape.hpp"
#include "charsift/percent.hpp"
#include "document/stream_loader.hpp"
#include "host.hpp"
#include "job.hpp"
#include "report/words/words.hpp"

namespace charsift::js {

namespace {

EbcdicNewline newline_option() {
  return options::choose("ebcdic_newline", option("ebcdic_newline").value_or("nel"), options::ebcdic_newlines);
}

/// Decodes in a known encoding, which no byte order mark overrides.
class DecodeJob final : public Job {
 public:
  void feed(std::string_view in, bool last) override {
    const std::span<char16_t> room =
        text_room(decoder_.max_output_utf16(in.size()).value_or(SIZE_MAX / 4) + Stage::min_output);
    const Progress progress = decoder_.run(in, room, last);
    reply_text({room.data(), progress.written});
    reply_flag(progress.status != Status::input_empty);
  }
  void report() const override { reply_faults(decoder_.faults()); }

 private:
  Decoder decoder_{options::encoding(option("encoding").value_or("")),
                   {on_error_for(errors_option()), is_on("keep_bom") ? Bom::keep : Bom::strip}};
};

/// Decides the encoding, and decodes.
class LoadJob final : public Job {
 public:
  void feed(std::string_view in, bool last) override {
    std::string text;
    Status status = run_appending(loader_, in, text, last);
    while (status == Status::malformed && errors_ == Errors::ignore) status = run_appending(loader_, in, text, last);
    reply_text(text);
    reply_flag(status != Status::input_empty);
  }
  /// Adds whether the decision is final, and the decision so far.
  void report() const override {
    reply_faults(loader_.faults());
    reply_flag(loader_.decider().finished());
    reply_decision(loader_.decider().decision());
  }

 private:
  Errors errors_ = errors_option();
  loading::StreamLoader loader_{source_options(), on_error_for(errors_)};
};

class EncodeJob final : public Job {
 public:
  EncodeJob() {
    const std::string_view typed = option("encoding").value_or("");
    if (option("bom") ? is_on("bom") : options::implies_bom(typed)) mark_ = byte_order_mark(encoding_);
  }

  void feed(std::string_view in, bool last) override {
    fed_before_ = std::exchange(fed_, fed_ + in.size());
    std::string bytes(std::exchange(mark_, {}));
    bytes.reserve(in.size());
    // At a fault this encoder shifts to ASCII. If nothing is written there, two shifts meet, which is malformed.
    std::string writable;
    if (encoding_ == Encoding::iso_2022_jp && substitute_ == "") {
      while (!in.empty()) {
        if (const char32_t c = take_code_point(in); can_encode(encoding_, c)) append_utf8(writable, c);
      }
      in = writable;
    }
    Status status = run_appending(encoder_, in, bytes, false);
    while (status == Status::unmappable && substitute_ && *substitute_ != reference) {
      std::string_view substitute = *substitute_;
      status = run_appending(encoder_, substitute, bytes, false);
      if (status != Status::input_empty) break;
      status = run_appending(encoder_, in, bytes, false);
    }
    if (last && status == Status::input_empty) status = run_appending(encoder_, in, bytes, true);
    reply_bytes(bytes);
    reply_flag(status != Status::input_empty);
  }
  /// Adds the encoding's name, and the number of bytes that came before the latest chunk.
  void report() const override {
    reply_faults(encoder_.faults());
    reply_text(name(encoding_));
    reply_number(static_cast<double>(fed_before_));
  }

 private:
  static constexpr std::string_view reference = "&#N;";
  static constexpr options::Word<std::optional<std::string_view>> substitutes[] = {
      {"strict", std::nullopt}, {"replace", "?"}, {"ignore", ""}, {"xmlcharrefreplace", reference}};

  /// A browser writes ISO-8859-1 as windows-1252, and also what would read back as another character.
  bool as_browser_ = is_on("as_browser");
  Encoding named_ = options::target(option("encoding").value_or(""));
  Encoding encoding_ = as_browser_ && is_single_byte(named_) ? read_as(named_) : named_;
  std::optional<std::string_view> substitute_ =
      options::choose("errors", option("errors").value_or("strict"), substitutes);
  Encoder encoder_{encoding_,
                   {.on_unmappable = substitute_ == reference ? OnUnmappable::html : OnUnmappable::fail,
                    .round_trip = !as_browser_,
                    .ebcdic_newline = newline_option()}};
  std::string_view mark_;
  std::uint64_t fed_ = 0, fed_before_ = 0;
};

/// Text in, text out.
template <typename AnyStage>
class RewriteJob final : public Job {
 public:
  explicit RewriteJob(AnyStage stage) : stage_(std::move(stage)) {}

  void feed(std::string_view in, bool last) override {
    std::string text;
    text.reserve(in.size());
    const Status status = run_appending(stage_, in, text, last);
    reply_text(text);
    reply_flag(status != Status::input_empty);
  }
  /// Adds the sentence about a bad reference.
  void report() const override {
    reply_faults(stage_.faults());
    if constexpr (std::is_same_v<AnyStage, Unescaper>) reply_text(stage_.last_error());
  }

 private:
  AnyStage stage_;
};

Context context_option() { return options::choose("context", option("context").value_or("text"), options::contexts); }
PercentSet set_option() { return options::choose("set", option("set").value_or("component"), options::percent_sets); }
Encoding page_encoding() { return options::encoding(option("encoding").value_or("utf-8")); }

EscapeOptions escape_options() {
  return {context_option(), options::choose("style", option("style").value_or("decimal"), options::styles),
          is_on("ascii")};
}

}  // namespace

extern "C" {

/// The input names the kind.
Job* open_job(std::size_t size) {
  const std::string_view kind = input(size);
  if (kind == "decode") return new DecodeJob;
  if (kind == "load") return new LoadJob;
  if (kind == "encode") return new EncodeJob;
  if (kind == "fix") return open_fix_job();
  if (kind == "escape") return new RewriteJob(Escaper(escape_options()));
  if (kind == "unescape") return new RewriteJob(Unescaper(context_option()));
  if (kind == "percentEncode") return new RewriteJob(PercentEncoder({set_option(), page_encoding()}));
  return new RewriteJob(PercentDecoder(set_option(), page_encoding()));
}

void feed_job(Job* job, std::size_t size, bool last) { job->feed(input(size), last); }
void report_job(const Job* job) { job->report(); }
void close_job(const Job* job) { delete job; }
}

}  // namespace charsift::js
