#include "cli/batch.hpp"

#include <algorithm>
#include <utility>

#include "cli/messages.hpp"
#include "cli/whole_number.hpp"
#include "os/file_system.hpp"
#include "os/thread_pool.hpp"

namespace charsift::cli {
namespace {

os::HardLinks hard_links(const Batch& batch) { return batch.force ? os::HardLinks::split : os::HardLinks::refuse; }

}  // namespace

void Batch::add_inputs(Parser& command) { command.positionals("FILE", "Inputs; none or - is standard input", paths); }

void Batch::add_urls(Parser& command) {
  fetching.emplace();
  Parser urls = command.group("Options for inputs that are http or https URLs");
  urls.option("--timeout", "SECONDS", "The most time for one URL (30)", [this](const std::string& typed) {
    fetching->seconds = parse_whole_number("--timeout", typed, 1, 86400);
  });
  urls.option("--max-size", "SIZE", "The largest body, after decompression (256M)",
              [this](const std::string& typed) { fetching->bytes = parse_size("--max-size", typed, 1 << 20); });
}

void Batch::add_output(Parser& command) {
  command.option("-o,--output", "FILE", "Write here, wholly or not at all; it may be an input", output);
  command.flag("--force", force, "Replace a file even if it has hard links or seems converted already");
}

void Batch::add_in_place(Parser& command) {
  command.flag("--in-place", in_place, "Replace each file, wholly or not at all");
}

Batch Batch::in_place_if_own_output() const {
  Batch batch = *this;
  const bool names_files = !in_place && paths.size() == 1 && paths[0] != "-" && output != "-";
  if (names_files && os::is_same_file(os::target_status(paths[0]), os::target_status(output))) {
    // Another name of the file may be a hard link, and the output is the one to replace.
    batch.paths[0] = std::exchange(batch.output, {});
    batch.in_place = true;
  }
  return batch;
}

Job::Job(const Batch& batch, std::size_t index, std::size_t worker, OrderedOutput& ordered)
    : batch_(batch),
      index_(index),
      worker_(worker),
      path_(batch.paths.empty() ? "-" : batch.paths[index]),
      ordered_(ordered) {}

SniffOptions Job::source(SniffOptions options) const {
  options.file_name = final_url_.empty() ? path_ : final_url_.substr(0, final_url_.find_first_of("?#"));
  if (options.content_type.empty()) options.content_type = content_type_;
  if (options.url.empty()) options.url = final_url_;
  return options;
}

void Job::open() {
  if (!batch_.fetching || !net::is_url(path_)) {
    input_.emplace(os::File::open(path_));
    return;
  }
  net::Download download = net::fetch(path_, *batch_.fetching);
  input_.emplace(std::move(download.body));
  final_url_ = std::move(download.final_url);
  content_type_ = std::move(download.content_type);
}

void Job::write(std::string_view bytes) {
  if (!batch_.in_place) return ordered_.write(index_, pending_, bytes);
  if (!replacement_) replacement_.emplace(path_, hard_links(batch_));
  replacement_->write(bytes);
}

void Job::gather(std::string_view bytes) {
  constexpr std::size_t enough = 16384;
  if (gathered_.size() + bytes.size() < enough) {
    gathered_ += bytes;
    return;
  }
  flush();
  write(bytes);
}

void Job::flush() {
  if (!gathered_.empty()) write(gathered_);
  gathered_.clear();
}

void Job::say(std::string_view message) { say_lines(message_line(input_->name() + ": " + std::string(message))); }

Exit Job::skip(std::string_view reason) {
  skipped_ = true;
  say("skipped: " + std::string(reason));
  return Exit::done;
}

Exit Job::run(const std::function<Exit(Job&)>& work, const Output& output) {
  Exit exit = Exit::trouble;
  try {
    // Checked before opening, because opening a named pipe would wait for a writer.
    if (const auto status = batch_.in_place ? os::target_status(path_) : std::nullopt;
        status && status->type != os::NodeType::file) {
      throw os::Error(path_ + ": cannot replace: it is not a regular file");
    }
    open();
    if (!batch_.in_place && output.feeds(*input_)) {
      throw os::Error(input_->name() + ": it is also the output; write to it with -o, which is safe");
    }
    const Exit outcome = work(*this);
    if (batch_.in_place && outcome == Exit::done && !skipped_) {
      write({});
      input_->close();
      replacement_->commit_if_changed();
    }
    exit = outcome;
  } catch (const os::Error& error) {
    say_lines(message_line(error.what()));
  } catch (const std::exception& error) {
    say_lines(message_line(path_ + ": " + error.what()));
    if (dynamic_cast<const std::length_error*>(&error) != nullptr) exit = Exit::bad_data;  // It is past a limit.
  }
  ordered_.finish(index_, std::move(pending_));
  return exit;
}

Exit run_batch(const Batch& batch, const std::function<Exit(Job&)>& work) {
  const bool reads_standard_input = batch.paths.empty() || std::ranges::count(batch.paths, "-") > 0;
  if (batch.in_place && reads_standard_input) throw UsageError("--in-place needs files, not standard input");
  if (batch.in_place && !batch.output.empty()) throw UsageError("give --in-place or -o, not both");

  Output output(batch.output, hard_links(batch));
  OrderedOutput ordered(output);
  std::vector<Exit> exits(std::max<std::size_t>(batch.paths.size(), 1), Exit::done);
  const auto run_job = [&](std::size_t index, std::size_t worker) {
    exits[index] = Job(batch, index, worker, ordered).run(work, output);
  };
  try {
    os::for_each_index(exits.size(), run_job, reads_standard_input ? 1 : os::cores());
  } catch (const OrderedOutput::Abandoned&) {
    throw os::Error(ordered.failure());
  }
  if (!ordered.failure().empty()) throw os::Error(ordered.failure());

  const Exit worst = std::ranges::max(exits);
  output.commit_if(worst == Exit::done);
  return worst;
}

}  // namespace charsift::cli
