#include "report/html_page.hpp"

#include <kainjow/mustache.hpp>
#include <stdexcept>

#include "base/utf8.hpp"
#include "charsift/decoder.hpp"

namespace charsift::report {
namespace {

namespace mustache = kainjow::mustache;

constexpr std::string_view frame = R"html(<!doctype html>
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
{{{body}}}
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
std::string with_control_pictures(std::string_view bytes) {
  std::string shown;
  for (const char c : decode(bytes, Encoding::utf_8, {.bom = Bom::keep}).text) {
    if (static_cast<unsigned char>(c) < 0x20 && c != '\n' && c != '\t') {
      append_utf8(shown, 0x2400 + c);
    } else {
      shown += c;
    }
  }
  return shown;
}

mustache::data to_mustache(const Json& value) {
  if (value.is_string()) return with_control_pictures(value.get_ref<const std::string&>());
  if (value.is_number()) return value.dump();
  if (!value.is_structured()) return value == true;
  mustache::data items(value.is_array() ? mustache::data::type::list : mustache::data::type::object);
  for (const auto& item : value.items()) {
    if (value.is_array()) {
      items.push_back(to_mustache(item.value()));
    } else {
      items.set(item.key(), to_mustache(item.value()));
    }
  }
  return items;
}

std::string render(std::string_view text, const mustache::data& data) {
  mustache::mustache pattern{std::string(text)};
  std::string result = pattern.render(data);
  if (!pattern.is_valid()) throw std::logic_error("faulty page template: " + pattern.error_message());
  return result;
}

}  // namespace

std::string html_page(std::string_view title, std::string_view body, const Json& data) {
  return render(frame,
                mustache::object{{"title", with_control_pictures(title)}, {"body", render(body, to_mustache(data))}});
}

}  // namespace charsift::report
