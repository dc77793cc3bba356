// The controls that the two forms share.

function textField(name, label, value) {
  const input = h("input", { name, "aria-label": label, autocomplete: "off", spellcheck: "false" });
  input.value = value ?? "";
  return input;
}

/** `choices` maps values to their words; the empty value stands for null. */
function choiceField(name, label, choices, value) {
  const select = h("select", { name, "aria-label": label }, Object.entries(choices).map(([key, words]) => h("option", { value: key }, words)));
  select.value = value ?? "";
  if (select.selectedIndex < 0) select.selectedIndex = 0;
  return select;
}

function anchorField(note, mention) {
  const select = choiceField("anchor", "Anchor", { "": "none" });
  const option = (value, words, when) => h("option", { value }, [words.replace(/\s+/g, " ").slice(0, 50), when].filter(Boolean).join(" · "));
  const group = (label, members) => h("optgroup", { label }, members.filter(({ id }) => id !== mention.id).map(({ id, text, when }) => option(id, text, when)));
  const own = { ADMISSION: "admission", DISCHARGE: "discharge", WRITTEN: "the note's date" };
  select.append(
    ...Object.entries(own).map(([role, words]) => option(role, words, note.dates[role])),
    group("Dates", note.timexes.filter((timex) => isPoint(timex) || timex.id === mention.anchor)),
    group("Events", note.events),
  );
  select.value = mention.anchor ?? "";
  // An anchor that is not on offer, such as the birth, must not be lost by confirming the form.
  if (select.selectedIndex < 0) select.append(option(mention.anchor, mention.anchor.toLowerCase()));
  select.value = mention.anchor ?? "";
  return select;
}

const labelledField = (words, ...controls) => h("label", h("small", words), controls);
