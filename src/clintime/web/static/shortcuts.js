// The tool's keys, and the dialog that lists them. Outside a field, Alt can be left out.

const SHORTCUTS = [
  ["ArrowDown", "↓", "next", "Go to the next mention"],
  ["ArrowUp", "↑", "previous", "Go to the previous mention"],
  ["KeyS", "S", "copyStart", "Reuse the source event's start"],
  ["KeyD", "D", "copyDuration", "Reuse its duration"],
  ["KeyE", "E", "copyEnd", "Reuse its end"],
  ["KeyW", "W", "copyAll", "Reuse its whole timing"],
  ["KeyF", "F", "follow", "Start when it ends"],
  ["KeyR", "R", "earlierSource", "Take the event before it as the source. Shift+click takes any"],
  ["KeyA", "A", "chooseAnchor", "Choose the anchor. Alt+click takes any mention"],
  ["KeyM", "M", "markEvent", "Mark an event: the selected words, or those that you type"],
  ["KeyT", "T", "markDate", "Mark a date in the same way"],
  ["KeyC", "C", "changeSpan", "Change this mention's words in the same way, keeping its label and links"],
  ["KeyX", "X", "remove", "Remove this mention"],
  ["KeyZ", "Z", "undo", "Undo the last save. Outside a text box, so does Ctrl+Z"],
  ["KeyY", "Y", "redo", "Redo it"],
  ["KeyU", "U", "nextUnfinished", "Next unfinished note"],
  ["KeyN", "N", "nextNote", "Next note"],
  ["KeyP", "P", "previousNote", "Previous note"],
  ["KeyH", "H", "help", "This list"],
];

/** The name of the action for a key press, if it has one. */
function actionOf(press) {
  const isTyping = press.target.matches?.("input, select");
  if (press.ctrlKey || press.metaKey) {
    if (press.altKey) return null; // AltGr, which types characters.
    if (press.target.matches?.("input")) return null; // A text box undoes its own typing.
    return { z: press.shiftKey ? "redo" : "undo", y: "redo" }[press.key.toLowerCase()];
  }
  if (press.key === "Enter") return press.target.matches?.("button, summary, header *, .chart *") ? null : "confirm";
  if (press.key === "Escape") return "discard";
  return press.altKey || !isTyping ? SHORTCUTS.find(([code]) => code === press.code)?.[2] : null;
}

function makeHelp() {
  const row = (keys, words) => h("tr", h("th", { scope: "row" }, h("kbd", keys)), h("td", words));
  return h("dialog", { "aria-labelledby": "help-title" },
    h("h2", { id: "help-title", tabindex: "-1", autofocus: "" }, "Keys"),
    h("table",
      row("Enter", "Confirm and save, then go to the next open mention"),
      row("Esc", "Drop what was typed; again, leave the field"),
      SHORTCUTS.map(([, key, , words]) => row(`Alt+${key}`, words))),
    h("h2", "Entries"),
    h("table",
      row("2020-03-14 09:30", "A time. Also a day, 2020-03 or 2020; in an undated note, day 2 09:30"),
      row("+2d, -3y, =, 09:30", "Counted from the anchor, which is the nearest date unless you choose one"),
      row("3d, 2h 30m, 6mo", "A duration. mo and M are months; m and min are minutes"),
      row("6h", "As a time's bound: that far from the most likely time. Empty bounds take the grey values")),
    h("form", { method: "dialog" }, h("button", "Close")));
}
