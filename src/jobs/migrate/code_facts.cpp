#include "jobs/migrate/code_facts.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "jobs/migrate/paths.hpp"
#include "syntax/page_directive.hpp"

namespace charsift::migration {
namespace {

constexpr bool is_identifier_byte(char c) { return is_alnum(c) || c == '_'; }

bool holds_any(std::string_view lower, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [lower](std::string_view word) { return lower.find(word) != lower.npos; });
}

bool may_name_charset(std::string_view lower) { return holds_any(lower, {"char", "enc", "code"}); }
bool is_for_other_programs(std::string_view lower) {
  return holds_any(lower, {"db", "sql", "database", "mail", "smtp"});
}

// Words such as "no" and "de" are also names of national sets.
std::optional<Encoding> named_encoding(std::string_view word) {
  constexpr std::size_t shortest = 3, longest = 20;
  if (word.size() < shortest || word.size() > longest || markup::is_code_page(word)) return std::nullopt;
  return markup::encoding_in_code(word);
}

// The token that names what the string at `at` is assigned to.
const code::Token* assigned_name(code::Tokens tokens, std::size_t at) {
  if (at < 2) return nullptr;
  if (at >= 4 && tokens[at - 1].is(",") && is_among(tokens[at - 4].text, "define")) return &tokens[at - 2];
  const bool is_pair = tokens[at - 1].is(">") && tokens[at - 2].is("=");
  if (!is_pair && (!tokens[at - 1].is("=") || tokens[at - 2].is("=!<>."))) return nullptr;
  for (std::size_t back = is_pair ? 3 : 2; back <= std::min<std::size_t>(at, 4); ++back) {
    if (!tokens[at - back].is("]}")) return &tokens[at - back];
  }
  return nullptr;
}

void add_settings_in_code(std::string_view text, const Outline& outline, const std::set<std::string>& sent_names,
                          std::vector<Setting>& settings) {
  const code::Tokens tokens = outline.tokens;
  std::set<std::uint64_t> labels;
  for (const Label& label : outline.labels) labels.insert(label.range.begin);
  std::size_t depth = 0, statement = 0, checked = 0;
  bool is_plain = true;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].is("{")) ++depth;
    if (tokens[at].is("}") && depth > 0) --depth;
    if (tokens[at].is(";")) statement = at;
    const code::Token* name = tokens[at].is_string() ? assigned_name(tokens, at) : nullptr;
    if (name == nullptr || name->text.size() > 64) continue;
    std::string lower = lowercase(trim_start(name->text, "$"));
    const bool is_sent = sent_names.contains(lower);
    if (!is_sent && !may_name_charset(lower)) continue;
    const auto encoding = named_encoding(tokens[at].text);
    const ByteRange value = range_in(text, tokens[at].text);
    if (!encoding || labels.contains(value.begin)) continue;
    if (checked <= statement) is_plain = true;
    for (checked = std::max(checked, statement); checked < at; ++checked) {
      const std::string_view word = tokens[checked].text;
      is_plain = is_plain && !is_among(word, "function case") && !is_for_other_programs(lowercase(word));
    }
    const bool is_constant = is_sent && at > 2 && is_among(tokens[at - 3].text, "const");
    settings.push_back({std::move(lower), *encoding, value, is_plain && (depth == 0 || is_constant), is_sent});
  }
}

void add_settings_in_lines(std::string_view text, std::vector<Setting>& settings) {
  for (std::string_view lines = text; !(lines = trim_start(lines)).empty();) {
    std::string_view line = take_until(lines, "\r\n");
    const std::string_view name = trim(take_until(line, "=:"));
    if (line.empty() || name.size() > 64 || !std::ranges::all_of(name, is_identifier_byte)) continue;
    const std::string_view value = trim(line.substr(1), " \t\"';");
    const std::string lower = lowercase(name);
    if (const auto encoding = may_name_charset(lower) ? named_encoding(value) : std::nullopt)
      settings.push_back({lower, *encoding, range_in(text, value), !is_for_other_programs(lower)});
  }
}

// The names in `charset=' . $config['charset']`, `charset={$charset}`, `encoding="<?php echo CHARSET ?>"`.
std::set<std::string> find_sent_names(std::string_view lower) {
  constexpr std::size_t reach = 120;
  std::set<std::string> names;
  for (const std::string_view parameter : {"charset=", "encoding="}) {
    for (std::size_t at = lower.find(parameter); at != lower.npos; at = lower.find(parameter, at + 1)) {
      const std::string_view before = lower.substr(at - std::min(at, reach), std::min(at, reach));
      if (!holds_any(before.substr(before.rfind('\n') + 1), {"content-type", "text/", "<meta", "?xml"})) continue;
      std::string_view rest = lower.substr(at + parameter.size(), reach);
      const std::string_view start = trim_start(rest, "\\\"'");
      if (start.empty() || is_alpha(start[0])) continue;
      for (rest = take_until(rest, ";\r\n"); !rest.empty();) {
        const auto end = static_cast<std::size_t>(std::ranges::find_if_not(rest, is_identifier_byte) - rest.begin());
        if (end > 0) names.emplace(rest.substr(0, end));
        rest.remove_prefix(std::max<std::size_t>(end, 1));
      }
    }
  }
  return names;
}

std::optional<Recoding> php_recoding(code::Tokens tokens, std::size_t at) {
  const std::string_view word = tokens[at].text;
  if (tokens[at].is_string()) {
    const bool is_filter = is_among(word, "mb_output_handler ob_iconv_handler") || word.starts_with("convert.iconv.");
    return is_filter ? std::optional(Recoding{word}) : std::nullopt;
  }
  if (!code::is_call(tokens, at)) return std::nullopt;
  const auto literal = [&](std::size_t index) { return code::literal(code::argument(tokens, at, index)); };
  const auto named = [&](std::size_t index) {
    return named_encoding(literal(index).substr(0, literal(index).find("//")));
  };
  if (is_among(word, "iconv")) return Recoding{word, named(0), named(1)};
  if (is_among(word, "mb_convert_encoding") && !is_among(literal(1), "HTML-ENTITIES"))
    return Recoding{word, named(2), named(1)};
  if (is_among(word, "mb_convert_variables")) return Recoding{word, named(1), named(0)};
  if (is_among(word, "utf8_encode")) return Recoding{word, Encoding::windows_1252, Encoding::utf_8};
  if (is_among(word, "utf8_decode")) return Recoding{word, Encoding::utf_8, Encoding::windows_1252};
  return is_among(word, "convert_cyr_string recode_string") ? std::optional(Recoding{word}) : std::nullopt;
}

// Once Perl has decoded anything, what it does with bytes that it has not decoded changes too.
bool is_perl_recoding(code::Tokens tokens, std::size_t at) {
  const std::string_view word = tokens[at].text;
  if (tokens[at].is_string()) return word.size() < 64 && holds_any(word, {":encoding(", ":utf8"});
  if (!tokens[at].is_word() || at == 0) return false;
  if (tokens[at - 1].text == "use") return is_among(word, "utf8 encoding");
  if (starts_with_any_case(word, "jcode") || is_among(word, "nkf NKF::nkf Text::Iconv Unicode::Japanese")) return true;
  const bool is_function = !tokens[at - 1].is(">") && tokens[at - 1].text != "sub" && tokens[at + 1].is("(");
  return is_function && (word.starts_with("Encode::") || word.starts_with("utf8::") ||
                         is_among(word, "encode decode from_to encode_utf8 decode_utf8"));
}

bool is_read_by_position(code::Tokens tokens, std::size_t at) {
  if (is_among(tokens[at].text, "unpack")) {
    const std::string_view fields = code::literal(code::argument(tokens, at, 0));
    return fields.size() > 1 && to_lower(fields[0]) == 'a' && is_digit(fields[1]);
  }
  if (!is_among(tokens[at].text, "seek sysseek fseek")) return false;
  const code::Tokens offset = code::argument(tokens, at, 1);
  return !offset.empty() && (offset.size() > 1 || offset[0].text != "0");
}

}  // namespace

std::vector<Setting> find_settings(std::string_view text, std::string_view path, Kind kind, const Outline& outline) {
  constexpr std::size_t largest_list = 1 << 20;
  std::vector<Setting> settings;
  const bool computes = !outline.computed_headers.empty() || std::ranges::any_of(outline.labels, &Label::is_computed);
  add_settings_in_code(text, outline, computes ? find_sent_names(lowercase(text)) : std::set<std::string>(), settings);
  if ((kind == Kind::text || kind == Kind::unknown) && text.size() <= largest_list)
    add_settings_in_lines(text, settings);
  // MySQL does not know the name "utf-8".
  if (!settings.empty() && (is_for_other_programs(lowercase(name_of(path))) ||
                            holds_any(lowercase(text), {"set names", "set_charset", "mysql:"}))) {
    for (Setting& setting : settings) setting.is_plain = false;
  }
  return settings;
}

std::vector<Recoding> find_recodings(code::Tokens tokens, Platform platform) {
  std::vector<Recoding> found;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (platform == Platform::perl && is_perl_recoding(tokens, at)) found.push_back({tokens[at].text});
    if (const auto recoding = platform == Platform::php ? php_recoding(tokens, at) : std::nullopt)
      found.push_back(*recoding);
  }
  return found;
}

CodeFacts gather_facts(std::string_view text, std::string_view path, Kind kind, Platform platform,
                       const Outline& outline) {
  CodeFacts facts{.settings = find_settings(text, path, kind, outline),
                  .lacks_charset = !outline.missing_charsets.empty()};
  PositionFinder lines(text);
  std::vector<FileUse> uses = outline.file_uses;
  std::ranges::stable_sort(uses, {}, &FileUse::offset);
  for (FileUse& use : uses) facts.reads.push_back({lines.at(use.offset).line, std::move(use.pattern), use.mode});
  if (platform == Platform::compiled || (platform == Platform::none && kind != Kind::page_template)) return facts;

  const std::string lower = lowercase(text);
  std::ranges::copy_if(find_sent_names(lower), std::back_inserter(facts.sent_names), may_name_charset);
  facts.has_option_explicit = holds_any(lower, {"option explicit"});
  facts.is_cgi = is_page(kind) || path.ends_with("cgi") || holds_any(path, {"cgi-bin/"}) ||
                 holds_any(lower, {"content-type", "use cgi"});
  if (platform == Platform::other && facts.is_cgi) {
    for (const std::string_view reader : {"open(", "cat ", "read", "<cfinclude"}) {
      if (const std::size_t at = lower.find(reader); at != lower.npos && facts.reads.empty())
        facts.reads.push_back({line_at(text, at), "*", FileUse::Mode::decoded});
    }
  }
  for (const Recoding& recoding : find_recodings(outline.tokens, platform)) {
    if (facts.recoding_line == 0) facts.recoding_line = line_at(text, range_in(text, recoding.function).begin);
    if (std::ranges::count(facts.recoding_targets, recoding.target) == 0)
      facts.recoding_targets.push_back(recoding.target);
  }
  bool lists_folders = false, asks_for_times = false;
  for (std::size_t at = 0; at < outline.tokens.size(); ++at) {
    if (!outline.tokens[at].is_word()) continue;
    lists_folders = lists_folders || is_among(outline.tokens[at].text, "opendir scandir glob File::Find");
    asks_for_times = asks_for_times || is_among(outline.tokens[at].text, "filemtime mtime stat");
    facts.is_library = facts.is_library || is_among(outline.tokens[at].text, "function class sub");
    facts.reads_by_position = facts.reads_by_position || is_read_by_position(outline.tokens, at);
  }
  facts.lists_file_times = lists_folders && asks_for_times;
  facts.sets_request_charset = std::ranges::count(outline.labels, Label::Kind::request_charset, &Label::kind) > 0;
  return facts;
}

}  // namespace charsift::migration
