// One note beside its timeline.

const kindOf = (mention) => (isEvent(mention) ? typeOf(mention) : "TIMEX");

function stayWords(note) {
  const dates = Object.entries(note.dates).map(([role, day]) => `${ROLES[role]} ${day}`);
  const nights = (note.marks.DISCHARGE - note.marks.ADMISSION) / DAY;
  if (!note.dated) return "Undated: day 0 is the admission or first visit";
  return [...dates, nights > 0 && counted(nights, "night")].filter(Boolean).join(" · ") || "No admission date found";
}

/** The note's groups, with only these events in them. */
function storyOf(note, events) {
  const shown = new Map(events.map((event) => [event.id, event]));
  const groups = note.groups.map((group) => ({ ...group, members: group.ids.flatMap((id) => shown.get(id) ?? []) }));
  return groups.filter(({ members }) => members.length);
}

function makeFailure(note, navigation) {
  const main = h("main.failure", { tabindex: 0 }, h("p", { role: "alert" }, `This note failed. ${note.error}`), h(".note-text", note.text));
  return { element: h(".viewer", { tabindex: -1 }, h("header", navigation, h("h1", note.id)), main) };
}

function makeViewer(note, navigation) {
  const mentions = mentionsOf(note);
  const text = makeText(note, (mention) => `${kindOf(mention)}${mention.stated === false ? " estimated" : ""}`);
  const [chart, filters] = [makeChart(kindOf), makeFilters(note, () => ((kept = null), refresh()))];
  const [lightPointed, lightKept, lightAnchor] = [makeLight("lit"), makeLight("kept"), makeLight("anchoring")];
  const textPane = h("section.text-pane", { tabindex: 0, "aria-label": "The note" }, text.element);
  const detail = h("section.detail", { tabindex: 0, "aria-label": "The chosen mention" });
  const [key, status] = [h("div"), h("p.shown", { role: "status" })];
  const folder = h("button", { type: "button", onclick: () => chart.outline.foldAll(!chart.outline.isAllFolded()) });
  const close = h("button.close", { type: "button", "aria-label": "Close", onclick: () => (keep(null), chart.outline.element.focus()) }, "×");
  let [kept, count] = [null, 0];

  function point(id) {
    const mention = mentions.get(id ?? kept);
    lightPointed(text, chart, mention?.id);
    lightKept(text, chart, kept);
    lightAnchor(text, chart, mentions.get(mention?.source)?.id);
    chart.mark(mention && !isEvent(mention) ? mention.start : null);
    detail.className = `detail ${mention ? kindOf(mention) : ""}${kept === null ? "" : " filled"}`;
    fill(detail, mention ? [detailOf(note, mention, mentions), close] : hints());
  }

  /** The pane that was clicked does not scroll, or the second click of a double click would land on another mention. */
  function keep(id, clicked) {
    const height = chart.pane.clientHeight;
    kept = id;
    if (id !== null && !chart.rowOf(id) && isEvent(mentions.get(id)) !== filters.showsDates) refresh();
    chart.outline.open(chart.rowOf(id));
    point(null);
    // On a phone the panel has just opened, and may cover the row.
    if (clicked !== chart.pane || chart.pane.clientHeight !== height) reveal(chart.pane, chart.rowOf(id));
    if (clicked !== textPane) reveal(textPane, text.piecesOf(id)[0]);
  }

  function sayWhatIsShown() {
    const folded = chart.outline.foldedCount();
    fill(status, filters.inWords(count), folded > 0 && `; ${counted(folded, "group")} folded`);
    fill(folder, chart.outline.isAllFolded() ? "Unfold all" : "Fold all");
  }

  /** The kept mention has a row even where the filters would hide it. */
  function refresh() {
    const [all, matching] = [filters.showsDates ? note.timexes : note.events, new Set(filters.matching())];
    const shown = all.filter((mention) => (matching.has(mention) && filters.isShown(mention)) || mention.id === kept);
    const nothing = all.length ? "Nothing matches the filters." : `No ${filters.showsDates ? "dates" : "events"} were found in this note.`;
    chart.show(note, shown, nothing, filters.showsDates ? undefined : storyOf(note, shown));
    const marked = new Set((filters.showsDates ? note.events : [...matching]).flatMap(({ id }) => text.piecesOf(id)));
    for (const piece of text.element.querySelectorAll("mark:not(.TIMEX)")) piece.classList.toggle("muted", !marked.has(piece));
    count = shown.length;
    fill(key, keyOf(filters.showsDates));
    sayWhatIsShown();
    point(null);
  }

  // The other pane follows only once the pointer rests, or it would leap about as the pointer crosses the text.
  let resting;
  const follow = (show) => (id) => {
    point(id);
    clearTimeout(resting);
    if (id !== null) resting = setTimeout(() => show(id), 250);
  };
  onPointing(textPane, follow((id) => reveal(chart.pane, chart.rowOf(id))));
  onPointing(chart.pane, follow((id) => reveal(textPane, text.piecesOf(id)[0])));
  for (const pane of [textPane, chart.pane]) {
    pane.addEventListener("click", (click) => {
      if (click.detail > 1) return;
      if (idAt(click) !== null) showPane("Timeline");
      keep(idAt(click), pane);
    });
    pane.addEventListener("dblclick", () => kept !== null && chart.zoomTo(mentions.get(kept)));
  }
  chart.pane.addEventListener("move", (move) => keep(idAt(move)));
  chart.outline.element.addEventListener("fold", sayWhatIsShown);

  /** A phone has room for the note or for the timeline. */
  const panes = ["Timeline", "Note"].map((name) => h("button", { type: "button", "aria-pressed": name === "Timeline", onclick: () => (showPane(name), keep(kept)) }, name));
  function showPane(name) {
    element.classList.toggle("reading-note", name === "Note");
    for (const button of panes) button.setAttribute("aria-pressed", button.textContent === name);
  }

  const list = h("ul", note.warnings.map((parts) => h("li", phrase(parts))));
  const warnings = h("details.warnings", { hidden: note.warnings.length ? null : "" }, h("summary", counted(note.warnings.length, "warning")), list);
  function followLink({ target }) {
    if (!target.dataset.goesTo) return;
    warnings.open = false;
    keep(target.dataset.goesTo);
    detail.focus();
  }

  const keys = {
    ArrowDown: () => chart.outline.step(1), ArrowUp: () => chart.outline.step(-1), Escape: () => ((warnings.open = false), keep(null)),
    "+": () => chart.zoom(0.5), "=": () => chart.zoom(0.5), "-": () => chart.zoom(2), 0: chart.home,
    "[": () => chart.pan(-0.25), "]": () => chart.pan(0.25), z: () => kept !== null && chart.zoomTo(mentions.get(kept)),
  };
  function onkeydown(press) {
    const scrolls = press.key.startsWith("Arrow") && (press.target === detail || (press.target === textPane && kept === null));
    if (scrolls || press.target.type === "search" || press.ctrlKey || press.metaKey || press.altKey || !keys[press.key]) return;
    press.preventDefault();
    keys[press.key]();
  }

  const toolbar = h(".toolbar", filters.controls, folder, filters.chipBar);
  const element = h(".viewer.note", { tabindex: -1, onkeydown, onclick: followLink },
    h("header", navigation, h("h1", note.id), h(".segments.panes", panes), h("p.dates", stayWords(note)), warnings, h("p.model", note.model)),
    h("main", textPane, h(".timeline", toolbar, chart.element, h(".key", key, status), detail)),
  );
  refresh();
  return { element, setPrinting: (is) => ((warnings.open = is), chart.setPrinting(is)) };
}
