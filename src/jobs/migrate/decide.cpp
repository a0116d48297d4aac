#include <fmt/format.h>

#include <algorithm>

#include "base/families.hpp"
#include "document/passage_check.hpp"
#include "jobs/migrate/hazards.hpp"
#include "jobs/migrate/paths.hpp"
#include "jobs/migrate/platforms.hpp"
#include "jobs/migrate/server.hpp"
#include "jobs/migrate/site.hpp"
#include "jobs/migrate/site_claims.hpp"
#include "jobs/migrate/steps.hpp"
#include "syntax/file_types.hpp"
#include "text/detect/mixture.hpp"

namespace charsift::migration {
namespace {

// With this many non-ASCII bytes, a guess is not going to be overturned by a file's surroundings.
constexpr std::size_t self_evident = 200;

struct Damage {
  std::string words;        ///< Empty if there is none.
  bool is_certain = false;  ///< Not even --assume converts the file.
  bool is_mixture = false;  ///< It explains any doubt about the encoding.
  Remedy remedy = Remedy::change_and_assume;
};

// What may break although `text` has been decoded without a fault.
std::string find_risk(const Site& site, const Entry& entry, std::string_view text, Encoding encoding) {
  for (std::size_t at = text.find('\xC2'); at != std::string_view::npos; at = text.find('\xC2', at + 1)) {
    if (byte_at(text, at + 1) < 0xA0)
      return fmt::format("as {} it has a control character in line {}", name(encoding), line_at(text, at));
  }
  // Code may hold data, and far into a file there may be an archive.
  using namespace std::string_view_literals;
  const std::string_view data_bytes = entry.kind == Kind::php ? "\0\1\2\3\4\5\6"sv : "\0"sv;
  for (const char byte : data_bytes) {
    if (const std::size_t at = trim_end(text, data_bytes).find(byte); at != std::string_view::npos)
      return fmt::format("it seems to hold binary data in line {}", line_at(text, at));
  }
  std::string breakage = find_breakage(text, entry.kind, entry.platform, encoding);
  if (!breakage.empty()) return breakage;
  // Only a page can be told to keep its order.
  if (entry.shown_as == Encoding::iso_8859_8 && (entry.kind == Kind::text || entry.kind == Kind::code) &&
      !entry.is_included && !entry.is_read_as_text)
    return "it is served as visual Hebrew, which browsers would show reversed in UTF-8";
  return unknown_reader(site, entry);
}

// A decision goes by most of a file, and sees only the start of a large one.
std::string find_foreign_passage(std::string_view bytes, Encoding encoding, bool was_weighed) {
  constexpr std::size_t chunk_size = 1 << 16;
  if (!was_weighed && bytes.size() < loading::Decider::window_size) return {};
  loading::PassageCheck passages(encoding, true);
  for (std::size_t at = 0;
       at < bytes.size() && passages.feed(bytes.substr(at, chunk_size), at + chunk_size >= bytes.size());)
    at += chunk_size;
  const auto& objection = passages.objection();
  if (!objection) return {};
  return fmt::format("it starts as {}, but from line {} its bytes look like {}", name(encoding),
                     line_at(bytes, objection->offset), name(objection->encoding));
}

// What converting from `encoding` would lose or garble.
Damage find_damage(const Site& site, const Entry& entry, std::string_view bytes, Encoding encoding, bool was_weighed) {
  const Result decoded = decode(bytes, encoding, {.bom = Bom::strip});
  const bool has_faults = decoded.faults.count > 0;
  const Encoding legacy = encoding == Encoding::utf_8 ? Encoding::windows_1252 : encoding;
  if (const auto mixture = detection::find_mixture(bytes, legacy)) {
    return {fmt::format("it mixes UTF-8 (line {}) with another encoding; `charsift fix` can repair that",
                        line_at(bytes, mixture->offset)),
            has_faults, true, Remedy::repair};
  }
  if (!has_faults) {
    std::string words = find_foreign_passage(bytes, encoding, was_weighed);
    const bool is_dump = file_type_of(name_of(entry.path)).format == FileFormat::sql;
    return {.words = words.empty() ? find_risk(site, entry, decoded.text, encoding) : std::move(words),
            .remedy = is_dump ? Remedy::change_or_skip : Remedy::change_and_assume};
  }
  const std::uint64_t offset = decoded.faults.first.begin;
  return {
      fmt::format("the bytes at offset {}, line {}, are not valid {}", offset, line_at(bytes, offset), name(encoding)),
      true, false, Remedy::change_or_skip};
}

// A second byte that is a backslash at the end of a comment makes the next line part of it.
bool has_non_ascii_directive(std::string_view config) {
  return std::ranges::any_of(split_lines(config), [](std::string_view line) {
    line = trim(line);
    return !is_all_ascii(line) && (line.ends_with('\\') || (!line.starts_with('#') && !line.starts_with(';')));
  });
}

class Decider {
 public:
  Decider(Site& site, const ServerLabels& server, const Options& options)
      : site_(site),
        server_(server),
        options_(options),
        inherited_(site.entries.size()),
        is_open_(site.entries.size()) {}

  void run(const Observer& observer);

 private:
  void decide_alone(Entry& entry);
  void decide_in_context(Entry& entry, const Neighbourhood& neighbourhood);
  [[nodiscard]] SiteClaims own_claims(const Entry& entry) const;
  [[nodiscard]] std::optional<Encoding> own_label(const Entry& entry) const;
  [[nodiscard]] std::optional<Encoding> source_label(const Entry& entry) const;
  void conclude(Entry& entry, std::string_view bytes, Verdict verdict);
  void hand_down();
  void hand_down(const Entry& from, Encoding encoding);

  Site& site_;
  const ServerLabels& server_;
  const Options& options_;
  std::vector<Tally> inherited_;            // For each file, the encodings of the pages that use it.
  std::map<std::uint32_t, Tally> read_by_;  // The same for code that reads an open file by a name that says something.
  std::vector<char> is_open_;
};

void Decider::run(const Observer& observer) {
  auto& entries = site_.entries;
  run_step(observer, "deciding", entries.size(), [&](std::size_t index) { decide_alone(entries[index]); });
  hand_down();
  // First the pages, and then what they use.
  for (const bool takes_all : {false, true}) {
    const Neighbourhood neighbourhood(site_);
    std::vector<Entry*> open;
    for (const Entry& entry : entries) {
      const std::uint32_t index = site_.index_of(entry);
      if (is_open_[index] != 0 && (takes_all || (is_page(entry.kind) && !entry.is_included)))
        open.push_back(&entries[index]);
    }
    run_step(observer, "weighing", open.size(),
             [&](std::size_t index) { decide_in_context(*open[index], neighbourhood); });
    hand_down();
  }
  for (Entry& entry : entries) {
    const Tally& inherited = inherited_[site_.index_of(entry)];
    if (inherited.size() == 1 && (entry.is_included || !entry.shown_as)) entry.shown_as = inherited.begin()->first;
  }
}

// What a browser is told of the file itself.
std::optional<Encoding> Decider::own_label(const Entry& entry) const {
  if (entry.has_bom && !decodes_sources(entry.platform)) return entry.encoding;
  if (entry.sent) return entry.sent;
  const Rule* rule = entry.sends_header ? nullptr : server_.label_of(entry);
  if (rule == nullptr && entry.platform != Platform::dotnet && !entry.sends_header) rule = server_.source_of(entry);
  if (rule != nullptr) return rule->encoding;
  if (entry.platform == Platform::dotnet || entry.has_bom) return Encoding::utf_8;
  const auto given = entry.sends_header ? std::nullopt : charset_parameter(options_.source.content_type);
  return given && encoding_for_label(*given) ? encoding_for_label(*given) : entry.declared;
}

// What its bytes are taken for, by the server if that decodes them, else by browsers.
std::optional<Encoding> Decider::source_label(const Entry& entry) const {
  if (entry.names_source) return entry.declared;
  if (const Rule* rule = server_.source_of(entry)) return rule->encoding;
  return entry.is_recoded ? std::nullopt : entry.shown_as;
}

void Decider::decide_alone(Entry& entry) {
  if (entry.content == Content::unread) return;
  entry.shown_as = own_label(entry);
  entry.is_recoded =
      entry.platform == Platform::jsp || entry.platform == Platform::dotnet || server_.source_of(entry) != nullptr;
  if (entry.content == Content::utf8 && !entry.has_bom)
    entry.evidence = "it is valid UTF-8" + (entry.evidence.empty() ? "" : "; " + entry.evidence);
  // HZ and UTF-7 write all text in ASCII bytes.
  if (entry.content == Content::ascii && !extends_ascii(entry.declared.value_or(Encoding::utf_8)) &&
      !assumed_for(options_.contents, entry.path))
    entry.hold_back(Hold::doubt, Remedy::assume,
                    entry.evidence + ", which only `charsift convert` reads; if it is plain ASCII, --assume that");
  if (entry.content != Content::legacy) return;

  const std::string bytes = site_.read_again(entry);
  const auto assumed = assumed_for(options_.contents, entry.path);
  entry.is_assumed = assumed.has_value();
  if (entry.has_bom) return conclude(entry, bytes, {entry.encoding, 1, entry.evidence});
  if (assumed) return conclude(entry, bytes, {assumed, 1, "--assume says so"});
  if (options_.source.from) return conclude(entry, bytes, {read_as(*options_.source.from), 1, "--from says so"});
  const auto labelled = source_label(entry);
  if (options_.source.trust == Trust::declared && labelled)
    return conclude(entry, bytes,
                    {labelled, 1, fmt::format("it is served as {}, and --trust says declared", name(*labelled))});

  // The bytes cannot speak for or against an encoding that the detector does not know.
  if (entry.declared && labelled == entry.declared && !is_detectable(*entry.declared) && extends_ascii(*entry.declared))
    return conclude(entry, bytes, {entry.declared, 1, entry.evidence});

  if (count_non_ascii(bytes) >= self_evident || (entry.declared && labelled == entry.declared)) {
    Verdict verdict = own_claims(entry).weigh(bytes, options_.source);
    if (verdict.doubt.empty()) return conclude(entry, bytes, std::move(verdict));
  }
  is_open_[site_.index_of(entry)] = 1;
}

SiteClaims Decider::own_claims(const Entry& entry) const {
  SiteClaims claims(entry.kind == Kind::text && !entry.is_included);
  if (entry.declared) claims.add(*entry.declared, Claimant::declaration, entry.evidence);
  if (entry.printed)
    claims.add(*entry.printed, Claimant::hint, fmt::format("its code prints {}", name(*entry.printed)));
  if (entry.facts && entry.facts->settings.size() == 1 && site_.sends(entry.facts->settings[0])) {
    const Setting& setting = entry.facts->settings[0];
    claims.add(setting.encoding, Claimant::using_pages,
               fmt::format("its setting {} says {}", setting.name, name(setting.encoding)));
  }
  // The server does not label what is only included.
  const Claimant server = entry.is_included || entry.sends_header ? Claimant::neighbours : Claimant::declaration;
  if (const Rule* source = server_.source_of(entry)) {
    claims.add(*source->encoding, Claimant::declaration, fmt::format("{} says {}", source->source, source->charset));
  } else if (entry.is_recoded) {
    if (entry.platform == Platform::jsp && !entry.names_source)
      claims.add(Encoding::windows_1252, Claimant::hint, "a JSP without a directive is read as ISO-8859-1");
  } else if (const Rule* rule = server_.label_of(entry)) {
    claims.add(*rule->encoding, server, fmt::format("{} says {}", rule->source, rule->charset));
  } else if (entry.shown_as && entry.shown_as != entry.declared && !entry.sent) {
    claims.add(*entry.shown_as, server, fmt::format("--content-type says {}", name(*entry.shown_as)));
  }
  if (is_config(entry.kind)) {
    Tally labels;
    for (const Rule& rule : server_.rules_in(entry)) {
      if (rule.encoding && rule.is_legacy()) ++labels[*rule.encoding];
    }
    claims.add(labels, Claimant::neighbours, "it labels files as");
  }
  if (const auto linked = encoding_for_label(options_.source.link_charset))
    claims.add(*linked, Claimant::hint, fmt::format("--link-charset says {}", name(*linked)));
  if (const auto fallback = options_.source.fallback)
    claims.add(read_as(*fallback), Claimant::preference, fmt::format("--default says {}", name(*fallback)));
  return claims;
}

void Decider::decide_in_context(Entry& entry, const Neighbourhood& neighbourhood) {
  const std::string bytes = site_.read_again(entry);
  SiteClaims claims = own_claims(entry);
  claims.add(inherited_[site_.index_of(entry)], Claimant::using_pages,
             entry.is_included ? "it is included by pages in" : "it is used by pages in");
  if (const auto readers = read_by_.find(site_.index_of(entry)); readers != read_by_.end())
    claims.add(readers->second, Claimant::using_pages, "it may be read by code in");
  claims.add(neighbourhood.around(entry.path), Claimant::neighbours, "its neighbours are in");
  conclude(entry, bytes, claims.weigh(bytes, options_.source));
}

void Decider::conclude(Entry& entry, std::string_view bytes, Verdict verdict) {
  is_open_[site_.index_of(entry)] = 0;
  entry.encoding = verdict.encoding;
  entry.confidence = static_cast<float>(verdict.confidence);
  entry.evidence = std::move(verdict.evidence);
  Remedy remedy = Remedy::assume;
  if (verdict.encoding) {
    const bool was_weighed = !entry.is_assumed && !options_.source.from && options_.source.trust == Trust::bytes &&
                             is_detectable(*verdict.encoding);
    Damage damage = find_damage(site_, entry, bytes, *verdict.encoding, was_weighed);
    if (entry.is_assumed && !damage.is_certain) {
      entry.overruled_doubt = std::move(damage.words);
    } else if (verdict.doubt.empty() || damage.is_mixture) {
      if (!damage.words.empty()) remedy = damage.remedy;
      verdict.doubt = std::move(damage.words);
    }
  }
  if (verdict.doubt.empty() && !entry.is_assumed && !options_.source.from && site_.old_doubts.contains(entry.sum))
    verdict.doubt = "an earlier run doubted it";

  if (is_line_config(entry.kind) && !(entry.encoding && is_wide(*entry.encoding))) {
    // Its labels have to change in any case, and its patterns may be meant to match legacy bytes.
    entry.keeps_bytes = !verdict.doubt.empty() || (!entry.is_assumed && has_non_ascii_directive(bytes));
  } else if (!verdict.doubt.empty()) {
    if (entry.hold == Hold::obstacle) entry.hold = Hold::none;
    entry.hold_back(Hold::doubt, remedy, std::move(verdict.doubt));
  } else if (is_line_config(entry.kind)) {
    entry.hold_back(Hold::doubt, Remedy::change_or_skip, "no server reads a configuration in UTF-16");
  }
}

void Decider::hand_down() {
  std::ranges::fill(inherited_, Tally());
  for (const Entry& entry : site_.entries) {
    const bool is_silent = !entry.encoding && !entry.declared;
    if (entry.hold == Hold::doubt || entry.node != Node::file || (is_silent && entry.is_included)) continue;
    // An include can also bring the label: a header sent by a common prologue, or the page's whole head.
    const std::optional<Encoding>* encoding = entry.encoding ? &entry.encoding : &entry.shown_as;
    for (const Use& use : entry.uses) {
      const Entry& used = site_.entries[use.target];
      if (is_silent && use.is_include && used.declared) encoding = &used.declared;
    }
    if (encoding->has_value()) hand_down(entry, **encoding);
  }
  read_by_.clear();
  for (const Reach& reach : site_.reaches) {
    if (reach.is_wide || reach.mode == FileUse::Mode::decoded) continue;
    Tally readers;
    for (const Reach::Reader& reader : reach.readers) {
      const Entry& code = site_.entries[reader.entry];
      if (const auto encoding = code.encoding ? code.encoding : code.shown_as; encoding && code.hold != Hold::doubt)
        ++readers[*encoding];
    }
    for (const std::uint32_t file : reach.files) {
      if (is_open_[file] == 0) continue;
      for (const auto& [encoding, count] : readers) read_by_[file][encoding] += count;
    }
  }
}

// Passes through fragments that have no encoding of their own.
void Decider::hand_down(const Entry& from, Encoding encoding) {
  std::vector<const Entry*> pending{&from};
  std::set<std::uint32_t> seen;
  while (!pending.empty()) {
    const Entry* user = pending.back();
    pending.pop_back();
    for (const Use& use : user->uses) {
      if (!seen.insert(use.target).second) continue;
      ++inherited_[use.target][use.charset.value_or(encoding)];
      const Entry& used = site_.entries[use.target];
      if ((use.is_include || used.kind == Kind::css) && !used.encoding && !used.declared) pending.push_back(&used);
    }
  }
  // A page that declares nothing is read as its includes say.
  if (!from.encoding && !from.shown_as) ++inherited_[site_.index_of(from)][encoding];
}

}  // namespace

void decide(Site& site, const ServerLabels& server, const Options& options, const Observer& observer) {
  Decider(site, server, options).run(observer);
}

}  // namespace charsift::migration
