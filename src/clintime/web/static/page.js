// The page's entry point. `#3` in the address is the third note.

const notes = [...document.querySelectorAll('script[type="application/json"]')].map((block) => JSON.parse(block.textContent));
const index = notes.length === 1 ? null : makeIndex(notes);
let [view, lastNumber] = [null, null];

function navigationFrom(number) {
  const link = (to, label, title) => h("a", notes[to - 1] ? { href: `#${to}`, title, "aria-label": title } : { "aria-hidden": true, "aria-label": title }, label);
  return h("nav", h("a", { href: "#" }, "All notes"), link(number - 1, "‹", "Previous note"), h("span", `${number} of ${notes.length}`), link(number + 1, "›", "Next note"));
}

function route() {
  const number = index ? Number(location.hash.slice(1)) : 1;
  const note = notes[number - 1];
  index?.leave();
  view = note ? (note.error ? makeFailure : makeViewer)(note, index && navigationFrom(number)) : index;
  document.title = note ? `${note.id} · timeline` : "Timelines";
  fill(document.getElementById("app"), view.element);
  if (window === top) view.element.focus(); // In a notebook, the keyboard belongs to the cell.
  if (note) lastNumber = number;
  else index.comeBack(lastNumber);
}

addEventListener("hashchange", route);
addEventListener("beforeprint", () => view.setPrinting?.(true));
addEventListener("afterprint", () => view.setPrinting?.(false));
route();
