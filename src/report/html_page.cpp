#include "report/html_page.hpp"

#include <ranges>
#include <stdexcept>
#include <vector>

#include "base/ascii.hpp"
#include "base/utf8.hpp"
#include "charsift/decoder.hpp"

namespace charsift::report {
namespace {

constexpr std::string_view page_start = R"html(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{{title}}</title>
<style>
:root { color-scheme: light dark; --accent: #2f6fb3; --line: #8884; --error: #c62828; --warning: #9a6700; --good: #2e7d32 }
@media (prefers-color-scheme: dark) { :root { --accent: #79b2f2; --error: #ff8a80; --warning: #f0c050; --good: #81c784 } }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 75rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.6rem } h2 { font-size: 1.2rem; margin-top: 2rem }
a { color: var(--accent) }
code, pre { font: 13px/1.5 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; margin: 0 }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .3rem .6rem; border-bottom: 1px solid var(--line) }
td { unicode-bidi: isolate }
thead th { position: sticky; top: 0; background: Canvas; white-space: nowrap }
th button { all: unset; cursor: pointer } th button:focus-visible { outline: auto }
th[aria-sort=ascending]::after { content: " \25B4" } th[aria-sort=descending]::after { content: " \25BE" }
.number { text-align: right; font-variant-numeric: tabular-nums }
.error { color: var(--error) } .warning { color: var(--warning) } .good { color: var(--good) } .muted { opacity: .7 }
.chart { width: 100%; margin: 1rem 0 }
</style>
<h1>{{title}}</h1>
)html";

constexpr std::string_view page_end = R"html(
<script>
for (const heading of document.querySelectorAll("table.sortable thead th")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  heading.addEventListener("click", () => {
    const body = heading.closest("table").tBodies[0];
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    const compare = heading.classList.contains("number") ? (a, b) => a - b : new Intl.Collator("en", {numeric: true}).compare;
    const key = cell => cell.dataset.sort ?? cell.textContent;
    const rows = Array.from(body.rows, row => [key(row.cells[heading.cellIndex]), row]);
    rows.sort((a, b) => sign * compare(a[0], b[0]));
    for (const other of heading.parentNode.cells) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    body.replaceChildren();
    for (const [, row] of rows) body.append(row);
  });
}
</script>
</html>
)html";

// Browsers drop or hide controls, so each is shown as its symbol from the block Control Pictures.
void append_as_text(std::string& page, std::string_view bytes) {
  constexpr std::string_view markup = "&<>\"'", references[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
  for (const char c : decode(bytes, Encoding::utf_8, {.bom = Bom::keep}).text) {
    if (static_cast<unsigned char>(c) < 0x20 && c != '\n' && c != '\t') {
      append_utf8(page, 0x2400 + c);
    } else if (const std::size_t index = markup.find(c); index != std::string_view::npos) {
      page += references[index];
    } else {
      page += c;
    }
  }
}

// Removes from `rest` everything up to and including `end`, and returns what stood before it.
std::string_view take_through(std::string_view& rest, std::string_view end) {
  const std::size_t at = rest.find(end);
  if (at == std::string_view::npos) throw std::logic_error("a page template lacks " + std::string(end));
  const std::string_view before = rest.substr(0, at);
  rest.remove_prefix(at + end.size());
  return before;
}

class TemplateFiller {
 public:
  explicit TemplateFiller(std::string& page) : page_(page) {}

  void fill(std::string_view rest, const Json& scope) {
    scopes_.push_back(&scope);
    while (rest.find("{{") != std::string_view::npos) {
      page_ += take_through(rest, "{{");
      std::string_view key = take_through(rest, "}}");
      const bool is_inverted = take_prefix(key, "^");
      if (is_inverted || take_prefix(key, "#")) {
        fill_section(take_through(rest, "{{/" + std::string(key) + "}}"), value_of(key), is_inverted);
      } else if (const Json& value = value_of(key); value.is_string()) {
        append_as_text(page_, value.get_ref<const std::string&>());
      } else if (value.is_number()) {
        page_ += value.dump();
      }
    }
    page_ += rest;
    scopes_.pop_back();
  }

 private:
  void fill_section(std::string_view section, const Json& value, bool is_inverted) {
    const bool is_absent = value.is_null() || value == false || (value.is_array() && value.empty());
    if (is_absent != is_inverted) return;
    if (is_inverted || !value.is_array()) return fill(section, value);
    for (const Json& item : value) fill(section, item);
  }

  [[nodiscard]] const Json& value_of(std::string_view key) const {
    if (key == ".") return *scopes_.back();
    for (const Json* scope : std::views::reverse(scopes_)) {
      if (const auto found = scope->find(key); found != scope->end()) return *found;
    }
    static const Json null;
    return null;
  }

  std::string& page_;
  std::vector<const Json*> scopes_;  // The data, and the value of each open section.
};

}  // namespace

std::string html_page(std::string_view title, std::string_view body, const Json& data) {
  std::string page;
  TemplateFiller filler(page);
  filler.fill(page_start, {{"title", title}});
  filler.fill(body, data);
  page += page_end;
  return page;
}

}  // namespace charsift::report
