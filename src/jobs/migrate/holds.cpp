#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "charsift/decoder.hpp"
#include "jobs/migrate/server.hpp"
#include "jobs/migrate/site.hpp"
#include "text/detect/hints.hpp"

// The one rule: a file that server code may read changes only together with that code.
namespace charsift::migration {
namespace {

using Indexes = std::vector<std::uint32_t>;

// Whether the file's bytes may become part of what the code sends.
bool is_printed(const Reach& reach, const Entry& file) {
  return reach.passes_bytes && (!reach.is_wide || (file.kind != Kind::css && file.kind != Kind::script));
}

class HoldPropagator {
 public:
  HoldPropagator(Site& site, ServerLabels& server, const Options& options);

  /// Returns whether anything more has been held back, which can in turn hold back others.
  bool step();

 private:
  [[nodiscard]] std::vector<bool> with_readers(std::vector<bool> marked, bool follows_computed) const;
  void spread_legacy();
  void hold_recoding_scripts();
  void hold_decoded_files();
  void hold(Entry& entry, std::string reason, std::shared_ptr<const Cause> cause);
  void hold(Entry& entry, const Entry& held, std::string_view relation);
  [[nodiscard]] bool has_own_label(const Entry& entry) const {
    return entry.declared || server_.label_of(entry) != nullptr;
  }
  [[nodiscard]] bool is_decoded(const Reach& reach, const Entry& file) const;

  void follow_uses(const Entry& held);
  void follow_reaches(const Entry& held);
  void follow_names();
  void follow_rules();

  Site& site_;
  ServerLabels& server_;
  const Options& options_;
  // For each file: those that include it, the reaches that it lies in, and those of its own code.
  std::vector<Indexes> users_, reached_by_, reaching_;
  std::vector<bool> has_held_files_, has_held_readers_;  // For each reach.
  std::vector<const Entry*> pending_;
  bool changed_ = false;
};

HoldPropagator::HoldPropagator(Site& site, ServerLabels& server, const Options& options)
    : site_(site),
      server_(server),
      options_(options),
      users_(site.entries.size()),
      reached_by_(site.entries.size()),
      reaching_(site.entries.size()),
      has_held_files_(site.reaches.size()),
      has_held_readers_(site.reaches.size()) {
  for (const Entry& entry : site.entries) {
    for (const Use& use : entry.uses) {
      if (use.is_include) users_[use.target].push_back(site.index_of(entry));
    }
  }
  for (std::uint32_t index = 0; index < site.reaches.size(); ++index) {
    const Reach& reach = site.reaches[index];
    for (const std::uint32_t file : reach.files) {
      if (is_printed(reach, site.entries[file])) reached_by_[file].push_back(index);
    }
    for (const Reach::Reader& reader : reach.readers) reaching_[reader.entry].push_back(index);
  }
  spread_legacy();
  hold_recoding_scripts();
  for (const Entry& entry : site.entries) {
    if (entry.hold != Hold::none) pending_.push_back(&entry);
  }
  hold_decoded_files();
}

// Whether the file is read in an encoding that no edit here changes.
bool HoldPropagator::is_decoded(const Reach& reach, const Entry& file) const {
  if (file.platform != Platform::none) return false;
  if (reach.mode == FileUse::Mode::served) {
    return std::ranges::none_of(server_.covering(file),
                                [](const Rule* rule) { return rule->type == Directive::Type::static_source; });
  }
  const bool is_page_by_itself = file.is_whole_page || (file.kind >= Kind::xml && file.kind <= Kind::script);
  return reach.mode == FileUse::Mode::decoded && !(reach.is_wide && is_page_by_itself);
}

// Also marks each file that includes or reads a marked one, however indirectly.
std::vector<bool> HoldPropagator::with_readers(std::vector<bool> marked, bool follows_computed) const {
  Indexes pending;
  for (std::uint32_t index = 0; index < marked.size(); ++index) {
    if (marked[index]) pending.push_back(index);
  }
  const auto mark = [&](std::uint32_t index) {
    if (!marked[index]) pending.push_back(index);
    marked[index] = true;
  };
  std::vector<bool> is_followed(site_.reaches.size());
  while (!pending.empty()) {
    const std::uint32_t file = pending.back();
    pending.pop_back();
    for (const std::uint32_t user : users_[file]) mark(user);
    for (const std::uint32_t reach : reached_by_[file]) {
      if (is_followed[reach] || (site_.reaches[reach].is_computed && !follows_computed)) continue;
      is_followed[reach] = true;
      for (const Reach::Reader& reader : site_.reaches[reach].readers) mark(reader.entry);
    }
    // A library that sends the header for its users has to name their encoding.
    for (const Use& use : site_.entries[file].uses) {
      const auto& facts = site_.entries[use.target].facts;
      if (use.is_include && facts && facts->lacks_charset) mark(use.target);
    }
  }
  return marked;
}

void HoldPropagator::spread_legacy() {
  const auto borrows_legacy = [&](const Use& use) {
    const Entry& used = site_.entries[use.target];
    return !use.is_include && used.content == Content::legacy && !used.has_bom && !has_own_label(used);
  };
  const auto is_sent_legacy = [&](const Setting& setting) {
    return setting.encoding != Encoding::utf_8 && site_.sends(setting);
  };
  std::vector<bool> carriers;
  for (const Entry& entry : site_.entries) {
    // A page with no text of its own still lends its encoding to its scripts.
    const bool is_ascii = entry.content == Content::ascii;
    carriers.push_back(
        entry.carries_legacy ||
        (is_ascii && entry.shown_as != Encoding::utf_8 && std::ranges::any_of(entry.uses, borrows_legacy)) ||
        (is_ascii && entry.facts && std::ranges::any_of(entry.facts->settings, is_sent_legacy)));
  }
  const std::vector<bool> sure = with_readers(carriers, false), possible = with_readers(carriers, true);
  for (Entry& entry : site_.entries) {
    const std::uint32_t index = site_.index_of(entry);
    entry.carries_legacy = possible[index];
    // A library that only passes bytes on works with either encoding, so skipping it holds nothing back.
    if (entry.hold == Hold::skipped && !sure[index] && entry.facts && entry.facts->is_library && !entry.is_whole_page &&
        !entry.facts->lacks_charset && (entry.platform == Platform::php || entry.platform == Platform::perl)) {
      entry.hold = Hold::none;
      entry.is_spared = true;
    }
  }
}

// A script that converts its output to the charset that it sends counts on the old encoding of its input.
void HoldPropagator::hold_recoding_scripts() {
  std::map<Encoding, std::vector<bool>> recoders;  // By target.
  std::vector<bool> has_text;
  for (const Entry& entry : site_.entries) {
    has_text.push_back(entry.content == Content::legacy);
    if (!entry.facts) continue;
    for (const auto target : entry.facts->recoding_targets) {
      if (!target) continue;
      recoders.try_emplace(detection::decoder_of(*target), site_.entries.size()).first->second[site_.index_of(entry)] =
          true;
    }
  }
  for (auto& [target, marked] : recoders) marked = with_readers(std::move(marked), false);
  has_text = with_readers(std::move(has_text), true);

  for (Entry& entry : site_.entries) {
    if (!entry.facts) continue;
    const std::uint32_t index = site_.index_of(entry);
    const auto sent = entry.sent ? std::optional(detection::decoder_of(*entry.sent)) : std::nullopt;
    const bool does_it_itself = std::ranges::any_of(entry.facts->recoding_targets, [&](auto target) {
      return entry.platform == Platform::perl || (sent && (!target || detection::decoder_of(*target) == sent));
    });
    // Most libraries convert something to UTF-8; it is this script's text only if that is legacy under a UTF-8 header.
    const bool may_be_recoded = sent && (sent != Encoding::utf_8 || entry.content == Content::legacy);
    entry.recodes = does_it_itself || (may_be_recoded && recoders.contains(*sent) && recoders[*sent][index]);
    const bool is_opaque =
        entry.platform == Platform::other && entry.facts->is_cgi && entry.printed && !entry.is_assumed;
    const bool meets_text =
        has_text[index] || std::ranges::any_of(users_[index], [&](std::uint32_t user) { return has_text[user]; });
    if (options_.force || !(is_opaque || (entry.recodes && meets_text))) continue;
    entry.carries_legacy = true;
    entry.hold_back(
        Hold::obstacle, Remedy::change_and_force,
        is_opaque ? fmt::format("it is a script that sends {}, in a language that is not edited", name(*entry.printed))
        : does_it_itself
            ? fmt::format("line {} converts text, and counts on its old encoding", entry.facts->recoding_line)
            : fmt::format("it sends {}, and code that it includes converts text to that", name(*entry.sent)));
  }
}

void HoldPropagator::hold_decoded_files() {
  for (const Reach& reach : site_.reaches) {
    const auto [index, line] = reach.readers.front();
    const Entry& reader = site_.entries[index];
    const auto cause = std::make_shared<Cause>(
        Cause{reader.path, fmt::format("line {} reads files in an encoding that the code or the system chooses", line),
              Remedy::change_and_force});
    for (const std::uint32_t file : reach.files) {
      Entry& entry = site_.entries[file];
      if (entry.content == Content::legacy && is_decoded(reach, entry))
        hold(entry, fmt::format("line {} of {} may read it in its old encoding", line, reader.path), cause);
    }
  }
}

bool HoldPropagator::step() {
  changed_ = false;
  follow_names();
  while (!pending_.empty()) {
    const Entry& held = *pending_.back();
    pending_.pop_back();
    follow_uses(held);
    if (held.stays_legacy()) follow_reaches(held);
  }
  for (Entry& entry : site_.entries) {
    if (entry.node == Node::link && !entry.uses.empty())
      entry.carries_legacy = site_.entries[entry.uses[0].target].stays_legacy();
  }
  server_.find_kept_rules();
  follow_rules();
  return changed_;
}

void HoldPropagator::hold(Entry& entry, std::string reason, std::shared_ptr<const Cause> cause) {
  if (options_.force || entry.hold != Hold::none) return;
  entry.hold = Hold::propagated;
  entry.reason = std::move(reason);
  entry.cause = std::move(cause);
  pending_.push_back(&entry);
  changed_ = true;
}

void HoldPropagator::hold(Entry& entry, const Entry& held, std::string_view relation) {
  if (entry.hold == Hold::none)
    hold(entry, fmt::format("it {} {}, which is left alone", relation, held.path), held.cause);
}

// A page and its includes reach the browser as one document, so they have to be in one encoding.
void HoldPropagator::follow_uses(const Entry& held) {
  if (held.stays_legacy()) {
    for (const std::uint32_t user : users_[site_.index_of(held)]) hold(site_.entries[user], held, "includes");
    for (const std::uint32_t index : held.form_handlers) {
      Entry& handler = site_.entries[index];
      if (handler.hold != Hold::none || held.shown_as == Encoding::utf_8 || options_.force) continue;
      handler.carries_legacy = true;
      hold(handler, held, "takes a form from");
    }
  }
  if (held.node == Node::link) return;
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

void HoldPropagator::follow_reaches(const Entry& held) {
  for (const std::uint32_t index : reached_by_[site_.index_of(held)]) {
    if (has_held_readers_[index]) continue;
    has_held_readers_[index] = true;
    for (const auto& [reader, line] : site_.reaches[index].readers)
      hold(site_.entries[reader], held, fmt::format("may, in line {}, read", line));
  }
  for (const std::uint32_t index : reaching_[site_.index_of(held)]) {
    if (has_held_files_[index]) continue;
    has_held_files_[index] = true;
    for (const std::uint32_t file : site_.reaches[index].files) {
      if (site_.entries[file].carries_legacy) hold(site_.entries[file], held, "may be read by");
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
        const std::string reason = fmt::format("it names the file {} in legacy bytes, and would no longer find it{}",
                                               spelt, options_.rename ? "" : "; use --rename");
        hold(entry, reason, std::make_shared<Cause>(Cause{entry.path, reason, Remedy::rename}));
      }
    }
  }
}

void HoldPropagator::follow_rules() {
  for (Entry& entry : site_.entries) {
    if (entry.hold != Hold::none) continue;
    for (const Rule* rule : server_.covering(entry)) {
      if (rule->is_label() && entry.sends_header) break;
      if (rule->is_legacy() && !rule->why_kept.empty()) {
        hold(entry,
             fmt::format("{} labels it {}, and that has to stay because {}", rule->source, rule->charset,
                         rule->why_kept),
             rule->cause);
      }
      if (rule->is_label() && !rule->is_conditional && !rule->charset.empty()) break;
    }
  }
}

void sum_up_changes(Site& site, const Options& options) {
  std::set<Encoding> kept_by_code, left_by_code;
  for (const Entry& entry : site.entries) {
    const bool is_code = entry.platform != Platform::none && entry.carries_legacy;
    if (is_code && entry.stays_legacy() && entry.encoding) kept_by_code.insert(detection::decoder_of(*entry.encoding));
    if (entry.hold != Hold::none || entry.is_spared || entry.content == Content::utf8) continue;
    site.redates_data |=
        !options.keep_times && entry.content == Content::legacy && entry.may_be_read && entry.kind == Kind::text;
    for (const auto encoding : {entry.encoding, entry.shown_as}) {
      if (encoding.value_or(Encoding::utf_8) == Encoding::utf_8) continue;
      site.leaving.insert(detection::decoder_of(*encoding));
      if (is_code) left_by_code.insert(detection::decoder_of(*encoding));
    }
  }
  // While only static files move, the code's own names for the old encoding are still right.
  std::erase_if(site.leaving, [&](Encoding one) { return kept_by_code.contains(one) && !left_by_code.contains(one); });
  for (const Entry& entry : site.entries) {
    if (!entry.facts) continue;
    for (const Setting& setting : entry.facts->settings)
      site.has_charset_setting |= site.sent_names.contains(setting.name);
  }
}

}  // namespace

void propagate_holds(Site& site, ServerLabels& server, const Options& options) {
  for (HoldPropagator propagator(site, server, options); propagator.step();) {
  }
  sum_up_changes(site, options);
}

}  // namespace charsift::migration
