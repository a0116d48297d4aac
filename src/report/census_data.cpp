// The two forms of a census that are made from JSON values.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/utf8.hpp"
#include "jobs/mapping/cells.hpp"
#include "report/census.hpp"
#include "report/html_page.hpp"
#include "text/unicode/properties.hpp"

namespace charsift::report {
namespace {

using census::Census;
using census::Character;
using census::Passage;

constexpr std::string_view census_page = R"html(<style>
.chart { display: grid; grid-template-columns: max-content 1fr max-content; gap: .25rem .75rem; align-items: center }
.bar { display: flex; height: 1rem } .bar span { min-width: 2px }
.held { background: var(--accent) } .lacking { background: #e08a1e }
.key { display: inline-block; width: .8em; height: .8em; margin: 0 .3em 0 .8em }
.glyph { font-size: 1.2rem; line-height: 1.2; white-space: pre }
.place { overflow-wrap: anywhere; min-width: 9rem }
.words { min-width: 14rem }
.scroll { max-height: 24rem; overflow: auto }
#characters { font-size: 13px } #characters :is(th, td) { padding-inline: .35rem }
</style>
<p id="summary">{{summary}}.</p>
<h2>What needs a decision</h2>
{{^has_decisions}}<p class="good">Nothing: {{target}} has every character.</p>{{/has_decisions}}
{{#has_decisions}}
<p>{{target}} lacks these characters. Give those without a suggestion a replacement in the mapping table, and check the others.</p>
<table class="sortable" id="decisions">
<thead><tr><th>Character<th>In its words<th>Suggestion<th class="number">Count<th>Name<th>First</thead>
<tbody>
{{#decisions}}<tr><td class="glyph">{{glyph}}</td><td class="words" dir="auto">{{before}}<mark>{{shown}}</mark>{{after}}{{#suggested}}<td><code>{{suggestion}}</code>{{/suggested}}{{^suggested}}<td class="error">none{{/suggested}}<td class="number">{{count}}<td class="muted">{{code}} {{name}}<td class="place">{{first}}
{{/decisions}}
</table>
{{/has_decisions}}
<h2>Characters beyond ASCII, by script</h2>
{{^has_scripts}}<p>There are none.</p>{{/has_scripts}}
{{#has_scripts}}
<p>How often they occur:<span class="key held"></span>in {{target}}<span class="key lacking"></span>not in {{target}}</p>
<div class="chart" id="scripts">
{{#scripts}}<span>{{script}}</span>
<div class="bar" role="img" aria-label="{{script}}: {{held}} in {{target}}, {{lacking}} not">
{{#held_share}}<span class="held" style="width: {{held_share}}%" title="{{held}}"></span>{{/held_share}}
{{#lacking_share}}<span class="lacking" style="width: {{lacking_share}}%" title="{{lacking}}"></span>{{/lacking_share}}
</div><span class="number">{{total}}</span>
{{/scripts}}
</div>
{{/has_scripts}}
{{#has_passages}}
<h2>What is suspect</h2>
<div class="scroll" tabindex="0"><table class="sortable" id="passages">
<thead><tr><th>Kind<th>Text<th>Probably meant<th class="number">Count<th>First</thead>
<tbody>
{{#passages}}<tr><td class="warning">{{kind}}<td>{{text}}<td>{{repair}}<td class="number">{{count}}<td class="place">{{first}}
{{/passages}}
</table></div>
{{/has_passages}}
<h2>Every character</h2>
<p class="muted">Click a heading to sort.</p>{{#left_out}}
<p class="warning">The {{left_out}} rarest are left out of this page; CSV and JSON have all.</p>{{/left_out}}
<table class="sortable" id="characters">
<thead><tr><th class="number">Code point<th>Character<th>Name<th>Script<th class="number">Count<th class="number">Raw
<th class="number">Numeric<th class="number">Named<th class="number">Files<th>In {{target}}<th>Suspect<th>First</thead>
<tbody>
{{#characters}}<tr><td class="number" data-sort="{{number}}">{{code}}<td class="glyph">{{glyph}}</td><td>{{name}}<td>{{script}}<td class="number">{{count}}<td class="number">{{raw}}<td class="number">{{numeric}}<td class="number">{{named}}<td class="number">{{files}}{{#held}}<td>yes{{/held}}{{^held}}<td class="warning">no{{/held}}<td class="error">{{suspect}}<td class="place">{{first}}
{{/characters}}
</table>
)html";

Json location_object(const Census& census, const census::Location& location) {
  Json object = object_with_path(census.paths[location.file]);
  object["line"] = location.position.line;
  object["column"] = location.position.column;
  return object;
}

void add_counts(Json& object, const census::Counts& counts) {
  object["count"] = counts.total;
  object["raw"] = counts.raw();
  object["numeric"] = counts.numeric;
  object["named"] = counts.named;
  object["files"] = counts.files;
}

// ASCII is left out, because markup would dwarf all else.
Json script_bars(const Census& census) {
  struct Bar {
    std::string_view script;
    std::uint64_t held = 0, lacking = 0;

    [[nodiscard]] std::uint64_t total() const { return held + lacking; }
  };
  std::vector<Bar> bars;
  for (const Character& character : census.characters) {
    if (is_ascii(character.code_point)) continue;
    auto bar = std::ranges::find(bars, character.script, &Bar::script);
    if (bar == bars.end()) bar = bars.insert(bar, {character.script});
    (character.in_target ? bar->held : bar->lacking) += character.counts.total;
  }
  std::ranges::stable_sort(bars, std::greater{}, &Bar::total);

  Json list = Json::array();
  for (const Bar& bar : bars) {
    const auto share = [&](std::uint64_t count) {
      const double percent = 100.0 * static_cast<double>(count) / static_cast<double>(bars[0].total());
      return count == 0 ? Json() : Json(fmt::format("{:.2f}", percent));
    };
    const std::string_view script = bar.script == "Common"      ? "Punctuation and symbols"
                                    : bar.script == "Inherited" ? "Combining marks"
                                                                : bar.script;
    list.push_back({{"script", script},
                    {"held", bar.held},
                    {"lacking", bar.lacking},
                    {"total", bar.total()},
                    {"held_share", share(bar.held)},
                    {"lacking_share", share(bar.lacking)}});
  }
  return list;
}

Json page_row(const Census& census, const Character& character) {
  const std::string glyph = mapping::character_cell(character.code_point);
  const bool needs_base = !glyph.empty() && unicode::properties(character.code_point).mark;
  Json row = {{"number", std::uint32_t{character.code_point}},
              {"code", mapping::code_point_cell(character.code_point)},
              {"glyph", needs_base ? "◌" + glyph : glyph},
              {"name", character.name},
              {"script", character.script},
              {"held", character.in_target},
              {"suspect", census_words::suspicions(character)},
              {"first", census_words::location(census, character.counts.first)}};
  add_counts(row, character.counts);
  return row;
}

// Those with no suggestion come first, and of each kind the commonest.
Json decision_rows(const Census& census, std::span<const Character* const> commonest) {
  const mapping::Repertoire repertoire(census.target);
  Json open = Json::array(), suggested = Json::array();
  for (const Character* character : commonest) {
    if (character->in_target) continue;
    const std::string_view words = character->counts.words_around;
    const std::size_t place = words.find('\0');
    Json row = page_row(census, *character);
    row["before"] = words.substr(0, place);
    row["after"] = words.substr(place + 1);
    const std::string glyph = mapping::character_cell(character->code_point);
    row["shown"] = glyph.empty() ? '<' + mapping::code_point_cell(character->code_point) + '>' : glyph;
    const auto suggestion = repertoire.suggest(character->code_point);
    row["suggested"] = suggestion.has_value();
    if (suggestion) row["suggestion"] = mapping::replacement_cell(*suggestion);
    (suggestion ? suggested : open).push_back(std::move(row));
  }
  for (Json& row : suggested) open.push_back(std::move(row));
  return open;
}

}  // namespace

std::string census_as_json(const Census& census) {
  std::string lines;
  for (const Character& character : census.characters) {
    std::string text;
    append_utf8(text, character.code_point);
    Json object = {{"code_point", std::uint32_t{character.code_point}}, {"character", text}, {"name", character.name}};
    add_counts(object, character.counts);
    object["first"] = location_object(census, character.counts.first);
    object["script"] = character.script;
    object["in_target"] = character.in_target;
    object["suspect"] = Json::array();
    for (const census::Suspicion suspicion : character.suspicions) object["suspect"].push_back(name(suspicion));
    object["passages"] = Json::array();
    for (const Passage& passage : character.passages) {
      object["passages"].push_back({{"kind", name(passage.suspicion)},
                                    {"text", passage.text},
                                    {"repair", text_or_null(passage.repair)},
                                    {"count", passage.count},
                                    {"first", location_object(census, passage.first)}});
    }
    lines += json_line(object);
  }
  return lines;
}

std::string census_as_html(const Census& census) {
  Json passages = Json::array(), characters = Json::array(), scripts = script_bars(census);
  std::vector<const Character*> listed;
  listed.reserve(census.characters.size());
  for (const Character& character : census.characters) listed.push_back(&character);
  std::ranges::stable_sort(listed, std::greater{}, [](const Character* one) { return one->counts.total; });
  listed.resize(std::min(listed.size(), most_page_rows));
  Json decisions = decision_rows(census, listed);
  std::ranges::sort(listed, {}, &Character::code_point);

  for (const Character* one : listed) {
    const Character& character = *one;
    // A character's own suspicion comes first.
    if (character.suspicions.empty() || character.suspicions[0] >= census::Suspicion::mojibake) continue;
    passages.push_back({{"kind", name(character.suspicions[0])},
                        {"text", mapping::code_point_cell(character.code_point) + ' ' + character.name},
                        {"repair", ""},
                        {"count", character.counts.total},
                        {"first", census_words::location(census, character.counts.first)}});
  }
  for (const Passage* passage : census_words::passages(census)) {
    passages.push_back({{"kind", name(passage->suspicion)},
                        {"text", census_words::passage_text(*passage)},
                        {"repair", census_words::passage_repair(*passage)},
                        {"count", passage->count},
                        {"first", census_words::location(census, passage->first)}});
  }
  for (const Character* character : listed) characters.push_back(page_row(census, *character));
  Json data = {{"summary", census_words::summary(census)},
               {"target", name(census.target)},
               {"has_scripts", !scripts.empty()},
               {"has_passages", !passages.empty()}};
  data["has_decisions"] = !decisions.empty();
  data["decisions"] = std::move(decisions);
  if (listed.size() < census.characters.size()) data["left_out"] = census.characters.size() - listed.size();
  data["scripts"] = std::move(scripts);
  data["passages"] = std::move(passages);
  data["characters"] = std::move(characters);
  return html_page("Census of characters", census_page, data);
}

}  // namespace charsift::report
