// The page's entry point. `#3` in the address is the third note.

const notes = [...document.querySelectorAll('script[type="application/json"]')].map((block) => JSON.parse(block.textContent));
const index = notes.length === 1 ? null : makeIndex(notes);

function route() {
  const number = index ? Number(location.hash.slice(1)) : 1;
  const note = notes[number - 1];
  const link = (to, label, title) => h("a", { href: notes[to - 1] ? `#${to}` : null, title, "aria-label": title }, label);
  const navigation = index && h("nav", h("a", { href: "#" }, "All notes"), link(number - 1, "‹", "Previous note"), h("span", `${number} of ${notes.length}`), link(number + 1, "›", "Next note"));
  const view = note ? makeViewer(note, navigation) : index;
  document.title = note ? `${note.id} · timeline` : "Timelines";
  fill(document.getElementById("app"), view);
  if (window === top) view.focus(); // In a notebook, the keyboard belongs to the cell.
}

addEventListener("hashchange", route);
route();
