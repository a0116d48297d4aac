// Reads cases from standard input: a line "ENCODING DATA_SIZE TEXT_SIZE", the data, and the text that it holds.
// For each it prints the detector's answer, its confidence, whether it gives that text or the encoding's own, and the
// two measures of misfit if they were taken.

#include <iostream>
#include <string>

#include "base/families.hpp"
#include "charsift/decoder.hpp"
#include "text/detect/ebcdic.hpp"
#include "text/detect/ranking.hpp"

namespace {

using namespace charsift;

std::string read(std::size_t size) {
  std::string bytes(size, '\0');
  std::cin.read(bytes.data(), static_cast<std::streamsize>(size));
  return bytes;
}

void probe(std::string_view label, std::string_view data, std::string_view text) {
  const Detection detection = detect(data);
  if (detection.binary) {
    std::cout << "binary 0 0\n";
    return;
  }
  const Candidate& best = detection.candidates.front();
  const std::string answer = decode(data, best.encoding).text;
  const std::optional<Encoding> encoding = encoding_for_name(label);
  const bool is_right = answer == text || (encoding && answer == decode(data, *encoding).text);
  std::cout << name(best.encoding) << ' ' << best.confidence << ' ' << is_right;
  const std::optional<detection::Ranking> ranking =
      is_ebcdic(best.encoding) ? detection::rank_ebcdic(data, {}) : detection::rank_encodings({data}, {}, {}, {});
  if (ranking && ranking->misfit && ranking->candidates.front().encoding == best.encoding) {
    std::cout << ' ' << ranking->misfit->excess << ' ' << ranking->misfit->substitution_gain;
  }
  std::cout << '\n';
}

}  // namespace

int main() {
  std::string label;
  for (std::size_t data_size = 0, text_size = 0; std::cin >> label >> data_size >> text_size;) {
    std::cin.ignore();
    const std::string data = read(data_size);
    probe(label, data, read(text_size));
  }
}
