// An event's form. The two components that were typed last are given, and the third is inferred.

const COMPONENTS = { start: "Start", duration: "Duration", end: "End" };
const CELLS = ["most likely", "lower bound", "upper bound"];
/** `unset` is what an event that lacks the attribute is shown and confirmed as. */
const ATTRIBUTES = {
  type: { label: "Type", choices: Object.fromEntries(Object.entries(TYPES).filter(([type]) => type !== "OTHER")) },
  polarity: { label: "Polarity", choices: { POS: "present", NEG: "absent" }, unset: "POS" },
  modality: { label: "Modality", choices: { FACTUAL: "happened", POSSIBLE: "possible", CONDITIONAL: "conditional", HYPOTHETICAL: "hypothetical", PROPOSED: "proposed" }, unset: "FACTUAL" },
  subject: { label: "Subject", choices: { PATIENT: "the patient", OTHER: "someone else", GENERAL: "in general" }, unset: "PATIENT" },
  allergy: { label: "Allergy", choices: { false: "no allergen", true: "allergen" }, unset: false },
};

/** A value that the tool does not offer, such as a type from the user's own scheme, is kept unless another is chosen. */
function attributeField(name, stored) {
  const { label, choices, unset } = ATTRIBUTES[name];
  const value = String(stored ?? unset);
  return Object.hasOwn(choices, value) ? choiceField(name, label, choices, value) : choiceField(name, label, { "": stored ?? "not set", ...choices });
}

function makeEventForm(note, event, changed) {
  const names = Object.keys(COMPONENTS);
  const given = (name) => name !== event.inferred && event.cells[name];
  const inputs = Object.fromEntries(names.map((name) => [name, CELLS.map((cell, at) => textField(`${name}.${at}`, `${COMPONENTS[name]}, ${cell}`, given(name)?.[at]))]));
  const echoes = Object.fromEntries(names.map((name) => [name, CELLS.map(() => h("small.echo"))]));
  const rows = Object.fromEntries(names.map((name) => [name, h("tr", h("th", { scope: "row" }, COMPONENTS[name], " ", h("small.tag", "inferred")), CELLS.map((_, at) => h("td", inputs[name][at], echoes[name][at])))]));
  const choices = Object.fromEntries(Object.entries(event.attributes).map(([name, value]) => [name, attributeField(name, value)]));
  const [anchor, relation] = [anchorField(note, event), h("p.relation")];
  const isFilled = (name) => inputs[name].some(({ value }) => value.trim());
  const put = (name, cells) => inputs[name].forEach((input, at) => (input.value = cells?.[at] ?? ""));
  const putBounds = (name, bounds) => inputs[name].slice(1).forEach((input, at) => (input.value = bounds[at] ?? ""));
  const suggestedBounds = new Set(event.status === "suggested" ? names : []);
  const wasFollowing = (name) => name !== "duration" && given(name) && !event.pinned.includes(name);
  /** The times that are spelled as dates but count from the anchor, since nobody has typed them. */
  const following = new Set(names.filter(wasFollowing));
  let [recent, lastAnchor, movedFrom, asTyped] = [["end", "duration", "start"], event.anchor, null, null];

  function touch(name) {
    asTyped = movedFrom = null;
    recent = [...recent.filter((other) => other !== name), name];
    if (names.every(isFilled)) put(recent[0], null);
  }

  for (const name of names) {
    let droppedBounds = null;
    inputs[name].forEach((input, at) => input.addEventListener("input", () => {
      const isAsSaved = at === 0 && input.value === given(name)?.[0];
      if (at > 0) suggestedBounds.delete(name), (droppedBounds = null);
      // The model's bounds were for its own guess, so they go with it, and come back if the typing is undone.
      if (at === 0 && suggestedBounds.delete(name)) droppedBounds = inputs[name].slice(1).map((bound) => bound.value), putBounds(name, []);
      else if (isAsSaved && droppedBounds) putBounds(name, droppedBounds), suggestedBounds.add(name);
      if (at === 0) following[isAsSaved && wasFollowing(name) ? "add" : "delete"](name);
      touch(name);
    }));
  }
  // Arrow keys pass other anchors on the way, so times always move from the one that they first counted from.
  anchor.addEventListener("input", () => {
    asTyped ??= { anchor: lastAnchor, cells: names.map((name) => inputs[name].map(({ value }) => value)) };
    names.forEach((name, at) => put(name, asTyped.cells[at]));
    movedFrom = asTyped.anchor;
    lastAnchor = anchor.value || null;
  });

  return {
    element: h("div",
      h("table.entry", h("tr.columns", h("td"), CELLS.map((cell) => h("th", { scope: "col" }, cell))), Object.values(rows)),
      h(".choices", labelledField("Anchor", anchor), Object.entries(choices).map(([name, field]) => labelledField(ATTRIBUTES[name].label, field))),
      relation),
    first: inputs.start[0],
    anchor,
    edit: () => ({
      do: "event", id: event.id, anchor: anchor.value || null, moved_from: movedFrom, following: [...following],
      ...Object.fromEntries(names.map((name) => [name, inputs[name].map(({ value }) => value)])),
      ...Object.fromEntries(Object.entries(choices).map(([name, { value }]) => [name, name === "allergy" ? value === "true" : value || null])),
    }),
    isBlank: () => !names.some(isFilled),

    /** `pairs` says which of the other event's components goes into which of this one's. */
    copy(other, pairs) {
      // The same start rests on the same date.
      if (pairs.some(([from, to]) => from === "start" && to === "start") && other.anchor !== event.id) {
        anchor.value = (lastAnchor = other.anchor) ?? "";
      }
      const countsAlike = !other.pinned.length && [other.anchor, other.id].includes(anchor.value);
      for (const [from, to] of pairs.filter(([from]) => other.cells[from])) {
        put(to, other.cells[from]);
        suggestedBounds.delete(to);
        following[countsAlike && to !== "duration" ? "add" : "delete"](to);
        touch(to);
      }
      changed();
    },

    /** Show what the entries come to. Null while they cannot be read. */
    show(result) {
      for (const name of names) {
        const isInferred = result?.inferred === name && !isFilled(name);
        rows[name].classList.toggle("inferred", isInferred);
        if (result && movedFrom && following.has(name) && isFilled(name)) put(name, result.cells[name]);
        inputs[name].forEach((input, at) => {
          const spelled = result?.spelled[name]?.[at] ?? "";
          const example = name === "duration" ? "3d, 2h 30m, 6mo" : `${note.dated ? "2020-03-14" : "day 2"} 09:30, +2d`;
          input.placeholder = spelled || (at ? "" : `e.g. ${example}`);
          const echo = spelled.replace(/^(\d+)m$/, (_, minutes) => counted(Number(minutes), "minute")).replace(/^(\d+)mo$/, (_, months) => counted(Number(months), "month"));
          echoes[name][at].textContent = input.value.trim() && input.value !== echo ? echo : "";
        });
      }
      if (result) [anchor.value, lastAnchor, movedFrom] = [result.anchor ?? "", result.anchor, null];
      const stays = result?.anchor && result.pinned.length && `the ${result.pinned.join(" and ")} you typed will stay if the anchor moves`;
      relation.textContent = [result?.relation, stays].filter(Boolean).join("; ");
    },
  };
}
