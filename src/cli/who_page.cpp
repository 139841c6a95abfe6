#include <algorithm>
#include <set>

#include "cli/who_view.h"
#include "core/text.h"

namespace graft::cli {
namespace {

constexpr std::string_view page_head = R"html(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>graft who</title>
<style>
:root { color-scheme: light dark; --page: #fff; --text: #1c2128; --faint: #59636e; --line: #d8dee4; --chip: #eef1f4;
        --nobody: #fff1c2; --shared: #ffdcd7; }
@media (prefers-color-scheme: dark) {
  :root { --page: #14181d; --text: #e3e8ed; --faint: #9aa5b1; --line: #333b45; --chip: #262d36;
          --nobody: #54430d; --shared: #652420; }
}
body { margin: 0 auto; padding: 1.5rem 1rem; max-width: 75rem; background: var(--page); color: var(--text);
       font: 15px/1.45 system-ui, sans-serif; }
h1 { margin: 0; font-size: 1.4rem; }
p { margin: .3rem 0; overflow-wrap: anywhere; }
[hidden] { display: none !important; }
form { position: sticky; top: 0; display: flex; flex-wrap: wrap; gap: .5rem; align-items: center; padding: .7rem 0;
       background: var(--page); }
input, select { font: inherit; padding: .3rem .5rem; max-width: 15rem; }
input { flex: 1 1 12rem; max-width: none; }
table { width: 100%; border-collapse: collapse; table-layout: fixed; }
th, td { padding: .35rem .5rem; text-align: left; vertical-align: top; overflow-wrap: anywhere; }
th:last-child { width: 5.5rem; }
tbody { border-top: 1px solid var(--line); }
code { font: 13px/1.7 ui-monospace, monospace; }
button { font: inherit; padding: 0; border: 0; background: none; color: LinkText; cursor: pointer; }
button[aria-expanded=false]::before { content: "\25B8\A0"; }
button[aria-expanded=true]::before { content: "\25BE\A0"; }
.entry td { padding-block: .1rem; }
.entry td:first-child { padding-left: 1.8rem; }
.faint { color: var(--faint); }
.chip { display: inline-block; margin: 1px 0; padding: 0 .45rem; border-radius: .3rem; background: var(--chip); }
.nobody, .warning { background: var(--nobody); }
.shared, .gap { background: var(--shared); }
.gap, .warning { padding: .4rem .7rem; border-radius: .3rem; }
</style>
</head>
<body>
<h1>Who holds what</h1>
)html";

constexpr std::string_view page_foot = R"html(</table>
<p id="none" class="faint" hidden>No object matches.</p>
<script>
const form = document.forms[0];
const objects = [...document.querySelectorAll("tbody")].map(body => ({
  body,
  rows: [...body.rows].map(row => ({row, text: [...row.cells].slice(0, 2).map(cell => cell.textContent).join(" ").toLowerCase()})),
  holders: new Set([...body.querySelectorAll("[data-holder]")].map(chip => chip.dataset.holder)),
}));

function unfold(body, open) {
  body.querySelector("button")?.setAttribute("aria-expanded", open);
  for (const row of body.querySelectorAll(".entry")) row.hidden = !open;
}

// An object is unfolded when it is there for one of its entries.
function filter() {
  const words = form.search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const state = form.state.value;
  let shown = 0;
  for (const {body, rows, holders} of objects) {
    const fits = (!form.kind.value || body.dataset.type === form.kind.value) &&
                 (!form.holder.value || holders.has(form.holder.value)) &&
                 (!state || body.dataset.state.split(" ").includes(state)) &&
                 words.every(word => rows.some(({text}) => text.includes(word)));
    body.hidden = !fits;
    shown += fits;
    unfold(body, state === "stray" || !words.every(word => rows[0].text.includes(word)));
  }
  form.count.value = `${shown} of ${objects.length}`;
  document.getElementById("none").hidden = shown > 0;
}

form.addEventListener("input", filter);
form.addEventListener("submit", event => event.preventDefault());
document.querySelector("table").addEventListener("click", ({target}) => {
  if (target.matches("button")) unfold(target.closest("tbody"), target.getAttribute("aria-expanded") !== "true");
});
filter();
</script>
</body>
</html>
)html";

std::string in_html(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    switch (letter) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      case '\'': escaped += "&#39;"; break;
      default: escaped += letter;
    }
  }
  return escaped;
}

std::string holder_chips(const who::Holders& holders, bool is_shared) {
  std::string html = holders.empty() ? R"(<span class="chip nobody">nobody</span> )" : "";
  if (is_shared) html += R"(<span class="chip shared">shared</span> )";
  for (const who::Holder& holder : holders.all()) {
    html += fmt::format(R"(<span class="chip" data-holder="{}">{}</span> )", in_html(holder.title()),
                        in_html(holder.str()));
  }
  return html;
}

std::string object_rows(const who::HeldObject& object) {
  const bool has_stray = std::ranges::any_of(object.entries, &who::Holders::empty, &who::HeldEntry::holders);
  std::string html = fmt::format(R"(<tbody data-type="{}" data-state="{}{}{}">)", in_html(object.type),
                                 object.holders.empty() ? "unheld" : "held", object.is_shared() ? " shared" : "",
                                 has_stray && !object.holders.empty() ? " stray" : "");
  html += fmt::format(R"(<tr><td><code>{}</code> <bdi class="faint">{}</bdi></td><td>{})", in_html(object.label()),
                      in_html(object.name), holder_chips(object.holders, object.is_shared()));
  for (const std::string& note : object.notes) html += fmt::format(R"(<p class="faint">{}</p>)", in_html(note));
  html += "</td><td>";
  if (!object.entries.empty())
    html += fmt::format(R"(<button aria-expanded="true" title="Its entries">{}</button>)", object.entries.size());
  html += "</td></tr>\n";
  for (const who::HeldEntry& entry : object.entries) {
    html += fmt::format(R"(<tr class="entry"><td><code>{}</code></td><td colspan="2">{}</td></tr>)",
                        in_html(entry.path), holder_chips(entry.holders, entry.holders.is_shared())) +
            "\n";
  }
  return html + "</tbody>\n";
}

std::string choice_among(std::string_view name, std::string_view any, const std::set<std::string>& choices) {
  std::string html = fmt::format(R"(<select name="{0}" aria-label="{0}"><option value="">{1}</option>)", name, any);
  for (const std::string& choice : choices) html += fmt::format(R"(<option value="{0}">{0}</option>)", in_html(choice));
  return html + "</select>\n";
}

std::string filter_form(const who::Census& census) {
  std::set<std::string> types;
  std::set<std::string> holders;
  for (const who::HeldObject& object : census.objects) {
    types.insert(object.type);
    for (const who::Holder& holder : object.holders.all()) holders.insert(holder.title());
    for (const who::HeldEntry& entry : object.entries) {
      for (const who::Holder& holder : entry.holders.all()) holders.insert(holder.title());
    }
  }
  return R"(<form><input name="search" type="search" aria-label="search" placeholder="Search objects, entries and holders">
<select name="state" aria-label="state"><option value="">Held or not</option><option value="unheld">Held by nobody</option>
<option value="shared">Held by more than one</option><option value="stray">Held, with an entry of nobody's</option></select>
)" + choice_among("kind", "Any type", types) +
         choice_among("holder", "Any holder", holders) + "<output name=\"count\" class=\"faint\"></output></form>\n";
}

}  // namespace

std::string render_census_page(const who::Census& census) {
  std::string html(page_head);
  html += fmt::format("<p class=\"faint\">{}</p>\n<p>{}</p>\n", in_html(join(census.places, "; ")), census.summary());
  for (const who::Gap& gap : census.gaps)
    html += fmt::format("<p class=\"gap\" role=\"alert\">{}</p>\n", in_html(gap.str()));
  for (const std::string& warning : census.warnings)
    html += fmt::format("<p class=\"warning\">{}</p>\n", in_html(warning));
  html += filter_form(census) + "<table>\n<thead><tr><th>Object</th><th>Held by</th><th>Entries</th></tr></thead>\n";
  for (const who::HeldObject& object : census.objects) html += object_rows(object);
  return html.append(page_foot);
}

}  // namespace graft::cli
