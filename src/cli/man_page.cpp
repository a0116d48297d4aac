#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

#include "base/ascii.hpp"
#include "cli/manual.hpp"

namespace charsift::cli {
namespace {

/// Formatters turn plain quotes and hyphens into typographic ones, which a shell would not take.
std::string roff(std::string_view text) {
  static const std::map<char, std::string_view> escapes = {
      {'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}, {'"', "\\(dq"}, {'`', "\\(ga"}, {'^', "\\(ha"}, {'~', "\\(ti"}};
  std::string escaped;
  for (const char c : text) {
    if (c == '.' && (escaped.empty() || escaped.back() == '\n')) escaped += "\\&";
    const auto escape = escapes.find(c);
    escaped += escape != escapes.end() ? escape->second : std::string_view(&c, 1);
  }
  return escaped;
}

std::string man_entry(const OptionHelp& option) {
  std::vector<std::string> names;
  names.reserve(option.names.size());
  for (const std::string& name : option.names) names.push_back("\\fB" + roff(name) + "\\fR");
  const std::string_view space = names.empty() || option.placeholder.empty() ? "" : " ";
  return fmt::format(".TP\n{}{}\\fI{}\\fR\n{}\n", fmt::join(names, ", "), space, roff(option.placeholder),
                     roff(option.text));
}

/// `first_with` maps the entries of a named group to the command that showed them first.
std::string man_options(const CommandHelp& command, std::map<std::string, std::string>& first_with) {
  std::string own = command.operands ? man_entry(*command.operands) : "";
  std::map<std::string, std::string> groups;
  for (const OptionHelp& option : command.options) {
    if (option.names.back() == "--help" && command.path != command.name) continue;
    (lowercase(option.heading) == "options" ? own : groups[option.heading]) += man_entry(option);
  }
  for (const auto& [heading, entries] : groups) {
    const auto [first, is_new] = first_with.emplace(entries, command.path);
    own += is_new ? fmt::format(".PP\n{}:\n{}", roff(heading), entries)
                  : fmt::format(".PP\n{}: as for \\fB{}\\fR.\n", roff(heading), roff(first->second));
  }
  return own + fmt::format(".PP\nExamples:\n.nf\n{}\n.fi\n", roff(command.examples));
}

}  // namespace

std::string man_page(const CommandHelp& root) {
  std::map<std::string, std::string> first_with;
  std::string page = fmt::format(
      ".\\\" -*- coding: UTF-8 -*-\n"
      ".TH CHARSIFT 1 \"\" \"charsift " CHARSIFT_VERSION
      "\"\n"
      ".SH NAME\ncharsift \\- decode, detect, convert, repair and check the encodings of web documents\n"
      ".SH SYNOPSIS\n\\fBcharsift\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR]... [\\fIFILE\\fR]...\n"
      ".SH DESCRIPTION\n{}\nResults go to standard output, and messages to standard error.\n{}.SH COMMANDS\n",
      roff(root.summary), man_options(root, first_with));
  for (const CommandHelp& top : root.commands) {
    top.visit([&](const CommandHelp& command) {
      page +=
          fmt::format(".SS {}\n{}.\n{}", roff(command.path), roff(command.summary), man_options(command, first_with));
    });
  }
  return page +
         ".SH ENVIRONMENT\n"
         ".TP\n.B CHARSIFT_SIMD\nForces a vector target: scalar, avx2, avx512 or neon.\n"
         ".TP\n.B CURL_CA_BUNDLE\nThe file of certificates that HTTPS trusts.\n"
         ".SH SEE ALSO\n.BR iconv (1)\n";
}

}  // namespace charsift::cli
