// The folder's notes: how far each has come, and moving between them.

const picker = h("select", { "aria-label": "Note" });
const [folderProgress, problemList] = [h("span.folder-progress"), h("ul.problems", { "aria-label": "Notes that cannot be opened" })];
/** Why a note failed to open, by its id, where the folder's list did not foresee it. */
const failures = new Map();
let listing, noteNumber;

const problemOf = (entry) => entry.problem ?? failures.get(entry.id);
const isFinished = ({ progress }) => Boolean(progress) && progress[0] === progress[1];

function showFolder() {
  const { notes } = listing;
  const state = (entry) => (problemOf(entry) ? " · cannot be opened" : isFinished(entry) ? " · done" : entry.progress ? ` · ${entry.progress.join("/")}` : "");
  fill(picker, notes.map((entry, at) => h("option", { value: at }, entry.id + state(entry)))).value = noteNumber;
  const finished = notes.filter(isFinished).length;
  fill(folderProgress, h("progress", { value: finished, max: notes.length, "aria-hidden": "true" }), `${finished} of ${counted(notes.length, "note")} finished`);
  fill(problemList, notes.filter(problemOf).map((entry) => h("li", h("strong", entry.id), ` cannot be opened: ${problemOf(entry)}`)));
  problemList.hidden = !problemList.children.length;
}

/** Other tabs and programs change the folder too. Gives a message if it fails, as `reloadNote` does. */
async function reloadFolder(isForASave) {
  const answer = await callUntilAnswered("/notes", undefined, isForASave);
  if (!answer.ok) return answer.message;
  listing = answer.content;
  if (note) noteNumber = listing.notes.findIndex(({ id }) => id === note.id);
  showFolder();
}

/** Leaves the form as it is. */
async function reloadNote() {
  const failure = await reloadFolder(true);
  if (failure || noteNumber < 0) return failure ?? "This note is no longer in the folder.";
  const answer = await callUntilAnswered(`/notes/${noteNumber}`, undefined, true);
  if (!answer.ok) return answer.message;
  showNote(answer.content);
  drawChart(note);
}

/** The number of the next note that can be opened and passes the test, wrapping round; -1 if there is none. */
function nextNoteWhere(passes) {
  const numbers = listing.notes.flatMap((entry, at) => (at !== noteNumber && !problemOf(entry) && passes(entry) ? [at] : []));
  return numbers.find((at) => at > noteNumber) ?? numbers[0] ?? -1;
}

/** `choose` gives a number from the folder's latest list, or a message that says why there is none. */
async function openNote(choose) {
  const failure = (await leave()) ? await reloadFolder() : "";
  const wanted = failure ?? choose();
  if (typeof wanted === "string") return wanted && warn(wanted), showFolder();
  const { id } = listing.notes[wanted];
  const answer = await callUntilAnswered(`/notes/${wanted}`);
  if (!answer.ok) {
    if (!answer.isAway) failures.set(id, answer.message);
    return warn(`${id} cannot be opened: ${answer.message}`), showFolder();
  }
  failures.delete(id);
  [noteNumber, source, textPane.scrollTop] = [wanted, null, 0];
  history.replaceState(null, "", `#${noteNumber + 1}`);
  showNote(answer.content);
  fill(saving);
  document.title = `${note.id} · annotator ${listing.annotator}`;
  select(nextOpen());
}

const openNoteWithId = (wanted) => openNote(() => {
  const at = listing.notes.findIndex(({ id }) => id === wanted);
  return at < 0 ? `${wanted} is no longer in the folder.` : at;
});

const openNeighbour = (by) => openNote(() => {
  let at = (noteNumber ?? -1) + by;
  while (listing.notes[at] && problemOf(listing.notes[at])) at += by;
  return listing.notes[at] ? at : `This is the ${by > 0 ? "last" : "first"} note.`;
});

const openUnfinished = () => openNote(() => {
  const at = nextNoteWhere((entry) => !isFinished(entry));
  if (at >= 0) return at;
  return listing.notes.every(isFinished) ? "Every note is finished." : "No other note that can be opened is unfinished.";
});
