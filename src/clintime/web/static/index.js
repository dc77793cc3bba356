// The list of notes, when the page has several.

const INDEX_PAGE = 500;

function makeIndex(notes) {
  const [body, tally] = [h("tbody"), h("p.dates")];
  const more = h("button", { type: "button", onclick: () => ((limit += INDEX_PAGE), refresh()) }, "Show more");
  const search = h("input", { type: "search", placeholder: "Find an id or any words", "aria-label": "Find a note", oninput: () => refresh() });
  const failures = notes.filter((note) => note.error).length;
  let limit = INDEX_PAGE;

  function row(note, at) {
    const link = h("td", h("a", { href: `#${at + 1}` }, note.id));
    if (note.error) return h("tr.failed", link, h("td", { colspan: 5 }, `Failed. ${note.error}`));
    const problems = note.events.filter((event) => event.type === "PROBLEM" && !event.setAside && !event.modality);
    const summary = [...new Set(problems.map(({ text }) => text))].slice(0, 8).join(" · ") || note.text.slice(0, 200);
    const { ADMISSION: admitted, DISCHARGE: discharged, WRITTEN: written } = note.dates;
    const days = admitted && discharged ? `${admitted} to ${discharged}` : (admitted ?? written ?? discharged ?? (note.dated ? "" : "undated"));
    const counts = [note.events.length, note.timexes.length, note.warnings.length || ""];
    return h("tr", link, h("td", days), counts.map((count) => h("td.count", count)), h("td.summary", summary));
  }

  function refresh() {
    const wanted = search.value.trim().toLowerCase();
    const found = [...notes.entries()].filter(([, note]) => !wanted || `${note.id}\n${note.text}`.toLowerCase().includes(wanted));
    fill(body, found.slice(0, limit).map(([at, note]) => row(note, at)));
    more.hidden = found.length <= limit;
    fill(tally, `${wanted ? `${found.length} of ` : ""}${counted(notes.length, "note")}${failures ? `, ${failures} failed` : ""}`);
  }

  refresh();
  const columns = [h("th", "Note"), h("th", "When"), ["Events", "Dates", "Warnings"].map((name) => h("th.count", name)), h("th", "About")];
  return h(".viewer", h("header", h("h1", "Timelines"), tally, search), h(".index", h("table", h("thead", h("tr", columns)), body), more));
}
