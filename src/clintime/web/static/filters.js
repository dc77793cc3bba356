// The toolbar: which of a note's mentions the chart shows, and that choice in words.

const SECONDARY = "denials, doubts, others’ illnesses, repeats and words such as “showed”";

function makeFilters(note, changed) {
  const types = new Set();
  // From `clintime dates`, the only events are the operations that serve as anchors.
  let showsDates = note.timexes.length > 0 && !note.events.some(({ words }) => words.duration || words.end);

  const search = h("input", { type: "search", placeholder: "Find", "aria-label": "Find in the timeline", oninput: () => update() });
  const everything = h("input", { type: "checkbox", onchange: () => update() });
  const secondary = note.events.filter((event) => event.secondary).length;
  const more = secondary > 0 && h("label", { title: `Also show ${SECONDARY}` }, everything, "Denials, doubts and the rest", h("small", secondary));
  const tabs = ["Events", "Dates"].map((name, at) => h("button", { type: "button", onclick: () => ((showsDates = at === 1), update()) }, name));

  /** A click shows that type alone, and another shows all again. With Shift or Ctrl it adds the type. */
  function choose(type, { shiftKey, ctrlKey, metaKey }) {
    const [had, adds] = [types.has(type), shiftKey || ctrlKey || metaKey];
    const wasAlone = had && types.size === 1;
    if (!type || !adds) types.clear();
    if (type && (adds ? had : wasAlone)) types.delete(type);
    else if (type) types.add(type);
    update();
  }
  const chip = (type, ...label) => h(`button.chip.${type || "all"}`, { type: "button", "data-type": type, onclick: (click) => choose(type, click) }, ...label);
  const present = Object.keys(TYPES).filter((type) => note.events.some((event) => typeOf(event) === type));
  const chips = [chip("", "All types"), ...present.map((type) => chip(type, h("i"), TYPES[type]))];
  const chipBar = h(".chips", { role: "group", "aria-label": "Show one type" }, chips);

  function draw() {
    tabs.forEach((tab, at) => tab.setAttribute("aria-pressed", showsDates === (at === 1)));
    for (const one of chips) one.setAttribute("aria-pressed", one.dataset.type ? types.has(one.dataset.type) : !types.size);
    for (const control of [chipBar, more].filter(Boolean)) control.hidden = showsDates;
  }
  const update = () => (draw(), changed());

  /** The mentions of the chosen types that have the words to find. */
  function matching() {
    const terms = termsOf(search.value);
    const all = showsDates ? note.timexes : note.events.filter((event) => !types.size || types.has(typeOf(event)));
    return all.filter((mention) => terms.every((has) => has(findable(note, [mention]))));
  }

  /** What is asked for by name, or by the type "Report", is shown even if it is secondary. */
  const isShown = ({ secondary, type }) => !secondary || everything.checked || search.value.trim() !== "" || (type === "EVIDENTIAL" && types.has(type));

  function inWords(count) {
    const [total, query] = [(showsDates ? note.timexes : note.events).length, search.value.trim()];
    const limits = [
      !showsDates && types.size > 0 && `only ${[...types].map((type) => TYPES[type].toLowerCase()).join(" and ")}`,
      query && `matching “${query}”`,
      !showsDates && !query && secondary > 0 && !everything.checked && "facts and plans",
    ].filter(Boolean);
    return `${count < total ? `${count} of ` : ""}${counted(total, showsDates ? "date" : "event")}${limits.length ? `: ${limits.join(", ")}` : ""}`;
  }

  draw();
  return {
    controls: [h(".segments", tabs), search, more], chipBar, matching, isShown, inWords,
    get showsDates() { return showsDates; },
  };
}
