#include "text/detect/seven_bit.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/utf8.hpp"
#include "charsift/decoder.hpp"
#include "text/detect/hints.hpp"
#include "text/detect/languages.hpp"

namespace charsift::detection {

std::optional<Candidate> read_as_iso_2022(std::string_view bytes, const DetectOptions& options) noexcept {
  std::size_t japanese = 0;
  bool korean = false, chinese = false;
  for (std::size_t at = bytes.find('\x1B'); at != bytes.npos; at = bytes.find('\x1B', at + 1)) {
    // The way back to ASCII does not count: terminals use it too.
    const std::string_view escape = bytes.substr(at + 1, 3), start = escape.substr(0, 2);
    japanese += start == "$B" || start == "$@" || start == "(I" || start == "(J" ? 1 : 0;
    korean = korean || escape == "$)C";
    chinese = chinese || escape == "$)A" || escape == "$)G";
  }
  if (japanese == 0 && !korean && !chinese) return std::nullopt;
  Candidate candidate{.encoding = Encoding::iso_2022_jp, .confidence = 1, .language = "ja"};
  std::size_t switches = japanese;
  // The other two announce their set once, and then shift out to it.
  if (const auto shifts = static_cast<std::size_t>(std::ranges::count(bytes, '\x0E'));
      (korean || chinese) && shifts > japanese) {
    candidate.encoding = korean ? Encoding::iso_2022_kr : Encoding::iso_2022_cn;
    candidate.language = korean ? "ko" : "";
    switches = shifts;
  }
  const auto is_stray = [](char byte) { return byte == 0 || (byte & 0x80) != 0; };
  const auto strays =
      static_cast<std::size_t>(std::ranges::count_if(trim_end(bytes, std::string_view("\0", 1)), is_stray));
  return switches > strays && allowed_name(candidate.encoding, options) ? std::optional(candidate) : std::nullopt;
}

bool is_hz(std::string_view bytes) {
  constexpr std::size_t judged_size = 2048;
  const std::size_t start = bytes.find("~{");
  if (start == bytes.npos) return false;
  bytes = bytes.substr(start, judged_size);
  const std::size_t end = bytes.rfind("~}");
  // Only a long text may be cut before its first closing mark.
  if (end == bytes.npos && bytes.size() < judged_size) return false;
  if (end != bytes.npos) bytes = bytes.substr(0, end + 2);

  const Result decoded = decode(bytes, Encoding::hz_gb_2312);
  std::u32string chinese;
  std::size_t characters = 0;
  for (std::string_view rest = decoded.text; !rest.empty();) {
    const char32_t character = take_code_point(rest);
    const bool is_chinese = !is_ascii(character) && character != replacement_character;
    characters += is_chinese ? 1 : 0;
    if (is_chinese || (!chinese.empty() && chinese.back() != ' ')) chinese += is_chinese ? character : ' ';
  }
  if (characters < 2 || decoded.faults.count * 16 > characters) return false;
  // A character of real text costs 5 to 8 nats. Two letters of a name or a word give a rare one, which costs 13 to 16.
  const std::int64_t cost = model::text_costs(chinese).by_language[*model::find_language("zh-Hans")];
  return cost < model::nats(10) * static_cast<std::int64_t>(characters);
}

}  // namespace charsift::detection
