// What each key and button of the annotation tool does.

/** Leaving a form saves what was typed into it, and never confirms a suggestion that was only looked at. */
const leave = async () => !hasEntry() || send("edit", form.edit());

/** The id of the first open mention from this one on, wrapping round. */
function nextOpen(after) {
  const open = inTextOrder().filter((mention) => isOpen(mention) && mention.id !== after?.id);
  return (open.find(({ span }) => !after || span[0] >= after.span[0]) ?? open[0])?.id ?? null;
}

const MARKER_PROMPTS = { event: "Type the event's words, then Enter", date: "Type the date's words, then Enter", span: "Type this mention's new words, then Enter" };

/** Mark an event or a date, or move the open mention to other words. With no span, ask for the words. */
async function mark(kind, span) {
  if (kind === "span" && !findIn(note, selected)) return warn("Open the mention first whose words are to change.");
  if (!span) {
    markerKind = kind;
    marker.placeholder = MARKER_PROMPTS[kind];
    return marker.focus();
  }
  if (!(await leave())) return;
  if (!(await send("edit", kind === "span" ? { do: "span", id: selected, span } : { do: "add", kind, span }))) return;
  marker.value = "";
  if (source === selected && kind === "span") source = note.changed;
  select(note.changed);
}

function markTypedWords() {
  const current = findIn(note, selected);
  const isForAnEvent = markerKind === "span" ? isEvent(current) : markerKind === "event";
  const spans = typedSpans(note, marker.value, isForAnEvent ? note.events : note.timexes.filter(isPoint));
  if (!spans.length) return warn("The note does not have those words, or they are marked already.");
  const [from, to] = current?.span ?? [0, 0];
  const gap = ([start, end]) => Math.max(start - to, from - end);
  return mark(markerKind, markerKind === "span" ? spans.sort((a, b) => gap(a) - gap(b))[0] : (spans.find(([start]) => start >= from) ?? spans[0]));
}

async function stepBy(count) {
  const order = inTextOrder();
  const target = order[clamp(order.findIndex(({ id }) => id === selected) + count, 0, order.length - 1)];
  if (target) await actions.go(target.id);
}

async function undoOrRedo(route) {
  if (hasEntry()) warn("Confirm this entry first, or drop it with Esc.");
  else if (await send(route)) select(findIn(note, note.changed)?.id ?? (Object.hasOwn(ROLES, note.changed) ? note.changed : nextOpen()));
}

const copyFromSource = (...pairs) => () => {
  const other = findIn(note, source);
  if (other) form?.copy?.(other, pairs);
  else warn("There is no event to reuse yet: confirm one, or Shift+click one that has its times.");
};

/** These work while no note is open. */
const folderActions = {
  openNote: openNoteWithId,
  nextNote: () => openNeighbour(1),
  previousNote: () => openNeighbour(-1),
  nextUnfinished: openUnfinished,
  help: () => help.showModal(),
};

const actions = {
  ...folderActions,
  go: async (id) => (await leave()) && select(id),
  next: () => stepBy(1),
  previous: () => stepBy(-1),
  async confirm() {
    if (document.activeElement === marker) return markTypedWords();
    const current = findIn(note, selected);
    const isSkipped = !form || (form.isBlank() && !hasEntry());
    if (!isSkipped && !(await send("edit", form.edit()))) return;
    const saved = findIn(note, selected);
    if (saved?.cells && saved.end) source = selected;
    select(!isSkipped && saved?.status === "error" ? selected : (nextOpen(current) ?? (saved && isOpen(saved) ? selected : null)));
  },
  accept: async () => (await send("edit", { do: "accept" })) && select(null),
  discard() {
    warn(null);
    if (document.activeElement === marker) {
      resetMarker();
      marker.value = "";
      return (form?.first ?? textPane).focus();
    }
    if (hasEntry() || labelIn(note, selected) !== labelInForm) fill(saving), select(selected);
    else textPane.focus({ preventScroll: true });
  },
  undo: () => undoOrRedo("undo"),
  redo: () => undoOrRedo("redo"),
  copyStart: copyFromSource(["start", "start"]),
  copyDuration: copyFromSource(["duration", "duration"]),
  copyEnd: copyFromSource(["end", "end"]),
  copyAll: () => copyFromSource(...Object.keys(COMPONENTS).filter((name) => name !== findIn(note, source)?.inferred).map((name) => [name, name]))(),
  follow: copyFromSource(["end", "start"]),
  earlierSource() {
    const timed = note.events.filter((event) => event.end && event.id !== selected);
    useSource(timed.at(Math.max(timed.findIndex(({ id }) => id === source), 0) - 1)?.id ?? null);
  },
  chooseAnchor: () => form?.anchor?.focus(),
  markEvent: () => mark("event", selectedSpan(noteText.element)),
  markDate: () => mark("date", selectedSpan(noteText.element)),
  changeSpan: () => mark("span", selectedSpan(noteText.element)),
  async remove() {
    const current = findIn(note, selected);
    if (current && (await send("edit", { do: "remove", id: selected }))) select(nextOpen(current));
  },
};
