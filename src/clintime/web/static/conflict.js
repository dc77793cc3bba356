// When another tab or program has changed the mention that is being saved, the annotator chooses which label holds.

const conflictDialog = h("dialog", { "aria-labelledby": "conflict-title" });

/** All that is stored for a mention or a note's own date, as text that can be compared. */
function labelIn(state, id) {
  const mention = findIn(state, id);
  if (!mention) return JSON.stringify(state.ownDates[id] ?? null);
  const { span, anchor, role, cells, inferred, attributes, entry, value } = mention;
  return JSON.stringify([isOpen(mention), span, anchor, role, cells, inferred, attributes, entry, value]);
}

function labelInWords(state, id) {
  const mention = findIn(state, id);
  if (!mention) return Object.hasOwn(ROLES, id) ? state.ownDates[id] || "no date" : "removed, or moved to other words";
  const anchor = mention.anchor && `anchor ${findIn(state, mention.anchor)?.text ?? mention.anchor.toLowerCase()}`;
  const parts = isEvent(mention)
    ? [
      ...Object.keys(COMPONENTS).filter((name) => mention.spelled[name]).map((name) => `${name} ${mention.spelled[name][0]} (${mention.spelled[name].slice(1).join(" to ")})`),
      anchor,
      Object.entries(mention.attributes).map(([name, value]) => ATTRIBUTES[name].choices[value]?.toLowerCase()).filter(Boolean).join(", "),
    ]
    : [mention.value ?? "unknown", anchor, mention.role && `states ${STATES[mention.role]}`];
  return parts.filter(Boolean).map((part) => h("div", part));
}

/** "saved", "mine", or "" for Esc. */
function askWhichLabel(saved, mine) {
  // The focus starts on no button, and returns there while someone who has not looked up goes on typing.
  const title = h("h2", { id: "conflict-title", tabindex: "-1", autofocus: "" }, "This was changed in another tab or program");
  conflictDialog.onkeydown = ({ key }) => {
    if (/^\S$/.test(key)) title.focus();
  };
  fill(conflictDialog, title,
    h("table", h("tr", h("th", { scope: "row" }, "Saved"), h("td", saved)), h("tr", h("th", { scope: "row" }, "Yours"), h("td", mine))),
    h("form", { method: "dialog" }, h("button", { value: "saved" }, "Keep the saved one"), h("button", { value: "mine" }, "Save mine instead")));
  conflictDialog.returnValue = "";
  conflictDialog.showModal();
  root.ariaBusy = false;
  return new Promise((resolve) => (conflictDialog.onclose = () => ((root.ariaBusy = true), resolve(conflictDialog.returnValue))));
}

/** The edit to save, or null where there is none. */
async function settleConflict(edit) {
  const isGone = !findIn(note, edit.id) && !Object.hasOwn(ROLES, edit.id);
  if (edit.do === "remove" || edit.do === "span") {
    if (edit.do === "remove" && isGone) return { do: "accept" };
    select(selected);
    return notSaved("This mention was changed in another tab or program, and is now shown as it stands."), null;
  }
  const tried = isGone ? null : await callUntilAnswered(`/notes/${noteNumber}/preview`, { revision: note.revision, edit });
  // The same label is there already when a save arrived and only its answer was lost.
  const isTheSame = tried?.ok && labelIn(tried.content, edit.id) === labelIn(note, edit.id);
  if (!isTheSame) {
    notSaved();
    const typed = formControls().filter((control) => control.matches("input") && control.value).map(({ ariaLabel, value }) => h("div", `${ariaLabel}: ${value}`));
    const choice = await askWhichLabel(labelInWords(note, edit.id), tried?.ok ? labelInWords(tried.content, edit.id) : typed);
    if (choice === "saved") return fill(saving), warn(null), select(selected), null;
    if (choice !== "mine") return preview(), notSaved("This was changed in another tab or program. Enter asks again which label to keep, and Esc drops yours."), null;
  }
  if (isGone) {
    const kept = formValues();
    if (!(await send("edit", { do: "add", kind: edit.do, span: form.span }))) return null;
    restoreEntry({ id: note.changed, label: labelIn(note, note.changed), values: kept });
    return { ...edit, id: selected };
  }
  labelInForm = labelIn(note, edit.id);
  return edit;
}
