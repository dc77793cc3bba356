// The annotation tool's entry point: which note and mention are open, and what each action does to them.

const STATUSES = { open: "to do", suggested: "the model's", confirmed: "confirmed", warning: "look again", error: "inconsistent" };
const statusOf = (mention) => `${isEvent(mention) ? "" : "TIMEX "}${mention.status}`;

const chart = makeChart(statusOf);
const [lightPointed, lightKept, lightAnchor, lightSource] = ["lit", "kept", "anchoring", "reused"].map(makeLight);
const [textPane, editor, findings, banner] = [h("article.text-pane"), h(".editor"), h("ul.findings", { "aria-live": "polite" }), h("p.banner", { role: "alert", hidden: "" })];
const [picker, ownDates, progress, saving] = [h("select", { "aria-label": "Note" }), h(".own-dates"), h("span.progress"), h("span.saving", { role: "status" })];
const [marker, reuse, help, root] = [textField("words", "Words to mark"), h(".reuse"), makeHelp(), document.getElementById("app")];

let listing, number, note, text; // `note` is as saved.
let [selected, source, form, isDirty, isBusy, previews, markerKind] = [null, null, null, false, false, 0, "event"];

const findIn = (state, id) => [...state.events, ...state.timexes].find((mention) => mention.id === id);
const inTextOrder = () => [...note.events, ...note.timexes.filter(isPoint)].sort((a, b) => a.span[0] - b.span[0]);
const isOpen = ({ status }) => ["open", "suggested", "error"].includes(status);
const button = (label, action, title) => h("button", { type: "button", title, onclick: () => act(action) }, label);
const [undoButton, redoButton] = [button("Undo", "undo", "Ctrl+Z"), button("Redo", "redo", "Ctrl+Shift+Z")];

function warn(message) {
  banner.hidden = !message;
  fill(banner, message);
}

function drawChart(state) {
  chart.show(state, state.events.filter((event) => event.start || event.id === selected), "Events appear here as they get their times.");
  const mention = findIn(state, selected);
  lightKept(text, chart, selected);
  lightAnchor(text, chart, mentionsOf(state).get(mention?.anchor)?.id);
  chart.mark(mention && !isEvent(mention) ? mention.start : null);
  reveal(chart.pane, chart.rowOf(selected));
}

function take(state) {
  note = state;
  text = makeText(note, statusOf);
  const scrolled = textPane.scrollTop;
  fill(textPane, text.element).scrollTop = scrolled;
  listing.notes[number].progress = note.progress;
  const done = ({ progress }) => (!progress ? "" : progress[0] === progress[1] ? " · done" : ` · ${progress.join("/")}`);
  fill(picker, listing.notes.map((entry, at) => h("option", { value: at }, entry.id + done(entry)))).value = number;
  fill(progress, `${note.progress[0]} of ${note.progress[1]} confirmed`);
  fill(ownDates, Object.entries(ROLES).map(([role, words]) =>
    h("button", { type: "button", onclick: () => act("go", mentionsOf(note).get(role)?.id ?? role) }, h("small", words), note.dates[role] ?? "–")));
  [undoButton.disabled, redoButton.disabled] = note.steps.map((count) => !count);
  warn(note.outdated && "The note's file has changed since it was first labelled. This is the text that the labels belong to.");
}

function showFindings(list, field) {
  fill(findings, list.map(([level, words]) => h(`li.${level}`, words)));
  for (const control of editor.querySelectorAll("[name]")) control.setAttribute("aria-invalid", control.name === field);
}

function select(id) {
  const mention = findIn(note, id);
  [selected, isDirty, previews] = [mention || Object.hasOwn(ROLES, id) ? id : null, false, previews + 1];
  form = selected === null || mention?.status === "fixed" ? null : !mention ? makeOwnDateForm(note, id) : isEvent(mention) ? makeEventForm(note, mention, entered) : makeDateForm(note, mention);
  const title = h("h2", mention?.text ?? ROLES[id], mention && h(`small.tag.${mention.status}`, STATUSES[mention.status] ?? mention.value));
  const buttons = [mention && button("Remove", "remove", "Alt+X"), form && h("button.primary", { type: "button", onclick: () => act("confirm") }, "Confirm ↵")];
  const rest = note.progress[1] ? "Everything in this note is confirmed. Alt+N opens the next." : "Nothing is marked yet. Select words and press Alt+M.";
  fill(editor, selected === null ? h("p.empty", rest) : [h(".editor-head", title, buttons), form?.element, h(".editor-foot", findings, reuse)]);
  editor.dataset.id = selected ?? "";
  form?.show(mention);
  showFindings(mention?.findings ?? []);
  drawChart(note);
  useSource(source);
  reveal(textPane, text.piecesOf(id)[0]);
  form?.first.focus();
  form?.first.select();
  // A date that the model withheld would be confirmed as its anchor gives it, so show that.
  if (form && mention && !isEvent(mention) && isOpen(mention)) preview();
}

function useSource(id) {
  source = id;
  const other = form?.copy && id !== selected && findIn(note, id);
  const copies = ["Start", "Duration", "End"].map((name) => button(name.toLowerCase(), `copy${name}`, `Alt+${name[0]}`));
  fill(reuse, other && [h("span", `Reuse from “${other.text}”`), h(".segments", copies)]);
  lightSource(text, chart, other ? id : null);
}

async function preview() {
  const ticket = ++previews;
  const answer = await call(`/notes/${number}/preview`, { revision: note.revision, edit: form.edit() });
  if (ticket !== previews) return;
  const mention = answer.ok ? findIn(answer.content, selected) : null;
  form.show(mention);
  showFindings(answer.ok ? (mention?.findings ?? []) : [["error", answer.message]], answer.field);
  if (answer.ok && isDirty) drawChart(answer.content);
}

function entered() {
  isDirty = true;
  fill(saving, "Not saved yet");
  preview();
}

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

/** One action at a time. Keys that are pressed meanwhile wait, so that a quick typist loses none. */
const waitingKeys = [];
async function act(name, argument) {
  if (isBusy) return;
  root.ariaBusy = isBusy = true;
  try {
    await actions[name](argument);
  } finally {
    root.ariaBusy = isBusy = false;
  }
  while (waitingKeys.length && !isBusy) replay(waitingKeys.shift());
}

function replay({ key, code, altKey, ctrlKey, metaKey, shiftKey }) {
  const action = actionOf({ key, code, altKey, ctrlKey, metaKey, shiftKey, target: document.activeElement });
  const stops = [...editor.querySelectorAll("input, select")];
  if (action) act(action);
  else if (key === "Tab") {
    const stop = stops[stops.indexOf(document.activeElement) + (shiftKey ? -1 : 1)];
    stop?.focus();
    stop?.select?.();
  } else if (key === "Backspace") document.execCommand("delete");
  else if (key.length === 1 && !ctrlKey && !metaKey && !altKey) document.execCommand("insertText", false, key);
}

function onClick(click) {
  const mention = findIn(note, idAt(click));
  if (!mention || selectedSpan(text.element)) return;
  if (click.shiftKey) return mention.end && useSource(mention.id);
  if (!click.altKey) return act("go", mention.id);
  if (!form?.anchor?.querySelector(`option[value="${CSS.escape(mention.id)}"]`)) return;
  form.anchor.value = mention.id;
  form.anchor.dispatchEvent(new Event("input", { bubbles: true }));
}

async function start() {
  const legendOfStatuses = h(".statuses", Object.entries(STATUSES).map(([status, words]) => h(`mark.${status}`, words)));
  const markers = [button("Event", "markEvent", "Alt+M"), button("Date", "markDate", "Alt+T")];
  for (const control of markers) control.addEventListener("mousedown", (press) => press.preventDefault()); // Keeps the selection.
  marker.placeholder = "Select or type words to mark";
  const answer = await call("/notes");
  if (!answer.ok) return fill(root, banner), warn(answer.message);
  listing = answer.content;
  fill(root, h(".viewer",
    h("header", h("h1", `Annotator ${listing.annotator}`), picker, progress, ownDates, saving, h(".segments", undoButton, redoButton), button("Keys", "help", "Alt+H")),
    banner,
    h("main", h(".reading", legendOfStatuses, textPane, h(".marking", marker, h(".segments", markers))), h("section.timeline", editor, chart.element)),
  ), help);
  picker.addEventListener("change", () => act("openNote", Number(picker.value)));
  editor.addEventListener("input", entered);
  for (const pane of [textPane, chart.pane]) {
    pane.addEventListener("click", onClick);
    pane.addEventListener("mousedown", (press) => (press.shiftKey || press.altKey) && idAt(press) && press.preventDefault());
    onPointing(pane, (id) => text && lightPointed(text, chart, id));
  }
  addEventListener("keydown", (press) => {
    const action = !help.open && actionOf(press);
    if (isBusy || action) press.preventDefault();
    if (isBusy) waitingKeys.push(press);
    else if (action) act(action);
  });
  addEventListener("beforeunload", (leaving) => isDirty && leaving.preventDefault());
  const unfinished = listing.notes.findIndex(({ progress }) => !progress || progress[0] < progress[1]);
  const wanted = Number(location.hash.slice(1)) - 1;
  await act("openNote", listing.notes[wanted] ? wanted : Math.max(unfinished, 0));
}

start();
