// A page of several notes or patients: `#3` in the address is the third, and no number is their index.

/** `listing` is as for `makeIndex`. `viewOf` takes a record and its links to the others. */
function startRoutes(listing, viewOf) {
  const records = [...document.querySelectorAll('script[type="application/json"]')].map((block) => JSON.parse(block.textContent));
  const index = records.length === 1 ? null : makeIndex(records, listing);
  const { noun } = listing;
  let [view, lastNumber] = [null, null];

  function navigationFrom(number) {
    const link = (to, label, title) => h("a", records[to - 1] ? { href: `#${to}`, title, "aria-label": title } : { "aria-hidden": true, "aria-label": title }, label);
    return h("nav", h("a", { href: "#" }, `All ${noun}s`), link(number - 1, "‹", `Previous ${noun}`), h("span", `${number} of ${records.length}`), link(number + 1, "›", `Next ${noun}`));
  }

  function route() {
    const number = index ? Number(location.hash.slice(1)) : 1;
    const record = records[number - 1];
    index?.leave();
    view = record ? viewOf(record, index && navigationFrom(number)) : index;
    document.title = record ? `${record.id} · timeline` : listing.title;
    fill(document.getElementById("app"), view.element);
    if (window === top) view.element.focus(); // In a notebook, the keyboard belongs to the cell.
    if (record) lastNumber = number;
    else index.comeBack(lastNumber);
  }

  addEventListener("hashchange", route);
  addEventListener("beforeprint", () => view.setPrinting?.(true));
  addEventListener("afterprint", () => view.setPrinting?.(false));
  route();
}
