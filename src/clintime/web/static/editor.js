// Which note and mention are open in the annotation tool, and how they are drawn.

const STATUSES = { open: "to do", suggested: "the model's", confirmed: "confirmed", warning: "look again", error: "inconsistent" };
const statusOf = (mention) => `${isEvent(mention) ? "" : "TIMEX "}${mention.status}`;

const root = document.getElementById("app");
const chart = makeChart(statusOf);
const [lightPointed, lightSelected, lightAnchor, lightSource] = ["lit", "kept", "anchoring", "reused"].map(makeLight);
const textPane = h("article.text-pane", { tabindex: "0", "aria-label": "The note" });
const editor = h("section.editor", { "aria-labelledby": "editor-title" });
const [findings, banner] = [h("ul.findings", { "aria-live": "polite" }), h("p.banner", { role: "alert", hidden: "" })];
const [ownDates, progress, saving] = [h(".own-dates"), h("span.progress"), h("span.saving", { role: "status" })];
const [marker, reuse, help] = [textField("words", "Words to mark"), h(".reuse"), makeHelp()];

/** The note as it is saved, and its text as it is drawn. */
let note, noteText;
/** The ids of the mention in the form, and of the event whose times can be reused. */
let [selected, source] = [null, null];
/** The form, with its values and the saved label at the time when it was opened or last saved. */
let [form, valuesInForm, labelInForm] = [null, "{}", null];
let [isBusy, markerKind] = [false, "event"];
/** A preview is shown only while its number is the latest. */
let [latestPreview, runningPreview] = [0, null];

const findIn = (state, id) => [...state.events, ...state.timexes].find((mention) => mention.id === id);
const inTextOrder = () => [...note.events, ...note.timexes.filter(isPoint)].sort((a, b) => a.span[0] - b.span[0]);
const isOpen = ({ status }) => ["open", "suggested", "error"].includes(status);
const formControls = () => [...editor.querySelectorAll("input, select")];
const formValues = () => Object.fromEntries(formControls().map(({ name, value }) => [name, value]));
const hasEntry = () => JSON.stringify(formValues()) !== valuesInForm;

const actionButton = (label, action, keys, classes = "") =>
  h(`button${classes}`, { type: "button", title: keys, "aria-keyshortcuts": keys, onclick: () => act(action) }, label);
const [undoButton, redoButton] = [actionButton("Undo", "undo", "Alt+Z"), actionButton("Redo", "redo", "Alt+Y")];

function warn(message) {
  banner.hidden = !message;
  fill(banner, message);
}

function drawChart(state) {
  chart.show(state, state.events.filter((event) => event.start || event.id === selected), "Events appear here as they get their times.");
  const mention = findIn(state, selected);
  lightSelected(noteText, chart, selected);
  lightAnchor(noteText, chart, mentionsOf(state).get(mention?.anchor)?.id);
  chart.mark(mention && !isEvent(mention) ? mention.start : null);
  reveal(chart.pane, chart.rowOf(selected));
}

function showNote(state) {
  note = state;
  noteText = makeText(note, statusOf);
  const scrolled = textPane.scrollTop;
  fill(textPane, noteText.element).scrollTop = scrolled;
  listing.notes[noteNumber].progress = note.isSaved ? note.progress : null;
  showFolder();
  fill(progress, `${note.progress[0]} of ${note.progress[1]} confirmed`);
  fill(ownDates, Object.entries(ROLES).map(([role, words]) =>
    h("button", { type: "button", onclick: () => act("go", mentionsOf(note).get(role)?.id ?? role) }, h("small", words), " ", note.dates[role] ?? "–")));
  [undoButton.disabled, redoButton.disabled] = note.steps.map((count) => !count);
  warn(note.outdated && "The note's file has changed since it was first labelled. This is the text that the labels belong to.");
}

function showFindings(list, field) {
  fill(findings, list.map(([level, words]) => h(`li.${level}`, words)));
  for (const control of formControls()) control.setAttribute("aria-invalid", control.name === field);
}

/** What the editor shows while no mention is open. */
function noteSummary() {
  const [done, total] = note.progress;
  const doubted = inTextOrder().filter(({ status }) => status === "warning").length;
  const next = actionButton("Next unfinished note", "nextUnfinished", "Alt+U", ".primary");
  const [words, button] = done < total ? [`${counted(total - done, "mention")} still to confirm.`, actionButton("Go on", "confirm", "Enter", ".primary")]
    : !total && !note.isSaved ? ["Nothing is marked yet. Select words and press Alt+M.", actionButton("There is nothing to mark", "accept")]
    : !total ? ["Nothing is marked in this note, and it counts as finished.", next]
    : [`Everything in this note is confirmed${doubted ? `; ${doubted} marked “${STATUSES.warning}”` : ""}.`, next];
  return h(".summary", h("p", { id: "editor-title", tabindex: "-1" }, words), button);
}

function formFor(id, mention) {
  if (!mention) return makeOwnDateForm(note, id);
  if (mention.status === "fixed") return null;
  return { span: mention.span, ...(isEvent(mention) ? makeEventForm(note, mention, entered) : makeDateForm(note, mention)) };
}

function resetMarker() {
  [markerKind, marker.placeholder] = ["event", "Select or type words to mark"];
}

/** From now on, the form counts as holding nothing that is unsaved. */
function settleForm() {
  [valuesInForm, labelInForm] = [JSON.stringify(formValues()), labelIn(note, selected)];
  keepEntry();
}

function select(id) {
  const mention = findIn(note, id);
  selected = mention || Object.hasOwn(ROLES, id) ? id : null;
  form = selected && formFor(id, mention);
  latestPreview++;
  const title = h("h2", { id: "editor-title", tabindex: "-1" }, mention?.text ?? ROLES[id], " ", mention && h(`small.tag.${mention.status}`, STATUSES[mention.status] ?? mention.value));
  const buttons = [
    mention && [actionButton("Change words", "changeSpan", "Alt+C"), actionButton("Remove", "remove", "Alt+X")],
    form && actionButton("Confirm ↵", "confirm", "Enter", ".primary"),
  ];
  fill(editor, selected ? [h(".editor-head", title, buttons), form?.element, h(".editor-foot", findings, reuse)] : noteSummary());
  editor.dataset.id = selected ?? "";
  form?.show(mention);
  settleForm();
  resetMarker();
  showFindings(mention?.findings ?? []);
  drawChart(note);
  useSource(source);
  reveal(textPane, noteText.piecesOf(id)[0]);
  (form?.first ?? editor.querySelector("#editor-title")).focus();
  form?.first.select();
  // A date that the model withheld would be confirmed as its anchor gives it, so show that.
  if (form && mention && !isEvent(mention) && isOpen(mention)) preview();
}

function useSource(id) {
  source = id;
  const other = form?.copy && id !== selected && findIn(note, id);
  const copies = ["Start", "Duration", "End"].map((name) => actionButton(name.toLowerCase(), `copy${name}`, `Alt+${name[0]}`));
  fill(reuse, other && [h("span", { id: "reuse-title" }, `Reuse from “${other.text}”`), h(".segments", { role: "group", "aria-labelledby": "reuse-title" }, copies)]);
  lightSource(noteText, chart, other ? id : null);
}

/** One request at a time, for the latest entry. Half-typed words get a moment before they are called wrong. */
async function preview() {
  const own = ++latestPreview;
  await runningPreview;
  if (own !== latestPreview) return;
  const answer = await (runningPreview = call(`/notes/${noteNumber}/preview`, { revision: note.revision, edit: form.edit() }));
  if (!answer.ok) await pause(600);
  // After a restart, this number may be another note's.
  if (own !== latestPreview || (answer.ok && answer.content.id !== note.id)) return;
  const mention = answer.ok ? findIn(answer.content, selected) : null;
  form.show(mention);
  showFindings(answer.ok ? (mention?.findings ?? []) : [["error", answer.message]], answer.field);
  if (answer.ok) drawChart(hasEntry() ? answer.content : note);
}

function entered() {
  fill(saving, hasEntry() && "Not saved yet");
  keepEntry();
  preview();
}
