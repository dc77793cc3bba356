// The chart's rows under headings that fold. It is one stop for Tab, and the arrow keys move inside it,
// as in the WAI-ARIA tree view pattern. It sends a `move` event from each item that the keys reach.

function makeOutline(pane) {
  const element = h(".rows", { role: "tree", "aria-label": "Timeline", tabindex: 0 });
  const folded = new Set();
  let [sections, current] = [[], null];

  const sectionOf = (item) => sections.find(({ heading, body }) => heading === item || body.contains(item));
  const items = () => sections.flatMap(({ title, heading, rows }) => (folded.has(title) ? [heading] : [heading, ...rows]));

  function fold(section, isFolded) {
    folded[isFolded ? "add" : "delete"](section.title);
    section.heading.setAttribute("aria-expanded", !isFolded);
    section.body.hidden = isFolded;
    if (isFolded && section.body.contains(current)) setCurrent(section.heading);
  }

  function foldByHand(some, isFolded) {
    for (const section of some) fold(section, isFolded);
    element.dispatchEvent(new Event("fold"));
  }

  function setCurrent(item) {
    current?.classList.remove("current");
    current?.removeAttribute("aria-selected");
    current = item ?? null;
    current?.classList.add("current");
    current?.setAttribute("aria-selected", true);
    if (current) element.setAttribute("aria-activedescendant", current.id);
    else element.removeAttribute("aria-activedescendant");
  }

  function moveTo(item) {
    if (!item) return;
    setCurrent(item);
    reveal(pane, item);
    item.dispatchEvent(new Event("move", { bubbles: true }));
  }

  function step(by) {
    const all = items();
    moveTo(all[clamp(all.indexOf(current) + by, 0, all.length - 1)]);
  }

  const keys = {
    ArrowDown: () => step(1), ArrowUp: () => step(-1), PageDown: () => step(15), PageUp: () => step(-15),
    Home: () => step(-Infinity), End: () => step(Infinity),
    ArrowLeft: (section) => (current === section.heading ? foldByHand([section], true) : moveTo(section.heading)),
    ArrowRight: (section) => (folded.has(section.title) ? foldByHand([section], false) : current === section.heading && step(1)),
    Enter: () => current.click(), " ": () => current.click(),
  };
  element.addEventListener("keydown", (press) => {
    if (!keys[press.key] || !current || press.altKey || press.ctrlKey || press.metaKey) return;
    press.preventDefault();
    press.stopPropagation();
    keys[press.key](sectionOf(current));
  });
  element.addEventListener("click", ({ target, detail }) => {
    const item = target.closest("[role=treeitem]");
    // The first click of a double click may have folded a group, and so moved another item under the pointer.
    if (!item || detail > 1) return;
    setCurrent(item);
    const section = sectionOf(item);
    if (item === section.heading) foldByHand([section], !folded.has(section.title));
  });

  function show(groups) {
    const id = current?.dataset.id;
    sections = groups.map(({ title, about, rows }, at) => {
      const attributes = { id: `group-${at}`, role: "treeitem", "aria-level": 1 };
      const heading = h(".heading", attributes, h("strong", title), about && [" ", h("small", about)], " ", h("small.folded", `${rows.length} folded`));
      rows.forEach((row, number) => Object.assign(row, { id: `row-${at}-${number}`, role: "treeitem", ariaLevel: 2 }));
      return { title, heading, rows, body: h("div", rows) };
    });
    fill(element, sections.map(({ heading, body }) => h("div", heading, body))).hidden = !sections.length;
    setCurrent((id && sections.flatMap(({ rows }) => rows).find((row) => row.dataset.id === id)) || sections[0]?.heading);
    for (const section of sections) fold(section, folded.has(section.title));
  }

  /** Unfold a row's group, and let the keys go on from that row. */
  function open(row) {
    if (!row) return;
    foldByHand([sectionOf(row)], false);
    setCurrent(row);
  }

  const foldedCount = () => sections.filter(({ title }) => folded.has(title)).length;
  const isAllFolded = () => sections.length > 0 && foldedCount() === sections.length;
  return { element, show, step, open, foldedCount, isAllFolded, foldAll: (isFolded) => foldByHand(sections, isFolded) };
}
