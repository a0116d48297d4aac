#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "base/ascii.hpp"
#include "base/word_list.hpp"
#include "syntax/code_outline.hpp"

namespace charsift::markup {
namespace {

using Patterns = std::vector<std::string>;
using Mode = FileUse::Mode;

constexpr bool is_variable_byte(char c) { return is_alnum(c) || c == '_'; }

// Takes a variable, with its indexes and members, from the start of `rest`.
std::string_view take_variable(std::string_view& rest) {
  const char* begin = rest.data();
  rest.remove_prefix(1);
  while (!rest.empty()) {
    if (rest[0] == '[' || rest[0] == '{') {
      take_until(rest, rest[0] == '[' ? "]" : "}");
      rest = trim_start(rest, "]}");
    } else if (is_variable_byte(rest[0])) {
      rest.remove_prefix(1);
    } else if (!take_prefix(rest, "->") && !take_prefix(rest, "::")) {
      break;
    }
  }
  return {begin, rest.data()};
}

// Works out which names an expression can give, with `*` for all that is not known.
class NameEvaluator {
 public:
  NameEvaluator(code::Tokens tokens, code::Syntax syntax)
      : tokens_(tokens), has_sigils_(syntax == code::Syntax::php || syntax == code::Syntax::perl) {}

  Patterns evaluate(code::Tokens expression, int depth = 0) {
    if (expression.empty() || depth > deepest) return {"*"};
    Patterns patterns{""};
    std::size_t begin = 0, nesting = 0;
    for (std::size_t at = 0; at <= expression.size(); ++at) {
      if (at < expression.size()) {
        if (expression[at].is("([{")) ++nesting;
        if (expression[at].is(")]}")) --nesting;
        if (nesting == 0 && expression[at].is("?")) return {"*"};
        if (nesting > 0 || !expression[at].is(has_sigils_ ? "." : "+&")) continue;
      }
      append(patterns, operand(expression.subspan(begin, at - begin), depth));
      begin = at + 1;
    }
    return patterns;
  }

 private:
  static constexpr int deepest = 4;
  static constexpr std::size_t most_patterns = 8, longest_pattern = 512;

  static void append(Patterns& patterns, const Patterns& endings) {
    Patterns longer;
    const bool are_many = patterns.size() * endings.size() > most_patterns;
    for (const std::string& start : patterns) {
      for (const std::string& ending : are_many ? Patterns{"*"} : endings)
        longer.push_back(start.size() + ending.size() > longest_pattern ? "*" : start + ending);
    }
    patterns = std::move(longer);
  }

  Patterns operand(code::Tokens tokens, int depth) {
    if (tokens.empty()) return {"*"};
    if (tokens.size() == 1 && tokens[0].is_string())
      return tokens[0].interpolates ? interpolate(tokens[0].text, depth) : Patterns{std::string(tokens[0].text)};
    if (tokens.size() == 1) return tokens[0].text == "__DIR__" ? Patterns{"."} : variable(tokens[0].text, depth);

    const auto open = std::ranges::find_if(tokens, [](const code::Token& token) { return token.is("("); });
    if (open == tokens.end() || !tokens.back().is(")")) return {"*"};
    const auto at = static_cast<std::size_t>(open - tokens.begin());
    if (at == 0) return evaluate(tokens.subspan(1, tokens.size() - 2), depth + 1);
    const std::string_view function = tokens[at - 1].text;
    if (is_any_of(function, "dirname") && tokens[at + 1].text == "__FILE__") return {"."};
    const bool passes_name = is_among(function, "realpath MapPath getRealPath File get FileInputStream") &&
                             code::argument(tokens, at - 1, 0).size() + at + 2 == tokens.size();
    return passes_name ? evaluate(code::argument(tokens, at - 1, 0), depth + 1) : Patterns{"*"};
  }

  Patterns interpolate(std::string_view rest, int depth) {
    Patterns patterns{""};
    while (!rest.empty()) {
      const std::string_view plain = take_until(rest, "$");
      const bool is_braced = !rest.empty() && plain.ends_with('{');
      append(patterns, {std::string(plain.substr(0, plain.size() - (is_braced ? 1 : 0)))});
      if (!rest.empty()) append(patterns, variable(take_variable(rest), depth));
      if (is_braced) take_prefix(rest, "}");
    }
    return patterns;
  }

  Patterns variable(std::string_view name, int depth) {
    if (!std::exchange(has_assignments_, true)) find_assignments();
    const auto found = variables_.find(name);
    if (found == variables_.end()) return {"*"};
    Variable& variable = found->second;
    if (variable.is_unknown || variable.values.empty() || variable.values.size() > most_patterns) return {"*"};
    if (variable.patterns.empty()) {
      variable.patterns = {"*"};  // In case it is defined by itself.
      Patterns all;
      for (const std::size_t at : variable.values) {
        for (std::string& pattern : evaluate(code::expression(tokens_.subspan(at)), depth + 1))
          all.push_back(std::move(pattern));
      }
      variable.patterns = std::move(all);
    }
    return variable.patterns;
  }

  // Scopes are not followed: a name stands for all that it is ever set to in the file.
  void find_assignments() {
    bool in_parameters = false;
    for (std::size_t at = 0; at + 2 < tokens_.size(); ++at) {
      const code::Token &token = tokens_[at], &next = tokens_[at + 1];
      if (token.is(";{")) in_parameters = false;
      if (!token.is_word()) continue;
      // After each of these, a variable gets its value from elsewhere.
      if (is_among(token.text, "function sub as global foreach for list") ||
          (is_among(token.text, "my local our") && next.is("(")))
        in_parameters = true;
      if (has_sigils_ && token.text[0] != '$') continue;
      const bool is_set = next.is("=") && !tokens_[at + 2].is("=>~");
      const bool is_changed = (next.is(".+&") && tokens_[at + 2].is("=")) || (next.is("=") && tokens_[at + 2].is("~"));
      const bool is_typed_parameter = !has_sigils_ && at > 0 && tokens_[at - 1].is_word() && next.is(",):");
      if (in_parameters || is_changed || is_typed_parameter) {
        variables_[token.text].is_unknown = true;
      } else if (is_set) {
        variables_[token.text].values.push_back(at + 2);
      }
    }
  }

  struct Variable {
    std::vector<std::size_t> values;  // Where the assigned expressions start.
    bool is_unknown = false;
    Patterns patterns;
  };

  code::Tokens tokens_;
  bool has_sigils_, has_assignments_ = false;
  std::map<std::string_view, Variable> variables_;
};

struct Opening {
  Mode mode;
  code::Tokens name;
};

// `system('cat a.txt')`, and the same between backticks or behind `qx`.
std::optional<code::Tokens> command_at(std::string_view text, code::Tokens tokens, std::size_t at) {
  if (tokens[at].is_string()) {
    const std::string_view before = text.substr(0, range_in(text, tokens[at].text).begin);
    const bool runs = before.ends_with('`') || before.substr(0, before.size() - 1).ends_with("qx");
    return runs ? std::optional(tokens.subspan(at, 1)) : std::nullopt;
  }
  if (!is_any_of(tokens[at].text, "system", "exec", "passthru", "shell_exec", "popen") || !code::is_call(tokens, at))
    return std::nullopt;
  return code::argument(tokens, at, 0);
}

std::optional<Opening> php_opening(code::Tokens tokens, std::size_t at) {
  const std::string_view word = tokens[at].text;
  if (is_any_of(word, "include", "include_once", "require", "require_once")) {
    const bool is_member =
        at > 1 && ((tokens[at - 1].is(">") && tokens[at - 2].is("-")) || tokens[at - 1].text == "function");
    if (!is_member) return Opening{Mode::include, code::expression(tokens.subspan(at + 1))};
  }
  if (!code::is_call(tokens, at)) return std::nullopt;
  if (is_any_of(word, "readfile", "virtual")) return Opening{Mode::include, code::argument(tokens, at, 0)};
  if (is_any_of(word, "file", "fopen", "file_get_contents", "file_put_contents", "parse_ini_file", "splfileobject"))
    return Opening{Mode::bytes, code::argument(tokens, at, 0)};
  return std::nullopt;
}

std::optional<Opening> perl_opening(code::Tokens tokens, std::size_t at) {
  const std::string_view word = tokens[at].text;
  const auto argument = [&](std::size_t index) { return code::argument(tokens, at, index); };
  const code::Token& next = tokens[at + 1];
  if (word == "require" || word == "do") {
    if (!next.is_string() && !next.is("(") && !next.text.starts_with('$')) return std::nullopt;
    return Opening{Mode::include, argument(0)};
  }
  const bool is_method = at > 2 && tokens[at - 1].is(">") && tokens[at - 2].is("-");
  if (word == "open" && !is_method) return Opening{Mode::bytes, argument(argument(2).empty() ? 1 : 2)};
  if (word == "sysopen") return Opening{Mode::bytes, argument(1)};
  const bool makes_handle = is_method && word == "new" && is_among(tokens[at - 3].text, "IO::File FileHandle");
  if (makes_handle || is_among(word, "open read_file slurp")) return Opening{Mode::bytes, argument(0)};
  return std::nullopt;
}

std::optional<Opening> page_code_opening(code::Tokens tokens, std::size_t at) {
  const std::string_view word = tokens[at].text;
  const auto opening = [&](Mode mode) { return Opening{mode, code::argument(tokens, at, 0)}; };
  if (!tokens[at + 1].is("(") && !is_among(word, "LoadFromFile")) return std::nullopt;
  if (is_among(word, "WriteFile TransmitFile")) return opening(Mode::bytes);
  if (word == "getRequestDispatcher" || word == "include") return opening(Mode::served);
  constexpr std::string_view readers =
      "FileReader FileWriter FileInputStream RandomAccessFile getResourceAsStream readAllLines readAllBytes readString "
      "newBufferedReader ReadAllText ReadLines AppendAllText StreamReader StreamWriter OpenText OpenTextFile "
      "LoadFromFile GetFile";
  return is_among(word, readers) ? std::optional(opening(Mode::decoded)) : std::nullopt;
}

void add_use(std::uint64_t offset, std::string_view name, Mode mode, Outline& outline) {
  const bool is_no_file = name.find("://") != std::string_view::npos || trim_start(name, "<>+ ").starts_with('&');
  // Perl's `open` takes the mode in front of the name.
  name = trim(trim_start(name, "<>+ "));
  if (!is_no_file && !name.empty()) outline.file_uses.push_back({offset, std::string(name), mode});
}

}  // namespace

// Only `cat` is known to pass on what it reads.
void add_command_uses(std::uint64_t offset, std::string_view command, Outline& outline) {
  constexpr std::string_view stops = " \t\r\n<>|;&'\"";
  command = trim(command, stops);
  const bool has_pipe = command.find('|') != std::string_view::npos;
  std::string_view words = command;
  const std::string_view program = take_until(words, stops);
  const bool is_cat = program == "cat" || program.ends_with("/cat");
  while (!(command = trim_start(command, stops)).empty()) {
    const std::string_view word = take_until(command, stops);
    const bool is_path = word.find_first_of("./") != std::string_view::npos && std::ranges::any_of(word, is_alpha);
    if (is_cat ? word != program : is_path)
      add_use(offset, word, is_cat && !has_pipe ? Mode::bytes : Mode::decoded, outline);
  }
}

void add_file_uses(std::string_view text, Platform platform, code::Syntax syntax, Outline& outline) {
  const code::Tokens tokens = outline.tokens;
  const auto opening_at = platform == Platform::php    ? php_opening
                          : platform == Platform::perl ? perl_opening
                                                       : page_code_opening;
  NameEvaluator evaluator(tokens, syntax);
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (!tokens[at].is_word() && !tokens[at].is_string()) continue;
    const std::uint64_t offset = range_in(text, tokens[at].text).begin;
    if (const auto command = decodes_sources(platform) ? std::nullopt : command_at(text, tokens, at)) {
      for (const std::string& line : evaluator.evaluate(*command)) add_command_uses(offset, line, outline);
    }
    if (tokens[at].is_string()) continue;
    if (platform == Platform::perl && is_any_of(tokens[at].text, "use", "require") && tokens[at + 1].is_word() &&
        tokens[at + 1].text[0] != '$') {
      std::string module(tokens[at + 1].text);
      for (std::size_t colons = 0; (colons = module.find("::")) != std::string::npos;) module.replace(colons, 2, "/");
      add_use(offset, module + ".pm", Mode::include, outline);
    }
    const auto opening = opening_at(tokens, at);
    if (!opening || opening->name.empty()) continue;
    for (const std::string& name : evaluator.evaluate(opening->name)) {
      // Perl's `open` also runs commands.
      name.find('|') != std::string::npos ? add_command_uses(offset, name, outline)
                                          : add_use(offset, name, opening->mode, outline);
    }

    // In `__DIR__ . '/head.php'` and the like, the one literal names the file.
    const auto literal = std::ranges::find_if(opening->name, &code::Token::is_string);
    if (opening->mode == Mode::include && std::ranges::count_if(opening->name, &code::Token::is_string) == 1 &&
        !code::literal({&*literal, 1}).empty())
      outline.links.push_back({range_in(text, literal->text), Link::Syntax::file_path, Link::Role::include});
  }
}

std::string name_pattern(std::string_view name) {
  constexpr std::string_view openers = "${<#[", closers = "}>]";
  const std::size_t first = name.find_first_of(openers);
  if (first == std::string_view::npos) return std::string(name);
  std::string_view rest =
      name.substr(name.find_last_of("$}>]") == std::string_view::npos ? name.size() : name.find_last_of("$}>]"));
  if (rest.starts_with('$')) take_variable(rest);
  return std::string(name.substr(0, first)) + '*' + std::string(trim_start(rest, closers));
}

}  // namespace charsift::markup
