// The program behind scripts/fuzz. FUZZ_TARGET names the target, and its seeds are written to the folder FUZZ_CORPUS.
// Without a target, it lists them.
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "fuzz/target.hpp"

namespace {
void (*run_target)(charsift::test::FuzzInput) = nullptr;
}

// NOLINTBEGIN(readability-identifier-naming): libFuzzer names these.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* wanted = std::getenv("FUZZ_TARGET");
  const char* corpus = std::getenv("FUZZ_CORPUS");
  for (const auto& target : charsift::test::fuzz_targets()) {
    if (wanted == nullptr) std::cout << target.name << '\n';
    if (wanted == nullptr || target.name != wanted) continue;
    run_target = target.run;
    if (corpus == nullptr) continue;
    for (int number = 0; const std::string& input : seed_inputs(target, 500)) {
      std::ofstream(std::filesystem::path(corpus) / ("seed-" + std::to_string(++number)), std::ios::binary) << input;
    }
  }
  if (run_target == nullptr) std::exit(wanted == nullptr ? 0 : 2);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  run_target(charsift::test::FuzzInput({reinterpret_cast<const char*>(data), size}));
  return 0;
}
// NOLINTEND(readability-identifier-naming)
