// Which note and mention are open in the annotation tool, and how they are drawn.

const STATUSES = { open: "to do", suggested: "the model's", confirmed: "confirmed", warning: "look again", error: "inconsistent" };
const statusOf = (mention) => `${isEvent(mention) ? "" : "TIMEX "}${mention.status}`;

const chart = makeChart(statusOf);
const [lightPointed, lightKept, lightAnchor, lightSource] = ["lit", "kept", "anchoring", "reused"].map(makeLight);
const [textPane, editor, findings, banner] = [h("article.text-pane"), h(".editor"), h("ul.findings", { "aria-live": "polite" }), h("p.banner", { role: "alert", hidden: "" })];
const [picker, ownDates, progress, saving] = [h("select", { "aria-label": "Note" }), h(".own-dates"), h("span.progress"), h("span.saving", { role: "status" })];
const [marker, reuse, help, root] = [textField("words", "Words to mark"), h(".reuse"), makeHelp(), document.getElementById("app")];

let listing, number, note, text, previewing; // `note` is as saved.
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

/** One request at a time, for the latest entry. Half-typed words get a moment before they are called wrong. */
async function preview() {
  const ticket = ++previews;
  await previewing;
  if (ticket !== previews) return;
  const answer = await (previewing = call(`/notes/${number}/preview`, { revision: note.revision, edit: form.edit() }));
  if (!answer.ok) await new Promise((resume) => setTimeout(resume, 600));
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
