// One row of the chart for each event or date. `place` puts its shapes on a scale.

function stretch(shape, from, to) {
  shape.style.left = `${100 * from}%`;
  shape.style.width = `${100 * Math.max(to - from, 0)}%`;
}

function rowOf(mention, classes, tags, shapes) {
  const name = h(".name", { title: mention.text }, h("span", mention.text), tags.filter(Boolean).map((tag) => h("small.tag", tag)));
  const basis = { true: "stated", false: "estimated" }[mention.stated];
  const spoken = [mention.text, ...tags, mention.when || mention.value, basis].filter(Boolean).join(", ");
  const attributes = { "data-id": mention.id, class: `row ${classes} ${basis ?? ""}`, "aria-label": spoken };
  return h("div", attributes, name, h(".when", markedTime(mention, mention.when)), h(".track", shapes));
}

/** The bar is the most likely interval, the band its bounds, and the whiskers those of each end. */
function eventRow(event, classes) {
  const { start, words } = event;
  const end = event.end ?? start;
  const tags = [event.stop, event.setAside, event.modality?.toLowerCase()];
  classes += `${event.setAside ? " negated" : ""}${event.modality ? " unreal" : ""}${event.stop ? " stop" : ""}`;
  if (!start) {
    const remark = h(".remark", words.duration ? `lasts ${words.duration[0]}` : "");
    return { element: rowOf(event, classes, tags, [remark]), place() {} };
  }
  const [band, bar, early, late] = [h(".band"), h(".bar"), h(".whisker.early"), h(".whisker.late")];
  return {
    element: rowOf(event, classes, tags, [band, bar, early, event.end && late]),
    place({ x }) {
      const [first, last] = [x(Math.min(start[1], end[1])), x(Math.max(start[2], end[2]))];
      stretch(band, first, last);
      for (const [name, [mode]] of [["--from", start], ["--to", end]]) band.style.setProperty(name, `${(100 * (x(mode) - first)) / (last - first || 1)}%`);
      stretch(bar, x(start[0]), x(end[0]));
      stretch(early, x(start[1]), x(start[2]));
      stretch(late, x(end[1]), x(end[2]));
    },
  };
}

/** A date with no place shows no sum, which would seem to lead from a known day to nothing. */
function arithmeticOf({ anchorName, step, start }) {
  return !anchorName || !start ? "" : /^[+−]/.test(step) ? `${anchorName} ${step}` : `${step} ${anchorName}`;
}

/** A line runs from the anchor to the date, with the arithmetic beside it. */
function dateRow(timex, classes) {
  const sum = arithmeticOf(timex);
  const tags = [timex.role?.toLowerCase()];
  if (!timex.start) {
    const remark = h(".remark", timex.value ?? "day not known");
    return { element: rowOf(timex, classes, tags, [remark]), place() {} };
  }
  const [band, link, source, diamond, remark] = [h(".band"), h(".link"), h(".source"), h(".diamond"), h(".remark", sum)];
  const isLinked = timex.anchorAt !== null;
  return {
    element: rowOf(timex, classes, tags, [band, isLinked && [link, source], diamond, sum && remark]),
    place({ x }) {
      const [own, anchor] = [x(timex.start[0]), x(timex.anchorAt ?? timex.start[0])];
      const [left, right] = [Math.min(own, anchor), Math.max(own, anchor)];
      stretch(band, x(timex.start[1]), x(timex.start[2]));
      stretch(link, left, right);
      diamond.style.left = `${100 * own}%`;
      source.style.left = `${100 * anchor}%`;
      const goesRight = 1 - right >= left;
      remark.classList.toggle("before", !goesRight);
      stretch(remark, ...(goesRight ? [right, 1] : [0, left]));
    },
  };
}

/** Mentions in order of time, under headings that say where in the story they fall. */
function groupsOf(note, mentions) {
  const { ADMISSION: admitted, DISCHARGE: discharged, WRITTEN: written } = note.marks;
  let parts = [["In order of time", Infinity]];
  if (admitted !== undefined && discharged >= admitted) {
    parts = [["Before admission", admitted], ["In hospital", discharged + DAY], ["After discharge", Infinity]];
  } else if (admitted !== undefined) {
    parts = note.dated ? [["Before admission", admitted], ["From admission on", Infinity]] : [["Before day 0", admitted], ["From day 0 on", Infinity]];
  } else if (written !== undefined) {
    parts = [["Before the note", written], ["On the day of the note", written + DAY], ["After the note", Infinity]];
  }
  const groups = new Map([...parts.map(([title]) => [title, []]), ["Not placed", []], ["Durations and frequencies", []]]);
  const order = (a, b) => (a.start?.[0] ?? 0) - (b.start?.[0] ?? 0) || a.span[0] - b.span[0];
  for (const mention of [...mentions].sort(order)) {
    const unplaced = isEvent(mention) || isPoint(mention) ? "Not placed" : "Durations and frequencies";
    groups.get(mention.start ? parts.find(([, until]) => mention.start[0] < until)[0] : unplaced).push(mention);
  }
  return [...groups].filter(([, members]) => members.length).map(([title, members]) => ({ title, members }));
}
