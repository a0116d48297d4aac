// Repairs standard input with the library. With ROUNDS above 0, prints only the seconds of the fastest round.
// Usage: repair_driver lines|whole ROUNDS. With `lines`, each line is repaired without sight of the others.

#include <algorithm>
#include <chrono>
#include <iostream>
#include <sstream>
#include <string>
#include <string_view>

#include "charsift/repair.hpp"

namespace {

std::string fix_lines(std::string_view text) {
  std::string repaired;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size()));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    repaired.append(charsift::fix(line).text) += '\n';
  }
  return repaired;
}

/// As the command does it, through buffers of a fixed size. The result is dropped.
void stream(std::string_view text) {
  charsift::Repairer repairer;
  std::string out(1 << 16, '\0');
  for (charsift::Progress progress{charsift::Status::output_full}; progress.status == charsift::Status::output_full;) {
    progress = repairer.run(text, out, true);
    text.remove_prefix(progress.read);
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  std::ios::sync_with_stdio(false);
  std::ostringstream input;
  input << std::cin.rdbuf();
  const std::string text = input.str();
  const bool by_line = argv[1] == std::string_view("lines");

  const int rounds = std::stoi(argv[2]);
  if (rounds == 0) return (std::cout << (by_line ? fix_lines(text) : charsift::fix(text).text)).flush() ? 0 : 1;
  auto best = std::chrono::duration<double>::max();
  for (int round = 0; round < rounds; ++round) {
    const auto start = std::chrono::steady_clock::now();
    if (by_line) {
      fix_lines(text);
    } else {
      stream(text);
    }
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  std::cout << best.count() << '\n';
}
