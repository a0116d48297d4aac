#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "charsift/decoder.hpp"
#include "jobs/migrate/server.hpp"
#include "jobs/migrate/site.hpp"

namespace charsift::migration {
namespace {

class HoldPropagator {
 public:
  HoldPropagator(Site& site, ServerLabels& server, const Options& options);

  /// Returns whether anything more has been held back, which can in turn hold back others.
  bool step();

 private:
  void spread_legacy();
  void hold(Entry& entry, const Entry& cause, std::string_view relation);
  void hold(Entry& entry, std::string reason);
  [[nodiscard]] bool has_own_label(const Entry& entry) const {
    return entry.declared || server_.label_of(entry) != nullptr;
  }
  void follow_uses();
  void follow_names();
  void follow_rules();

  Site& site_;
  ServerLabels& server_;
  const Options& options_;
  std::vector<std::vector<std::uint32_t>> users_;  // The files that include each one, or link to it.
  std::vector<const Entry*> pending_;
  bool changed_ = false;
};

HoldPropagator::HoldPropagator(Site& site, ServerLabels& server, const Options& options)
    : site_(site), server_(server), options_(options), users_(site.entries.size()) {
  for (const Entry& entry : site.entries) {
    for (const Use& use : entry.uses) {
      if (use.is_include) users_[use.target].push_back(site.index_of(entry));
    }
  }
  spread_legacy();
  for (const Entry& entry : site.entries) {
    if (entry.hold != Hold::none) pending_.push_back(&entry);
  }
}

void HoldPropagator::spread_legacy() {
  std::vector<std::uint32_t> carriers;
  const auto borrows_legacy = [&](const Use& use) {
    const Entry& used = site_.entries[use.target];
    return !use.is_include && used.content == Content::legacy && !used.has_bom && !has_own_label(used);
  };
  for (Entry& entry : site_.entries) {
    // A page with no text of its own still lends its encoding to its scripts.
    if (entry.content == Content::ascii && entry.shown_as != Encoding::utf_8)
      entry.carries_legacy |= std::ranges::any_of(entry.uses, borrows_legacy);
    if (entry.carries_legacy) carriers.push_back(site_.index_of(entry));
  }
  while (!carriers.empty()) {
    const std::uint32_t carrier = carriers.back();
    carriers.pop_back();
    for (const std::uint32_t user : users_[carrier]) {
      if (!std::exchange(site_.entries[user].carries_legacy, true)) carriers.push_back(user);
    }
  }
}

bool HoldPropagator::step() {
  changed_ = false;
  follow_names();
  follow_uses();
  for (Entry& entry : site_.entries) {
    if (entry.node == Node::link && !entry.uses.empty())
      entry.carries_legacy = site_.entries[entry.uses[0].target].stays_legacy();
  }
  server_.find_kept_rules();
  follow_rules();
  return changed_;
}

void HoldPropagator::hold(Entry& entry, std::string reason) {
  if (options_.force || entry.hold != Hold::none) return;
  entry.hold_back(Hold::propagated, std::move(reason));
  pending_.push_back(&entry);
  changed_ = true;
}

void HoldPropagator::hold(Entry& entry, const Entry& cause, std::string_view relation) {
  if (entry.hold == Hold::none) hold(entry, fmt::format("it {} {}, which is left alone", relation, cause.path));
}

// A page and its includes reach the browser as one document, so they have to be in one encoding.
void HoldPropagator::follow_uses() {
  while (!pending_.empty()) {
    const Entry& held = *pending_.back();
    pending_.pop_back();
    if (held.stays_legacy()) {
      for (const std::uint32_t user : users_[site_.index_of(held)]) hold(site_.entries[user], held, "includes");
    }
    if (held.node == Node::link) continue;
    for (const Use& use : held.uses) {
      Entry& used = site_.entries[use.target];
      const bool is_read_as_legacy = use.charset ? use.charset != Encoding::utf_8 : held.stays_legacy();
      if (!is_read_as_legacy) continue;
      if (use.is_include) {
        if (used.carries_legacy) hold(used, held, "is included by");
      } else if ((used.carries_legacy || used.has_bom) && !has_own_label(used)) {
        hold(used, held, "takes its encoding from");
      }
    }
  }
}

// Code that spells out a file's name in legacy bytes finds it only if both change alike, or neither does.
void HoldPropagator::follow_names() {
  for (Entry& entry : site_.entries) {
    for (const std::string& bytes : entry.legacy_names) {
      LegacyName& legacy = site_.names.find(bytes)->second;
      if (entry.hold != Hold::none) {
        if (legacy.utf8.empty()) continue;
        legacy.utf8.clear();
        legacy.problem = fmt::format("{} names it, and is left alone", entry.path);
        changed_ = true;
      } else if (const std::string spelt = decode(bytes, entry.encoding.value_or(Encoding::utf_8)).text;
                 spelt != legacy.utf8) {
        hold(entry, fmt::format("it names the file {} in legacy bytes, and would no longer find it{}", spelt,
                                options_.rename ? "" : "; use --rename"));
      }
    }
  }
}

void HoldPropagator::follow_rules() {
  for (Entry& entry : site_.entries) {
    if (entry.hold != Hold::none || entry.sends_header) continue;
    for (const Rule* rule : server_.covering(entry)) {
      if (rule->is_legacy() && !rule->why_kept.empty())
        hold(entry, fmt::format("{} labels it {}, and that has to stay because {}", rule->source, rule->charset,
                                rule->why_kept));
      if (!rule->is_conditional && !rule->charset.empty()) break;
    }
  }
}

}  // namespace

void propagate_holds(Site& site, ServerLabels& server, const Options& options) {
  for (HoldPropagator propagator(site, server, options); propagator.step();) {
  }
}

}  // namespace charsift::migration
