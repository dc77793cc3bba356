// The entry point of the notes' page, and what its index shows of a note.

/** The events that match the search, marked where they are no facts; failing that, the first problems. */
function summaryOf(note, terms) {
  const matching = terms.length ? note.events.filter((event) => terms.some((has) => has(findable(note, [event])))) : [];
  const events = matching.length ? matching : note.events.filter((event) => event.type === "PROBLEM" && !event.secondary);
  const names = events.map(({ text, setAside, modality }) => (setAside || modality ? `${text} (${setAside ?? modality.toLowerCase()})` : text));
  return [...new Set(names)].slice(0, 8).join(" · ") || note.text.slice(0, 200);
}

function cellsOfNote(note, terms) {
  const { ADMISSION: admitted, DISCHARGE: discharged, WRITTEN: written } = note.dates;
  const days = admitted && discharged ? `${admitted} to ${discharged}` : (admitted ?? written ?? discharged ?? (note.dated ? "" : "undated"));
  return [days, [note.events.length, note.timexes.length, note.warnings.length || ""], summaryOf(note, terms)];
}

startRoutes({
  noun: "note",
  title: "Timelines",
  hint: "Find by words, concept, id or patient",
  counts: ["Events", "Dates", "Warnings"],
  textOf: (note) => findable(note, note.events, note.id, note.patient, note.text),
  cellsOf: cellsOfNote,
}, (note, navigation) => (note.error ? makeFailure : makeViewer)(note, navigation));
