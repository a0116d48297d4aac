#pragma once

#include <optional>
#include <string>
#include <vector>

// The man page and the shells' completions, made from the options that the parser really has.
namespace charsift::cli {

struct OptionHelp {
  std::vector<std::string> names;  ///< With their dashes.
  std::string placeholder;         ///< Such as `FILE` or `fail|replace`; empty for a flag.
  std::string text, heading;
};

struct CommandHelp {
  std::string name;
  std::string path;  ///< Such as "charsift url encode".
  std::string summary, examples;
  std::vector<OptionHelp> options;
  std::optional<OptionHelp> operands;
  std::vector<CommandHelp> commands;

  /// Calls `use` with this command, then with each one below it.
  template <typename Use>
  void visit(const Use& use) const {
    use(*this);
    for (const CommandHelp& command : commands) command.visit(use);
  }
};

[[nodiscard]] std::string man_page(const CommandHelp& root);
[[nodiscard]] std::string bash_completions(const CommandHelp& root);
[[nodiscard]] std::string zsh_completions(const CommandHelp& root);
[[nodiscard]] std::string fish_completions(const CommandHelp& root);

}  // namespace charsift::cli
