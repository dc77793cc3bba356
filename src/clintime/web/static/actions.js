// What each key and button of the annotation tool does.

function movedWords(before, after) {
  const moved = (kind) => after[kind].filter(({ id, start }) => {
    const old = findIn(before, id)?.start;
    return id !== after.changed && old && start && old[0] + before.zero !== start[0] + after.zero;
  }).length;
  const parts = [[moved("events"), "event"], [moved("timexes"), "date"]].filter(([count]) => count);
  return parts.length ? `; ${parts.map((part) => counted(...part)).join(" and ")} moved with it` : "";
}

/** Whether it was saved. What was typed stays in the form when it was not. */
async function send(route, edit) {
  previews++;
  const answer = await call(`/notes/${number}/${route}`, { revision: note.revision, edit });
  if (!answer.ok) waitingKeys.length = 0; // They were typed for the next mention, and unaware of this failure.
  if (answer.ok) {
    fill(saving, `Saved${movedWords(note, answer.content)}`);
    isDirty = false;
    take(answer.content);
  } else if (answer.status === 409) {
    const latest = await call(`/notes/${number}`);
    if (latest.ok) take(latest.content), drawChart(note);
    warn("Not saved: this note was changed in another tab or program. The latest version is shown now, and your entry is still in the form. Confirm to save it over that one, or press Esc to drop it.");
  } else if (answer.field) showFindings([["error", answer.message]], answer.field);
  else warn(answer.message);
  return answer.ok;
}

/** Leaving a form saves what was typed into it, and never confirms a suggestion that was only looked at. */
const leave = async () => !isDirty || send("edit", form.edit());

async function openNote(wanted) {
  if (!listing.notes[wanted] || !(await leave())) return void (picker.value = number);
  const answer = await call(`/notes/${wanted}`);
  if (!answer.ok) return warn(answer.message), void (picker.value = number);
  [number, source, textPane.scrollTop] = [wanted, null, 0];
  history.replaceState(null, "", `#${number + 1}`);
  take(answer.content);
  fill(saving);
  document.title = `${note.id} · annotator ${listing.annotator}`;
  select(inTextOrder().find(isOpen)?.id ?? null);
}

function nextOpen(after) {
  const open = inTextOrder().filter((mention) => isOpen(mention) && mention.id !== after?.id);
  return (open.find(({ span }) => !after || span[0] >= after.span[0]) ?? open[0])?.id ?? null;
}

async function mark(kind, span) {
  if (!span) {
    markerKind = kind;
    marker.placeholder = `Type the ${kind}'s words, then Enter`;
    return marker.focus();
  }
  if ((await leave()) && (await send("edit", { do: "add", kind, span }))) (marker.value = ""), select(note.changed);
}

async function step(by) {
  const order = inTextOrder();
  const target = order[clamp(order.findIndex(({ id }) => id === selected) + by, 0, order.length - 1)];
  if (target) await actions.go(target.id);
}

const copy = (...pairs) => () => {
  const other = findIn(note, source);
  if (other) form?.copy?.(other, pairs);
  else warn("There is no event to reuse yet: confirm one, or Shift+click one that has its times.");
};

const actions = {
  go: async (id) => (await leave()) && select(id),
  next: () => step(1),
  previous: () => step(-1),
  async confirm() {
    if (document.activeElement === marker) {
      const span = typedSpan(note, marker.value, findIn(note, selected)?.span[0] ?? 0, markerKind === "event" ? note.events : note.timexes.filter(isPoint));
      return span ? mark(markerKind, span) : warn("The note does not have those words, or they are marked already.");
    }
    const current = findIn(note, selected);
    const isSkipped = !form || (form.isBlank() && !isDirty);
    if (!isSkipped && !(await send("edit", form.edit()))) return;
    const saved = findIn(note, selected);
    if (saved?.cells && saved.end) source = selected;
    select(!isSkipped && saved?.status === "error" ? selected : (nextOpen(current) ?? (saved && isOpen(saved) ? selected : null)));
  },
  discard() {
    warn(null);
    if (isDirty) fill(saving), select(selected);
    else document.activeElement.blur();
  },
  undo: async () => (isDirty ? actions.discard() : (await send("undo")) && select(note.changed)),
  redo: async () => !isDirty && (await send("redo")) && select(note.changed),
  copyStart: copy(["start", "start"]),
  copyDuration: copy(["duration", "duration"]),
  copyEnd: copy(["end", "end"]),
  copyAll: () => copy(...Object.keys(COMPONENTS).filter((name) => name !== findIn(note, source)?.inferred).map((name) => [name, name]))(),
  follow: copy(["end", "start"]),
  earlierSource() {
    const timed = note.events.filter((event) => event.end && event.id !== selected);
    useSource(timed.at(Math.max(timed.findIndex(({ id }) => id === source), 0) - 1)?.id ?? null);
  },
  chooseAnchor: () => form?.anchor?.focus(),
  markEvent: () => mark("event", selectedSpan(text.element)),
  markDate: () => mark("date", selectedSpan(text.element)),
  async remove() {
    const current = findIn(note, selected);
    if (current && (await send("edit", { do: "remove", id: selected }))) select(nextOpen(current));
  },
  openNote,
  nextNote: () => openNote(number + 1),
  previousNote: () => openNote(number - 1),
  help: () => help.showModal(),
};
