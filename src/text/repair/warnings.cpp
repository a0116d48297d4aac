#include "text/repair/warnings.hpp"

#include <fmt/format.h>

#include "base/utf8.hpp"
#include "charsift/decoder.hpp"

namespace charsift::repair {
namespace {

std::string first_of(const Places& places) {
  return fmt::format("{}at offset {}, line {}", places.count > 1 ? "the first " : "", places.first_offset,
                     places.first_line);
}

const char* plural_ending(const Places& places) noexcept { return places.count == 1 ? "" : "s"; }

/// The start of a text, with its controls spelled out so that they do nothing to a terminal.
std::string excerpt(std::string_view text) {
  constexpr int longest = 40;
  std::string shown;
  text = valid_utf8_prefix(text);
  for (int count = 0; count < longest && !text.empty(); ++count) {
    const char32_t c = take_code_point(text);
    if (c < ' ' || in_range(c, 0x7F, 0x9F)) {
      shown += fmt::format("\\u{:04X}", static_cast<std::uint32_t>(c));
    } else {
      append_utf8(shown, c);
    }
  }
  return '"' + shown + (text.empty() ? "\"" : "…\"");
}

Warning warning_of(const RepairReport::Suspicion& suspicion) {
  const std::string where = describe(suspicion.places);
  if (suspicion.was_decoded) {
    return {
        "unsure-encoding",
        fmt::format(
            "bytes that are not UTF-8 were taken for {}, which is unsure, {}; if that is wrong, name their encoding",
            suspicion.story, first_of(suspicion.places))};
  }
  if (suspicion.story.empty())
    return {"unknown-damage", "text that is garbled in an unknown way is left alone in " + where};
  return {"suspected-mojibake", fmt::format("text that may be {} is left alone in {}; if it is, name the two encodings",
                                            suspicion.story, where)};
}

}  // namespace

std::string explain(const RepairReport::Suspicion& suspicion) {
  std::string text = suspicion.story.empty() ? "no misreading explains " + excerpt(suspicion.text) : suspicion.story;
  if (!suspicion.story.empty() && !suspicion.was_decoded) {
    text += fmt::format(" would make {} of {}", excerpt(suspicion.reading), excerpt(suspicion.text));
  }
  if (suspicion.story.empty()) return text;
  return text + "; the runner-up is " +
         (!suspicion.runner_up.empty() ? suspicion.runner_up
          : suspicion.was_decoded      ? "far behind"
                                       : "that it is correct");
}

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
  for (const RepairReport::Suspicion& suspicion : report.suspicions) all.push_back(warning_of(suspicion));
  return all;
}

}  // namespace charsift::repair
