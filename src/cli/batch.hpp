#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/sniff.hpp"
#include "cli/exit.hpp"
#include "cli/ordered_output.hpp"
#include "cli/parser.hpp"
#include "jobs/fetch/fetch.hpp"
#include "os/atomic_file.hpp"

namespace charsift::cli {

/// A command's inputs, and where their results go.
struct Batch {
  std::vector<std::string> paths;  ///< None means standard input.
  std::string output;
  bool in_place = false;
  bool force = false;
  std::optional<net::FetchLimits> fetching;  ///< Set if inputs may be URLs.

  void add_inputs(Parser& command);
  /// Lets inputs be URLs, and adds the options for their limits.
  void add_urls(Parser& command);
  /// `-o` and `--force`.
  void add_output(Parser& command);
  void add_in_place(Parser& command);

  /// `-o F F` as `--in-place F`, so that the same guards apply.
  [[nodiscard]] Batch in_place_if_own_output() const;
};

/// The work on one input.
class Job {
 public:
  [[nodiscard]] const Batch& batch() const noexcept { return batch_; }
  /// As it was given; "-" for standard input.
  [[nodiscard]] const std::string& path() const noexcept { return path_; }
  [[nodiscard]] os::File& input() noexcept { return *input_; }
  /// Its place in `Batch::paths`.
  [[nodiscard]] std::size_t index() const noexcept { return index_; }
  /// `options` with this input's name and, unless they have their own, a response's header and address.
  [[nodiscard]] SniffOptions source(SniffOptions options) const;
  /// Below `os::cores()`. Jobs with the same number run one after another, in the order of their inputs.
  [[nodiscard]] std::size_t worker() const noexcept { return worker_; }
  /// Whether this job's result is the start of a file or stream.
  [[nodiscard]] bool starts_output() const noexcept { return index_ == 0 || batch_.in_place; }

  void write(std::string_view bytes);
  /// The same, but small pieces wait for `flush`: text that is full of faults must not cost a system call for each.
  void gather(std::string_view bytes);
  void flush();
  /// For standard error, behind the file's name.
  void say(std::string_view message);
  /// For standard error, as it is.
  void say_lines(std::string_view lines) { pending_.messages += lines; }
  /// In place, leaves the file as it is, and says why.
  Exit skip(std::string_view reason);
  /// The same without a word, for a file that needs no change.
  void leave_unchanged() noexcept { skipped_ = true; }

 private:
  friend Exit run_batch(const Batch&, const std::function<Exit(Job&)>&);
  Job(const Batch& batch, std::size_t index, std::size_t worker, OrderedOutput& ordered);
  void open();
  Exit run(const std::function<Exit(Job&)>& work, const Output& output);

  const Batch& batch_;
  std::size_t index_, worker_;
  std::string path_;
  OrderedOutput& ordered_;
  OrderedOutput::Pending pending_;
  std::optional<os::File> input_;
  std::string final_url_, content_type_;  // Of a response.
  std::optional<os::AtomicFile> replacement_;
  std::string gathered_;
  bool skipped_ = false;
};

/// Runs `work` on each input, several at once, with results and messages in order. A bad file does not stop the others.
/// A file is written, by `-o` or in place, only if all the work for it returned `done`.
Exit run_batch(const Batch& batch, const std::function<Exit(Job&)>& work);

}  // namespace charsift::cli
