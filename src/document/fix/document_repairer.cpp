#include <algorithm>
#include <optional>
#include <stdexcept>

#include "base/drain.hpp"
#include "base/utf8.hpp"
#include "base/whole_text.hpp"
#include "charsift/backlog.hpp"
#include "charsift/decoder.hpp"
#include "charsift/document_repair.hpp"
#include "document/fix/structured_repair.hpp"
#include "text/codec/bom.hpp"
#include "text/repair/entry_points.hpp"
#include "text/repair/warnings.hpp"
#include "text/restore/restorer.hpp"

namespace charsift {
namespace {

constexpr std::size_t window_size = fixing::StructuredRepair::window_size;

/// It ends between two characters.
std::string_view first_window(std::string_view bytes) noexcept {
  std::size_t size = std::min(bytes.size(), window_size);
  while (size < bytes.size() && size + 3 > window_size && is_utf8_trail(bytes[size])) --size;
  return bytes.substr(0, size);
}

constexpr bool has_fields(Syntax syntax) noexcept { return syntax == Syntax::json || syntax == Syntax::csv; }

}  // namespace

/// Holds back the start of the input to choose its syntax, and then runs one of three ways: a `StructuredRepair`, a
/// `Repairer` for plain text, or a copy if there are fields and the input can have none.
class DocumentRepairer::State final : public Stage {
 public:
  State(const repair::Settings& settings, SyntaxOptions options, Repairer::Listener on_change)
      : settings_(repair::checked(settings)), options_(std::move(options)), on_change_(std::move(on_change)) {
    if (!options_.fields.empty() && options_.type != Syntax::automatic && !has_fields(options_.type)) {
      throw std::invalid_argument("only JSON and CSV have fields");
    }
  }

  Progress run(std::string_view in, std::span<char> out, bool last) override {
    std::size_t read = 0, written = 0;
    while (backlog_.drain(out, written)) {
      if (is_finished_) return {Status::input_empty, in.size(), written};
      if (text_) {
        if (written > 0) break;
        const Progress progress = text_->run(in.substr(read), out, last);
        report.binary = text_->report().binary;
        if (last && progress.status == Status::input_empty) finish();
        return {progress.status, read + progress.read, progress.written};
      }
      // One byte more than a window shows that the window is not the last.
      std::string_view taken = in.substr(read, window_size + 1 - std::min(held_.size(), window_size + 1));
      read += taken.size();
      const bool ends = last && read == in.size();
      if (decoder_) {
        run_appending(*decoder_, taken, held_, ends);
      } else {
        held_ += taken;
      }
      if (held_.size() <= window_size && !ends) {
        if (read == in.size()) return {Status::input_empty, read, written};
      } else if (syntax == Syntax::automatic) {
        start(ends);
      } else {
        take_window();
      }
    }
    return {Status::output_full, read, written};
  }

  [[nodiscard]] Faults faults() const noexcept override {
    return text_ ? text_->faults() : structured_ ? structured_->faults() : Faults{};
  }

  [[nodiscard]] restore::Escapes escapes() const noexcept {
    if (syntax == Syntax::html || syntax == Syntax::xml) return restore::Escapes::references;
    return syntax == Syntax::json ? restore::Escapes::json : restore::Escapes::none;
  }
  /// A guess could make two keys of an object equal, so in JSON only values are guessed.
  [[nodiscard]] bool selects_values() const noexcept { return syntax == Syntax::json || !options_.fields.empty(); }

  /// Once the stream has ended. The restorer's changes make a label as false as the repair's do.
  [[nodiscard]] fixing::Problems problems() const {
    fixing::Problems all = problems_;
    if (!has_written_utf8_ && (restorer == nullptr || !restorer->has_written_utf8())) return all;
    all.is_changed_dump = text_ && fixing::is_dump(head_);
    for (const fixing::OwnLabel& label : fixing::find_other_labels(head_, syntax, options_.file_name)) {
      if (!all.false_label && !(rewrites_labels_ && label.can_be_rewritten)) all.false_label = label;
    }
    return all;
  }

  Syntax syntax = Syntax::automatic;
  RepairReport report;
  const restore::Restorer* restorer = nullptr;  // The one that runs this, if any does.

 private:
  void start(bool ends) {
    wide_form_ = codec::marked_wide_form(held_);
    std::string decoded;
    if (std::string_view bytes = held_; wide_form_) {
      run_appending(decoder_.emplace(*wide_form_), bytes, decoded, ends && held_.size() <= window_size);
    }
    const std::string_view head = first_window(wide_form_ ? decoded : held_);
    const auto choice =
        fixing::choose_syntax(head.substr(fixing::mark_size(head)), held_.size() <= window_size, options_);
    syntax = choice.syntax;
    is_empty_ = held_.empty();
    if (!has_fields(syntax)) head_ = head;

    if (!options_.fields.empty() && !has_fields(syntax)) {
      problems_.missing_fields = options_.fields;
    } else if (syntax == Syntax::text) {
      text_ = repair::Access::make(settings_, on_change_);
      std::string_view bytes = held_;
      run_appending(*text_, bytes, backlog_.bytes, false);
      report.binary = text_->report().binary;
    } else {
      start_structured(choice, head);
      if (wide_form_) held_ = std::move(decoded);
      return;
    }
    decoder_.reset();
  }

  void start_structured(const fixing::SyntaxChoice& choice, std::string_view head) {
    std::optional<Encoding>& legacy = settings_.options.legacy;
    const bool is_legacy_markup = !has_fields(syntax) && !is_valid_utf8(head);
    if (is_legacy_markup && !legacy) legacy = fixing::confirmed_legacy(head, syntax, options_.file_name);
    structured_.emplace(fixing::FinderOptions{settings_, options_.fields}, choice, options_, head, on_change_,
                        problems_);
    // Where the encoding is only detected, the label is the last record of what it may have been.
    rewrites_labels_ = !has_fields(syntax) && (wide_form_ || (is_legacy_markup && legacy));
    if (!rewrites_labels_) return;
    for (const fixing::OwnLabel& label : fixing::find_other_labels(head, syntax, options_.file_name)) {
      if (label.can_be_rewritten)
        structured_->add({label.range, "UTF-8", "a declaration of the old encoding", label.line});
    }
  }

  void take_window() {
    const bool last = held_.size() <= window_size;
    if (structured_) {
      held_.erase(0, structured_->take(first_window(held_), last, backlog_.bytes));
    } else {
      backlog_.bytes.swap(held_);
    }
    if (last) finish();
  }

  void finish() {
    is_finished_ = true;
    if (text_) report = text_->report();
    if (structured_) report = structured_->report();
    if (structured_ && wide_form_) {
      report.stories.insert(report.stories.begin(), {std::string(name(*wide_form_)) + " in place of UTF-8", {1, 0, 1}});
    }
    if (is_empty_) problems_.missing_fields.clear();
    problems_.has_no_field = !options_.fields.empty() && problems_.missing_fields.size() == options_.fields.size();
    has_written_utf8_ = structured_ ? wide_form_ || structured_->has_written_utf8() : !report.stories.empty();
  }

  repair::Settings settings_;
  SyntaxOptions options_;
  Repairer::Listener on_change_;
  fixing::Problems problems_;
  std::optional<Encoding> wide_form_;
  std::optional<Decoder> decoder_;
  std::optional<Repairer> text_;
  std::optional<fixing::StructuredRepair> structured_;
  std::string held_, head_;
  detail::Backlog backlog_;
  bool is_empty_ = false, rewrites_labels_ = false, has_written_utf8_ = false, is_finished_ = false;
};

DocumentRepairer::DocumentRepairer(repair::Settings (*settings_for)(const RepairOptions&), const RepairOptions& options,
                                   SyntaxOptions syntax, Repairer::Listener on_change) {
  if (options.original && !syntax.fields.empty())
    throw std::invalid_argument("an original restores all fields, so name none");
  State* seen = nullptr;
  const auto make_state = [&](const repair::Settings& settings, Repairer::Listener listener) {
    auto state = std::make_unique<State>(settings, std::move(syntax), std::move(listener));
    state_ = seen = state.get();
    return restore::Restorer::Middle{std::move(state), &seen->report, [seen] { return seen->escapes(); },
                                     [seen] { return seen->selects_values(); }};
  };
  if (restore::Restorer::is_needed(options)) {
    auto restorer = std::make_unique<restore::Restorer>(settings_for(options), std::move(on_change), make_state);
    seen->restorer = restorer.get();
    report_ = &restorer->report();
    stage_ = std::move(restorer);
  } else {
    stage_ = make_state(settings_for(options), std::move(on_change)).stage;
    report_ = &state_->report;
  }
}
DocumentRepairer::DocumentRepairer(DocumentRepairer&&) noexcept = default;
DocumentRepairer& DocumentRepairer::operator=(DocumentRepairer&&) noexcept = default;
DocumentRepairer::~DocumentRepairer() = default;

Progress DocumentRepairer::run(std::string_view in, std::span<char> out, bool last) {
  return stage_->run(in, out, last);
}
Faults DocumentRepairer::faults() const noexcept { return stage_->faults(); }
const RepairReport& DocumentRepairer::report() const noexcept { return *report_; }
Syntax DocumentRepairer::syntax() const noexcept { return state_->syntax; }

std::vector<RepairWarning> DocumentRepairer::warnings() const {
  std::vector<RepairWarning> all;
  for (auto& [code, sentence] : repair::warnings(*report_)) all.push_back({code, std::move(sentence)});
  for (RepairWarning& warning : fixing::word_problems(state_->problems(), state_->syntax))
    all.push_back(std::move(warning));
  return all;
}

}  // namespace charsift
