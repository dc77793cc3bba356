// Saving an entry, and keeping it safe while the server is away.

const [MILLISECONDS_BEFORE_WARNING, MILLISECONDS_BETWEEN_TRIES] = [1500, 500];
/** While the server is away, aborting this ends the wait for it. */
let outage = null;

/** Repeat a request until the server answers, or the annotator presses Esc. A suspended server answers the first. */
async function callUntilAnswered(path, body, isForASave = Boolean(body)) {
  const waiting = new AbortController();
  function announce() {
    if (outage) return;
    outage = waiting;
    root.classList.add("waiting");
    root.ariaBusy = false; // Screen readers would hold back the warning.
    if (isForASave) fill(saving, "Not saved");
    warn(isForASave
      ? "Not saved: the server does not answer. Your entry is kept, and is saved as soon as `clintime annotate` runs again. Keys that you press wait until then; Esc stops waiting."
      : "Waiting for the server. Esc stops waiting.");
  }
  const timer = setTimeout(announce, MILLISECONDS_BEFORE_WARNING);
  let answer = await call(path, body, waiting.signal);
  while (answer.isAway && !waiting.signal.aborted) {
    announce();
    await pause(MILLISECONDS_BETWEEN_TRIES);
    answer = await call(path, body, waiting.signal);
  }
  clearTimeout(timer);
  if (outage) warn(null);
  outage = null;
  root.classList.remove("waiting");
  root.ariaBusy = isBusy;
  return answer;
}

/** Whether it was saved. What was typed stays in the form when it was not. */
async function send(route, edit) {
  latestPreview++;
  if (edit?.id && labelIn(note, edit.id) !== labelInForm) {
    edit = await settleConflict(edit);
    if (!edit) return false;
  }
  fill(saving, "Saving…");
  const answer = await callUntilAnswered(`/notes/${noteNumber}/${route}`, { revision: note.revision, edit });
  if (answer.ok) {
    fill(saving, `Saved${consequences(note, answer.content)}`);
    showNote(answer.content);
    settleForm();
    return true;
  }
  // After a restart with other notes in the folder, this note may have another number, or none.
  if (answer.status === 409 || answer.status === 404) {
    const failure = await reloadNote();
    if (!failure && edit) return send(route, edit);
    if (!failure) select(selected);
    return notSaved(failure ?? "This note was changed in another tab or program, and is now shown as it stands.");
  }
  if (!answer.field) return notSaved(answer.message);
  showFindings([["error", answer.message]], answer.field);
  return notSaved();
}

/** Keys that were pressed meanwhile were meant for the next mention, so they are shown and not used. */
function notSaved(reason) {
  const typed = waitingKeys.splice(0).map(({ key }) => (key.length === 1 ? key : ` [${key}] `)).join("").trim();
  fill(saving, "Not saved");
  if (reason || typed) warn(["Not saved.", reason, typed && `What you typed next was not used: ${typed}`].filter(Boolean).join(" "));
  return false;
}

function consequences(before, after) {
  const moved = (kind) => after[kind].filter(({ id, start }) => {
    const old = findIn(before, id)?.start;
    return id !== after.changed && old && start && old[0] + before.zero !== start[0] + after.zero;
  }).length;
  if (before.dated !== after.dated) return after.dated ? "; days are now calendar dates" : "; times are now days from day 0";
  const parts = [[moved("events"), "event"], [moved("timexes"), "date"]].filter(([count]) => count);
  return parts.length ? `; ${parts.map((part) => counted(...part)).join(" and ")} moved with it` : "";
}

/** The tab remembers an unsaved entry, so that it is still there after a reload. */
function keepEntry() {
  if (hasEntry()) sessionStorage.setItem("entry", JSON.stringify({ note: note.id, id: selected, label: labelInForm, values: formValues() }));
  else sessionStorage.removeItem("entry");
}

function restoreEntry({ id, label, values }) {
  select(id);
  const changed = formControls().filter(({ name, value }) => name in values && values[name] !== value);
  if (!changed.length) return;
  const putBack = () => formControls().forEach((control) => (control.value = values[control.name] ?? control.value));
  putBack();
  for (const control of changed) control.dispatchEvent(new Event("input", { bubbles: true }));
  putBack(); // The form clears some fields when others change.
  labelInForm = label;
  entered();
  warn("This entry had not been saved when the page was left. Enter saves it, and Esc drops it.");
}
