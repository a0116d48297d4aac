#include "charsift/stage.hpp"

#include <stdexcept>
#include <utility>

#include "base/drain.hpp"

namespace charsift {

Result run_all(Stage& stage, std::string_view in) { return collect<std::string>(stage, in); }

Chain::Chain(std::vector<std::unique_ptr<Stage>> stages) {
  constexpr std::size_t buffer_size = 16384;
  if (stages.empty()) throw std::invalid_argument("a chain needs at least one stage");
  for (auto& stage : stages) links_.push_back({std::move(stage), std::vector<char>(links_.empty() ? 0 : buffer_size)});
}

Progress Chain::run(std::string_view in, std::span<char> out, bool last) {
  return pull(links_.size() - 1, in, out, last);
}

// Fills `out` from stage `index`, refilling its buffer from the stages before it. `read` counts the chain's input.
Progress Chain::pull(std::size_t index, std::string_view in, std::span<char> out, bool last) {
  Link& link = links_[index];
  if (index == 0) return link.stage->run(in, out, last);
  std::size_t read = 0, written = 0;
  bool refilled = false;
  while (true) {
    const bool ends = refilled && last && link.upstream == Status::input_empty;
    const Progress own =
        link.stage->run({link.buffer.data() + link.begin, link.end - link.begin}, out.subspan(written), ends);
    link.begin += own.read;
    written += own.written;
    if (own.status != Status::input_empty) return {own.status, read, written};

    const Status upstream = std::exchange(link.upstream, Status::output_full);
    if (upstream == Status::malformed || upstream == Status::unmappable) return {upstream, read, written};
    if (upstream == Status::input_empty && refilled) return {upstream, read, written};
    const Progress refill = pull(index - 1, in.substr(read), link.buffer, last);
    read += refill.read;
    link.begin = 0;
    link.end = refill.written;
    link.upstream = refill.status;
    refilled = true;
  }
}

Faults Chain::faults() const noexcept {
  for (const Link& link : links_) {
    if (const Faults faults = link.stage->faults(); faults.count > 0) return faults;
  }
  return {};
}

}  // namespace charsift
