// A date's form: its anchor link and relation (anchoring paper), or the date itself.

const RELATIONS = { "": "not known", BEFORE: "before", EQUAL: "same day as", AFTER: "after" };
const STATES = { "": "no date of the note's own", ADMISSION: "the admission", DISCHARGE: "the discharge", WRITTEN: "the note's date", BIRTH: "the date of birth" };

function makeDateForm(note, timex) {
  const value = textField("value.0", "Date", timex.entry.value);
  const offset = textField("offset.0", "Offset", timex.entry.offset);
  const relation = choiceField("relation", "Relation", RELATIONS, timex.entry.relation);
  const role = choiceField("role", "It states", STATES, timex.role);
  const [anchor, result] = [anchorField(note, timex), h("p.comes-to", { "aria-live": "polite" })];
  value.placeholder = "e.g. 2020-03-14, or a clock time";
  offset.placeholder = "e.g. 2d";

  // A typed date would overrule the link that has just been changed.
  for (const field of [offset, relation, anchor]) {
    field.addEventListener("input", () => {
      const isCounted = offset.value.trim() || relation.value === "EQUAL" || timex.anchor;
      if (anchor.value && isCounted) value.value = /\d\d?:\d\d$/.exec(value.value)?.[0] ?? "";
      if (field === relation && relation.value === "EQUAL") offset.value = "";
      if (field === offset && offset.value.trim() && !["BEFORE", "AFTER"].includes(relation.value)) relation.value = "AFTER";
    });
  }

  return {
    element: h("div",
      h(".choices", labelledField("Offset", offset), labelledField("Relation", relation), labelledField("Anchor", anchor)),
      h(".choices", labelledField("Date, to overrule these; ? if it cannot be known", value), labelledField("It states", role)),
      result),
    first: timex.anchor && !/^\d{4}/.test(timex.entry.value) ? offset : value,
    anchor,
    edit: () => ({ do: "date", id: timex.id, value: value.value, offset: offset.value, anchor: anchor.value || null, relation: relation.value || null, role: role.value || null }),
    isBlank: () => false,
    show(shown) {
      const sum = shown?.anchorName ? `${arithmeticOf(shown)} → ` : "";
      fill(result, shown && [sum, h("strong", shown.value ?? "unknown")]);
    },
  };
}

/** For an admission, discharge or writing date that no mention states. */
function makeOwnDateForm(note, role) {
  const value = textField("value.0", "Date", note.ownDates[role]);
  value.placeholder = "e.g. 2020-03-14";
  return {
    element: h(".choices", labelledField("Date", value)),
    first: value,
    edit: () => ({ do: "date", id: role, value: value.value }),
    isBlank: () => false,
    show() {},
  };
}
