// Threads begin on slices before it is known that a record really starts there. Their work counts only if the stream
// arrives at that slice between two members with nothing left over. Whatever they leave goes through the stream and the
// framer, which take any layout and any damage, and then back to the threads as frames.

#include "jobs/warc/reader.hpp"

#include <algorithm>
#include <deque>
#include <optional>
#include <stdexcept>
#include <utility>

#include "jobs/warc/fields.hpp"
#include "os/file.hpp"
#include "os/thread_pool.hpp"

namespace charsift::warc {
namespace {

constexpr std::size_t frames_size = 512 << 10, most_frames = 2048, most_held = 16 << 20, most_reused = 4 << 20;

struct Job {
  std::shared_ptr<const JsonLines> json;
  Slice slice;
  std::size_t slice_done = 0;
  std::string slice_failure;
  std::deque<Frame> frames;
  std::size_t held = 0;  // The size that `frames` had at first.
  Batch batch;
  os::ThreadPool::Ticket ticket;

  void clear_batch() {
    os::Buffer bytes = std::move(batch.bytes);
    bytes.clear_and_limit(most_reused);
    batch = {.file = batch.file, .bytes = std::move(bytes)};
  }
};
using JobPointer = std::shared_ptr<Job>;

std::size_t count_threads(const Options& options) {
  if (options.max_size == 0 || options.max_size > Options::largest_max_size) {
    throw std::invalid_argument("the size limit must be from 1 byte to 256 MiB");
  }
  if (options.threads > Options::most_threads) throw std::invalid_argument("there can be at most 256 threads");
  return options.threads > 0 ? options.threads : std::min<std::size_t>(os::cores(), 16);
}

}  // namespace

class Reader::State {
 public:
  State(std::vector<Input> inputs, const Options& options, std::size_t threads)
      : inputs_(std::move(inputs)), options_(options), depth_(threads == 1 ? 1 : 2 * threads + 2), pool_(threads) {
    workers_.reserve(threads);
    while (workers_.size() < threads) workers_.emplace_back(options);
  }

  Batch* next() {
    if (shown_ && !shown_->frames.empty()) {
      // Only the job whose turn it is may take a large body, so there is one of those in memory at a time.
      shown_->clear_batch();
      workers_[0].read_frames(shown_->frames, true, shown_->json.get(), shown_->batch);
      return &shown_->batch;
    }
    if (shown_) {
      held_ -= shown_->held;
      spare_.push_back(std::move(shown_));
    }
    while (wants_more() && advance()) {
    }
    if (ordered_.empty()) return nullptr;
    shown_ = std::move(ordered_.front());
    ordered_.pop_front();
    if (shown_->ticket) pool_.wait(shown_->ticket);
    return &shown_->batch;
  }

  std::uint64_t bytes_read = 0;

 private:
  bool wants_more() {
    if (ordered_.empty()) return true;
    const os::ThreadPool::Ticket& first = ordered_.front()->ticket;
    return ordered_.size() < depth_ && held_ < most_held && first && !pool_.is_done(first);
  }

  JobPointer new_job(std::size_t file, std::shared_ptr<const JsonLines> json) {
    JobPointer job = spare_.empty() ? std::make_shared<Job>() : std::move(spare_.back());
    if (!spare_.empty()) spare_.pop_back();
    job->batch.file = file;
    job->clear_batch();
    job->json = std::move(json);
    job->slice_done = job->held = 0;
    job->slice_failure.clear();
    job->ticket.reset();
    return job;
  }

  void read_ahead() {
    while (ahead_.size() < depth_ && reading_ < inputs_.size()) {
      if (!slicer_ && options_.json_lines) reading_json_ = std::make_shared<JsonLines>(inputs_[reading_].name);
      JobPointer job = new_job(reading_, reading_json_);
      try {
        if (!slicer_) slicer_.emplace(inputs_[reading_].open());
        slicer_->next(job->slice);
      } catch (const os::Error& error) {
        job->slice = {.packing = std::make_shared<Packing>(), .last = true};
        job->slice_failure = error.what();
      }
      bytes_read += job->slice.bytes.size();
      if (job->slice.last) {
        slicer_.reset();
        ++reading_;
      }
      if (job->slice.starts_member) {
        job->ticket = pool_.submit([this, job](std::size_t worker) {
          job->slice_done = workers_[worker].read_members(job->slice, job->json.get(), job->batch);
        });
      }
      ahead_.push_back(std::move(job));
    }
  }

  JobPointer take_slice() {
    read_ahead();
    JobPointer job = std::move(ahead_.front());
    ahead_.pop_front();
    return job;
  }

  /// For the stream, which needs a slice in the middle of something.
  void pull_slice() {
    JobPointer job = take_slice();
    stream_->add(job->slice);
    failure_ = job->slice_failure;
    if (job->ticket) return pool_.cancel(std::exchange(job->ticket, {}));
    spare_.push_back(std::move(job));
  }

  /// Adds a job to `ordered_`, unless all is read.
  bool advance() {
    read_ahead();
    if (!stream_) {
      if (ahead_.empty()) return false;
      file_ = ahead_.front()->batch.file;
      json_ = ahead_.front()->json;
      stream_.emplace(*ahead_.front()->slice.packing, [this] { pull_slice(); });
      framer_.emplace(*stream_, options_.max_size + max_header_size);
    }
    if (stream_->is_between_slices() && ahead_.front()->ticket) {
      JobPointer job = take_slice();
      pool_.wait(job->ticket);
      stream_->add(job->slice, job->slice_done);
      ordered_.push_back(std::move(job));
    } else {
      ordered_.push_back(gather_frames());
    }
    return true;
  }

  JobPointer gather_frames() {
    JobPointer job = new_job(file_, json_);
    do {
      auto frame = framer_->next();
      if (!frame) {
        job->batch.failure = std::exchange(failure_, {});
        framer_.reset();
        stream_.reset();
        break;
      }
      job->held += frame->bytes.size();
      job->frames.push_back(std::move(*frame));
    } while (job->held < frames_size && job->frames.size() < most_frames && !stream_->is_between_slices());
    held_ += job->held;
    if (job->frames.empty()) return job;
    job->ticket = pool_.submit([this, job](std::size_t worker) {
      workers_[worker].read_frames(job->frames, false, job->json.get(), job->batch);
    });
    return job;
  }

  std::vector<Input> inputs_;
  Options options_;
  std::size_t depth_;

  // The file that is being sliced.
  std::size_t reading_ = 0;
  std::shared_ptr<const JsonLines> reading_json_;
  std::optional<Slicer> slicer_;
  std::deque<JobPointer> ahead_;

  // The file whose slices are being put in order, which may be an earlier one.
  std::size_t file_ = 0;
  std::shared_ptr<const JsonLines> json_;
  std::optional<Stream> stream_;
  std::optional<Framer> framer_;
  std::string failure_;

  std::deque<JobPointer> ordered_;
  std::size_t held_ = 0;
  JobPointer shown_;
  std::vector<JobPointer> spare_;
  std::vector<Worker> workers_;
  os::ThreadPool pool_;  // Last, so that its threads end first.
};

Reader::Reader(std::vector<Input> inputs, const Options& options)
    : state_(std::make_unique<State>(std::move(inputs), options, count_threads(options))) {}
Reader::~Reader() = default;

Batch* Reader::next() { return state_->next(); }

std::uint64_t Reader::bytes_read() const noexcept { return state_->bytes_read; }

}  // namespace charsift::warc
