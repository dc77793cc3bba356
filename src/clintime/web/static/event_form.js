// An event's form. The two components that were typed last are given, and the third is inferred.

const COMPONENTS = { start: "Start", duration: "Duration", end: "End" };
const CELLS = ["most likely", "lower bound", "upper bound"];
const MODALITIES = { FACTUAL: "happened", POSSIBLE: "possible", CONDITIONAL: "conditional", HYPOTHETICAL: "hypothetical", PROPOSED: "proposed" };

function makeEventForm(note, event, changed) {
  const names = Object.keys(COMPONENTS);
  const given = (name) => name !== event.inferred && event.cells[name];
  const inputs = Object.fromEntries(names.map((name) => [name, CELLS.map((cell, at) => textField(`${name}.${at}`, `${COMPONENTS[name]}, ${cell}`, given(name)?.[at]))]));
  const echoes = Object.fromEntries(names.map((name) => [name, CELLS.map(() => h("small.echo"))]));
  const rows = Object.fromEntries(names.map((name) => [name, h("tr", h("th", COMPONENTS[name], h("small.tag", "inferred")), CELLS.map((_, at) => h("td", inputs[name][at], echoes[name][at])))]));
  const { OTHER, ...types } = TYPES;
  const choices = {
    type: choiceField("type", "Type", types, event.type),
    polarity: choiceField("polarity", "Polarity", { POS: "present", NEG: "absent" }, event.negated ? "NEG" : "POS"),
    modality: choiceField("modality", "Modality", MODALITIES, event.modality),
  };
  const [anchor, relation] = [anchorField(note, event), h("span.relation")];
  const isFilled = (name) => inputs[name].some(({ value }) => value.trim());
  const put = (name, cells) => inputs[name].forEach((input, at) => (input.value = cells?.[at] ?? ""));
  const suggestedBounds = new Set(event.status === "suggested" ? names : []);
  let [recent, lastAnchor, movedFrom, asTyped] = [["end", "duration", "start"], event.anchor, null, null];

  function touch(name) {
    asTyped = movedFrom = null;
    recent = [...recent.filter((other) => other !== name), name];
    if (names.every(isFilled)) put(recent[0], null);
  }

  for (const name of names) {
    inputs[name].forEach((input, at) => input.addEventListener("input", () => {
      // The model's bounds were for its own guess.
      if (suggestedBounds.delete(name) && at === 0) put(name, [input.value]);
      touch(name);
    }));
  }
  // Times move from the anchor that they were typed under, not from each one passed on the way through the list.
  anchor.addEventListener("input", () => {
    asTyped ??= { anchor: lastAnchor, cells: names.map((name) => inputs[name].map(({ value }) => value)) };
    names.forEach((name, at) => put(name, asTyped.cells[at]));
    movedFrom = asTyped.anchor;
    lastAnchor = anchor.value || null;
  });

  return {
    element: h("div",
      h("table.entry", h("tr.columns", h("td"), CELLS.map((cell) => h("td", cell))), Object.values(rows)),
      h(".choices", labelledField("Anchor", anchor), Object.entries(choices).map(([name, field]) => labelledField(name, field)), relation)),
    first: inputs.start[0],
    anchor,
    edit: () => ({
      do: "event", id: event.id, anchor: anchor.value || null, moved_from: movedFrom,
      ...Object.fromEntries(names.map((name) => [name, inputs[name].map(({ value }) => value)])),
      ...Object.fromEntries(Object.entries(choices).map(([name, { value }]) => [name, value])),
    }),
    isBlank: () => !names.some(isFilled),

    /** `pairs` says which of the other event's components goes into which of this one's. */
    copy(other, pairs) {
      for (const [from, to] of pairs.filter(([from]) => other.cells[from])) {
        put(to, other.cells[from]);
        suggestedBounds.delete(to);
        touch(to);
      }
      // The same start rests on the same date.
      if (pairs.some(([from, to]) => from === "start" && to === "start") && other.anchor !== event.id) {
        anchor.value = (lastAnchor = other.anchor) ?? "";
      }
      changed();
    },

    /** Show what the entries come to. Null while they cannot be read. */
    show(result) {
      for (const name of names) {
        const isInferred = result?.inferred === name && !isFilled(name);
        rows[name].classList.toggle("inferred", isInferred);
        if (result && movedFrom && name !== "duration" && /^\s*(\d{4}|day)/i.test(inputs[name][0].value)) put(name, result.cells[name]);
        inputs[name].forEach((input, at) => {
          const spelled = result?.spelled[name]?.[at] ?? "";
          const example = name === "duration" ? "3d, 2h 30m, 6mo" : `${note.dated ? "2020-03-14" : "day 2"} 09:30, +2d`;
          input.placeholder = spelled || (at ? "" : `e.g. ${example}`);
          echoes[name][at].textContent = input.value.trim() && input.value !== spelled ? spelled : "";
        });
      }
      if (result) [anchor.value, lastAnchor, movedFrom] = [result.anchor ?? "", result.anchor, null];
      relation.textContent = result?.relation ?? "";
    },
  };
}
