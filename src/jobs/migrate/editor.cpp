#include "jobs/migrate/editor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/families.hpp"
#include "base/word_list.hpp"
#include "jobs/migrate/links.hpp"
#include "jobs/migrate/paths.hpp"
#include "jobs/migrate/platforms.hpp"
#include "syntax/declarations.hpp"
#include "syntax/page_directive.hpp"
#include "text/detect/hints.hpp"

namespace charsift::migration {
namespace {

bool includes_meta(const Site& site, const Entry& page) {
  return site.any_part_of(page, [](const Entry& part) { return part.has_meta; });
}

class Editor {
 public:
  Editor(const Site& site, const ServerLabels& server, const Entry& entry, std::string_view text)
      : site_(site),
        server_(server),
        entry_(entry),
        text_(text),
        outline_(outline_of(text, entry.kind, entry.platform)),
        written_(entry.encoding.value_or(Encoding::utf_8)),
        shown_(entry.content == Content::ascii ? entry.shown_as.value_or(Encoding::windows_1252)
                                               : entry.shown_as.value_or(written_)) {}

  Draft draft(std::string_view appendix);

 private:
  void edit_config();
  void edit_labels();
  void edit_code();
  void edit_settings();
  void keep_visual_order();
  void unescape();
  [[nodiscard]] bool expects_old_forms(const Form& form) const;
  [[nodiscard]] bool pins_query(const Link& link, const Url& url);
  void note_computed(std::uint64_t offset) {
    const bool has_setting = site_.has_charset_setting ||
                             (entry_.facts && std::ranges::any_of(entry_.facts->settings, &Setting::is_sent_here));
    note(offset, "charset-in-code", "the charset is computed; make it UTF-8", !has_setting && !site_.leaving.empty());
  }
  void note_unknown_label();
  void place_meta();
  void edit_link(const Link& link);
  void edit_link_charset(const Link& link, const Url& url);
  void edit_form(const Form& form);
  void append(std::string_view lines);
  void relabel(ByteRange label, std::string_view kind);
  [[nodiscard]] bool is_computed(ByteRange range) const;
  void add(Edit edit, std::string_view kind) { draft_.edits.push_back({std::move(edit), kind}); }
  void note(std::uint64_t offset, std::string_view rule, std::string message, bool is_needed = false) {
    draft_.notes.push_back(note_at(offset, rule, std::move(message), is_needed));
  }
  [[nodiscard]] bool loses_label() const {
    return (entry_.content == Content::legacy || entry_.has_bom) && !needs_mark(entry_);
  }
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
  draft_.notes = find_hazards(site_, text_, entry_.kind, entry_.platform, outline_, written_);
  edit_code();
  edit_settings();
  if (is_config(entry_.kind)) edit_config();
  for (const Link& link : outline_.links) edit_link(link);
  for (const Form& form : outline_.forms) edit_form(form);
  edit_labels();
  place_meta();
  keep_visual_order();
  if (entry_.unescapes) unescape();
  if (!appendix.empty()) append(appendix);

  if (loses_label() && entry_.hold == Hold::none && !entry_.is_included && !entry_.is_read_as_text &&
      !entry_.sends_header && server_.label_of(entry_) == nullptr)
    note_unknown_label();

  const bool is_overruled = entry_.content == Content::legacy && entry_.shown_as &&
                            (!entry_.is_recoded || (entry_.names_source && entry_.declared == shown_)) &&
                            detection::decoder_of(shown_) != detection::decoder_of(written_);
  if (is_overruled && entry_.hold == Hold::none && !entry_.is_assumed && !entry_.keeps_bytes && !is_config(entry_.kind))
    note(simd::ascii_prefix(text_), "label-overruled",
         fmt::format("it was labelled {}, but is read as {}; check the sample", name(shown_), name(written_)));

  if (!entry_.overruled_doubt.empty() && entry_.hold == Hold::none && !entry_.keeps_bytes)
    note(simd::ascii_prefix(text_), "doubt-overruled", "--assume converts it, although " + entry_.overruled_doubt,
         entry_.kind == Kind::code);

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
  // A label that is edited needs no note.
  std::erase_if(draft_.notes, [&](const Finding& one) {
    const auto edit = std::ranges::upper_bound(edits, one.range.begin, {},
                                               [](const PlannedEdit& planned) { return planned.edit.range.end; });
    return one.rule == "charset-in-code" && edit != edits.end() && edit->edit.range.begin <= one.range.begin &&
           edit->kind != "code-setting";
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
      note_computed(label.begin);
    } else {
      const bool is_lower = entry_.kind == Kind::nginx || entry_.kind == Kind::iis_config;
      add({label, std::string(markup::is_code_page(rule.charset) ? markup::utf8_code_page
                              : is_lower                         ? "utf-8"
                                                                 : "UTF-8")},
          "server-charset");
      if (!name_of(entry_.path).starts_with('.') && entry_.kind != Kind::iis_config)
        note(label.begin, "server-reload", "reload the server afterwards; this may also label files outside the tree",
             true);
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
    note_computed(label.begin);
  } else if (markup::is_code_page(slice(text_, label))) {
    if (slice(text_, label) != markup::utf8_code_page) add({label, std::string(markup::utf8_code_page)}, kind);
  } else if (!equals_any_case(slice(text_, label), "UTF-8")) {
    add({label, "UTF-8"}, kind);
  }
}

void Editor::edit_labels() {
  const bool is_download = is_encoded_download(entry_, text_);
  for (const Label& label : outline_.labels) {
    const std::string_view written = slice(text_, label.range);
    const auto named = markup::encoding_in_code(written);
    if (is_download && label.is_header()) continue;
    if (entry_.recodes && named && named != Encoding::utf_8 && (label.is_header() || named == entry_.sent)) {
      note(label.range.begin, "charset-in-code",
           fmt::format("{} stays, because this script recodes text; change it if the output is UTF-8", written));
    } else if (label.is_computed) {
      note_computed(label.range.begin);
    } else if (!label.is_in_code() || named != Encoding::utf_8) {
      relabel(label.range, name(label.kind));
    }
  }
  for (const std::uint64_t offset : outline_.computed_headers) note_computed(offset);
}

void Editor::edit_code() {
  if (auto directive = missing_directive(server_, entry_, text_, outline_)) add(std::move(*directive), "page-encoding");
  if (entry_.platform == Platform::asp && !entry_.is_included && entry_.carries_legacy) {
    if (auto statements = missing_response_settings(site_, entry_, text_, outline_)) {
      if (!statements->replacement.empty()) add(std::move(*statements), "code-charset");
    } else {
      note(0, "charset-in-code", "an include has Option Explicit; put Response.CodePage = 65001 behind that", true);
    }
  }
  if (entry_.platform == Platform::asp && entry_.is_included && entry_.is_whole_page &&
      entry_.content == Content::legacy)
    note(0, "unlabelled-text", "it is included, so it can have no CodePage directive; opened by itself, it needs one");
  if (site_.redates_data && entry_.facts && entry_.facts->lists_file_times)
    note(0, "file-times",
         "it looks at the times of files, which converting resets; if they are dates, add --keep-times", true);
  if (is_spreadsheet(entry_) && entry_.content == Content::legacy && !needs_mark(entry_))
    note(0, "spreadsheet", "code may read it, so it gets no byte order mark; for Excel, use `charsift bom add`");
  if (entry_.platform != Platform::perl || entry_.recodes || !site_.has_perl_cgi) return;
  // A CGI script prints its whole page, so the declarations in its strings are the page's own.
  for (const ByteRange label : outline_.printed_labels) {
    if (encoding_for_label(slice(text_, label))) relabel(label, "code-charset");
  }
  if (!entry_.carries_legacy || server_.label_of(entry_) != nullptr) {
    // CGI.pm names ISO-8859-1 whatever the server's default is.
    std::erase_if(outline_.missing_charsets,
                  [&](const auto& one) { return !entry_.carries_legacy || one.addition.starts_with(';'); });
  }
  for (const auto& [offset, addition] : outline_.missing_charsets)
    add({{offset, offset}, std::string(addition)}, "code-charset");
}

void Editor::edit_settings() {
  if (!entry_.facts) return;
  for (const Setting& setting : find_settings(text_, entry_.path, entry_.kind, outline_)) {
    const std::string_view value = slice(text_, setting.value);
    const bool is_code = entry_.platform != Platform::none, is_leaving = site_.is_leaving(setting.encoding);
    const bool is_sent = site_.sends(setting) && (is_code || entry_.may_be_read);
    const bool labels_own_text = detection::decoder_of(setting.encoding) == detection::decoder_of(written_);
    if (setting.encoding == Encoding::utf_8 || !(is_code || is_sent || labels_own_text)) continue;
    if (is_sent && is_leaving && setting.is_plain) {
      // Code may compare it, so its letter case stays.
      add({setting.value, lowercase(value) == value ? "utf-8" : "UTF-8"}, "code-setting");
      note(setting.value.begin, "charset-in-code",
           fmt::format("the setting {} = {} is what pages are sent as; --apply changes this one to UTF-8", setting.name,
                       value),
           true);
    } else {
      note(setting.value.begin, "charset-in-code",
           fmt::format("the setting {} names {}, but the files are now UTF-8", setting.name, value), is_leaving);
    }
  }
}

void Editor::unescape() {
  const bool is_labelled = entry_.content != Content::ascii || entry_.shown_as || entry_.kind == Kind::xml ||
                           std::ranges::count(draft_.edits, "meta-added", &PlannedEdit::kind) > 0;
  if (!is_labelled || entry_.recodes) return;
  for (Edit& edit : needless_references(text_, entry_.kind, entry_.platform)) add(std::move(edit), "reference");
}

void Editor::keep_visual_order() {
  const bool is_labelled = entry_.shown_as || entry_.content != Content::legacy;
  if ((is_labelled ? entry_.shown_as : entry_.encoding) != Encoding::iso_8859_8 || !is_page(entry_.kind) ||
      entry_.content == Content::utf8)
    return;
  std::optional<std::uint64_t> place = outline_.first_meta ? outline_.first_meta->end : outline_.meta_place;
  if (!outline_.first_meta && includes_meta(site_, entry_)) return;
  if (!place && entry_.kind == Kind::html && !entry_.is_included && entry_.content == Content::legacy) place = 0;
  if (place) {
    add({{*place, *place}, std::string(markup::visual_order_style)}, "visual-order");
  } else if (!entry_.is_included && entry_.content == Content::legacy) {
    note(0, "visual-order",
         "it is visual Hebrew; the page that shows it needs the style * { unicode-bidi: bidi-override }", true);
  }
}

// What a server says that is configured outside the tree.
void Editor::note_unknown_label() {
  if (entry_.kind == Kind::text)
    note(0, "unlabelled-text",
         "nothing tells browsers that this is UTF-8; let the server say so, as with AddDefaultCharset",
         !entry_.may_be_read && is_among(extension_of(entry_.path), "txt"));
  if (entry_.kind == Kind::html && !outline_.meta_place && !includes_meta(site_, entry_))
    note(0, "unlabelled-text", "it seems to be part of a page; if browsers open it by itself, give it a meta element");
  const auto parts = split(name_of(entry_.path), ".");
  for (const std::string_view extension : std::span(parts).subspan(1)) {
    if (encoding_for_label(extension).value_or(Encoding::utf_8) != Encoding::utf_8)
      note(0, "charset-in-name", fmt::format("a server may take .{} for its charset; rename the file", extension));
  }
}

void Editor::place_meta() {
  // These send their charset in a header, and a script that recodes need not send UTF-8.
  if (!outline_.meta_place || entry_.recodes) return;
  if ((entry_.platform == Platform::jsp || entry_.platform == Platform::dotnet) && !entry_.takes_no_directive) return;
  const std::uint64_t place = *outline_.meta_place;
  const auto meta = outline_.first_meta;
  if (!meta) {
    const bool is_part = entry_.is_included || std::ranges::any_of(entry_.uses, &Use::is_include) ||
                         (entry_.kind == Kind::page_template && entry_.platform == Platform::none);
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
      url.is_web ? pin_query(text_, outline_, link, url.query, entry_.is_recoded ? shown_ : written_, shown_)
                 : std::vector<Edit>();
  if (!pinned.empty() && !pins_query(link, url)) pinned.clear();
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

// ASP and ASP.NET decode a query as they are told to here. What other code does with one is not known.
bool Editor::pins_query(const Link& link, const Url& url) {
  const Entry* target = url.is_local && url.path.empty() ? &entry_ : target_of(site_, entry_, link, url);
  if (target == nullptr || target->hold != Hold::none || !target->carries_legacy) return true;
  if (target->platform == Platform::asp || target->platform == Platform::dotnet) return false;
  if (target->platform == Platform::php || target->platform == Platform::perl) {
    note(link.target.begin, "query-to-code",
         fmt::format("this link still sends {} to {}, whose own text is now UTF-8", name(shown_), target->path), true);
  }
  return true;
}

// A Java server takes a form for ISO-8859-1 unless it is told otherwise.
bool Editor::expects_old_forms(const Form& form) const {
  const Entry* handler = handler_of(site_, entry_, text_, outline_, form);
  if (handler != nullptr && handler->stays_legacy()) return true;
  if ((handler != nullptr ? handler : &entry_)->platform != Platform::jsp || !form.is_posted ||
      server_.sets_request_charset())
    return false;
  return handler == nullptr ||
         !site_.any_part_of(*handler, [](const Entry& part) { return part.facts && part.facts->sets_request_charset; });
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
  if (is_local && encoding_for_label(accepted) != Encoding::utf_8 && expects_old_forms(form)) {
    const std::uint64_t place = form.offset + std::string_view("<form").size();
    if (!form.accept_charset && was_legacy() && entry_.carries_legacy)
      add({{place, place}, fmt::format(" accept-charset=\"{}\"", name(shown_))}, "charset-added");
  } else if (accepted.empty()) {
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
