// The panel under the chart, with all that is known of one mention; and the chart's key.

const CURVES_WIDTH = 290;
const CHAIN_STEPS = 6;
const QUOTED_ON_EACH_SIDE = 110;

/** Words from the Python side, in which a mention is a link to it. */
const phrase = (parts) => parts.map((part) => (typeof part === "string" ? part : h("button.mention", { type: "button", "data-goes-to": part.id }, part.text)));

/** A day that both bounds share is said once. */
function rangeWords(lower, upper) {
  const day = lower.split(", ")[0];
  return lower === upper ? "" : `${lower} to ${upper.startsWith(`${day}, `) ? upper.slice(day.length + 2) : upper}`;
}

function sentenceOf(note, mention) {
  if (!mention.sentence) return null;
  const [number, from, to] = mention.sentence;
  const characters = Array.from(note.sentences[number]);
  const [first, last] = [Math.max(from - QUOTED_ON_EACH_SIDE, 0), to + QUOTED_ON_EACH_SIDE];
  const [before, words, after] = [[first, from], [from, to], [to, last]].map((span) => characters.slice(...span).join(""));
  return h("blockquote", first ? before.replace(/^\S*/, "…") : before, h("b", words), last < characters.length ? after.replace(/\S*$/, "…") : after);
}

/** The mention's own reason, then that of what it counts from, and so on back to a written date. */
function chainOf(mention, mentions) {
  const steps = [];
  for (let step = mention; step && !steps.includes(step) && steps.length < CHAIN_STEPS; step = mentions.get(step.source)) steps.push(step);
  // A written date needs no step of its own after the one that names it.
  const told = steps.filter((step, at) => !at || isEvent(step) || step.source);
  return h("ul.chain", told.map((step, at) => h("li", at > 0 && isEvent(step) && `“${step.text}”: `, phrase(step.reason))));
}

function timesOf(note, event, source) {
  const line = (label, words, mark = "") => h("tr", h("th", { scope: "row" }, label), words
    ? [h("td.likely", mark + words[0]), h("td.bounds", rangeWords(words[1], words[2]))]
    : h("td.bounds", { colspan: 2 }, "not predicted"));
  const key = (name, label) => h("span", h(`i.${name}`), label);
  const { start, duration, end } = event.words;
  // Unless the note gives a clock time, the hour of a stated day is only an estimate.
  const stated = source?.type === "TIME" && note.dated ? source.value : event.when;
  const first = line(event.stop ? "When" : "Starts", start && event.stated ? [stated, start[1], start[2]] : start, event.stated ? "" : "≈ ");
  return h(".times",
    h("table", { "aria-label": "The most likely times, and their bounds" }, first, !event.stop && [line("Lasts", duration, "≈ "), line("Ends", end, "≈ ")]),
    event.start && event.end && h("figure",
      h("figcaption", "Chance:", key("started", "started"), key("ongoing", "going on"), key("ended", "ended")),
      curvesOf(note, event, CURVES_WIDTH)));
}

function kindWords(mention) {
  if (isEvent(mention)) return [TYPES[typeOf(mention)], mention.stop, mention.setAside?.replace("absent", "said to be absent"), mention.modality?.toLowerCase()];
  const { type, role, confidence, start } = mention;
  return [
    type && type[0] + type.slice(1).toLowerCase(),
    role && `states the ${role === "WRITTEN" ? "note's" : role.toLowerCase()} date`,
    start && confidence !== null && `${Math.min(Math.round(100 * confidence), 99)}% confidence`,
  ];
}

function detailOf(note, mention, mentions) {
  const title = h("h2", h("span", mention.text), " ", h("small", kindWords(mention).filter(Boolean).join(" · ")));
  return [h(".facts", title, sentenceOf(note, mention), chainOf(mention, mentions)), isEvent(mention) && timesOf(note, mention, mentions.get(mention.source))];
}

const hints = () => h(".hints",
  h("p", "Point at a mention or a row to see its sentence and how it got its time, and click to keep it. Click a heading to fold it."),
  h("p", "Double-click a row to zoom to it. Drag to pan; Ctrl and the wheel zoom. Grey stretches of the axis are compressed."),
  h("p", "These times come from a research tool, and are not for patient care."));

function keyOf(showsDates) {
  const entry = (classes, shapes, words) => h("li", h(`.sample${classes}`, shapes.map((shape) => h(shape))), words);
  const shape = showsDates ? ".diamond" : ".bar";
  const rest = showsDates
    ? [entry("", [".link", ".source", ".diamond"], "counted from another day")]
    : [entry("", [".band"], "bounds"), entry(".stop", [".bar"], "stopped"), entry(".negated", [".bar"], "absent or not theirs"), entry(".unreal", [".bar"], "possible or planned")];
  return h("ul", { "aria-label": "Key" }, entry(".stated", [shape], h("b", "stated")), entry(".estimated", [shape], h("i", "≈ estimated")), rest);
}
