#include "text/repair/warnings.hpp"

#include <fmt/format.h>

namespace charsift::repair {
namespace {

std::string first_of(const Places& places) {
  return fmt::format("{}at offset {}, line {}", places.count > 1 ? "the first " : "", places.first_offset,
                     places.first_line);
}

const char* plural_ending(const Places& places) noexcept { return places.count == 1 ? "" : "s"; }

}  // namespace

std::string describe(const Places& places) {
  return fmt::format("{} place{}, {}", places.count, plural_ending(places), first_of(places));
}

std::vector<Warning> warnings(const RepairReport& report) {
  if (report.binary) return {{"binary", "this is binary data, and is left alone; if it is text, decode it first"}};
  std::vector<Warning> all;
  if (report.lost.count > 0) {
    all.push_back({"lost-characters", fmt::format("{} damaged character{} cannot be recovered, {}", report.lost.count,
                                                  plural_ending(report.lost), first_of(report.lost))});
  }
  if (report.unaligned.count > 0) {
    all.push_back({"unaligned", "the text cannot be aligned with the original in " + describe(report.unaligned)});
  }
  if (report.resized.count > 0) {
    all.push_back({"serialized-length", "the length of a PHP-serialized string changes in " + describe(report.resized) +
                                            "; check the number in s:N:"});
  }
  if (report.blobs.count > 0) all.push_back({"binary-parts", "binary data is left alone in " + describe(report.blobs)});
  return all;
}

}  // namespace charsift::repair
