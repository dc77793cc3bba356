// One note beside its timeline.

const kindOf = (mention) => (isEvent(mention) ? typeOf(mention) : "TIMEX");

function stayWords(note) {
  const dates = Object.entries(note.dates).map(([role, day]) => `${ROLES[role]} ${day}`);
  const nights = (note.marks.DISCHARGE - note.marks.ADMISSION) / DAY;
  if (!note.dated) return "Undated: day 0 is the admission or first presentation";
  return [...dates, nights > 0 && counted(nights, "night")].filter(Boolean).join(" · ") || "No admission date found";
}

function makeViewer(note, navigation) {
  const header = (...rest) => h("header", navigation, h("h1", note.id), rest);
  if (note.error) return h(".viewer", header(), h(".failure", h("p", { role: "alert" }, `This note failed. ${note.error}`), h(".note-text", note.text)));

  const mentions = mentionsOf(note);
  const [text, chart] = [makeText(note, kindOf), makeChart(kindOf)];
  const [lightPointed, lightKept, lightAnchor] = [makeLight("lit"), makeLight("kept"), makeLight("anchoring")];
  const [textPane, detail, filters] = [h("article.text-pane", text.element), h(".detail"), h(".filters")];
  const hidden = new Set();
  // From `clintime dates`, the only events are the operations that serve as anchors.
  let showsDates = note.timexes.length > 0 && !note.events.some(({ words }) => words.duration || words.end);
  let kept = null;

  function point(id) {
    const mention = mentions.get(id ?? kept);
    lightPointed(text, chart, mention?.id);
    lightKept(text, chart, kept);
    lightAnchor(text, chart, mentions.get(mention?.anchor)?.id);
    chart.mark(mention && !isEvent(mention) ? mention.start : null);
    detail.className = `detail ${mention ? kindOf(mention) : ""}`;
    fill(detail, !mention ? legend(showsDates) : isEvent(mention) ? eventDetail(note, mention) : dateDetail(mention));
  }

  function keep(id) {
    kept = id;
    point(null);
    reveal(chart.pane, chart.rowOf(id));
    reveal(textPane, text.piecesOf(id)[0]);
  }

  const search = h("input", { type: "search", placeholder: "Find", "aria-label": "Find in the timeline", oninput: () => refresh() });
  const tabs = [["Events", note.events], ["Dates", note.timexes]].map(([name, members], at) =>
    h("button", { type: "button", onclick: () => ((showsDates = at === 1), refresh()) }, name, h("small", members.length)));
  const chips = [...Object.keys(TYPES), "absent"].flatMap((kind) => {
    const count = note.events.filter((event) => (kind === "absent" ? event.setAside : typeOf(event) === kind)).length;
    const onclick = () => (hidden.delete(kind) || hidden.add(kind), refresh());
    return count ? [h(`button.chip.${kind}`, { type: "button", "data-kind": kind, onclick }, h("i"), TYPES[kind] ?? "Absent, others, allergens", h("small", count))] : [];
  });
  fill(filters, chips);

  function refresh() {
    const wanted = search.value.trim().toLowerCase();
    const passes = (mention) => !hidden.has(kindOf(mention)) && !(mention.setAside && hidden.has("absent"));
    const all = showsDates ? note.timexes : note.events;
    const nothing = all.length ? "Nothing matches the filters." : `No ${showsDates ? "dates" : "events"} were found in this note.`;
    chart.show(note, all.filter((mention) => passes(mention) && mention.text.toLowerCase().includes(wanted)), nothing);
    for (const event of note.events) {
      for (const piece of text.piecesOf(event.id)) if (piece.dataset.id === event.id) piece.classList.toggle("muted", !passes(event));
    }
    tabs.forEach((tab, at) => tab.setAttribute("aria-pressed", showsDates === (at === 1)));
    for (const chip of chips) chip.setAttribute("aria-pressed", !hidden.has(chip.dataset.kind));
    filters.hidden = showsDates;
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
    pane.addEventListener("click", (click) => keep(idAt(click)));
    pane.addEventListener("dblclick", (click) => idAt(click) !== null && chart.zoomTo(mentions.get(idAt(click))));
  }

  const step = (by) => {
    const order = chart.order();
    keep(order[clamp(order.indexOf(kept) + by, 0, order.length - 1)] ?? null);
  };
  const keys = {
    ArrowDown: () => step(1), ArrowUp: () => step(-1), Escape: () => keep(null),
    "+": () => chart.zoom(0.5), "=": () => chart.zoom(0.5), "-": () => chart.zoom(2), 0: chart.home,
    z: () => kept !== null && chart.zoomTo(mentions.get(kept)),
  };
  const onkeydown = (press) => {
    if (press.target === search || press.ctrlKey || press.metaKey || press.altKey || !keys[press.key]) return;
    press.preventDefault();
    keys[press.key]();
  };

  const warnings = note.warnings.length > 0 && h("details.warnings", h("summary", counted(note.warnings.length, "warning")), h("ul", note.warnings.map((line) => h("li", line))));
  refresh();
  return h(".viewer", { tabindex: -1, onkeydown },
    header(h("p.dates", stayWords(note)), warnings, h("p.model", note.model), search),
    h("main", textPane, h("section.timeline", h(".toolbar", h(".segments", tabs), filters), chart.element, detail)),
  );
}
