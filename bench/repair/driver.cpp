// Repairs each of the documents on standard input without sight of the others, and prints them in the same form: the
// size in four bytes, the lowest first, and then the bytes. A repaired one that has a warning ends in a byte FF.
//   --without NAME,...   leaves these encodings out of the search
//   --weights NUMBER,... takes these in place of the fitted weights
//   --values             takes each line for a value, and each document for a column
//   --time               prints only the processor seconds of the fastest of three rounds

#include <algorithm>
#include <bit>
#include <ctime>
#include <iostream>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "base/ascii.hpp"
#include "text/repair/entry_points.hpp"
#include "text/repair/values.hpp"
#include "text/repair/weights.hpp"

namespace {

using namespace charsift;

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (; !text.empty(); take_prefix(text, separator)) parts.push_back(take_until(text, separator));
  return parts;
}

std::vector<std::string_view> documents_in(std::string_view input) {
  std::vector<std::string_view> documents;
  while (!input.empty()) {
    std::size_t size = 0;
    for (std::size_t i = 4; i-- > 0;) size = size << 8 | byte_at(input, i);
    documents.push_back(input.substr(4, size));
    input.remove_prefix(4 + size);
  }
  return documents;
}

/// A stream's reader takes the output piece by piece, so that is what is timed.
void repair_stream(std::string_view document, const repair::Settings& settings, std::string* out) {
  static std::vector<char> buffer(1 << 16);
  Repairer repairer = repair::Access::make(settings);
  for (Status status = Status::output_full; status == Status::output_full;) {
    const Progress progress = repairer.run(document, buffer, true);
    document.remove_prefix(progress.read);
    if (out != nullptr) out->append(buffer.data(), progress.written);
    status = progress.status;
  }
  if (out != nullptr && !repairer.report().suspicions.empty()) *out += '\xFF';
}

void repair_column(const std::vector<std::string_view>& values, const repair::Settings& settings, std::string* out) {
  repair::ValueRepairer repairer(settings);
  repairer.learn(std::span(values).first(std::min<std::size_t>(values.size(), 500)));
  for (const std::string_view value : values) {
    const repair::Repairs& repairs = repairer.repair(value);
    if (out == nullptr) continue;
    repairs.apply(value, *out);
    if (value.data() != values.back().data()) *out += '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string_view> arguments(argv + 1, argv + argc);
  const auto has = [&](std::string_view flag) { return std::ranges::count(arguments, flag) > 0; };
  const auto list_after = [&](std::string_view flag) {
    return split(has(flag) ? std::ranges::find(arguments, flag)[1] : "", ",");
  };

  std::vector<Encoding> left_out;
  for (const std::string_view name : list_after("--without")) left_out.push_back(encoding_for_name(name).value());
  auto numbers = std::bit_cast<std::array<double, sizeof(repair::Weights) / sizeof(double)>>(repair::fitted_weights);
  std::size_t count = 0;
  for (const std::string_view number : list_after("--weights")) numbers.at(count++) = std::stod(std::string(number));
  const auto weights = std::bit_cast<repair::Weights>(numbers);
  const repair::Settings settings{.weights = &weights, .left_out = left_out};

  std::ios::sync_with_stdio(false);
  std::ostringstream stream;
  stream << std::cin.rdbuf();
  const std::string input = std::move(stream).str();
  const std::vector<std::string_view> documents = documents_in(input);
  std::vector<std::vector<std::string_view>> columns;
  for (std::size_t i = 0; has("--values") && i < documents.size(); ++i) columns.push_back(split(documents[i], "\n"));
  const auto repair_one = [&](std::size_t i, std::string* out) {
    columns.empty() ? repair_stream(documents[i], settings, out) : repair_column(columns[i], settings, out);
  };

  if (has("--time")) {
    std::clock_t best = 0;
    for (int round = 0; round < 3; ++round) {
      const std::clock_t start = std::clock();
      for (std::size_t i = 0; i < documents.size(); ++i) repair_one(i, nullptr);
      best = round == 0 ? std::clock() - start : std::min(best, std::clock() - start);
    }
    std::cout << static_cast<double>(best) / CLOCKS_PER_SEC << '\n';
    return 0;
  }
  for (std::size_t i = 0; i < documents.size(); ++i) {
    std::string out;
    repair_one(i, &out);
    for (int shift = 0; shift < 32; shift += 8) std::cout << static_cast<char>(out.size() >> shift);
    std::cout << out;
  }
  return std::cout.flush() ? 0 : 1;
}
