// The annotation tool's entry point: its layout, and the keys and clicks that start actions.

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
