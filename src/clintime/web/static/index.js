// The list of notes, when the page has several.

const INDEX_PAGE = 500;

function makeIndex(notes) {
  const [body, tally] = [h("tbody"), h("p.dates", { role: "status" })];
  const more = h("button", { type: "button", onclick: () => ((limit += INDEX_PAGE), refresh()) }, "Show more");
  const search = h("input.finder", { type: "search", placeholder: "Find by words, id or patient", "aria-label": "Find a note", oninput: () => (refresh(), (pane.scrollTop = 0)) });
  const failures = notes.filter((note) => note.error).length;
  const texts = []; // Made at the first search, so that the page opens quickly.
  const textOf = (note, at) => (texts[at] ??= searchable([note.id, note.patient ?? "", note.text, ...note.events.map(({ text }) => text)].join("\n")));
  let [limit, scrolled] = [INDEX_PAGE, 0];

  /** The events that match the search, marked where they are no facts; failing that, the first problems. */
  function summaryOf(note, terms) {
    const matching = terms.length ? note.events.filter(({ text }) => terms.some((has) => has(searchable(text)))) : [];
    const events = matching.length ? matching : note.events.filter((event) => event.type === "PROBLEM" && !event.secondary);
    const names = events.map(({ text, setAside, modality }) => (setAside || modality ? `${text} (${setAside ?? modality.toLowerCase()})` : text));
    return [...new Set(names)].slice(0, 8).join(" · ") || note.text.slice(0, 200);
  }

  function row(note, at, terms) {
    const link = h("td", h("a", { href: `#${at + 1}` }, note.id), note.patient && h("small", `patient ${note.patient}`));
    if (note.error) return h("tr.failed", link, h("td", { colspan: 5 }, `Failed. ${note.error}`));
    const { ADMISSION: admitted, DISCHARGE: discharged, WRITTEN: written } = note.dates;
    const days = admitted && discharged ? `${admitted} to ${discharged}` : (admitted ?? written ?? discharged ?? (note.dated ? "" : "undated"));
    const counts = [note.events.length, note.timexes.length, note.warnings.length || ""];
    return h("tr", link, h("td", days), counts.map((count) => h("td.count", count)), h("td.summary", summaryOf(note, terms)));
  }

  function refresh() {
    const terms = termsOf(search.value);
    const found = [...notes.entries()].filter(([at, note]) => terms.every((has) => has(textOf(note, at))));
    fill(body, found.slice(0, limit).map(([at, note]) => row(note, at, terms)));
    more.hidden = found.length <= limit;
    const total = counted(notes.length, "note");
    fill(tally, terms.length ? `${found.length} of ${total}, matching “${search.value.trim()}”` : `${total}${failures ? `, ${failures} failed` : ""}`);
  }

  const columns = [h("th", "Note"), h("th", "When"), ["Events", "Dates", "Warnings"].map((name) => h("th.count", name)), h("th", "About")];
  const pane = h("main.index", h("table", h("thead", h("tr", columns)), body), more);
  refresh();
  return {
    element: h(".viewer", { tabindex: -1 }, h("header", h("h1", "Timelines"), tally, search), pane),
    // A browser forgets how far an element was scrolled once it leaves the document.
    leave: () => pane.isConnected && (scrolled = pane.scrollTop),
    comeBack(number) {
      pane.scrollTop = scrolled;
      if (window === top) body.querySelector(`a[href="#${number}"]`)?.focus({ preventScroll: true });
    },
  };
}
