#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string_view>

#include "base/ascii.hpp"
#include "charsift/encoding.hpp"
#include "cli/manual.hpp"

namespace charsift::cli {
namespace {

/// What may be offered as a value, judging by its placeholder.
struct Offer {
  bool files = false;
  std::string words;  ///< Separated by spaces; or the variable that holds the encodings.
};

constexpr std::string_view encodings_variable = "$_charsift_encodings";

Offer offer_for(const OptionHelp& option) {
  const std::string& shown = option.placeholder;
  if (shown.starts_with("FILE") || shown == "DIR" || shown == "PATH") return {.files = true};
  if (shown.starts_with("NAME") || shown == "LABEL") return {.words = std::string(encodings_variable)};
  if (shown != lowercase(shown)) return {};
  std::string words = shown;
  std::ranges::replace(words, '|', ' ');
  return {.words = words};
}

// Punctuation does not count in a typed name, so what a shell would read as syntax is left out.
std::string encoding_words() {
  std::vector<std::string> names;
  for (const Encoding encoding : all_encodings()) {
    std::erase_if(names.emplace_back(lowercase(name(encoding))),
                  [](char c) { return !is_alnum(c) && c != '-' && c != '_' && c != '.'; });
  }
  return fmt::to_string(fmt::join(names, " "));
}

/// Each command's path in quotes.
std::vector<std::string> quoted_paths(const CommandHelp& root) {
  std::vector<std::string> paths;
  root.visit([&](const CommandHelp& command) { paths.push_back('"' + command.path + '"'); });
  return paths;
}

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string zsh_quoted(std::string_view text) { return '"' + with_backslashes(text, "\\\"$`") + '"'; }
std::string fish_quoted(std::string_view text) { return '\'' + with_backslashes(text, "\\'") + '\''; }

std::string zsh_value(const OptionHelp& option) {
  const Offer offer = offer_for(option);
  const std::string action = offer.files ? "_files" : offer.words.empty() ? " " : '(' + offer.words + ')';
  return fmt::format(":{}:{}", option.placeholder, action);
}

std::string zsh_function(std::string path) {
  std::ranges::replace(path, ' ', '_');
  return '_' + path;
}

std::string fish_value(const OptionHelp& option) {
  const Offer offer = offer_for(option);
  return offer.files ? " -F" : offer.words.empty() ? "" : " -a " + fish_quoted(offer.words);
}

}  // namespace

std::string bash_completions(const CommandHelp& root) {
  std::string values, others;
  root.visit([&](const CommandHelp& command) {
    std::vector<std::string> flags, operands;
    for (const OptionHelp& option : command.options) {
      flags.insert(flags.end(), option.names.begin(), option.names.end());
      if (option.placeholder.empty()) continue;
      values += fmt::format("    \"{} {}\") words=\"{}\" ;;\n", command.path,
                            fmt::join(option.names, "\" | \"" + command.path + ' '), offer_for(option).words);
    }
    for (const CommandHelp& below : command.commands) operands.push_back(below.name);
    if (command.operands) operands.push_back(offer_for(*command.operands).words);
    others += fmt::format("      \"{0}: -\") words=\"{1}\" ;;\n      \"{0}: \"*) words=\"{2}\" ;;\n", command.path,
                          fmt::join(flags, " "), fmt::join(operands, " "));
  });
  return fmt::format(R"sh(_charsift() {{
  local command=charsift word words current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}}
  local _charsift_encodings="{}"
  # bash splits --option=value into three words.
  if [[ $current == = ]]; then current=; elif [[ $previous == = ]]; then previous=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD - 1}}"; do
    case "$command $word" in {}) command+=" $word" ;; esac
  done
  case "$command $previous" in
{}    *) case "$command: ${{current:0:1}}" in
{}    esac ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _charsift charsift
)sh",
                     encoding_words(), fmt::join(quoted_paths(root), " | "), values, others);
}

std::string zsh_completions(const CommandHelp& root) {
  std::string script = fmt::format("#compdef charsift\n\nlocal _charsift_encodings=\"{}\"\n", encoding_words());
  root.visit([&](const CommandHelp& command) {
    script += fmt::format(
        "\n{}_arguments() {{\n  local context state state_descr line\n  local -A opt_args\n  _arguments -s -S",
        zsh_function(command.path));
    for (const OptionHelp& option : command.options) {
      const std::string text = zsh_quoted('[' + with_backslashes(option.text, "\\[]") + ']');
      for (const std::string& name : option.names) {
        const bool takes_value = !option.placeholder.empty();
        script += fmt::format(" \\\n    \"*{}{}\"{}", name, !takes_value ? "" : name.size() == 2 ? "+" : "=", text);
        if (takes_value) script += '"' + zsh_value(option) + '"';
      }
    }
    if (command.operands) script += fmt::format(" \\\n    \"*{}\"", zsh_value(*command.operands));
    if (!command.commands.empty()) {
      script += " \\\n    '1: :->name' '*:: :->rest' && return\n  local -a names=(";
      for (const CommandHelp& below : command.commands)
        script += "\n    " + zsh_quoted(below.name + ':' + below.summary);
      script += fmt::format(
          "\n  )\n  case $state in\n    name) _describe command names ;;\n"
          "    rest) _call_function - {}_$words[1]_arguments ;;\n  esac",
          zsh_function(command.path));
    }
    script += "\n}\n";
  });
  return script + "\n_charsift_arguments\n";
}

std::string fish_completions(const CommandHelp& root) {
  std::string script = fmt::format(R"sh(set -g _charsift_encodings {}

function _charsift_in
    set -l path charsift
    for word in (commandline -opc)[2..-1]
        contains -- "$path $word" {}; and set path "$path $word"
    end
    test "$path" = "$argv"
end

complete -c charsift -f
)sh",
                                   encoding_words(), fmt::join(quoted_paths(root), " "));
  root.visit([&](const CommandHelp& command) {
    const std::string start = fmt::format("complete -c charsift -n '_charsift_in {}'", command.path);
    for (const CommandHelp& below : command.commands) {
      script += fmt::format("{} -a {} -d {}\n", start, below.name, fish_quoted(below.summary));
    }
    if (command.operands) script += start + fish_value(*command.operands) + '\n';
    for (const OptionHelp& option : command.options) {
      script += start;
      for (const std::string& name : option.names)
        script += name.size() == 2 ? " -s " + name.substr(1) : " -l " + name.substr(2);
      if (!option.placeholder.empty()) script += (offer_for(option).files ? " -r" : " -x") + fish_value(option);
      script += " -d " + fish_quoted(option.text) + '\n';
    }
  });
  return script;
}

}  // namespace charsift::cli
