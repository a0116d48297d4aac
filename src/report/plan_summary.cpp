#include "report/plan_summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "report/counted.hpp"

namespace charsift::report {
namespace {

// What garbles a whole site comes before what garbles one page.
std::size_t rank_of(const Finding& note) {
  if (note.message.starts_with("the setting")) return 0;
  constexpr std::string_view rules[] = {"database-charset", "server-reload", "doubt-overruled", "charset-in-code",
                                        "php-recoding"};
  return 1 + static_cast<std::size_t>(std::ranges::find(rules, note.rule) - std::begin(rules));
}

template <typename Map, typename Weight>
auto heaviest_first(const Map& map, Weight weight) {
  std::vector<const typename Map::mapped_type*> items;
  items.reserve(map.size());
  for (const auto& [key, item] : map) items.push_back(&item);
  std::ranges::stable_sort(items, std::greater<>(), weight);
  return items;
}

std::vector<std::string> cause_lines(const PlanSummary::Cause& cause) {
  std::vector<std::string> lines{fmt::format("  {}: {}", cause.path, cause.reason)};
  if (!cause.sample.empty()) lines.push_back("    sample: " + cause.sample);
  if (cause.held > 0) {
    lines.push_back(fmt::format("    holds back {}: {}{}", counted(cause.held, "file"), fmt::join(cause.examples, ", "),
                                cause.held > cause.examples.size() ? ", …" : ""));
  }
  if (!cause.command.empty()) lines.push_back(fmt::format("    {}: {}", cause.advice, cause.command));
  return lines;
}

}  // namespace

void PlanSummary::add(const migration::FilePlan& plan) {
  constexpr std::size_t most_examples = 3;
  if (plan.action == migration::Action::convert) {
    Conversion& conversion = conversions_[plan.encoding];
    if (conversion.files == 0 || plan.sample.size() > conversion.sample.size())
      conversion = {plan.encoding, conversion.files, plan.path, plan.sample};
    ++conversion.files;
  }
  for (const Finding& note : plan.notes) {
    if (note.severity != Severity::error) {
      ++other_notes_[note.rule];
      continue;
    }
    Change& change = changes_[{rank_of(note), note.message}];
    if (change.count == 0) change = {fmt::format("{}:{}", plan.path, note.line), note.message, note.rule};
    ++change.count;
  }
  if (!plan.name_problem.empty())
    causes_.try_emplace(plan.path + '/', Cause{{plan.path, "not renamed: " + plan.name_problem}});
  if (!plan.cause) return;
  Cause& cause = causes_.try_emplace(plan.cause->path, Cause{*plan.cause}).first->second;
  if (plan.path == cause.path) {
    cause.sample = plan.sample;
  } else if (++cause.held <= most_examples) {
    cause.examples.push_back(plan.path);
  }
}

std::vector<const PlanSummary::Conversion*> PlanSummary::conversions() const {
  return heaviest_first(conversions_, &Conversion::files);
}
std::vector<const PlanSummary::Change*> PlanSummary::changes() const {
  return heaviest_first(changes_, [](const Change*) { return 0; });
}
std::vector<const PlanSummary::Cause*> PlanSummary::causes() const { return heaviest_first(causes_, &Cause::held); }

std::string PlanSummary::other_notes() const {
  std::vector<std::pair<std::string_view, std::size_t>> rules(other_notes_.begin(), other_notes_.end());
  std::ranges::stable_sort(rules, std::greater<>(), [](const auto& rule) { return rule.second; });
  std::string words;
  for (const auto& [rule, count] : rules) words += fmt::format("{}{} {}", words.empty() ? "" : ", ", count, rule);
  return words;
}

std::vector<std::string> PlanSummary::lines(bool is_complete) const {
  // The counts and the next step follow on standard error.
  constexpr std::size_t screen = 21, most_encodings = 3, most_changes = 6;
  std::vector<std::string> lines{"Summary"};
  const auto add_rest = [&](std::size_t shown, std::size_t all, std::string_view what) {
    if (shown < all)
      lines.push_back(fmt::format("  and {}; --verbose lists all", counted(all - shown, "more " + std::string(what))));
  };
  const auto shown_of = [&](std::size_t all, std::size_t most) { return is_complete || all <= most + 1 ? all : most; };

  const auto converted = conversions();
  for (const Conversion* one : std::span(converted).first(shown_of(converted.size(), most_encodings)))
    lines.push_back(
        fmt::format("  {} in {}, such as {}: {}", counted(one->files, "file"), one->encoding, one->path, one->sample));
  add_rest(lines.size() - 1, converted.size(), "encoding");
  if (converted.empty()) lines.emplace_back("  no file is converted");
  if (!other_notes_.empty())
    lines.push_back(
        fmt::format("  notes that may need no change{}: {}", is_complete ? "" : " (see --verbose)", other_notes()));

  const auto needed = changes();
  const std::size_t changes_shown = shown_of(needed.size(), causes_.empty() ? 2 * most_changes : most_changes);
  if (!needed.empty()) lines.emplace_back("Must change");
  for (const Change* one : std::span(needed).first(changes_shown))
    lines.push_back(fmt::format("  {}: {} [{}]{}", one->place, one->message, one->rule,
                                one->count > 1 ? fmt::format(" (and {} more)", one->count - 1) : ""));
  add_rest(changes_shown, needed.size(), "change");

  if (!causes_.empty()) lines.emplace_back("Left alone, by root cause");
  std::size_t causes_shown = 0;
  for (const Cause* cause : causes()) {
    const std::vector<std::string> more = cause_lines(*cause);
    if (!is_complete && causes_shown > 0 && lines.size() + more.size() >= screen) break;
    lines.insert(lines.end(), more.begin(), more.end());
    ++causes_shown;
  }
  add_rest(causes_shown, causes_.size(), "cause");
  return lines;
}

}  // namespace charsift::report
