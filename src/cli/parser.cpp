#include "cli/parser.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iterator>
#include <sstream>

#include "base/ascii.hpp"
#include "cli/manual.hpp"
#include "os/file.hpp"
#include "os/name_pattern.hpp"

namespace charsift::cli {
namespace {

constexpr std::string_view examples_heading = "Examples:\n";

// CLI11 reads an argument in square brackets as a list, and would open `a` for the file `[a]`. A NUL, which no real
// argument holds, hides the closing bracket from it.
std::string shield(const std::string& argument) { return argument.ends_with(']') ? argument + '\0' : argument; }
std::string unshield(const std::string& argument) { return argument.substr(0, argument.find('\0')); }

CommandHelp help_of(const CLI::App& app, const std::string& path) {
  CommandHelp help{.name = app.get_name(), .path = path, .summary = app.get_description()};
  help.examples = app.get_footer().substr(examples_heading.size());
  for (const CLI::Option* option : app.get_options()) {
    OptionHelp described{.text = option->get_description(), .heading = option->get_group()};
    for (const std::string& letter : option->get_snames()) described.names.push_back('-' + letter);
    for (const std::string& word : option->get_lnames()) described.names.push_back("--" + word);
    if (described.names.empty()) {
      described.placeholder = option->get_name();
      help.operands = described;
      continue;
    }
    if (option->get_expected_min() > 0) described.placeholder = option->get_type_name();
    help.options.push_back(described);
  }
  for (const CLI::App* command : app.get_subcommands([](const CLI::App*) { return true; })) {
    help.commands.push_back(help_of(*command, path + ' ' + command->get_name()));
  }
  return help;
}

}  // namespace

Exit Parser::run(const std::vector<std::string>& arguments, const std::string& version, void (*define)(Parser&)) {
  CLI::App app("", "charsift");
  app.allow_windows_style_options(false);  // On Windows too, /a is a path.
  app.set_version_flag("-V,--version", version);
  app.require_subcommand(0, 1);
  Action chosen;
  Parser root(app, chosen);
  define(root);
  std::string (*generate)(const CommandHelp&) = nullptr;
  root.choice<decltype(generate)>(
      "--generate", "Print the man page, or a shell's completions", generate,
      {{"man", man_page}, {"bash", bash_completions}, {"zsh", zsh_completions}, {"fish", fish_completions}});

  const CLI::App* named = &app;
  std::ostringstream help;
  try {
    std::vector<std::string> last_first;
    std::transform(arguments.rbegin(), arguments.rend(), std::back_inserter(last_first), shield);
    app.parse(last_first);
    if (generate != nullptr) {
      if (chosen) throw CLI::ValidationError("--generate takes no command");
      os::File::standard_output().write(generate(help_of(app, app.get_name())));
      return Exit::done;
    }
    if (!chosen) throw CLI::RequiredError("A command");
  } catch (const CLI::Success& request) {
    app.exit(request, help);
    os::File::standard_output().write(std::string(trim_end(help.str())) + '\n');
    return Exit::done;
  } catch (const CLI::ParseError& error) {
    std::string command = "charsift";
    while (!named->get_subcommands().empty()) command += ' ' + (named = named->get_subcommands().front())->get_name();
    throw UsageError(std::string(error.what()) + "; see " + command + " --help");
  }
  return chosen();
}

Parser Parser::command(const std::string& name, const std::string& summary, const std::string& examples) {
  Parser added(*app_->add_subcommand(name), *chosen_);
  added.describe(summary, examples);
  return added;
}

void Parser::describe(const std::string& summary, const std::string& examples) {
  app_->description(summary);
  app_->footer(std::string(examples_heading) + examples);
#if CLI11_VERSION_MAJOR * 100 + CLI11_VERSION_MINOR >= 206
  app_->get_formatter()->enable_footer_formatting(false);  // It would wrap the examples as prose.
#endif
}

void Parser::on_run(Action action) {
  app_->callback([chosen = chosen_, action = std::move(action)] { *chosen = action; });
}

Parser Parser::group(std::string heading) const {
  Parser grouped = *this;
  grouped.heading_ = std::move(heading);
  return grouped;
}

void Parser::flag(const std::string& names, bool& value, const std::string& help) {
  app_->add_flag(names, value, help)->group(heading_);
}

void Parser::option(const std::string& names, const std::string& placeholder, const std::string& help,
                    const std::function<void(const std::string&)>& take) {
  app_->add_option_function<std::string>(
          names, [](const std::string&) {}, help)
      ->each([take](const std::string& given) { take(unshield(given)); })
      ->take_all()
      ->type_name(placeholder)
      ->group(heading_);
}

void Parser::option(const std::string& names, const std::string& placeholder, const std::string& help,
                    std::string& value) {
  option(names, placeholder, help, [&value](const std::string& given) { value = given; });
}

void Parser::positionals(const std::string& name, const std::string& help, std::vector<std::string>& values) {
  const auto take = [&values](const std::vector<std::string>& given) {
    for (const std::string& one : given)
      std::ranges::move(os::expand_argument(unshield(one)), std::back_inserter(values));
  };
  app_->add_option_function<std::vector<std::string>>(name, take, help)->type_name("");
}

void Parser::choose(const std::string& names, const std::string& help, const std::vector<std::string>& words,
                    const std::function<void(std::size_t)>& take) {
  const auto take_word = [words, take](const std::string& word) {
    take(static_cast<std::size_t>(std::ranges::find(words, word) - words.begin()));
  };
  app_->add_option_function<std::string>(names, take_word, help)
      ->transform(CLI::IsMember(words, CLI::ignore_case).description(""))
      ->take_last()
      ->type_name(fmt::to_string(fmt::join(words, "|")))
      ->group(heading_);
}

}  // namespace charsift::cli
