// The panel under the chart: all that is known of one mention, or else how to read the chart.

const CURVES_WIDTH = 290;

/** A day that both bounds share is said once. */
function rangeWords(lower, upper) {
  const day = lower.split(", ")[0];
  return lower === upper ? "" : `${lower} to ${upper.startsWith(`${day}, `) ? upper.slice(day.length + 2) : upper}`;
}

function eventDetail(note, event) {
  const kind = [TYPES[typeOf(event)], event.setAside?.replace("absent", "stated to be absent"), event.modality?.toLowerCase(), event.anchorName && `placed by ${event.anchorName}`];
  const line = (label, words) => h("tr", h("th", label), words
    ? [h("td.likely", words[0]), h("td.bounds", rangeWords(words[1], words[2]))]
    : h("td.bounds", { colspan: 2 }, "not predicted"));
  const key = (name, label) => h("span", h(`i.${name}`), label);
  return [
    h(".facts",
      h("h2", h("span", event.text), h("small", kind.filter(Boolean).join(" · "))),
      h("table", h("tr.columns", h("td"), h("td", "most likely"), h("td", "bounds")),
        line("Starts", event.words.start), line("Lasts", event.words.duration), line("Ends", event.words.end)),
    ),
    event.start && event.end && h("figure",
      h("figcaption", "Chance:", key("started", "started"), key("ongoing", "going on"), key("ended", "ended")),
      curvesOf(note, event, CURVES_WIDTH)),
  ];
}

function dateDetail(timex) {
  const term = (label, words) => h(".term", h("small", label), h("strong", words));
  const sure = timex.confidence === null ? null : `${Math.min(Math.round(100 * timex.confidence), 99)}% confidence`;
  const kind = [timex.type?.[0] + timex.type?.slice(1).toLowerCase(), timex.role && `states the ${timex.role === "WRITTEN" ? "note's" : timex.role.toLowerCase()} date`, sure];
  const result = term(timex.anchorName ? "comes to" : timex.value ? "as written" : "comes to", timex.value ?? "unknown");
  const sum = timex.anchorName && [term(`counted from ${timex.anchorName}`, timex.anchorWhen ?? "unknown"), h(".step", timex.step.replace(/ as$/, ""))];
  return h(".facts", h("h2", h("span", timex.text), h("small", kind.filter(Boolean).join(" · "))), h(".sum", sum, result));
}

function legend(showsDates) {
  const entry = (classes, shapes, words) => h("li", h(`.sample${classes}`, shapes.map((shape) => h(shape))), words);
  const entries = showsDates
    ? [entry("", [".diamond"], "a date"), entry("", [".link", ".source", ".diamond"], "counted from its anchor")]
    : [entry("", [".bar"], "most likely"), entry("", [".band"], "bounds"), entry(".negated", [".bar"], "absent, someone else's or an allergen"), entry(".unreal", [".bar"], "possible or planned")];
  return h(".legend", h("ul", entries),
    h("p", "Point at a mention or a row to see it in both places, and click to keep it. Double-click to zoom to it. Drag to pan; Ctrl and the wheel zoom. Grey stretches of the axis are compressed."),
    h("p", "These times are estimates from a research tool, and not for patient care."));
}
