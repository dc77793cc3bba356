// The panel beside a patient's chart: a lane's episodes with their sentences, a whole note, or the list of notes.

const MENTION_ROLES = { start: "start", ongoing: "going on", end: "end", history: "history", copy: "copied forward" };
const LISTED_AT_ONCE = 30;
const QUOTED_ON_EACH_SIDE = 140;

/** Offsets count code points. */
const charactersOf = (note) => (note.characters ??= Array.from(note.text));

/** A list that shows its first items, and more on request. */
function longList(selector, items, itemOf, shown = LISTED_AT_ONCE) {
  const [list, more] = [h(selector), h("button", { type: "button", onclick: () => (extend(10 * LISTED_AT_ONCE), more.hidden && list.lastChild.querySelector("button, summary").focus()) })];
  function extend(by) {
    list.append(...items.slice(list.children.length, list.children.length + by).map((item) => h("li", itemOf(item))));
    fill(more, `Show more (${(items.length - list.children.length).toLocaleString("en")} left)`).hidden = list.children.length === items.length;
  }
  extend(shown);
  return [list, more];
}

/** `open` shows a note, with some spans marked. */
function makePanels(patient, open) {
  const noteLink = (at, words, spans = []) => h("button.mention", { type: "button", onclick: ({ target }) => open(at, spans, target) }, words);
  const warningOf = ({ parts }) => parts.map((part) => (typeof part === "string" ? part : noteLink(part, patient.notes[part].id)));

  function quotation(note, from, to, first, last) {
    const [start, end] = [Math.max(first, from - QUOTED_ON_EACH_SIDE), Math.min(last, to + QUOTED_ON_EACH_SIDE)];
    const [before, words, after] = [[start, from], [from, to], [to, end]].map((span) => charactersOf(note).slice(...span).join(""));
    return h("blockquote", start > first ? before.replace(/^\S*/, "…") : before, h("b", words), end < last ? after.replace(/\S*$/, "…") : after);
  }

  function mentionOf([at, role, from, to, first, last], episode) {
    const note = patient.notes[at];
    const others = episode.mentions.filter((other) => other[0] === at && other[2] !== from).map((other) => other.slice(2, 4));
    return [
      h("p", noteLink(at, `${note.when} · ${note.id}`, [[from, to], ...others]), h("small.tag", MENTION_ROLES[role])),
      note.text && quotation(note, from, to, first, last),
    ];
  }

  function episodeOf(episode, isOpen) {
    const { starts, ends, mentions } = episode;
    const line = (label, [likely, bounds]) => likely && h("tr", h("th", { scope: "row" }, label), h("td", h("b", likely), " ", h("span.bounds", bounds)));
    const element = h("details.told", { open: isOpen ? "" : null, ontoggle: () => unfold() },
      h("summary", h("b", [starts[0], ends[0]].filter(Boolean).join(episode.open ? ", " : " to ")), " ", h("small", `${episode.id} · ${counted(mentions.length, "mention")}`)));
    function unfold() {
      if (!element.open || element.children.length > 1) return;
      const times = h("table", { "aria-label": "The most likely times, and their bounds" }, line("Start", starts), line("End", episode.open ? ["not known", ends[0]] : ends));
      element.append(times, ...longList("ol.sentences", mentions, (mention) => mentionOf(mention, episode)));
    }
    unfold();
    return element;
  }

  function ofLane({ text, concept, domain, episodes }, chosen) {
    const at = episodes.findIndex(({ id }) => id === chosen);
    const isOpen = (episode) => (at < 0 ? episodes.length <= 3 || episode === episodes[0] : episode.id === chosen);
    return [
      h("h2", text, " ", h("small", `${DOMAINS[domain][0]} · ${counted(episodes.length, "episode")}`)),
      patient.warnings.filter(({ about }) => about.includes(concept)).slice(0, LISTED_AT_ONCE).map((warning) => h("p.warning", warningOf(warning))),
      longList("ol.episodes", episodes, (episode) => episodeOf(episode, isOpen(episode)), at + LISTED_AT_ONCE),
    ];
  }

  /** The first of `spans` is the mention that was followed. */
  function ofNote(at, spans) {
    const [note, pieces] = [patient.notes[at], []];
    let done = 0;
    for (const [from, to] of [...spans].sort((a, b) => a[0] - b[0])) {
      if (from < done) continue;
      pieces.push(charactersOf(note).slice(done, from).join(""), h(from === spans[0][0] ? "mark.kept" : "mark", charactersOf(note).slice(from, to).join("")));
      done = to;
    }
    return [h("h2", `Note ${note.id}`, " ", h("small", note.when)), h(".note-text", pieces, charactersOf(note).slice(done).join("") || (!note.text && "The text was left out."))];
  }

  function ofNothing(encounter) {
    const notes = encounter?.notes ?? [...patient.notes.keys()];
    const opening = (at) => patient.notes[at].text.trim().slice(0, 70);
    return [
      h("p.hints", "Choose a row to see its episodes, and the sentences that they rest on. Choose a stay under Period, or click it on the axis, to read it day by day."),
      h("h2", encounter ? `Notes of this ${encounter.isStay ? "stay" : "visit"}` : "Notes"),
      longList("ol.notes", notes, (at) => [noteLink(at, `${patient.notes[at].when} · ${patient.notes[at].id}`), h("p", opening(at))]),
      h("p.hints", "Only facts about the patient are shown. These times come from a research tool, and are not for patient care."),
    ];
  }

  return { ofLane, ofNote, ofNothing, warningOf };
}
