#include "document/transcode/respell.hpp"

#include "base/utf8.hpp"
#include "charsift/normalize.hpp"

namespace charsift::transcoding {
namespace {

bool starts_with_ascii_non_letter(std::string_view text) { return is_ascii(byte_at(text, 0)) && !is_alpha(text[0]); }

bool holds_all(std::string_view text, const std::function<bool(char32_t)>& holds) {
  while (!text.empty()) {
    if (!holds(take_code_point(text))) return false;
  }
  return true;
}

}  // namespace

std::string compose_keeping_syntax(std::string_view sequence) {
  std::string composed = normalize(sequence, Form::nfc);
  const bool touches_syntax = starts_with_ascii_non_letter(sequence) || starts_with_ascii_non_letter(composed);
  return touches_syntax ? std::string(sequence) : composed;
}

std::optional<std::string> respell(std::string_view sequence, const std::function<bool(char32_t)>& holds) {
  std::string composed = compose_keeping_syntax(sequence);
  if (holds_all(composed, holds)) return composed;
  if (!holds(U'\u0323')) return std::nullopt;

  const std::string decomposed = normalize(composed, Form::nfd);
  std::string letter, tones;
  for (std::string_view rest = decomposed; !rest.empty();) {
    const char32_t next = take_code_point(rest);
    const bool is_tone = std::u32string_view(U"\u0300\u0301\u0303\u0309\u0323").find(next) != std::u32string_view::npos;
    append_utf8(is_tone ? tones : letter, next);
  }
  std::string split = normalize(letter, Form::nfc) + tones;
  if (!holds_all(split, holds) || normalize(split, Form::nfd) != decomposed) return std::nullopt;
  return split;
}

}  // namespace charsift::transcoding
