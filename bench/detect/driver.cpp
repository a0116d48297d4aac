// detect_driver charsift|chardetng|ced|uchardet|icu FILE...
// Prints an encoding for each file, and to standard error the files, their bytes and the CPU seconds of the best pass.

#include <uchardet/uchardet.h>
#include <unicode/ucsdet.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "../rust/documents.hpp"
#include "charsift/detect.hpp"

namespace {

std::string with_charsift(std::string_view bytes) {
  const charsift::Detection detection = charsift::detect(bytes);
  return std::string(detection.binary ? "binary" : name(detection.candidates.front().encoding));
}

template <auto name_of>
std::string with_crate(std::string_view bytes) {
  char name[64];
  return {name, name_of(rust_view(bytes), name)};
}

std::string with_uchardet(std::string_view bytes) {
  static const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(), uchardet_delete);
  uchardet_reset(detector.get());
  uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
  uchardet_data_end(detector.get());
  return uchardet_get_charset(detector.get());
}

std::string with_icu(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  static const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_enableInputFilter(detector.getAlias(), 1);
  ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<std::int32_t>(bytes.size()), &status);
  const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
  return match != nullptr ? ucsdet_getName(match, &status) : "";
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, std::string (*)(std::string_view)> detectors = {{"charsift", with_charsift},
                                                                              {"chardetng", with_crate<chardetng_name>},
                                                                              {"ced", with_crate<compact_enc_det_name>},
                                                                              {"uchardet", with_uchardet},
                                                                              {"icu", with_icu}};
  const auto detector = argc > 1 ? detectors.find(argv[1]) : detectors.end();
  if (detector == detectors.end()) {
    std::cerr << "usage: detect_driver charsift|chardetng|ced|uchardet|icu FILE...\n";
    return 2;
  }
  std::vector<std::string> files;
  std::size_t bytes = 0;
  for (int i = 2; i < argc; ++i) {
    std::ifstream file(argv[i], std::ios::binary);
    bytes += files.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>()).size();
  }

  std::vector<std::string> names(files.size());
  double best = 1e9;
  for (double spent = 0; spent < 0.5;) {
    const std::clock_t start = std::clock();
    std::ranges::transform(files, names.begin(), detector->second);
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    best = std::min(best, seconds);
    spent += seconds;
  }
  for (const std::string& name : names) std::cout << name << '\n';
  std::cerr << files.size() << ' ' << bytes << ' ' << best << '\n';
}
