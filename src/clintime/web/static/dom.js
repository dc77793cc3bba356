// Building elements. Strings only ever become text nodes, so a note cannot become markup.

/** h("button.chip", {onclick, "aria-label": "..."}, children...) */
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(2)) if (child || child === 0) element.append(child);
  return element;
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, ...children);
}

/** Scroll one pane, never the page around it, until the element is in sight. */
function reveal(pane, element) {
  if (!element?.isConnected) return;
  const [outer, inner] = [pane.getBoundingClientRect(), element.getBoundingClientRect()];
  if (inner.top < outer.top + Math.min(30, pane.scrollTop) || inner.bottom > outer.bottom - 8) pane.scrollTop += inner.top - outer.top - outer.height / 3;
}

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** "≈" marks every time that the note does not state. The annotation tool's mentions have no `stated`. */
const markedTime = (mention, words) => (words && mention.stated === false ? `≈ ${words}` : words);

const TYPES = {
  PROBLEM: "Problem",
  TREATMENT: "Treatment",
  TEST: "Test",
  CLINICAL_DEPT: "Department",
  OCCURRENCE: "Occurrence",
  EVIDENTIAL: "Report",
  OTHER: "Untyped",
};
const typeOf = (event) => (Object.hasOwn(TYPES, event.type) ? event.type : "OTHER");
const isEvent = (mention) => "words" in mention;
const isPoint = (timex) => timex.type === "DATE" || timex.type === "TIME";
const ROLES = { ADMISSION: "Admitted", DISCHARGE: "Discharged", WRITTEN: "Written" };

/** Every mention by its id, and the note's own dates by their roles too. */
function mentionsOf(note) {
  const all = [...note.timexes, ...note.events].map((mention) => [mention.id, mention]);
  return new Map([...note.timexes.filter((timex) => timex.role).map((timex) => [timex.role, timex]), ...all]);
}
