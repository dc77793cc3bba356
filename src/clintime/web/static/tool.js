// The annotation tool's entry point: its layout, and the keys and clicks that start actions.

/** One action at a time. Keys that are pressed meanwhile wait, so that a quick typist loses none. */
const waitingKeys = [];
async function act(name, argument) {
  if (isBusy || !(note || name in folderActions)) return;
  root.ariaBusy = isBusy = true;
  try {
    await actions[name](argument);
  } finally {
    root.ariaBusy = isBusy = false;
  }
  while (waitingKeys.length && !isBusy) replay(waitingKeys.shift());
}

function replay({ key, code, altKey, ctrlKey, metaKey, shiftKey }) {
  const target = document.activeElement;
  const action = actionOf({ key, code, altKey, ctrlKey, metaKey, shiftKey, target });
  if (action) act(action);
  else if (key === "Tab") {
    const stop = formControls()[formControls().indexOf(target) + (shiftKey ? -1 : 1)];
    stop?.focus();
    stop?.select?.();
  } else if (key === "Backspace") document.execCommand("delete");
  else if (key.length === 1 && !ctrlKey && !metaKey && !altKey) document.execCommand("insertText", false, key);
}

function onKey(press) {
  if (press.defaultPrevented || document.querySelector("dialog[open]")) return;
  const action = actionOf(press);
  const isTheBrowsers = !action && (press.ctrlKey || press.metaKey || /^(F\d+|Shift|Alt)$/.test(press.key));
  if (isTheBrowsers || !(isBusy || action)) return;
  press.preventDefault();
  // A key that is held down would go on to mentions that nobody has looked at.
  if (press.repeat && ["confirm", "remove"].includes(action)) return;
  if (outage && press.key === "Escape") outage.abort();
  else if (isBusy) waitingKeys.push(press);
  else act(action);
}

function onMentionClick(click) {
  const mention = note && findIn(note, idAt(click));
  if (!mention || isBusy || selectedSpan(noteText.element)) return;
  if (click.shiftKey) return mention.end && useSource(mention.id);
  if (!click.altKey) return mention.id === selected ? form?.first.focus() : act("go", mention.id);
  if (!form?.anchor?.querySelector(`option[value="${CSS.escape(mention.id)}"]`)) return;
  form.anchor.value = mention.id;
  form.anchor.dispatchEvent(new Event("input", { bubbles: true }));
}

function layOutTool() {
  const legend = h(".statuses", Object.entries(STATUSES).map(([status, words]) => h(`mark.${status}`, words)));
  const markers = [actionButton("Event", "markEvent", "Alt+M"), actionButton("Date", "markDate", "Alt+T")];
  fill(root, h(".viewer",
    h("header",
      h("h1", `Annotator ${listing.annotator}`), picker, folderProgress, actionButton("Next unfinished", "nextUnfinished", "Alt+U"),
      saving, h(".segments", undoButton, redoButton), actionButton("Keys", "help", "Alt+H"), problemList),
    banner,
    h("main",
      h(".reading", h(".note-head", progress, ownDates), legend, textPane, h(".marking", marker, h(".segments", markers))),
      h(".timeline", editor, chart.element)),
  ), help, conflictDialog);
}

function listenToAnnotator() {
  picker.addEventListener("change", () => (isBusy ? showFolder() : act("openNote", listing.notes[picker.value].id)));
  editor.addEventListener("input", entered);
  // The second half of a double click would land on the next mention's button.
  editor.addEventListener("click", (click) => click.detail > 1 && click.stopPropagation(), { capture: true });
  // A click on a button must not drop the selection that the button is to mark.
  root.addEventListener("mousedown", (press) => press.target.closest(".marking button, .editor-head button") && document.activeElement !== marker && press.preventDefault());
  for (const pane of [textPane, chart.pane]) {
    pane.addEventListener("click", onMentionClick);
    pane.addEventListener("mousedown", (press) => (press.shiftKey || press.altKey) && idAt(press) && press.preventDefault());
    onPointing(pane, (id) => noteText && lightPointed(noteText, chart, id));
  }
  addEventListener("keydown", onKey);
  addEventListener("beforeunload", (leaving) => (hasEntry() || outage || waitingKeys.length) && leaving.preventDefault());
}

async function startTool() {
  const answer = await call("/notes");
  if (!answer.ok) return fill(root, banner), warn(answer.message);
  listing = answer.content;
  layOutTool();
  listenToAnnotator();
  showFolder();
  const kept = JSON.parse(sessionStorage.getItem("entry"));
  const { notes } = listing;
  const last = notes.find(({ id }) => id === kept?.note) ?? notes[Number(location.hash.slice(1)) - 1];
  for (const entry of [last, ...notes.filter((one) => !isFinished(one)), ...notes]) {
    if (entry && !note && !problemOf(entry)) await act("openNote", entry.id);
  }
  if (kept && kept.note === note?.id) restoreEntry(kept);
}

startTool();
