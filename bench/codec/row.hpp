#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/encoding.hpp"

namespace charsift::bench {

/// An input, cut at `ends` into chunks of one stream or into `separate` strings.
struct Input {
  std::string bytes;
  std::vector<std::size_t> ends = {bytes.size()};
  bool separate = false;
};

/// One library doing one job.
struct Contender {
  std::string name;
  /// Returns the size of the output. One that allocates its result, or gives a view, need only write it if `keep`.
  std::function<std::size_t(const Input& input, std::span<char> out, bool keep)> run;
  /// Whether it must give our bytes. The others have mappings of their own, and must come near in size.
  bool exact = true;
};

struct Case {
  std::string name;
  Input input;
  std::vector<Contender> contenders;  ///< Ours first.
  bool writes = true;                 ///< False if the job only reads.
};

struct Row {
  std::string name, kind;
  /// The least ratio of our speed to the fastest peer's. A row without one is only published.
  std::optional<double> target;
  std::function<std::vector<Case>()> cases;
  bool judged_by_worst = false;  ///< Rather than by the geometric mean.
};

/// Geometric means over a row's cases. Speeds are in GB/s of input.
struct Figures {
  double ours = 0, peer = 0;

  [[nodiscard]] double ratio() const { return ours / peer; }
};

struct Outcome {
  const Row* row;
  Figures speeds;
  double copy;  ///< The speed of `memcpy` on the same input, which bounds every job that writes its output.
  double worst_ratio;
  std::string fastest_peer;  ///< In most cases.

  [[nodiscard]] bool missed() const {
    return row->target && (row->judged_by_worst ? worst_ratio : speeds.ratio()) < *row->target;
  }
};

/// The best timings of a row so far.
class Trial {
 public:
  /// Of one case, in GB/s, by contender.
  struct Speeds {
    std::vector<double> by_contender;
    double copy = 0;
    std::size_t written = 0;
  };

  /// Throws `std::runtime_error` if the outputs differ.
  explicit Trial(const Row& row);

  /// Times each case once more.
  void sweep();
  [[nodiscard]] Outcome outcome(bool print_cases) const;

 private:
  const Row* row_;
  std::vector<Case> cases_;
  std::vector<Speeds> speeds_;
  int sweeps_ = 0;
};

/// A file of the corpus.
struct Document {
  std::string name, kind;           ///< `kind` is "html" or "txt".
  std::vector<Encoding> encodings;  ///< The legacy encodings that suit it, the usual one first.
  std::string text;
};
using Corpus = std::vector<Document>;

/// The cases of a row that has one for each document of a kind.
std::function<std::vector<Case>()> for_each_document(const Corpus& corpus, std::string_view kind,
                                                     Case (*make)(const Document&));

void add_codec_rows(const Corpus& corpus, std::vector<Row>& rows);
void add_text_rows(const Corpus& corpus, std::vector<Row>& rows);
void add_cliff_rows(const Corpus& corpus, std::vector<Row>& rows);

}  // namespace charsift::bench
