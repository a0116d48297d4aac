#include "jobs/migrate/editor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/families.hpp"
#include "jobs/migrate/links.hpp"
#include "jobs/migrate/paths.hpp"
#include "syntax/declarations.hpp"
#include "text/detect/hints.hpp"

namespace charsift::migration {
namespace {

bool includes_meta(const Site& site, const Entry& page) {
  std::vector<const Entry*> pending{&page};
  std::set<std::uint32_t> seen;
  while (!pending.empty()) {
    const Entry* entry = pending.back();
    pending.pop_back();
    if (entry->has_meta) return true;
    for (const Use& use : entry->uses) {
      if (use.is_include && seen.insert(use.target).second) pending.push_back(&site.entries[use.target]);
    }
  }
  return false;
}

class Editor {
 public:
  Editor(const Site& site, const ServerLabels& server, const Entry& entry, std::string_view text)
      : site_(site),
        server_(server),
        entry_(entry),
        text_(text),
        outline_(outline_of(text, entry.kind)),
        written_(entry.encoding.value_or(Encoding::utf_8)),
        shown_(entry.content == Content::ascii ? entry.shown_as.value_or(Encoding::windows_1252)
                                               : entry.shown_as.value_or(written_)) {}

  Draft draft(std::string_view appendix);

 private:
  void edit_config();
  void edit_labels();
  void note_unknown_label();
  void place_meta();
  void edit_link(const Link& link);
  void edit_link_charset(const Link& link, const Url& url);
  void edit_form(const Form& form);
  void append(std::string_view lines);
  void relabel(ByteRange label, std::string_view kind);
  [[nodiscard]] bool is_computed(ByteRange range) const;
  void add(Edit edit, std::string_view kind) { draft_.edits.push_back({std::move(edit), kind}); }
  void note(std::uint64_t offset, std::string_view rule, std::string message) {
    draft_.notes.push_back(note_at(offset, rule, std::move(message)));
  }
  [[nodiscard]] bool loses_label() const { return entry_.content == Content::legacy || entry_.has_bom; }
  [[nodiscard]] bool was_legacy() const { return shown_ != Encoding::utf_8 && !is_wide(shown_); }

  const Site& site_;
  const ServerLabels& server_;
  const Entry& entry_;
  std::string_view text_;
  Outline outline_;
  Encoding written_, shown_;
  Draft draft_;
};

Draft Editor::draft(std::string_view appendix) {
  draft_.notes = find_hazards(text_, entry_.kind, outline_, written_);
  if (is_config(entry_.kind)) edit_config();
  for (const Link& link : outline_.links) edit_link(link);
  for (const Form& form : outline_.forms) edit_form(form);
  edit_labels();
  place_meta();
  if (!appendix.empty()) append(appendix);

  if (loses_label() && entry_.hold == Hold::none && !entry_.is_included && server_.label_of(entry_) == nullptr)
    note_unknown_label();

  const bool is_overruled = entry_.content == Content::legacy && entry_.shown_as &&
                            detection::decoder_of(shown_) != detection::decoder_of(written_);
  if (is_overruled && entry_.hold == Hold::none && !entry_.is_assumed && !entry_.keeps_bytes && !is_config(entry_.kind))
    note(simd::ascii_prefix(text_), "label-overruled",
         fmt::format("it was labelled {}, but is read as {}; check the sample", name(shown_), name(written_)));

  if (!entry_.overruled_doubt.empty() && entry_.hold == Hold::none && !entry_.keeps_bytes)
    note(simd::ascii_prefix(text_), "doubt-overruled", "--assume converts it, although " + entry_.overruled_doubt);

  auto& edits = draft_.edits;
  std::ranges::stable_sort(edits, {},
                           [](const PlannedEdit& one) { return std::pair(one.edit.range.begin, one.edit.range.end); });
  // An include directive in an attribute is seen as part of two links.
  std::uint64_t end = 0;
  std::erase_if(edits, [&end](const PlannedEdit& one) {
    if (one.edit.range.begin < end) return true;
    end = one.edit.range.end;
    return false;
  });
  return std::move(draft_);
}

void Editor::edit_config() {
  const std::span<const Rule> rules = server_.rules_in(entry_);
  const std::vector<Directive> directives = read_directives(text_, entry_.kind);
  if (directives.size() != rules.size())
    throw std::runtime_error(entry_.path + ": reads differently once it is decoded; --skip it");
  for (std::size_t index = 0; index < rules.size(); ++index) {
    const Rule& rule = rules[index];
    const ByteRange label = directives[index].label;
    if (!rule.is_legacy()) continue;
    if (!rule.why_kept.empty()) {
      note(label.begin, "server-label-kept", fmt::format("{} stays, because {}", rule.charset, rule.why_kept));
    } else if (!rule.encoding && rule.charset.find('$') != std::string::npos) {
      note(label.begin, "charset-in-code", "the charset is computed; make it UTF-8");
    } else {
      add({label, entry_.kind == Kind::nginx ? "utf-8" : "UTF-8"}, "server-charset");
      if (!name_of(entry_.path).starts_with('.'))
        note(label.begin, "server-reload", "reload the server afterwards; this may also label files outside the tree");
    }
  }
  if (entry_.keeps_bytes)
    note(simd::ascii_prefix(text_), "config-bytes",
         "its own non-ASCII bytes stay, because a rule may match them or their encoding is unclear");
}

bool Editor::is_computed(ByteRange range) const {
  return slice(text_, range).find_first_of("<${[") != std::string_view::npos;
}

void Editor::relabel(ByteRange label, std::string_view kind) {
  if (is_computed(label)) {
    note(label.begin, "charset-in-code", "the charset is computed; make it UTF-8");
  } else if (!equals_any_case(slice(text_, label), "UTF-8")) {
    add({label, "UTF-8"}, kind);
  }
}

void Editor::edit_labels() {
  // A script in UTF-8 that recodes, such as an export for a spreadsheet, may really send what its header says.
  const bool recodes = entry_.content == Content::utf8 && calls_recoder(outline_.php);
  for (const Label& label : outline_.labels) {
    const std::string_view written = slice(text_, label.range);
    if (recodes && label.is_header() && encoding_for_name(written) != Encoding::utf_8) {
      note(label.range.begin, "charset-in-code",
           fmt::format("{} stays, because this script recodes text; change it if the output is UTF-8", written));
    } else if (label.is_computed) {
      note(label.range.begin, "charset-in-code", "the charset is computed; make it UTF-8");
    } else {
      relabel(label.range, name(label.kind));
    }
  }
  for (const std::uint64_t offset : outline_.computed_headers)
    note(offset, "charset-in-code", "the charset is computed; make it UTF-8");
}

// What a server says that is configured outside the tree.
void Editor::note_unknown_label() {
  if (entry_.kind == Kind::text)
    note(0, "unlabelled-text",
         "nothing tells browsers that this is UTF-8; let the server say so, as with AddDefaultCharset");
  if (entry_.kind == Kind::html && !outline_.meta_place && !includes_meta(site_, entry_))
    note(0, "unlabelled-text", "it seems to be part of a page; if browsers open it by itself, give it a meta element");
  const auto parts = split(name_of(entry_.path), ".");
  for (const std::string_view extension : std::span(parts).subspan(1)) {
    if (encoding_for_label(extension).value_or(Encoding::utf_8) != Encoding::utf_8)
      note(0, "charset-in-name", fmt::format("a server may take .{} for its charset; rename the file", extension));
  }
}

void Editor::place_meta() {
  if (!outline_.meta_place) return;
  const std::uint64_t place = *outline_.meta_place;
  const auto meta = outline_.first_meta;
  if (!meta) {
    const bool is_part =
        entry_.is_included || std::ranges::any_of(entry_.uses, &Use::is_include) || entry_.kind == Kind::page_template;
    if ((outline_.has_head || !is_part) && !includes_meta(site_, entry_))
      add({{place, place}, "<meta charset=\"UTF-8\" />"}, "meta-added");
    return;
  }
  // Browsers look only at the start for a meta element, and unlike a legacy encoding, UTF-8 is never guessed.
  std::uint64_t end = meta->end;
  for (const auto& [edit, kind] : draft_.edits)
    end += edit.range.begin < meta->end ? edit.replacement.size() - edit.range.size() : 0;
  if (end <= markup::prescan_limit || !loses_label() || place >= meta->begin) return;
  if (!outline_.server_code.empty() && outline_.server_code.front().begin < meta->end) return;
  std::string moved(slice(text_, *meta));
  for (const auto& one : draft_.edits | std::views::reverse) {
    const ByteRange range = one.edit.range;
    if (range.begin >= meta->begin && range.end <= meta->end)
      moved.replace(range.begin - meta->begin, range.size(), one.edit.replacement);
  }
  add({{place, place}, moved}, "meta-moved");
  add({*meta, ""}, "meta-moved");
}

void Editor::edit_link(const Link& link) {
  const Url url = parse_url(text_, outline_, link);
  if (url.is_local && link.syntax != Link::Syntax::file_path) {
    for (Edit& edit : follow_renames(text_, url.path, site_)) add(std::move(edit), "link");
  }
  std::vector<Edit> pinned =
      url.is_web ? pin_query(text_, outline_, link, url.query, written_, shown_) : std::vector<Edit>();
  if (!pinned.empty() && entry_.kind == Kind::page_template && url.query.find('{') != std::string_view::npos) {
    note(link.target.begin, "query-in-code", "this query is partly computed, and will now send UTF-8");
    pinned.clear();
  }
  const bool is_whole_page = entry_.kind == Kind::html && outline_.meta_place;
  if (!pinned.empty() && entry_.content == Content::ascii && !entry_.shown_as && !is_whole_page) {
    note(link.target.begin, "query-in-code",
         "what this query has sent depends on the page that shows it, which is not known; it will now send UTF-8");
    pinned.clear();
  }
  for (Edit& edit : pinned) add(std::move(edit), "query");
  if (link.charset || link.role == Link::Role::resource) edit_link_charset(link, url);
}

// The attribute speaks of the file that is linked to, which may not change at all.
void Editor::edit_link_charset(const Link& link, const Url& url) {
  const Entry* target = target_of(site_, entry_, link, url);
  const bool stays = target != nullptr && target->stays_legacy();
  const bool names_utf8 = link.charset && encoding_for_label(slice(text_, *link.charset)) == Encoding::utf_8;
  if (!url.is_local) {
    if (link.charset && !names_utf8)
      note(link.charset->begin, "external-charset",
           "this names the charset of another host's file, so it stays; change it if that file is part of this site");
  } else if (link.charset) {
    if (!stays && link.charset->size() > 0) relabel(*link.charset, "charset-attribute");
  } else if (stays && was_legacy() && !target->declared && link.syntax == Link::Syntax::markup) {
    const std::uint64_t place = range_in(text_, link.element).end;
    add({{place, place}, fmt::format(" charset=\"{}\"", name(shown_))}, "charset-added");
  }
}

void Editor::edit_form(const Form& form) {
  const bool is_local = !form.action || parse_url(text_, outline_, {*form.action}).is_local;
  const std::string_view accepted = form.accept_charset ? trim(slice(text_, *form.accept_charset)) : "";
  if (accepted.empty()) {
    if (was_legacy())
      note(form.offset, "form",
           fmt::format("this form will now post UTF-8 and not {}; its handler has to expect that", name(shown_)));
  } else if (encoding_for_label(accepted) == Encoding::utf_8) {
    return;
  } else if (is_local) {
    relabel(*form.accept_charset, "accept-charset");
    note(form.offset, "form",
         fmt::format("this form will now post UTF-8 and not {}; its handler has to expect that", accepted));
  } else {
    note(
        form.offset, "external-charset",
        fmt::format("this form posts {} to another host, so that stays; change it if the host is this site", accepted));
  }
}

void Editor::append(std::string_view lines) {
  const std::string_view line_end = text_.find("\r\n") != std::string_view::npos ? "\r\n" : "\n";
  std::string added(text_.ends_with('\n') || text_.empty() ? "" : line_end);
  for (const std::string_view line : split(trim_end(lines), "\n")) added.append(line).append(line_end);
  add({{text_.size(), text_.size()}, added}, "server-rules");
  if (server_.rules_in(entry_).empty()) note(text_.size(), "server-override", std::string(override_advice));
}

}  // namespace

Draft draft_edits(const Site& site, const ServerLabels& server, const Entry& entry, std::string_view text,
                  std::string_view appendix) {
  return Editor(site, server, entry, text).draft(appendix);
}

}  // namespace charsift::migration
