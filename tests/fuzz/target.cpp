#include "fuzz/target.hpp"

#include <random>
#include <stdexcept>

#include "base/families.hpp"
#include "charsift/decoder.hpp"

namespace charsift::test {

Encoding FuzzInput::encoding() {
  const bool single_byte = number(4) == 0;
  std::vector<Encoding> choices;
  for (const Encoding encoding : all_encodings()) {
    if (is_single_byte(encoding) == single_byte) choices.push_back(encoding);
  }
  return choices[number(choices.size())];
}

Schedule FuzzInput::schedule() {
  const std::vector<simd::Target> targets = simd::available_targets();
  return {.chunks = {1 + number(256), 1 + number(8)},
          .output = Stage::min_output + number(64) * (flag() ? 64 : 1),
          .target = targets[number(targets.size())]};
}

std::vector<FuzzTarget> fuzz_targets() {
  std::vector<FuzzTarget> all;
  for (const auto& group : {codec_targets(), document_targets(), feed_targets(), migrate_targets(), sql_targets(),
                            structure_targets(), text_targets(), warc_targets()}) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return all;
}

std::vector<std::string> seed_inputs(const FuzzTarget& target, std::size_t count) {
  std::mt19937 random(1);
  std::vector<std::string> inputs(count);
  for (std::size_t index = 0; index < count; ++index) {
    while (inputs[index].size() < FuzzInput::header_size) inputs[index] += static_cast<char>(random());
    inputs[index] += target.seeds[index % target.seeds.size()];
  }
  return inputs;
}

void require(bool holds, std::source_location where) {
  if (!holds) throw std::logic_error(where.file_name() + (':' + std::to_string(where.line())) + ": does not hold");
}

bool is_utf8(std::string_view bytes) { return valid_utf8_prefix(bytes).size() == bytes.size(); }

}  // namespace charsift::test
