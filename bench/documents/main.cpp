// Times whole passes over streams of different documents, so that no branch predictor or near cache can learn one.

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <functional>
#include <limits>
#include <map>
#include <regex>
#include <stdexcept>
#include <vector>

#include "../rust/documents.hpp"
#include "charsift/document.hpp"
#include "chart.hpp"

namespace charsift::bench {
namespace {

struct Record {
  std::string source, encoding, content_type, bytes;
};
using Stream = std::vector<Record>;

/// Returns the size of its result, and copies that to `output` unless it is null.
using Call = std::size_t (*)(const Record& record, char* output);

struct Row {
  std::string name;
  std::vector<std::string> streams;
  Call ours, peer;
  double target;
  bool decodes = true;
};

Stream read_streams(const std::filesystem::path& folder, const std::vector<std::string>& names) {
  Stream stream;
  for (const std::string& name : names) {
    std::ifstream file(folder / name, std::ios::binary);
    if (!file) throw std::runtime_error("cannot read the stream " + name);
    for (std::string size; std::getline(file, size, '\t');) {
      Record& record = stream.emplace_back();
      std::getline(std::getline(std::getline(file, record.source, '\t'), record.encoding, '\t'), record.content_type);
      record.bytes.resize(std::stoul(size));
      file.read(record.bytes.data(), std::ssize(record.bytes));
    }
  }
  return stream;
}

std::size_t give(std::string_view result, char* output) {
  return output != nullptr ? result.copy(output, result.size()) : result.size();
}

template <bool detect, bool language>
std::size_t owned(const Record& record, char* output) {
  const SniffOptions options{.content_type = record.content_type, .detect = detect, .detect_language = language};
  return give(decode_document(record.bytes, options).text, output);
}

std::size_t viewed(const Record& record, char* output) {
  std::string storage;
  const SniffOptions options{.content_type = record.content_type, .detect_language = false};
  return give(decode_document_view(record.bytes, storage, options).text, output);
}

std::size_t detected(const Record& record, char* /*output*/) { return detect(record.bytes).candidates.size(); }

template <auto read>
std::size_t encoding_rs(const Record& record, char* output) {
  return read(rust_view(record.content_type), rust_view(record.bytes), output);
}

std::size_t compact_enc_det(const Record& record, char* output) {
  return compact_enc_det_name(rust_view(record.bytes), output);
}

std::vector<Row> all_rows() {
  constexpr Call by_default = owned<true, true>, peer = encoding_rs<rs_owned_document>;
  return {
      {"UTF-8 pages, declared", {"utf8-pages"}, by_default, peer, 0.42},
      {"UTF-8 pages, declared; no language", {"utf8-pages"}, owned<true, false>, peer, 0.75},
      {"UTF-8 pages, declared; no language, no copy", {"utf8-pages"}, viewed, encoding_rs<rs_borrowed_document>, 0.5},
      {"Legacy pages, declared", {"legacy-pages"}, by_default, peer, 1.2},
      {"Legacy pages, declared; no check of the label", {"legacy-pages"}, owned<false, true>, peer, 3},
      {"UTF-8 pages, undeclared", {"utf8-undeclared-pages"}, by_default, peer, 0.3},
      {"Legacy pages, undeclared", {"legacy-undeclared-pages"}, by_default, peer, 1.2},
      {"Detection of pages and texts",
       {"utf8-undeclared-pages", "legacy-undeclared-pages", "utf8-texts", "legacy-texts"},
       detected,
       compact_enc_det,
       1,
       false},
  };
}

/// The percent of documents for which `call` gives the right text.
double percent_right(const Stream& stream, Call call) {
  std::string output;
  const auto right = std::ranges::count_if(stream, [&](const Record& record) {
    output.resize(3 * record.bytes.size());
    output.resize(call(record, output.data()));
    return output == decode(record.bytes, encoding_for_label(record.encoding).value()).text;
  });
  return 100 * static_cast<double>(right) / static_cast<double>(stream.size());
}

double seconds_for(const Stream& stream, Call call) {
  const std::clock_t start = std::clock();
  for (const Record& record : stream) call(record, nullptr);
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// Prints the row's figures, but not the end of the line.
Bar measure(const Row& row, const std::string& title, const Stream& stream) {
  constexpr int rounds = 12;
  double ours = std::numeric_limits<double>::infinity(), peer = ours, size = 0;
  for (const Record& record : stream) size += static_cast<double>(record.bytes.size());
  // The first pass of each pair finds the heap and the caches as the other side left them.
  for (int round = 0; round < rounds; ++round) {
    for (int pass = 0; pass < 2; ++pass) ours = std::min(ours, seconds_for(stream, row.ours));
    for (int pass = 0; pass < 2; ++pass) peer = std::min(peer, seconds_for(stream, row.peer));
  }
  const Bar bar{title, size / ours / 1e9, size / peer / 1e9};
  fmt::print("{:<48}{:6}{:6.1f}{:7.2f}{:7.2f}{:7.2f}x", title, stream.size(), size / 1e6, bar.ours, bar.peer,
             peer / ours);
  return bar;
}

void measure_each_source(const Row& row, const Stream& stream) {
  std::map<std::string, Stream> by_source;
  for (const Record& record : stream) by_source[record.source].push_back(record);
  for (const auto& [source, part] : by_source) {
    measure(row, "    " + source, part);
    fmt::print("\n");
  }
}

int run(const std::filesystem::path& folder, const std::filesystem::path& chart) {
  const char* only = std::getenv("BENCH_ONLY");
  const std::regex wanted(only != nullptr ? only : "", std::regex::icase);
  fmt::print("{:<48}{:>6}{:>6}{:>7}{:>7}{:>8}{:>8}{:>9}{:>7}\n", "", "files", "MB", "GB/s", "peer", "ratio", "target",
             "right %", "peer");
  std::vector<Bar> bars;
  int misses = 0;
  for (const Row& row : all_rows()) {
    if (!std::regex_search(row.name, wanted)) continue;
    const Stream stream = read_streams(folder, row.streams);
    const Bar bar = measure(row, row.name, stream);
    bool missed = bar.ours / bar.peer < row.target;
    fmt::print("{:7}x", row.target);
    if (row.decodes) {
      const double ours = percent_right(stream, row.ours), peer = percent_right(stream, row.peer);
      fmt::print("{:9.1f}{:7.1f}", ours, peer);
      missed = missed || ours < peer;
      bars.push_back(bar);
    }
    misses += missed ? 1 : 0;
    fmt::print("{}\n", missed ? "  MISSED" : "");
    if (std::getenv("BENCH_FILES") != nullptr) measure_each_source(row, stream);
    std::fflush(stdout);
  }
  if (only == nullptr) write_chart(bars, chart);
  fmt::print("{} missed.\n", misses);
  return misses > 0 ? 1 : 0;
}

}  // namespace
}  // namespace charsift::bench

int main(int count, char** arguments) {
  try {
    if (count != 3) throw std::runtime_error("usage: documents_bench STREAMS CHART; scripts/bench runs it");
    return charsift::bench::run(arguments[1], arguments[2]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
