#pragma once

#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/exit.hpp"

namespace CLI {
class App;
}

namespace charsift::cli {

/// A command's options. It only forwards to CLI11, whose header takes too long to compile for each command to include.
/// The variables that options are bound to must live until the command has run.
class Parser {
 public:
  using Action = std::function<Exit()>;

  /// Builds the commands with `define`, parses the arguments, and runs the command that they name.
  static Exit run(const std::vector<std::string>& arguments, const std::string& version, void (*define)(Parser&));

  /// Adds a subcommand. `examples` is lines for the end of its help.
  Parser command(const std::string& name, const std::string& summary, const std::string& examples);
  void describe(const std::string& summary, const std::string& examples);
  void on_run(Action action);
  /// The same command, with further options listed under `heading`.
  [[nodiscard]] Parser group(std::string heading) const;

  void flag(const std::string& names, bool& value, const std::string& help);
  /// `take` may throw `UsageError`. If the option is repeated, it is called for each in turn.
  void option(const std::string& names, const std::string& placeholder, const std::string& help,
              const std::function<void(const std::string&)>& take);
  void option(const std::string& names, const std::string& placeholder, const std::string& help, std::string& value);
  void positionals(const std::string& name, const std::string& help, std::vector<std::string>& values);

  /// An option that takes one of some words, in any case.
  template <typename Value, typename Variable>
  void choice(const std::string& names, const std::string& help, Variable& variable,
              std::initializer_list<std::pair<std::string_view, Value>> choices) {
    choice<Value>(names, help, variable, std::span(choices.begin(), choices.size()));
  }
  template <typename Value, typename Variable>
  void choice(const std::string& names, const std::string& help, Variable& variable,
              std::span<const std::pair<std::string_view, Value>> choices) {
    std::vector<std::string> words;
    std::vector<Value> values;
    for (const auto& [word, value] : choices) {
      words.emplace_back(word);
      values.push_back(value);
    }
    choose(names, help, words, [&variable, values](std::size_t index) { variable = values[index]; });
  }

 private:
  Parser(CLI::App& app, Action& chosen) : app_(&app), chosen_(&chosen) {}
  void choose(const std::string& names, const std::string& help, const std::vector<std::string>& words,
              const std::function<void(std::size_t)>& take);

  CLI::App* app_;
  Action* chosen_;
  std::string heading_ = "Options";
};

/// `--json`, and `--format text|json`, which means the same.
inline void add_json_options(Parser& command, bool& json) {
  command.flag("--json", json, "Print one JSON object a line");
  command.choice<bool>("--format", "json is the same as --json", json, {{"text", false}, {"json", true}});
}

}  // namespace charsift::cli
