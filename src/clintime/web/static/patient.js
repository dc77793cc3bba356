// One patient: the chart of their episodes, and a panel that traces the chosen one to its notes.

function spanWords({ notes }) {
  const [first, last] = [notes[0], notes.at(-1)].map((note) => note?.when.split(",")[0] ?? "");
  return first === last ? first : `${first} to ${last}`;
}

function patientKey() {
  const entry = (classes, shapes, words) => h("li", h(`.sample${classes}`, shapes.map((shape) => h(shape))), words);
  return h("ul", { "aria-label": "Key" }, entry(".stated", [".bar"], h("b", "stated")), entry(".estimated", [".bar"], h("i", "≈ estimated")),
    entry("", [".band"], "bounds"), entry("", [".tail"], "going on when last heard of"), entry("", [".stay"], "stay or visit"));
}

function makePatientViewer(patient, navigation) {
  const nameOf = ({ isStay, when }) => `${isStay ? "Stay" : "Visit"}, ${when}`;
  const period = h("select", { onchange: () => choosePeriod() }, h("option", { value: "" }, "Whole history"), patient.encounters.map((each, at) => h("option", { value: at }, nameOf(each))));
  const encounter = () => patient.encounters[period.value];
  const search = h("input", { type: "search", placeholder: "Find", "aria-label": "Find an episode", oninput: () => refresh() });
  const drawing = patientDrawing(patient, new Set(patient.warnings.flatMap(({ about }) => about)), encounter);
  const [chart, panels] = [makeChart(hueOf, drawing), makePanels(patient, openNote)];
  const [tracing, reading] = [h("div"), h("div", { hidden: "" })];
  const close = h("button.close", { type: "button", onclick: () => back() });
  const panel = h("section.panel", { tabindex: 0, "aria-label": "Episodes and notes" }, close, tracing, reading);
  const status = h("p.shown", { role: "status" });
  const folder = h("button", { type: "button", onclick: () => chart.outline.foldAll(!chart.outline.isAllFolded()) });
  const lister = h("button.lister", { type: "button", onclick: () => (keep(null), dress(true), panel.focus()) }, "Notes");
  let [lanes, total, kept, followed] = [new Map(), 0, null, null];

  /** On a phone the panel is there only while it has something that was asked for. */
  function dress(isAskedFor) {
    panel.className = `panel ${kept ? hueOf(kept) : "OTHER"}${isAskedFor ? " filled" : ""}${followed ? " reading" : ""}`;
    [tracing.hidden, reading.hidden] = [Boolean(followed), !followed];
    fill(close, followed ? "Back" : "Close").hidden = !isAskedFor;
  }

  function keep(id, episode) {
    chart.rowOf(kept?.id)?.classList.remove("kept");
    [kept, followed] = [lanes.get(id) ?? null, null];
    chart.rowOf(id)?.classList.add("kept");
    fill(tracing, kept ? panels.ofLane(kept, episode) : panels.ofNothing(encounter()));
    dress(Boolean(kept));
    panel.scrollTop = 0;
    if (episode) reveal(panel, tracing.querySelector("[open] summary"));
    reveal(chart.pane, chart.rowOf(id));
  }

  function openNote(at, spans, link) {
    followed = { link, scrolled: panel.scrollTop, wasAskedFor: !close.hidden };
    warnings.open = false;
    fill(reading, panels.ofNote(at, spans));
    dress(true);
    panel.scrollTop = 0;
    reveal(panel, reading.querySelector(".kept"));
    panel.focus();
  }

  /** From a note to where its link was, and from there to the chart. */
  function back() {
    if (!followed) return keep(null), chart.outline.element.focus();
    const { link, scrolled, wasAskedFor } = followed;
    followed = null;
    dress(wasAskedFor);
    panel.scrollTop = scrolled;
    (warnings.contains(link) ? warnings.firstChild : link).focus({ preventScroll: true });
  }

  function sayWhatIsShown() {
    const [count, folded, query] = [countOf([...lanes.values()]), chart.outline.foldedCount(), search.value.trim()];
    const limits = [encounter() && nameOf(encounter()), query && `matching “${query}”`, folded > 0 && `${counted(folded, "group")} folded`].filter(Boolean);
    fill(status, `${count < total ? `${count.toLocaleString("en")} of ` : ""}${counted(total, "episode")}${limits.length ? `: ${limits.join("; ")}` : ""}`);
    fill(folder, chart.outline.isAllFolded() ? "Unfold all" : "Fold all");
  }
  const countOf = (some) => new Set(some.flatMap(({ episodes }) => episodes)).size;

  function refresh() {
    const terms = termsOf(search.value);
    const all = encounter() ? encounterGroups(patient, encounter()) : historyGroups(patient);
    const groups = all.map((group) => ({ ...group, members: group.members.filter((lane) => terms.every((has) => has(lane.findable()))) }));
    const shown = groups.flatMap(({ members }) => members);
    [lanes, total] = [new Map(shown.map((lane) => [lane.id, lane])), patient.episodes.length];
    drawing.forgetRows();
    chart.show(patient, shown, total ? "Nothing matches." : "The notes tell of no episode.", groups.filter(({ members }) => members.length));
    keep(kept?.id);
    sayWhatIsShown();
  }

  function choosePeriod() {
    refresh();
    chart.home();
    chart.pane.scrollTop = 0;
  }

  function zoomToKept() {
    if (!kept) return;
    const [from, to] = [kept.episodes[0].start[1], kept.episodes.reduce((most, episode) => Math.max(most, episode.start[2], knownEnd(episode)), -Infinity)];
    chart.zoomTo({ start: [from, from, to] });
  }

  const laneAt = ({ target }) => target.closest(".row")?.dataset.id;
  chart.pane.addEventListener("click", (click) => click.detail <= 1 && laneAt(click) && keep(laneAt(click), click.target.closest(".episode")?.dataset.episode));
  chart.pane.addEventListener("move", (move) => keep(laneAt(move)));
  chart.pane.addEventListener("dblclick", (click) => laneAt(click) && zoomToKept());
  chart.outline.element.addEventListener("fold", sayWhatIsShown);
  chart.element.addEventListener("click", ({ target }) => {
    const at = target.closest(".axis .stay")?.dataset.stay;
    if (at === undefined) return;
    period.value = at;
    choosePeriod();
  });

  const list = longList("ul", patient.warnings, panels.warningOf, Infinity)[0];
  const warnings = h("details.warnings", { hidden: patient.warnings.length ? null : "" }, h("summary", counted(patient.warnings.length, "warning")), list);
  list.tabIndex = 0;

  const keys = {
    Escape: () => (warnings.open ? (warnings.open = false) : back()),
    "+": () => chart.zoom(0.5), "=": () => chart.zoom(0.5), "-": () => chart.zoom(2), 0: chart.home,
    "[": () => chart.pan(-0.25), "]": () => chart.pan(0.25), z: zoomToKept,
  };
  function onkeydown(press) {
    if (press.target === search || press.target === period || press.ctrlKey || press.metaKey || press.altKey || !keys[press.key]) return;
    press.preventDefault();
    keys[press.key]();
  }

  const about = [patient.born && `Born ${patient.born}`, `${counted(patient.notes.length, "note")}, ${spanWords(patient)}`];
  const element = h(".viewer.patient", { tabindex: -1, onkeydown },
    h("header", navigation, h("h1", `Patient ${patient.id}`), h("p.dates", about.filter(Boolean).join(" · ")), warnings),
    h("main", h(".timeline", h(".toolbar", h("label", "Period ", period), search, folder, lister), chart.element, h(".key", patientKey(), status)), panel),
  );
  refresh();
  return { element, setPrinting: (is) => ((warnings.open = is), drawing.setPrinting(is), chart.setPrinting(is)) };
}
