#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <regex>
#include <sstream>

#include "base/simd/dispatch.hpp"
#include "row.hpp"

namespace charsift::bench {
namespace {

std::stringstream read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::stringstream content;
  content << file.rdbuf();
  return content;
}

Corpus read_corpus(const std::filesystem::path& folder) {
  Corpus corpus;
  std::stringstream table = read_file(folder / "cases.tsv");
  std::string rest, file, language, labels;
  while (std::getline(table, rest) && table >> file >> language >> labels) {
    Document& document = corpus.emplace_back(Document{file, file.substr(0, file.find('/'))});
    document.text = read_file(folder / file).str();
    std::istringstream list(labels);
    for (std::string label; std::getline(list, label, ',') && label != "-";) {
      document.encodings.push_back(encoding_for_label(label).value());
    }
  }
  return corpus;
}

void print(const Outcome& outcome) {
  const Row& row = *outcome.row;
  fmt::print("{:<44}{:<5}{:7.2f}{:7.2f}  {:<17}{:6.2f}x{:>7}{:7.2f}x{:8.1f}  {}\n", row.name, row.kind,
             outcome.speeds.ours, outcome.speeds.peer, outcome.fastest_peer, outcome.speeds.ratio(),
             row.target ? fmt::format("{:.3g}x", *row.target) : "-", outcome.worst_ratio, outcome.copy,
             outcome.missed() ? "MISSED" : "");
  std::fflush(stdout);
}

int run(const std::filesystem::path& corpus_folder) {
  const Corpus corpus = read_corpus(corpus_folder);
  std::vector<Row> rows;
  add_codec_rows(corpus, rows);
  add_text_rows(corpus, rows);
  add_cliff_rows(corpus, rows);

  const char* only = std::getenv("BENCH_ONLY");
  const std::regex wanted(only != nullptr ? only : "", std::regex::icase);
  fmt::print("GB/s of input, one thread, {}; the peer is the fastest on each file.\n",
             simd::name(simd::active_target()));
  fmt::print("{:<49}{:>7}{:>7}  {:<17}{:>7}{:>7}{:>8}{:>8}\n", "", "ours", "peer", "mostly", "ratio", "target", "worst",
             "memcpy");
  std::fflush(stdout);
  std::vector<Trial> trials;
  for (const Row& row : rows) {
    if (std::regex_search(row.name + " " + row.kind, wanted)) trials.emplace_back(row);
  }
  // A branch predictor learns a file that is run again and again, which no user does, and a shared machine is slow for
  // seconds on end. So all the other files come between two timings of one.
  constexpr int sweeps = 12;
  for (int sweep = 1; sweep <= sweeps; ++sweep) {
    if (isatty(STDERR_FILENO) != 0) fmt::print(stderr, "Sweep {} of {}\r", sweep, sweeps);
    for (Trial& trial : trials) trial.sweep();
  }
  std::vector<Outcome> outcomes;
  for (const Trial& trial : trials) print(outcomes.emplace_back(trial.outcome(std::getenv("BENCH_FILES") != nullptr)));
  const auto misses = std::ranges::count_if(outcomes, &Outcome::missed);
  fmt::print("{} rows, {} missed.\n", outcomes.size(), misses);
  return misses > 0 ? 1 : 0;
}

}  // namespace
}  // namespace charsift::bench

int main(int count, char** arguments) {
  try {
    if (count != 2) throw std::runtime_error("usage: codec_bench CORPUS; scripts/bench runs it");
    return charsift::bench::run(arguments[1]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
