// The timeline: an axis that stays in place, rows that scroll under it, zooming and panning.

const SHORTEST_WINDOW = HOUR;
const PRINTED_AXIS_WIDTH = 360;

/** A note's stay, or else the one day that it has. */
function staysOf(note) {
  const { ADMISSION: admitted, DISCHARGE: discharged, WRITTEN: written } = note.marks;
  const [first, last] = [admitted ?? discharged ?? written, discharged ?? admitted ?? written];
  const title = first < last || (admitted !== undefined && admitted === discharged) ? "in hospital"
    : !note.dated ? "presentation" : admitted !== undefined ? "admitted" : discharged !== undefined ? "discharged" : "note written";
  return first <= last ? [{ from: first, to: last + DAY, title }] : [];
}

const NOTE_DRAWING = { extentOf, homeWindow, staysOf, rowOf: (mention, classes) => (isEvent(mention) ? eventRow : dateRow)(mention, classes) };

/** `drawing` says what differs between a note's chart and a patient's. */
function makeChart(classesOf, drawing = NOTE_DRAWING) {
  const [axis, grid, cursor] = [h(".axis", { role: "img", "aria-label": "The time axis" }), h(".grid"), h(".cursor", { hidden: "" })];
  const [corner, pane, empty] = [h(".corner"), h(".chart-pane"), h("p.empty")];
  const outline = makeOutline(pane);
  fill(pane, h(".chart-body", h(".backdrop", grid, cursor), outline.element, empty));
  const element = h(".chart", h(".chart-head", corner, axis), pane);
  let [note, extent, shown, scale, moment, rows, isPrinting] = [null, null, null, null, null, new Map(), false];

  /** `shown` is the linear window; null follows the note's own. */
  const current = () => shown ?? drawing.homeWindow(note);

  function draw() {
    if (!note) return;
    scale = makeScale(current(), extent);
    const width = isPrinting ? PRINTED_AXIS_WIDTH : axis.clientWidth || 600;
    const ticks = ticksFor(note, scale, width);
    const at = (shape, from, to = from) => (stretch(shape, from, to), shape);
    const flanks = [[0, scale.left], [scale.right, 1]].filter(([from, to]) => to - from > 0.02);
    // Of the stays that would cover each other, as a patient's may, one is drawn.
    const pixels = ({ from, to }) => [from, to].map((minute) => Math.round((scale.x(minute) * width) / 2)).join();
    const stays = [...new Map(drawing.staysOf(note).map((one, number) => [pixels(one), { ...one, number }])).values()];
    const stay = () => stays.map(({ from, to, number }) => at(h(".stay", { "data-stay": number }), scale.x(from), scale.x(to)));
    const inView = ({ from, to }) => [from, to].map((minute) => clamp(scale.x(minute), scale.left, scale.right));
    const caption = (words, fraction) => fraction * width > 5.5 * words.length + 6 && h("span", words);
    function captionOf(one) {
      const [left, right] = inView(one);
      const words = caption(one.title, right - left);
      return words && at(h(".caption", words), left, right);
    }
    fill(
      axis,
      stay(),
      flanks.map(([from, to]) => at(h(".flank", caption("compressed", to - from)), from, to)),
      stays.map(captionOf),
      ticks.map(({ minute, label, below }) => at(h(".tick", h("span", label), h("small", below)), scale.x(minute))),
    );
    fill(grid, stay(), flanks.map(([from, to]) => at(h(".flank"), from, to)), ticks.map(({ minute }) => at(h(".tick"), scale.x(minute))));
    // On paper each row draws its own lines, since one backdrop would not follow the rows from sheet to sheet.
    const line = ({ minute }) => `linear-gradient(var(--rule), var(--rule)) ${100 * scale.x(minute)}% 0 / 1px 100% no-repeat`;
    if (isPrinting) element.style.setProperty("--lines", ticks.map(line).join());
    for (const row of rows.values()) row.place(scale);
    mark(moment);
  }

  /** Shade a date's stretch through all the rows. */
  function mark(bounds) {
    moment = bounds;
    cursor.hidden = !bounds;
    if (bounds && scale) stretch(cursor, scale.x(bounds[1]), scale.x(bounds[2]));
  }

  function look(from, to) {
    const margin = Math.max((extent[1] - extent[0]) * 0.02, DAY);
    const [first, last] = [extent[0] - margin, extent[1] + margin];
    const span = clamp(to - from, SHORTEST_WINDOW, last - first);
    const start = clamp((from + to - span) / 2, first, last - span);
    shown = [start, start + span];
    draw();
  }

  function zoom(factor, centre = (scale.from + scale.to) / 2) {
    if (factor < 1 && scale.to - scale.from <= SHORTEST_WINDOW) return;
    look(centre - (centre - scale.from) * factor, centre + (scale.to - centre) * factor);
  }

  function zoomTo({ start, end }) {
    if (!start) return;
    const [from, to] = [start[1], Math.max(start[2], end?.[2] ?? -Infinity)];
    look(from - (to - from) * 0.15, to + (to - from) * 0.15);
  }

  const fractionAt = ({ clientX }) => (clientX - axis.getBoundingClientRect().left) / axis.clientWidth;
  element.addEventListener("wheel", (wheel) => {
    if (!(wheel.ctrlKey || wheel.metaKey || axis.contains(wheel.target))) return;
    wheel.preventDefault();
    zoom(Math.exp(clamp(wheel.deltaY, -60, 60) / 150), clamp(scale.time(fractionAt(wheel)), scale.from, scale.to));
  }, { passive: false });

  element.addEventListener("pointerdown", (down) => {
    if (down.button || fractionAt(down) < 0 || fractionAt(down) > 1) return;
    const { from, to, left, right } = scale;
    const dragging = new AbortController();
    const options = { signal: dragging.signal };
    addEventListener("pointermove", (move) => {
      if (Math.abs(move.clientX - down.clientX) < 4 && !element.hasPointerCapture(down.pointerId)) return;
      element.setPointerCapture(down.pointerId); // Which also keeps the drag from ending as a click on a row.
      const shift = ((fractionAt(down) - fractionAt(move)) / (right - left)) * (to - from);
      look(from + shift, to + shift);
    }, options);
    for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => dragging.abort(), options);
  });

  const pan = (share) => look(...[scale.from, scale.to].map((minute) => minute + share * (scale.to - scale.from)));
  const home = () => ((shown = null), draw());
  const button = (label, title, onclick) => h("button", { type: "button", title, "aria-label": title, onclick }, label);
  fill(corner, h(".segments",
    button("−", "Zoom out", () => zoom(2)),
    button("+", "Zoom in", () => zoom(0.5)),
    button("Reset", "Reset the zoom", home),
    button("All", "Show all to scale", () => look(extent[0] - 10 * YEAR, extent[1] + 10 * YEAR)),
  ));
  new ResizeObserver(draw).observe(axis);

  /** The axis cannot be measured on paper, so its labels are spaced for the narrowest sheet. */
  const setPrinting = (is) => ((isPrinting = is), draw());

  /** Each of `groups` has a `title`, its `members`, and perhaps more words `about` it. */
  function show(shownNote, mentions, whenEmpty, groups = groupsOf(shownNote, mentions)) {
    if (shownNote.id !== note?.id || shownNote.zero !== note?.zero) shown = null;
    [note, extent] = [shownNote, drawing.extentOf(shownNote)];
    rows = new Map(mentions.map((mention) => [mention.id, drawing.rowOf(mention, classesOf(mention))]));
    outline.show(groups.map((group) => ({ ...group, rows: group.members.map(({ id }) => rows.get(id).element) })));
    fill(empty, whenEmpty).hidden = groups.length > 0;
    draw();
  }

  return { element, pane, outline, show, zoom, zoomTo, pan, home, mark, setPrinting, rowOf: (id) => rows.get(id)?.element };
}
