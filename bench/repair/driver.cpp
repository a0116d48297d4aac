// Repairs each of the documents that NUL separates on standard input, without sight of the others.
// With --time, prints only the seconds of the fastest of five rounds.

#include <algorithm>
#include <chrono>
#include <iostream>
#include <sstream>
#include <string>
#include <string_view>

#include "charsift/repair.hpp"

namespace {

template <typename Take>
void for_each_document(std::string_view text, Take take) {
  while (!text.empty()) {
    const std::string_view document = text.substr(0, text.find('\0'));
    text.remove_prefix(std::min(document.size() + 1, text.size()));
    take(document);
  }
}

}  // namespace

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  std::ostringstream input;
  input << std::cin.rdbuf();
  const std::string text = input.str();

  if (argc < 2 || argv[1] != std::string_view("--time")) {
    for_each_document(text, [](std::string_view document) { std::cout << charsift::fix(document).text << '\0'; });
    return std::cout.flush() ? 0 : 1;
  }
  auto best = std::chrono::duration<double>::max();
  for (int round = 0; round < 5; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for_each_document(text, [](std::string_view document) { static_cast<void>(charsift::fix(document)); });
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  std::cout << best.count() << '\n';
}
