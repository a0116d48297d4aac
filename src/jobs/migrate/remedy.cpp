#include "jobs/migrate/remedy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "jobs/migrate/paths.hpp"

namespace charsift::migration {
namespace {

// A pattern for this one file. What a terminal would not pass on unharmed is left to a wildcard.
std::string pattern_of(std::string_view path) {
  std::string pattern = path.find('/') == std::string_view::npos ? "./" : "";
  const bool is_text = is_valid_utf8(path);
  for (const char c : path) {
    const auto byte = static_cast<std::uint8_t>(c);
    if (byte < ' ' || c == '\\' || (!is_text && !is_ascii(byte))) {
      pattern += '?';
    } else {
      pattern += c == '*' || c == '?' || c == '[' ? fmt::format("[{}]", c) : std::string(1, c);
    }
  }
  return pattern;
}

// The options that have shaped this plan, so that following the advice takes none of them back.
std::string same_command(const Options& options) {
  std::string command = "charsift migrate " + shell_word(options.root);
  const auto add = [&](std::string_view option, std::string_view value) {
    if (!value.empty()) command += fmt::format(" {} {}", option, shell_word(value));
  };
  const SniffOptions& source = options.source;
  add("--journal", options.journal);
  add("--from", source.from ? name(*source.from) : "");
  add("--default", source.fallback ? name(*source.fallback) : "");
  add("--trust", source.trust == Trust::declared ? "declared" : "");
  add("--content-type", source.content_type);
  add("--link-charset", source.link_charset);
  add("--hint-language", source.language);
  add("--hint-url", source.url);
  for (const Encoding candidate : source.candidates) add("--candidates", name(candidate));
  for (const auto& [pattern, encoding] : options.contents)
    add("--assume", fmt::format("{}={}", pattern, name(encoding)));
  for (const auto& [pattern, encoding] : options.names)
    add("--assume-name", fmt::format("{}={}", pattern, name(encoding)));
  for (const std::string& pattern : options.skipped) add("--skip", pattern);
  return command + (options.unescape ? " --unescape" : "") + (options.keep_times ? " --keep-times" : "") +
         (options.rename ? " --rename" : "") + (options.force ? " --force" : "");
}

}  // namespace

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) {
    return is_alnum(c) || std::string_view("./_-=,:+").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + '\'';
}

RootCause explain(const Cause& cause, const Options& options) {
  const auto with = [&](std::string_view advice, const std::string& more) {
    return RootCause{cause.path, cause.reason, std::string(advice), same_command(options) + more};
  };
  const std::string pattern = pattern_of(cause.path);
  const std::string assume =
      " --assume " + shell_word(fmt::format("{}={}", pattern, cause.encoding ? name(*cause.encoding) : "ENCODING"));
  switch (cause.remedy) {
    case Remedy::assume:
      return with("if it reads well so", assume);
    case Remedy::change_and_assume:
      return with("see to that, then", assume);
    case Remedy::change_and_force:
      return with("change that to UTF-8, settle all else, then", " --force");
    case Remedy::repair:
      return {cause.path, cause.reason, "repair it",
              "charsift fix --in-place " + shell_word(join(options.root, cause.path))};
    case Remedy::change_or_skip:
      return with("see to that, or leave it out", " --skip " + shell_word(pattern));
    case Remedy::unskip_or_force:
      return with("stop skipping it; or, if they do not depend on it", " --force");
    case Remedy::rename:
      return with("rename the file too", options.rename ? " --force" : " --rename");
    default:
      return with("if that does no harm", " --force");
  }
}

}  // namespace charsift::migration
