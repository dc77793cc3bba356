// The list of notes or patients, when the page has several.

const INDEX_PAGE = 500;

/** `textOf` gives what a record can be found by, and `cellsOf` its days, its `counts` and a summary. */
function makeIndex(records, { noun, title, hint, counts, textOf, cellsOf }) {
  const [body, tally] = [h("tbody"), h("p.dates", { role: "status" })];
  const more = h("button", { type: "button", onclick: () => ((limit += INDEX_PAGE), refresh()) }, "Show more");
  const search = h("input.finder", { type: "search", placeholder: hint, "aria-label": `Find a ${noun}`, oninput: () => (refresh(), (pane.scrollTop = 0)) });
  const failures = records.filter(({ error }) => error).length;
  const texts = []; // Made at the first search, so that the page opens quickly.
  let [limit, scrolled] = [INDEX_PAGE, 0];

  function row(record, at, terms) {
    const link = h("td", h("a", { href: `#${at + 1}` }, record.id), record.patient && h("small", `patient ${record.patient}`));
    if (record.error) return h("tr.failed", link, h("td", { colspan: 5 }, `Failed. ${record.error}`));
    const [days, numbers, summary] = cellsOf(record, terms);
    return h("tr", link, h("td", days), numbers.map((number) => h("td.count", number)), h("td.summary", summary));
  }

  function refresh() {
    const terms = termsOf(search.value);
    const found = [...records.entries()].filter(([at, record]) => terms.every((has) => has((texts[at] ??= textOf(record)))));
    fill(body, found.slice(0, limit).map(([at, record]) => row(record, at, terms)));
    more.hidden = found.length <= limit;
    const total = counted(records.length, noun);
    fill(tally, terms.length ? `${found.length} of ${total}, matching “${search.value.trim()}”` : `${total}${failures ? `, ${failures} failed` : ""}`);
  }

  const columns = [h("th", noun[0].toUpperCase() + noun.slice(1)), h("th", "When"), counts.map((name) => h("th.count", name)), h("th", "About")];
  const pane = h("main.index", h("table", h("thead", h("tr", columns)), body), more);
  refresh();
  return {
    element: h(".viewer", { tabindex: -1 }, h("header", h("h1", title), tally, search), pane),
    // A browser forgets how far an element was scrolled once it leaves the document.
    leave: () => pane.isConnected && (scrolled = pane.scrollTop),
    comeBack(number) {
      pane.scrollTop = scrolled;
      if (window === top) body.querySelector(`a[href="#${number}"]`)?.focus({ preventScroll: true });
    },
  };
}
