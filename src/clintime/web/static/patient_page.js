// The entry point of the patients' page, and what its index shows of a patient.

/** The concepts that match the search; failing that, the problems that the notes mention most. */
function cellsOfPatient(patient, terms) {
  const lanes = lanesOf(patient);
  const matching = terms.length ? lanes.filter((lane) => terms.some((has) => has(lane.findable()))) : [];
  const weight = ({ episodes }) => episodes.reduce((sum, { mentions }) => sum + mentions.length, 0);
  const shown = matching.length ? matching : lanes.filter(({ domain }) => domain === "condition").sort((a, b) => weight(b) - weight(a));
  const counts = [patient.notes.length, patient.episodes.length, patient.warnings.length || ""];
  return [spanWords(patient), counts, shown.slice(0, 8).map(({ text }) => text).join(" · ")];
}

startRoutes({
  noun: "patient",
  title: "Patients",
  hint: "Find by concept, words or id",
  counts: ["Notes", "Episodes", "Warnings"],
  // Episodes only, so that "stroke" does not find the patient whose notes deny one.
  textOf: (patient) => findable(patient, patient.episodes.map(withWords), patient.id, ...patient.notes.map(({ id }) => id)),
  cellsOf: cellsOfPatient,
}, makePatientViewer);
