#include "jobs/warc/summary.hpp"

namespace charsift::warc {

std::uint64_t Summary::records() const noexcept {
  std::uint64_t count = rows;
  for (const auto& [reason, more] : skipped) count += more;
  return count;
}

std::array<std::pair<std::string_view, std::uint64_t>, 8> Summary::totals() const noexcept {
  return {{{"records", records()},
           {"rows", rows},
           {"declared", declared},
           {"truncated", truncated},
           {"oversized", oversized},
           {"with_replacements", with_replacements},
           {"repaired", repaired},
           {"problems", problems}}};
}

std::map<std::string, std::uint64_t> Summary::named_false_declarations() const {
  std::map<std::string, std::uint64_t> named;
  for (const auto& [pair, count] : false_declarations) {
    named[std::string(name(pair.first)) + " > " + std::string(name(pair.second))] = count;
  }
  return named;
}

Summary& Summary::operator+=(const Summary& other) {
  const auto add = [](auto& counts, const auto& more) {
    for (const auto& [key, count] : more) counts[key] += count;
  };
  add(skipped, other.skipped);
  add(encodings, other.encodings);
  add(sources, other.sources);
  add(false_declarations, other.false_declarations);
  rows += other.rows;
  declared += other.declared;
  truncated += other.truncated;
  oversized += other.oversized;
  with_replacements += other.with_replacements;
  repaired += other.repaired;
  problems += other.problems;
  return *this;
}

}  // namespace charsift::warc
